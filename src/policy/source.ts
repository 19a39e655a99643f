// A policy file as text: its syntax, and the line and column of anything in it.
import {
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser'
import {Refusal} from '../common/refusal.js'

export type Path = (string | number)[]

export interface Mistake {
  path: Path
  cause: string
  fix: string
  /** Whether the key at the path is wrong, rather than its value. */
  inKey?: boolean
}

export const maxPolicyBytes = 1_000_000
const maxDepth = 16

const syntaxHelp: Record<string, [cause: string, fix: string]> = {
  CommaExpected: ['a comma is missing before this', 'Add a comma after the previous value.'],
  ColonExpected: ['a colon is missing before this', 'Write "key": value.'],
  CloseBraceExpected: ['a } is missing', 'Close every { with a }.'],
  CloseBracketExpected: ['a ] is missing', 'Close every [ with a ].'],
  EndOfFileExpected: ['there is text after the closing }', 'Keep all settings inside one pair of braces.'],
  InvalidEscapeCharacter: ['this text has a lone backslash', 'Double each backslash: "\\\\d" stands for \\d.'],
  UnexpectedEndOfString: ['this text has no closing quote', 'End it with " on the same line.'],
  UnexpectedEndOfComment: ['this comment is never closed', 'End it with */.'],
  ValueExpected: ['a value is missing', 'Add it. The smallest policy is {}, which means the defaults.'],
  PropertyNameExpected: ['a key is missing', 'Write "key": value, with one comma between settings.'],
  InvalidSymbol: [
    'this is not JSON',
    'Put keys and text in straight double quotes ("), write true, false and null in lower case, start comments with //, and use plain spaces.',
  ],
}

export class PolicySource {
  private readonly text: string
  private readonly root: Node

  constructor(
    text: string,
    private readonly name: string,
  ) {
    this.text = text.replace(/^\uFEFF/, '')
    this.checkSize()
    this.root = this.parse()
    this.check(this.root)
  }

  get value(): Record<string, unknown> {
    return getNodeValue(this.root)
  }

  /** Names the mistake that comes first in the file. */
  refuse(mistakes: Mistake[]): Refusal {
    const placed = mistakes.map((mistake) => ({...mistake, offset: this.offsetOf(mistake)}))
    const first = placed.reduce((a, b) => (b.offset < a.offset ? b : a))
    const more = mistakes.length > 1 ? ` After this one, the file has ${mistakes.length - 1} more to fix.` : ''
    return this.refusalAt(first.offset, `${pathText(first.path)}: ${first.cause}`, first.fix + more)
  }

  private checkSize(): void {
    if (this.text.length > maxPolicyBytes)
      throw this.refusalAt(0, 'the file is over 1 MB', 'Check that it is the policy.')
    let depth = 0
    const enter = (offset: number): void => {
      if (++depth > maxDepth)
        throw this.refusalAt(offset, `brackets nest over ${maxDepth} deep`, 'Close the earlier ones.')
    }
    const leave = (): void => void depth--
    visit(this.text, {onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave})
  }

  private parse(): Node {
    const errors: ParseError[] = []
    const root = parseTree(this.text, errors, {allowTrailingComma: true})
    const [first] = errors
    if (first) {
      const [cause, fix] = syntaxHelp[printParseErrorCode(first.error)] ?? ['this is not valid JSON', 'Retype it.']
      throw this.refusalAt(first.offset, cause, fix)
    }
    if (root?.type === 'object') return root
    throw this.refusalAt(root?.offset ?? 0, 'a policy is one JSON object', 'Put the settings between { and }.')
  }

  private check(node: Node): void {
    // In JSON "\b" is a backspace, so a word boundary written with one backslash would never match.
    if (node.type === 'string' && /\p{Cc}/u.test(node.value)) {
      const fix = 'Remove it. In a pattern, double the backslash: "\\\\b" is a word boundary.'
      throw this.refuse([{path: getNodePath(node), cause: 'this text has a control character', fix}])
    }
    if (node.type === 'object') this.checkKeys(node)
    for (const child of node.children ?? []) this.check(child)
  }

  /** A parser keeps the last of two equal keys, so the first would be ignored in silence. */
  private checkKeys(node: Node): void {
    const seen = new Set<string>()
    for (const {offset, children} of node.children ?? []) {
      const key = String(children?.[0]?.value)
      const where = (): string => pathText([...getNodePath(node), key])
      if (key === '__proto__') throw this.refusalAt(offset, `${where()}: unknown key`, 'Remove it.')
      if (seen.has(fold(key))) throw this.refusalAt(offset, `${where()}: this key is repeated`, 'Merge the two.')
      seen.add(fold(key))
    }
  }

  private offsetOf({path, inKey}: Mistake): number {
    for (let length = path.length; length > 0; length--) {
      const node = this.find(path.slice(0, length))
      if (node) return (inKey && node.parent ? node.parent : node).offset
    }
    return this.root.offset
  }

  /** A compiled policy has its account keys in lower case; the file may not. */
  private find([section, key, ...rest]: Path): Node | undefined {
    const parent = findNodeAtLocation(this.root, [section ?? ''])
    if (key === undefined) return parent
    const child = parent?.children?.find((property) => fold(property.children?.[0]?.value) === fold(key))?.children?.[1]
    return child && findNodeAtLocation(child, rest)
  }

  private refusalAt(offset: number, cause: string, fix: string): Refusal {
    const lines = this.text.slice(0, offset).split(/\r\n?|\n/)
    const column = (lines.at(-1)?.length ?? 0) + 1
    return new Refusal('BAD_POLICY', `${this.name}, line ${lines.length}, column ${column}: ${cause}`, fix)
  }
}

export function pathText(path: Path): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('')
}

function fold(key: unknown): string {
  return String(key).trim().toLowerCase()
}

// HTML that goes out. Somebody else's is rebuilt from a list of tags, so that it hides nothing and loads nothing.
import {Parser} from 'htmlparser2'
import {type Node, nodeOf, readStyleSheet, type StyleSheet, styleOf} from '../text/css.js'
import {htmlToText} from '../text/html.js'
import {hidesText, lookOf, PAGE_LOOK} from '../text/look.js'
import {normalize} from '../text/normalize.js'
import {isPlainLink} from './markdown.js'

type Attributes = Record<string, string>

const words = (list: string): Set<string> => new Set(list.split(' '))
const KEPT = words(
  'b blockquote br code div em h1 h2 h3 h4 h5 h6 hr i li ol p pre s strike strong sub sup table tbody td th thead tr u ul',
)
const OTHER_BLOCKS = words('address article aside center dd dl dt figure footer header main nav section')
const EMPTY = words('br hr')
const CODE = words('script style')

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;')
}

export function textToHtml(text: string): string {
  return escapeHtml(text)
    .replaceAll('\t', '    ')
    .replace(/^ | (?= )/gm, '&nbsp;')
    .replaceAll('\n', '<br>')
}

/** The text that a reader sees, with its structure, emphasis and links. A picture is left out, or named by its `alt`. */
export function simpleHtml(html: string, pictures: 'left out' | 'named'): string {
  const simplifier = new Simplifier(readStyleSheet(html), pictures === 'named')
  new Parser(simplifier).end(html)
  return simplifier.pieces.join('')
}

function counts(attributes: Attributes): string {
  const names = ['colspan', 'rowspan', 'start'].filter((name) => /^\d{1,4}$/.test(attributes[name] ?? ''))
  return names.map((name) => ` ${name}="${attributes[name]}"`).join('')
}

class Simplifier {
  readonly pieces: string[] = []
  private current = {node: undefined as Node | undefined, look: PAGE_LOOK, isCode: false, close: (): void => {}}
  private readonly ancestors: Simplifier['current'][] = []
  private textsWritten = 0

  constructor(
    private readonly sheet: StyleSheet,
    private readonly namesPictures: boolean,
  ) {}

  onopentag(tag: string, attributes: Attributes): void {
    const node = nodeOf(this.sheet, this.current.node, tag, attributes)
    const look = lookOf(this.current.look, tag, attributes, styleOf(this.sheet, tag, attributes, node))
    this.ancestors.push(this.current)
    this.current = {node, look, isCode: CODE.has(tag), close(): void {}}
    if (look.removed) return
    if (tag === 'a') this.openLink(attributes.href?.trim() ?? '')
    else if (tag === 'img') this.namePicture(attributes)
    else if (KEPT.has(tag)) this.open(tag, counts(attributes))
    else if (OTHER_BLOCKS.has(tag)) this.open('div', '')
  }

  ontext(text: string): void {
    const {look, isCode} = this.current
    if (!isCode && (!hidesText(look) || (!look.removed && text.trim() === ''))) this.write(text)
  }

  onclosetag(): void {
    this.current.close()
    this.current = this.ancestors.pop() ?? this.current
  }

  private write(text: string): void {
    const seen = normalize(text)
    if (seen.trim()) this.textsWritten++
    this.pieces.push(this.current.look.preformatted ? textToHtml(seen) : escapeHtml(seen))
  }

  private open(tag: string, attributes: string): void {
    this.pieces.push(`<${tag}${attributes}>`)
    if (!EMPTY.has(tag)) this.current.close = (): void => void this.pieces.push(`</${tag}>`)
  }

  /** A link around nothing is one that no reader saw, so it is written only once it has text. */
  private openLink(href: string): void {
    const at = this.pieces.push('') - 1
    const before = this.textsWritten
    this.current.close = (): void => {
      if (this.textsWritten === before || !isPlainLink(href)) return
      this.pieces[at] = `<a href="${escapeHtml(href)}">`
      this.pieces.push('</a>')
    }
  }

  /** The reader that serves the agent decides which pictures count, so that this names no more than the card. */
  private namePicture({alt = '', width = '', height = ''}: Attributes): void {
    if (!this.namesPictures || !alt || this.current.look.invisible) return
    const picture = Object.entries({alt, width, height}).map(([name, value]) => `${name}="${escapeHtml(value)}"`)
    this.write(htmlToText(`<img ${picture.join(' ')}>`))
  }
}

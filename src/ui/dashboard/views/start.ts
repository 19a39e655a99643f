// The sandbox's first screen: commands to copy into a second terminal.
import stringWidth from 'string-width'
import type {Topic} from '../../../client/wire/areas/dashboard.js'
import type {Binding} from '../keys.js'
import {Pager} from '../pager.js'
import {type Line, paragraph, type Size, type Span, span} from '../text.js'
import type {Panel, View} from '../view.js'

export interface SandboxGuide {
  socket: string
  home: string
  /** The words that run Postmaster's commands. */
  program: string[]
  hasSamples: boolean
}

/** Escapes by backslash, because a line can be continued anywhere between such characters. */
function shellWord(word: string): string {
  return word.replace(/[^\p{L}\p{N}_./:@%+=,-]/gu, '\\$&')
}

/** Breaks a command as a shell allows: between its pieces, and inside a long unquoted one. */
export function commandLines(pieces: string[], width: number): string[] {
  const lines = ['']
  for (const piece of pieces) {
    const line = lines.pop() as string
    if (!line || stringWidth(`${line} ${piece} \\`) <= width) lines.push(line ? `${line} ${piece}` : piece)
    else lines.push(`${line} \\`, `  ${piece}`)
    const last = lines.at(-1) as string
    if (stringWidth(last) + 2 <= width || piece.includes("'")) continue
    const parts = last.match(new RegExp(`(?:\\\\.|[^\\\\]){1,${width >> 1}}`, 'gu')) ?? []
    lines.splice(-1, 1, ...parts.map((part, at) => (at < parts.length - 1 ? `${part}\\` : part)))
  }
  return lines
}

function steps({socket, program, home, hasSamples}: SandboxGuide): [string, string[]][] {
  const curl = ['curl -s --unix-socket', shellWord(socket)]
  const search = (query: string): string[] => [...curl, `'http://localhost/search?${query}'`]
  const draft = `-d '{"to":["ann@example.org"],"subject":"Lunch?","body":"Friday at noon?"}'`
  const command = [...program, 'mail', 'search', 'in:inbox', '--home', home].map(shellWord)
  const hidden: [string, string[]] = [
    'Look for a sign-in code. It is in the mailbox, but nothing is found',
    search('q=482913'),
  ]
  return [
    ['Search', search(hasSamples ? 'q=invoice&view=brief' : 'q=in:inbox&view=brief')],
    ...(hasSamples ? [hidden] : []),
    ['Write a draft', [`ID=$(${curl[0]}`, curl[1] as string, draft, 'http://localhost/drafts', `| cut -d'"' -f4)`]],
    ['Ask to send it, then come back here and press 2', [...curl, '-X POST', 'http://localhost/drafts/$ID/send']],
    ['Or without curl. There are also mail read, mail draft and mail send', command],
  ]
}

export class StartView implements View {
  readonly title = 'Try it'
  readonly key = '0'
  readonly topics: Topic[] = []
  private readonly pager = new Pager()

  constructor(private readonly guide: SandboxGuide) {}

  async load(): Promise<void> {}

  panels(room: Size): Panel[] {
    const {width, height} = room
    const blocks = steps(this.guide).map(([what, command]): Line[] => [
      ...paragraph(`# ${what}`, width, 'dim'),
      ...commandLines(command, width).map((line) => [span(line, 'accent')]),
    ])
    const hasRoom = blocks.flat().length + blocks.length <= height - 2
    const lines = blocks.flatMap((block) => (hasRoom ? [[], ...block] : block))
    const title = [span('Play the agent from a second terminal', 'bold')]
    return [{...room, title, open: true, ...this.pager.window(lines, height - 2)}]
  }

  bindings(): Binding[] {
    return this.pager.bindings()
  }

  hint(): Span {
    return span('No mail leaves this sandbox. The passphrase is "sandbox".')
  }
}

import {Parser} from 'htmlparser2'

export interface Link {
  text: string
  target: string
}

export interface HtmlFacts {
  /** All the text, hidden or not, with each link's target after it. */
  text: string
  links: Link[]
  /** Whether a reader's program would fetch something on opening the mail. */
  loadsRemote: boolean
  /** Whether the markup can hide, add or carry something that `text` does not tell. */
  opaque: boolean
}

const words = (list: string): Set<string> => new Set(list.split(' '))
const BLOCKS = words('blockquote br div h1 h2 h3 h4 h5 h6 hr li ol p pre table tr ul')
const INLINE = words('a b body code em font head html i img s span strike strong sub sup tbody td th thead u wbr')
const PLAIN_ATTRIBUTES = words(
  'align alt border cellpadding cellspacing class color colspan data-smartmail dir face height href rel rowspan size src start style target width',
)
const PLAIN_STYLE =
  /^\s*(?:$|(?:margin|padding|border)[a-z-]*:[^-]*$|(?:text-align|font-family|font-weight|font-style):)/i
const MAX_LINK_TEXT = 200

/** Unlike the reader that serves the agent, this one drops nothing: the owner has to see all that goes out. */
export function inspectHtml(html: string): HtmlFacts {
  const facts: HtmlFacts = {text: '', links: [], loadsRemote: false, opaque: false}
  const pieces: string[] = []
  const counters: number[] = []
  let link: Link | undefined
  const endLink = (): void => {
    if (link && !namesItself(link)) pieces.push(` <${link.target}>`)
    if (link) facts.links.push(link)
    link = undefined
  }
  new Parser({
    onopentag(tag, attributes) {
      facts.opaque ||= !isPlain(tag, attributes)
      facts.loadsRemote ||= loadsRemote(tag, attributes)
      if (tag === 'a') endLink()
      if (tag === 'a' && attributes.href) link = {text: '', target: attributes.href}
      if (tag === 'ol' || tag === 'ul') counters.push(tag === 'ol' ? Number(attributes.start ?? 1) : Number.NaN)
      pieces.push(opening(tag, attributes, counters))
    },
    ontext(text) {
      pieces.push(text.replace(/[ \t\r\n]+/g, ' '))
      if (link && link.text.length < MAX_LINK_TEXT) link.text += text
    },
    onclosetag(tag) {
      if (tag === 'a') endLink()
      if (tag === 'ol' || tag === 'ul') counters.pop()
      if (tag !== 'br' && BLOCKS.has(tag)) pieces.push('\r')
    },
    oncomment() {
      facts.opaque = true
    },
  }).end(html)
  return {...facts, text: laidOut(pieces.join(''))}
}

function namesItself({text, target}: Link): boolean {
  return [text.trim(), `mailto:${text.trim()}`].includes(target)
}

/** `\r` stands for the edge of a block: any number of them together make one line break. */
function opening(tag: string, attributes: Record<string, string>, counters: number[]): string {
  if (tag === 'br') return '\n'
  if (tag === 'img') return `[image: ${[attributes.alt, attributes.src].filter(Boolean).join(' ')}]`
  if (tag === 'td' || tag === 'th') return ' '
  if (tag !== 'li') return BLOCKS.has(tag) ? '\r' : ''
  const number = counters.pop() ?? Number.NaN
  counters.push(number + 1)
  return Number.isNaN(number) ? '\r- ' : `\r${number}. `
}

function laidOut(text: string): string {
  const lines = text.replace(/\r[\r ]*/g, '\n').split('\n')
  return lines
    .map((line) => line.trim())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
}

function isPlain(tag: string, attributes: Record<string, string>): boolean {
  const known =
    (BLOCKS.has(tag) || INLINE.has(tag)) && Object.keys(attributes).every((name) => PLAIN_ATTRIBUTES.has(name))
  return known && !attributes.color && (attributes.style ?? '').split(';').every((rule) => PLAIN_STYLE.test(rule))
}

function loadsRemote(tag: string, {src, srcset, background, style = ''}: Record<string, string>): boolean {
  const sources = [src, srcset, background].filter((source) => source !== undefined)
  return tag === 'link' || /url\(/i.test(style) || sources.some((source) => !/^(?:cid|data):/i.test(source))
}

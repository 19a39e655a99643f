import {Parser} from 'htmlparser2'
import {type Node, nodeOf, readStyleSheet, type StyleSheet, styleOf} from './css.js'
import {Budget, LIMITS, Uncheckable} from './limits.js'
import {hidesText, type Look, lookOf, PAGE_LOOK} from './look.js'
import {compact, normalize} from './normalize.js'
import {Gap, type Row, Writer} from './writer.js'

/** One text part of a mail, as text. */
export interface Rendition {
  text: string
  /** Text in the part that a reader does not see. */
  hidden: string
  /** Short runs of text that are bold, large or spaced out. */
  emphasised: string[]
}

type Attributes = Record<string, string>

interface Element {
  look: Look
  isCode: boolean
  node?: Node | undefined
  list?: {next: number | undefined; depth: number} | undefined
  table?: {hasHeader: boolean} | undefined
  row?: Row | undefined
  close?: (() => void) | undefined
}

const words = (list: string): Set<string> => new Set(list.split(' '))
const PARAGRAPHS = words('p h1 h2 h3 h4 h5 h6 blockquote pre hr')
const LINES = words(
  'div section article header footer main nav aside address center form fieldset figure figcaption table caption tr td th ul ol li dl dt dd details summary option body title textarea',
)
const QUOTE_CLASS = /\b(?:gmail_quote|yahoo_quoted)\b/
/** A long Word document has more elements than any mail, and is read away from the daemon's thread. */
const DOCUMENT_SCALE = 10
const MAX_ALT_CHARS = 120
const MAX_EMPHASIS_CHARS = 40

function gapAround(tag: string, display: string | undefined, attributes: Attributes): Gap {
  // Word and Outlook make a paragraph of every line.
  if (PARAGRAPHS.has(tag)) return attributes.class?.startsWith('Mso') ? Gap.line : Gap.paragraph
  if (tag === 'div' && display?.startsWith('inline')) return Gap.space
  if (LINES.has(tag) || display === 'block') return Gap.line
  return tag === 'button' || display === 'inline-block' ? Gap.space : Gap.none
}

/** The address without what people leave out when they write it down. */
function bareAddress(address: string): string {
  return address
    .replace(/^(?:https?:\/\/|mailto:|tel:)?(?:www\.)?/i, '')
    .replace(/\/$/, '')
    .toLowerCase()
}

class Renderer {
  private readonly shown = new Writer()
  private readonly hidden = new Writer()
  private readonly emphasised: string[] = []
  private readonly ancestors: Element[] = []
  private current: Element = {look: PAGE_LOOK, isCode: false}
  private quoteAwaitsBlock = false

  constructor(private readonly sheet: StyleSheet) {}

  onopentag(tag: string, attributes: Attributes): void {
    if (this.ancestors.push(this.current) > LIMITS.htmlDepth) throw new Uncheckable('too deep to check')
    this.sheet.budget.spend('elements')
    const parent = this.current
    const {list, table, row} = parent
    const node = nodeOf(this.sheet, parent.node, tag, attributes)
    const style = styleOf(this.sheet, tag, attributes, node)
    const look = lookOf(parent.look, tag, attributes, style)
    this.current = {look, node, isCode: tag === 'script' || tag === 'style', list, table, row, close: undefined}
    const gap = gapAround(tag, style.get('display'), attributes)
    const writer = look.removed ? this.hidden : this.shown
    const start = this.shown.position
    writer.separate(gap)
    const finish = look.removed ? this.openRemoved(tag, attributes) : this.open(tag, attributes)
    this.current.close = (): void => {
      if (look.emphasised && !parent.look.emphasised) this.noteEmphasis(start)
      finish?.()
      writer.separate(gap)
      if (gap > Gap.none || hidesText(look) !== hidesText(parent.look)) this.hidden.separate(Gap.line)
    }
  }

  onclosetag(): void {
    this.current.close?.()
    this.current = this.ancestors.pop() ?? this.current
  }

  ontext(text: string): void {
    const {look, isCode} = this.current
    if (isCode) return
    // The parser hands over each entity by itself.
    this.sheet.budget.spend('rendering', 5 + (text.length >> 1))
    if (!hidesText(look)) writeText(this.shown, text, look.preformatted)
    else {
      writeText(this.hidden, text, false)
      if (!look.removed && text.trim() === '') this.shown.separate(Gap.space)
    }
  }

  result(): Rendition {
    const tidy = (writer: Writer): string => compact(normalize(writer.toString()))
    return {text: tidy(this.shown), hidden: tidy(this.hidden), emphasised: this.emphasised}
  }

  /** Starts an element, and returns what is left to do at its end. */
  private open(tag: string, attributes: Attributes): (() => void) | undefined {
    if (tag === 'blockquote' || QUOTE_CLASS.test(attributes.class ?? '')) return this.openQuote(tag)
    if (tag === 'a' && attributes.href) return this.openLink(attributes.href)
    if (tag === 'tr') return this.openRow()
    if (tag === 'li') return this.openItem()
    if (tag === 'br') this.shown.lineBreak()
    else if (tag === 'img') this.writeImage(attributes)
    else if (tag === 'table') Object.assign(this.current, {table: {hasHeader: false}, row: undefined})
    else if (tag === 'td' || tag === 'th') this.openCell(tag, attributes)
    else if (tag === 'ul' || tag === 'ol') this.openList(tag, attributes)
    return undefined
  }

  private openRemoved(tag: string, attributes: Attributes): undefined {
    if (tag === 'br') this.hidden.lineBreak()
    if (tag === 'a' && attributes.href) writeText(this.hidden, ` <${attributes.href}> `, false)
  }

  /** Gmail wraps a reply's blockquote in a `gmail_quote` div. Together they are one level. */
  private openQuote(tag: string): (() => void) | undefined {
    const isWrapped = this.quoteAwaitsBlock && tag === 'blockquote'
    this.quoteAwaitsBlock = tag !== 'blockquote'
    if (isWrapped) return undefined
    this.shown.separate(Gap.line)
    this.shown.quoteDepth++
    return (): void => {
      this.shown.quoteDepth--
      this.shown.separate(Gap.line)
      this.quoteAwaitsBlock = false
    }
  }

  private openLink(href: string): () => void {
    const start = this.shown.position
    const target = href
      .trim()
      .replace(/[\t\r\n]/g, '')
      .replace(/[\s<>"]/g, encodeURIComponent)
    return (): void => {
      if (!/^[a-z][a-z\d+.-]*:|^www\./i.test(target) || /^(?:javascript|data|cid|about|blob):/i.test(target)) return
      if (this.shown.position === start) writeText(this.hidden, ` <${target}> `, false)
      else if (bareAddress(this.shown.textSince(start)) !== bareAddress(target)) this.shown.append(` <${target}>`)
      else if (/[/?#]/.test(bareAddress(target))) this.shown.separate(Gap.space)
    }
  }

  private openRow(): () => void {
    const {table} = this.current
    const row = this.shown.startRow()
    this.current.row = row
    return (): void => this.shown.endRow(row, table?.hasHeader ?? false)
  }

  private openCell(tag: string, attributes: Attributes): void {
    const {row, table} = this.current
    row?.cells.push(this.shown.position)
    this.current.row = undefined
    // Mail frameworks lay columns out with th too, and those carry a class or a width.
    if (tag === 'th' && table && (attributes.scope || !(attributes.class || attributes.width))) table.hasHeader = true
  }

  private openList(tag: string, attributes: Attributes): void {
    const next = tag === 'ol' ? Number.parseInt(attributes.start?.slice(0, 6) ?? '', 10) || 1 : undefined
    this.current.list = {next, depth: Math.min((this.current.list?.depth ?? -1) + 1, 8)}
  }

  private openItem(): () => void {
    const {list} = this.current
    this.shown.marker = '  '.repeat(list?.depth ?? 0) + (list?.next === undefined ? '- ' : `${list.next++}. `)
    return (): void => {
      this.shown.marker = ''
    }
  }

  private writeImage({alt = '', width = '', height = ''}: Attributes): void {
    const isTiny = [width, height].some((size) => Number.parseInt(size, 10) <= 3)
    const isSeen = !isTiny && !this.current.look.invisible && alt.length <= MAX_ALT_CHARS
    if (alt.trim()) writeText(isSeen ? this.shown : this.hidden, ` [${alt.trim()}] `, false)
  }

  private noteEmphasis(start: number): void {
    const text = this.shown.textSince(start)
    if (text && text.length <= MAX_EMPHASIS_CHARS) this.emphasised.push(normalize(text))
  }
}

function writeText(writer: Writer, text: string, preformatted: boolean): void {
  if (!preformatted) {
    const collapsed = text.replace(/\s+/g, (space) => (space === '\ufeff' ? '' : ' '))
    if (collapsed.startsWith(' ')) writer.separate(Gap.space)
    if (collapsed.trim()) writer.write(collapsed.trim())
    if (collapsed.endsWith(' ')) writer.separate(Gap.space)
    return
  }
  for (const [at, line] of text.split(/\r?\n/).entries()) {
    if (at > 0) writer.lineBreak()
    if (line) writer.write(line)
  }
}

/** Throws `Uncheckable` past the limits. */
export function renderHtml(html: string, budget = new Budget()): Rendition {
  const renderer = new Renderer(readStyleSheet(html, budget))
  // A title that is never closed, as in XHTML's `<title/>`, would swallow the page.
  new Parser(renderer).end(/<\/title/i.test(html) ? html : html.replace(/<title\b[^<>]{0,200}>[^<]{0,500}/i, ''))
  return renderer.result()
}

/** What a reader sees of the HTML, with links inline. The text is not scrubbed. */
export function htmlToText(html: string): string {
  return renderHtml(html, new Budget(DOCUMENT_SCALE)).text
}

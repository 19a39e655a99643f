import type {ScrubbedText, Span} from '../types.js'
import {type Replacement, replaceSpans, splitLines} from './lines.js'

interface QuotingMail {
  body: ScrubbedText
  quotes: Span[]
}

interface Paragraph {
  span: Span
  /** Where it starts and ends in the message's `letters`. */
  from: number
  to: number
  /** Which of the message's quotes holds it, or -1. */
  quote: number
}

/** A message as its characters alone, without white space and quote marks, so that wrapping and nesting do not count. */
interface Outline {
  number: number
  letters: string
  paragraphs: Paragraph[]
  ends: Set<number>
}

interface Source {
  message: Outline
  from: number
}

interface Repeat extends Source {
  last: number
}

/** Earlier paragraphs by their first characters, and how many more characters may be compared. */
interface Earlier {
  starts: Map<string, Source[]>
  budget: number
}

const KEY_LENGTH = 12
const SOURCES_PER_KEY = 8
/** An excerpt shorter than this stays when an answer follows, since it says what is being answered. */
const SHORT_EXCERPT = 300

/** The bodies of a thread, oldest first, with each quoted run of paragraphs that repeats an earlier message folded. */
export function foldThread(mails: QuotingMail[]): ScrubbedText[] {
  const earlier: Earlier = {starts: new Map(), budget: 0}
  return mails.map((mail, index) => {
    const message = outline(mail, index + 1)
    earlier.budget = 4 * SOURCES_PER_KEY * message.letters.length
    const folded = replaceSpans(mail.body, findFolds(message, earlier))
    remember(message, earlier)
    return folded
  })
}

function outline({body, quotes}: QuotingMail, number: number): Outline {
  const paragraphs: Paragraph[] = []
  let letters = ''
  let quote = 0
  for (const {span, text} of splitParagraphs(body)) {
    while ((quotes[quote]?.[1] ?? Infinity) < span[1]) quote++
    const from = letters.length
    letters += text.replace(/\s+/g, '')
    paragraphs.push({span, from, to: letters.length, quote: (quotes[quote]?.[0] ?? Infinity) <= span[0] ? quote : -1})
  }
  return {number, letters, paragraphs, ends: new Set(paragraphs.map(({to}) => to))}
}

/** A paragraph ends at an empty line or where the depth of quoting changes. */
function splitParagraphs(body: string): {span: Span; text: string}[] {
  const paragraphs: {span: Span; text: string}[] = []
  let openDepth = -1
  for (const {start, end, depth, text} of splitLines(body)) {
    const open = paragraphs.at(-1)
    if (text && open && depth === openDepth) {
      open.span[1] = end
      open.text += text
    } else if (text) paragraphs.push({span: [start, end], text})
    openDepth = text ? depth : -1
  }
  return paragraphs
}

function remember(message: Outline, {starts}: Earlier): void {
  for (const {from} of message.paragraphs) {
    const key = message.letters.slice(from, from + KEY_LENGTH)
    const sources = starts.get(key) ?? []
    // The oldest source is the one that wrote the text, so the second oldest makes room.
    if (sources.push({message, from}) > SOURCES_PER_KEY) sources.splice(1, 1)
    starts.set(key, sources)
  }
}

function findFolds(message: Outline, earlier: Earlier): Replacement[] {
  const folds: Replacement[] = []
  for (let at = 0; at < message.paragraphs.length; at++) {
    const repeat = longestRepeat(message, at, earlier)
    if (!repeat) continue
    const [first, last] = [message.paragraphs[at], message.paragraphs[repeat.last]] as [Paragraph, Paragraph]
    const length = last.to - first.from
    const isWhole = length === repeat.message.letters.length
    const isAnswered = message.paragraphs[repeat.last + 1]?.quote === -1
    if (isWhole || !isAnswered || length >= SHORT_EXCERPT) {
      const marker = `[quotes ${isWhole ? '' : 'part of '}message ${repeat.message.number} of this thread]`
      folds.push({span: [first.span[0], last.span[1]], marker})
    }
    at = repeat.last
  }
  return folds
}

function longestRepeat(message: Outline, at: number, earlier: Earlier): Repeat | undefined {
  const {from, quote} = message.paragraphs[at] as Paragraph
  if (quote < 0) return undefined
  let longest: Repeat | undefined
  for (const source of earlier.starts.get(message.letters.slice(from, from + KEY_LENGTH)) ?? []) {
    const last = lastRepeated(message, at, source, earlier)
    if (last > (longest?.last ?? -1)) longest = {...source, last}
  }
  return longest
}

/** A repeat starts and ends with a paragraph on both sides: a quote cut short can say something else. */
function lastRepeated(message: Outline, start: number, source: Source, earlier: Earlier): number {
  const first = message.paragraphs[start] as Paragraph
  const shift = source.from - first.from
  let last = -1
  for (let at = start; message.paragraphs[at]?.quote === first.quote && earlier.budget > 0; at++) {
    const {from, to} = message.paragraphs[at] as Paragraph
    earlier.budget -= to - from
    if (message.letters.slice(from, to) !== source.message.letters.slice(from + shift, to + shift)) break
    if (source.message.ends.has(to + shift) && to - first.from >= KEY_LENGTH) last = at
  }
  return last
}

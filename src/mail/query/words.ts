// Finds words in a text as a search engine would, without folding or splitting the text, which may be long.
import type {Span} from '../types.js'

const unspaced = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`
const wordPattern = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|\p{Extended_Pictographic}/gu
const gap = /[^\p{L}\p{N}\p{Extended_Pictographic}]*/uy
/** Scripts that put no spaces between words may break anywhere. */
const insideWord = new RegExp(
  String.raw`(?<=[\p{L}\p{N}\p{M}])(?=[\p{L}\p{N}\p{M}])(?<![${unspaced}])(?![${unspaced}])`,
  'uy',
)
const accents = /[\u0300-\u036f]/g
/** Latin, Greek and Cyrillic, their extensions, and the full-width forms. */
const foldedRanges: Span[] = [
  [0x30, 0x52f],
  [0x1e00, 0x1fff],
  [0xff10, 0xff5a],
]
let spellings: Map<string, string> | undefined

/** A run of words, matched whole and in order, whatever the case, the accents and the punctuation between them. */
export class Phrase {
  private readonly opening: RegExp
  private readonly words: {pattern: RegExp; length: number}[]

  constructor(text: string) {
    const words = (text.match(wordPattern) ?? []).map(letterPatterns)
    this.opening = new RegExp(words[0]?.slice(0, 8).join('') ?? '(?!)', 'g')
    this.words = words.map((letters) => ({pattern: new RegExp(letters.join(''), 'y'), length: letters.length}))
  }

  isIn(text: string): boolean {
    return !this.spans(text).next().done
  }

  /** Gives up on a text built to nearly match everywhere, so that time stays linear. That can only lose a hit. */
  *spans(text: string): Generator<Span> {
    for (let from = 0, effort = 0; effort <= 4 * text.length; ) {
      this.opening.lastIndex = from
      const start = this.opening.exec(text)?.index
      if (start === undefined) return
      const {end, cost} = this.attempt(text, start)
      if (end !== undefined) yield [start, end]
      from = start + 1
      effort += cost
    }
  }

  private attempt(text: string, start: number): {end?: number; cost: number} {
    let [end, cost] = [start, 0]
    for (const word of this.words) {
      if (!isBreak(text, end)) return {cost}
      const wordStart = endOf(gap, text, end) ?? end
      cost += wordStart - end + word.length
      const wordEnd = endOf(word.pattern, text, wordStart)
      if (wordEnd === undefined) return {cost}
      end = wordEnd
    }
    return isBreak(text, end) ? {end, cost} : {cost}
  }
}

/** Whether `second` follows `first` with at most `distance` words between them. */
export function follows(text: string, first: Phrase, second: Phrase, distance: number): boolean {
  const ends = Array.from(first.spans(text), ([, end]) => end)
  let next = 0
  for (const [start] of second.spans(text)) {
    const tried = next
    while ((ends[next] ?? Number.POSITIVE_INFINITY) <= start) next++
    if (next > tried && hasAtMost(text.slice(ends[next - 1], start), distance)) return true
  }
  return false
}

export function hasWords(text: string): boolean {
  return !hasAtMost(text, 0)
}

function hasAtMost(text: string, words: number): boolean {
  let count = 0
  for (const _word of text.matchAll(wordPattern)) if (++count > words) return false
  return true
}

function isBreak(text: string, at: number): boolean {
  return endOf(insideWord, text, at) === undefined
}

function endOf(sticky: RegExp, text: string, at: number): number | undefined {
  sticky.lastIndex = at
  return sticky.test(text) ? sticky.lastIndex : undefined
}

function letterPatterns(word: string): string[] {
  spellings ??= spellingsByLetter()
  const known = spellings
  return Array.from(word.replace(accents, ''), (char) => {
    const forms = known.get(fold(char))
    return forms ? `[${forms}]${accents.source}*` : char
  })
}

function spellingsByLetter(): Map<string, string> {
  const byLetter = new Map<string, string>()
  for (const [from, to] of foldedRanges) {
    for (let code = from; code <= to; code++) {
      const char = String.fromCharCode(code)
      const letter = fold(char)
      if (/[\p{L}\p{N}]/u.test(char)) byLetter.set(letter, (byLetter.get(letter) ?? '') + char)
    }
  }
  return byLetter
}

function fold(char: string): string {
  const base = char.normalize('NFKD').replace(accents, '').toUpperCase().toLowerCase()
  return base.length === 1 ? base : char.toLowerCase()
}

import {LIMITS, Uncheckable} from '../text/limits.js'
import type {Range} from './ranges.js'
import {isGibberish} from './spelling.js'
import {ROOT, Trie} from './trie.js'

interface Value {
  /** Only the start of a long value is looked for, and the rest of the word goes with it. */
  isCut: boolean
  /** A value that could be a word matches only as it was written. */
  exact: string | undefined
  lead: string
  tail: string
}

const MIN_LENGTH = 4
const KEY_LENGTH = 24
const MAX_GAP = 3
const REST_OF_WORD = /[^\s<>"]*/y

function classOf(char: string): 'digit' | 'letter' | undefined {
  const unit = char.charCodeAt(0)
  if (unit <= 0x39) return unit >= 0x30 ? 'digit' : undefined
  return ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a) || (unit >= 0xc0 && unit <= 0x52f) ? 'letter' : undefined
}

const unitOf = (char: string): number => char.toLowerCase().charCodeAt(0)

/** The secrets found anywhere in one mail, to be found again elsewhere in it however they are grouped. */
export class KnownValues {
  private readonly trie = new Trie<Value>()
  private readonly seen = new Set<string>()

  /** Takes a value that `foldShapes` has been over. */
  add(written: string): void {
    const chars = [...written.slice(0, 200)].filter(classOf)
    const key = String.fromCharCode(...chars.slice(0, KEY_LENGTH).map(unitOf))
    const exact =
      /^\W*(?:[A-Za-z][a-z]*|[A-Z]+)\W*$/.test(written.slice(0, 200)) && !isGibberish(written)
        ? chars.join('')
        : undefined
    if (chars.length < MIN_LENGTH || written.startsWith('----') || this.seen.has(exact ?? key)) return
    if (this.seen.add(exact ?? key).size > LIMITS.secrets) throw new Uncheckable('too large to check')
    const [lead = '', tail = ''] = [/^[!-/:-@]{0,4}/.exec(written)?.[0], /[!-/:-@]{0,4}$/.exec(written.slice(-4))?.[0]]
    this.trie.add(key, {isCut: chars.length > KEY_LENGTH, exact, lead, tail})
    // "G-123456" is typed in, and repeated, without its prefix.
    if (/^[A-Z]{1,4}-\d{4,10}$/.test(written)) this.add(written.slice(written.indexOf('-') + 1))
  }

  find(shapes: string): Range[] {
    const ranges: Range[] = []
    if (this.trie.isEmpty) return ranges
    for (let at = 0; at < shapes.length; at++) {
      const kind = classOf(shapes.charAt(at))
      const range = kind && kind !== classOf(shapes.charAt(at - 1)) ? this.matchAt(shapes, at) : undefined
      if (!range) continue
      ranges.push(range)
      at = range.end - 1
    }
    return ranges
  }

  private matchAt(shapes: string, start: number): Range | undefined {
    let longest: Range | undefined
    let node: number | undefined = ROOT
    for (let at = start, gap = 0; node !== undefined && at < shapes.length && gap <= MAX_GAP; at++) {
      const char = shapes.charAt(at)
      gap = classOf(char) ? 0 : gap + 1
      if (gap > 0) continue
      node = this.trie.step(node, unitOf(char))
      for (const value of (node !== undefined && this.trie.valuesAt(node)) || [])
        longest = rangeOf(shapes, start, at + 1, value) ?? longest
    }
    return longest
  }
}

function rangeOf(shapes: string, start: number, end: number, {isCut, exact, lead, tail}: Value): Range | undefined {
  const from = shapes.endsWith(lead, start) ? start - lead.length : start
  if (isCut) {
    REST_OF_WORD.lastIndex = end
    return {start: from, end: end + (REST_OF_WORD.exec(shapes)?.[0].length ?? 0)}
  }
  const text = shapes.slice(start, end)
  if (classOf(shapes.charAt(end)) === classOf(shapes.charAt(end - 1)) || (exact && text !== exact)) return undefined
  // A date, a time or an amount that happens to have the code's digits would give the code away by going.
  const isFigure =
    /^\d+(?:[/:,]\d+|\.\d\d?(?!\d))/.test(text) ||
    (text.length === 4 && /\d[./-]$|^[./-]\d|© ?$/.test(shapes.slice(Math.max(0, start - 2), start))) ||
    (text.length === 4 && /^[./-]\d/.test(shapes.slice(end, end + 2)))
  return isFigure ? undefined : {start: from, end: shapes.startsWith(tail, end) ? end + tail.length : end}
}

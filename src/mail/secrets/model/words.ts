// A passage as the model reads it: words, with every value reduced to its shape.
import type {FoundLink} from '../links/find.js'
import {type LinkKind, mayHoldToken} from '../links/judge.js'
import type {Passage} from '../passage.js'
import {indexFrom, type Range} from '../ranges.js'
import type {Concept} from '../vocabulary/concepts.js'
import {type Sign, signOf, signsBy, stepOf} from './signs.js'

/** `dense` scripts put a word in a character or two, and `unspaced` ones run words of many letters together. */
type Kind = 'word' | 'dense' | 'unspaced' | 'value' | 'link'

export interface Word extends Range {
  kind: Kind
}

const KINDS: [Kind, string][] = [
  ['link', '\\ufffc+'],
  ['dense', '[\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff]{1,2}|[\\uac00-\\ud7af]{1,4}'],
  ['unspaced', '[\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u0e81-\\u0ece\\u0f40-\\u0fbc\\u1000-\\u103f\\u1780-\\u17d3]{1,5}'],
  ['value', '\\d+(?:[.,:/-]\\d+)+|[A-Za-z]*(?:\\d|[a-z][A-Z]|[A-Z]{2}[a-z]{2})[A-Za-z\\d]*'],
  [
    'word',
    '[A-Za-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u052f\\u1e00-\\u1fff]+|(?:(?![\\0-\\u052f])[\\p{L}\\p{M}]){1,24}',
  ],
]
const WORD = new RegExp(KINDS.map(([, pattern]) => `(${pattern})`).join('|'), 'gu')
/** The lengths of the pieces by which a word is recognised in any inflection or compound. */
const PIECES: Record<string, number[]> = {word: [4], dense: [1, 2], unspaced: [3, 5]}
const LONGEST_WORD = 24
const [WHOLE, PIECE, START, END, PAIR] = ['whole', 'piece', 'start', 'end', 'pair'].map((name) => signOf(name))
const [AFTER, BEFORE] = ['after ', 'before '].map((name) => signOf(name))
const meaningOf = signsBy<Concept>((concept) => `means ${concept} false`)
const tinyMeaningOf = signsBy<Concept>((concept) => `means ${concept} true`)
/** For each kind, by whether the first letter and the last are capitals. */
const CASES = Object.fromEntries(
  KINDS.map(([kind]) => [
    kind,
    ['false false', 'false true', 'true false', 'true true'].map((cases) => signOf(`${kind} ${cases}`)),
  ]),
)
const SIZES = [2, 3, 4, 5, 6, 7, 9, 13, 20, 32]

export function findWords({values}: Passage): Word[] {
  const words: Word[] = []
  WORD.lastIndex = 0
  for (let match = WORD.exec(values); match; match = WORD.exec(values)) {
    const [kind] = KINDS[match.indexOf(match[0], 1) - 1] as [Kind, string]
    words.push({start: match.index, end: WORD.lastIndex, kind})
  }
  return words
}

/** A link that reads as words and small numbers, but only just, is read like one that could hold a token. */
export function kindAsRead({kind, parts}: FoundLink): LinkKind {
  return kind === 'plain' && mayHoldToken(parts) ? 'opaque' : kind
}

export function isLettered({kind}: Word): boolean {
  return kind !== 'value' && kind !== 'link'
}

/** The signs of a word's letters. The first stands for the whole word. */
export function letterSigns(passage: Passage, word: Word, before?: Word): Sign[] {
  const {start, kind} = word
  const [text, end] = [passage.lowerCase, Math.min(word.end, start + LONGEST_WORD)]
  const signs = [signOf(text, start, end, WHOLE)]
  if (kind === 'word' && end - start > 3)
    signs.push(signOf(text, start, start + 3, START), signOf(text, end - 3, end, END))
  // Where words run together, a piece goes on into the next.
  const limit = kind === 'word' ? end : text.length
  for (const size of PIECES[kind] ?? [])
    for (let at = start; at < end && at + size <= limit; at++)
      if (at + size <= end || text.charCodeAt(at + size - 1) > 0xdff) signs.push(signOf(text, at, at + size, PIECE))
  if (before && isLettered(before) && kind === 'word' && start - before.end === 1)
    signs.push(signOf(text, before.start, Math.min(end, start + 5), PAIR))
  return signs
}

/** What the vocabulary says that a word means. */
export function meaningSigns({cues, labels}: Passage, {start, end}: Word): Sign[] {
  const signs: Sign[] = []
  for (let at = indexFrom(cues, end) - 1; (cues[at]?.end ?? 0) > start; at--)
    for (const concept of cues[at]?.concepts ?? []) signs.push((cues[at]?.isTiny ? tinyMeaningOf : meaningOf)(concept))
  const label = labels[indexFrom(labels, end) - 1]
  if (label && label.end > start) signs.push(signOf(`label ${label.sense} ${label.noun.concepts[0]}`))
  return signs
}

/** The marks between two places, with the spacing and quoting that a mail program adds left out. */
export function marksBetween({values}: Passage, from: number, to: number): string {
  const marks = values.slice(Math.max(from, to - 60), to)
  if (marks.length < 2 || (marks.length === 2 && marks[0] !== marks[1] && !/[\n\t]/.test(marks))) return marks
  return marks
    .replace(/ *\n[> \t]*/g, '\n')
    .replace(/ {2,}|\t+/g, '\t')
    .replace(/([^\n])\1+|(\n\n)\n+/g, '$1$2')
}

function classOfMarks(marks: string): string {
  if (marks.length === 0 || marks === ' ') return marks
  if (marks.includes('\n')) return `${/[:.!?。]/.exec(marks)?.[0]} ${marks.includes('\n\n')}`
  return /\p{Sc}/u.test(marks) ? '$' : marks.trim().charAt(0)
}

/** "Xk4#pw9" is `Aa9#a9`. No letter's or digit's own value is left in it. */
export function patternOf(text: string): string {
  return text
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\d+/g, '9')
}

export function alphabetOf(pattern: string): string {
  return ['A', 'a', '9'].filter((symbol) => pattern.includes(symbol)).join('')
}

/** A word's form and the marks around it. */
export function formSigns(passage: Passage, words: Word[], at: number): Sign[] {
  const {start, end, kind} = words[at] as Word
  const before = classOfMarks(marksBetween(passage, words[at - 1]?.end ?? 0, start))
  const after = classOfMarks(marksBetween(passage, end, words[at + 1]?.start ?? passage.values.length))
  const signs = [signOf(before, 0, before.length, AFTER), signOf(after, 0, after.length, BEFORE)]
  if (kind === 'link') {
    const link = passage.linkAt(start)
    return [...signs, signOf(`link ${link ? kindAsRead(link) : 'address'}`)]
  }
  if (kind !== 'value') {
    const isCapital = (offset: number): number => Number(passage.values[offset] !== passage.lowerCase[offset])
    signs.push(CASES[kind]?.[2 * isCapital(start) + isCapital(end - 1)] as Sign)
    return signs
  }
  const pattern = patternOf(passage.values.slice(start, end))
  const shape = /^9\W/.test(pattern) ? pattern.slice(0, 7) : alphabetOf(pattern)
  return [...signs, signOf(`value ${shape}`), signOf(`value ${shape} ${stepOf(end - start, SIZES)}`)]
}

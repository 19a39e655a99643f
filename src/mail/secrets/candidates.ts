// Everything that has the shape of a code. Shape never looks at the value: 2024 is four digits, like any other.
import {means} from './cues.js'
import type {Passage} from './passage.js'
import {anyStartsIn, indexFrom, matchRanges, merged, type Range} from './ranges.js'
import {isGibberish, oddSpots} from './spelling.js'

/** `mixed` is "X7K2P9" or "nEehUGxk", `capitals` "WRWM-SNSH", `phrase` "apple-river-stone", `word` "qwerty". */
export type Shape = 'digits' | 'mixed' | 'capitals' | 'phrase' | 'word'

export interface Candidate extends Range {
  text: string
  shape: Shape
  /** The length of each group of letters and digits. */
  groups: number[]
  size: number
}

export interface Token extends Range {
  text: string
}

const TOKEN = /(?<![A-Za-z\d])[A-Za-z\d][\w-]*/g
const CASED_LETTER = /[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f\u1e00-\u1fff]/
const GROUP_GAP = /^(?: {1,3}| ?[|·•] ?| - )$/
const CELL_GAP = /^(?:[> ]*\n){1,2}[> ]*$/
const NEXT_WORD = / \p{L}/uy
const STARTS_LINE = /(?<=(?:^|\n)[> ]{0,24})/y
const ENDS_LINE = /$|\n/y
const LAST_WORDS = /(?<=: |^(?:> )?)[a-z]{2,12}(?: [a-z]{2,12}){2,5}(?=\.?$)/gm
// "iPhone15", "PayPal", "Windows10".
const NAME_LIKE =
  /^(?:[a-zA-Z]?[A-Z]?[a-z]{2,14}|[A-Z][a-z]|[A-Z]{2,5}[a-z]{4,14})(?:(?:Or|Of|In|To|By)?[A-Z][a-z]{2,14}){0,4}(?:[A-Z]{2,10}|\d{0,4})$/
const LAST_IN_LINE = /\W{0,8}?(?:\n|$)/y
const LABEL_REACH = 250
const STRETCH = 200
const MAX_GROUPS = 12
const MAX_SIZE = 128

/** Long text is read a stretch at a time, and only where that is worth it. */
export function tokensOf(passage: Passage, isWorthReading: (stretch: Range) => boolean): Token[] {
  const starts = Array.from({length: Math.ceil(passage.values.length / STRETCH)}, (_, at) => at * STRETCH)
  const stretches = starts.map((start) => ({start, end: start + STRETCH})).filter(isWorthReading)
  return merged(stretches).flatMap((stretch) => tokensIn(passage, stretch))
}

function tokensIn(passage: Passage, stretch: Range): Token[] {
  const tokens: Token[] = []
  TOKEN.lastIndex = stretch.start
  for (let match = TOKEN.exec(passage.values); match && match.index < stretch.end; match = TOKEN.exec(passage.values)) {
    const {0: run, index: start} = match
    passage.budget.spend('words')
    let length = run.length
    while (run[length - 1] === '-' || run[length - 1] === '_') length--
    const text = run.slice(0, length)
    const isPartOfWord = CASED_LETTER.test(passage.values.charAt(start - 1) + passage.values.charAt(start + length))
    if (!isPartOfWord || /^\d+$/.test(text)) tokens.push({start, end: start + length, text})
  }
  return tokens
}

/** Whether the letters spell a word of the vocabulary. */
export function isKnownWord(passage: Passage, {start, end}: Range): boolean {
  const cue = passage.cues[indexFrom(passage.cues, start + 1) - 1]
  return cue !== undefined && (cue.end >= end || cue.end - start >= 5)
}

function isGroup(passage: Passage, {text, end}: Token): boolean {
  if (text.length > 5) return false
  if (text.length === 1 || /\d/.test(text)) return true
  return /^[A-Z]+$/.test(text) && !means(passage.cueEndingAt(end), 'code', 'otp', 'pin', 'common')
}

/** Whether two tokens are groups of one code: "123 456", "1 | 2 | 3 | 4", or a digit to a line. */
function continues(passage: Passage, last: Token, next: Token): boolean {
  if (next.start - last.end > 12 || next.text.length > 5 || !isGroup(passage, last) || !isGroup(passage, next))
    return false
  const gap = passage.values.slice(last.end, next.start)
  const isEven = last.text.length === next.text.length
  const areDigits = /^\d+$/.test(last.text + next.text)
  if (last.text.length === 1 && isEven && /^[ |·•-]{1,8}$/.test(gap)) return true
  if (GROUP_GAP.test(gap)) return isEven || (areDigits && Math.min(last.text.length, next.text.length) >= 3)
  if (gap === '.') return isEven && areDigits && last.text.length === 3
  return (
    isEven &&
    last.text.length <= 3 &&
    CELL_GAP.test(gap) &&
    passage.fits(STARTS_LINE, last.start) &&
    passage.fits(ENDS_LINE, next.end)
  )
}

function shapeOf(text: string): Shape {
  if (/^(?:[A-Z]{1,3}-)?[^A-Za-z]+$/.test(text)) return 'digits'
  if (/\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(text)) return 'mixed'
  if (!/[a-z]/.test(text)) return 'capitals'
  return /^[a-z]+[- ][a-z]+[- ][a-z]|^[a-z](?:[ |\n]+[a-z]){3}/.test(text) ? 'phrase' : 'word'
}

function candidateAt(passage: Passage, start: number, end: number): Candidate[] {
  if (end - start < 4 || end - start > MAX_SIZE) return []
  passage.budget.spend('values')
  const text = passage.values.slice(start, end)
  const groups = text.match(/[A-Za-z\d]+/g)?.map((group) => group.length) ?? []
  const size = groups.reduce((sum, length) => sum + length, 0)
  return size >= 4 ? [{start, end, text, shape: shapeOf(text), groups, size}] : []
}

/** A plain word can be a code only where a sentence hands one over, and most words are elsewhere. */
function isRunningText(passage: Passage, token: Token): boolean {
  if (!/^[A-Za-z][a-z]*$/.test(token.text)) return false
  if (!anyStartsIn(passage.codeLabels, token.start - LABEL_REACH, token.end + LABEL_REACH))
    return /^[A-Z]/.test(token.text) || !passage.fits(LAST_IN_LINE, token.end)
  return passage.fits(NEXT_WORD, token.end) && !passage.isEmphasised(token) && passage.values[token.start - 2] !== ':'
}

/** "code-123456" and "123456-OTP" hold a word and a code. */
function withoutLabel(passage: Passage, token: Token): Token {
  if (token.text.length < 7 || passage.values[token.start - 1] === '/') return token
  const label = passage.labels[indexFrom(passage.labels, token.end) - 1]
  const digits = label && label.start >= token.start ? /(?<!\d)\d{4,10}(?!\d)/.exec(token.text) : null
  return digits
    ? {start: token.start + digits.index, end: token.start + digits.index + digits[0].length, text: digits[0]}
    : token
}

export function findCandidates(passage: Passage, tokens: Token[]): Candidate[] {
  const candidates: Candidate[] = []
  for (let at = 0; at < tokens.length; at++) {
    const first = withoutLabel(passage, tokens[at] as Token)
    let last = first
    for (let count = 1, next = tokens[at + 1]; count < MAX_GROUPS && next && continues(passage, last, next); count++) {
      last = next
      next = tokens[++at + 1]
    }
    if (last !== first || (first.text.length >= 4 && !isRunningText(passage, first)))
      candidates.push(...candidateAt(passage, first.start, last.end))
  }
  return [...candidates, ...spacedPhrases(passage)]
}

/** "Your login code: lunar basket violet". */
function spacedPhrases(passage: Passage): Candidate[] {
  if (passage.codeLabels.length === 0) return []
  return matchRanges(passage.values, LAST_WORDS).flatMap(({start, end}) => {
    const lead = passage.skipBack(start)
    const isLabelled = passage.shapes[lead - 1] === ':' && anyStartsIn(passage.codeLabels, lead - 60, lead)
    return isLabelled && !passage.says('common', start, end) ? candidateAt(passage, start, end) : []
  })
}

export function isLettersOnly({shape}: Candidate): boolean {
  return shape !== 'digits' && shape !== 'mixed'
}

/** Codes come in even groups. Phone numbers and references rarely do. */
export function hasCodeShape({shape, size, groups}: Candidate): boolean {
  const isEven = groups.every((length) => length === groups[0])
  if (shape === 'digits')
    return (groups.length === 1 ? size <= 10 : size <= 12) && (isEven || (groups.length === 2 && groups[1] === 6))
  return shape === 'phrase' || (size >= 5 && size <= 32 && isEven)
}

/** The shapes that most codes have, and few other things. */
export function isTypicalCode({text, shape, size}: Candidate): boolean {
  if (shape === 'digits') return size >= 5 && size <= 9
  if (shape === 'capitals') return /[-|]/.test(text)
  return shape === 'mixed' && size >= 6 && size <= 16 && !isNameLike(text)
}

export function isNameLike(text: string): boolean {
  return (
    NAME_LIKE.test(text) && /[a-z]{3}/.test(text) && oddSpots(text.replace(/\d+/, '')) < Math.max(3, text.length / 3)
  )
}

/** "WRWM-SNSH" or "HQ7-22K-ZP9". */
export function isGroupedCode(candidate: Candidate): boolean {
  return (
    /^[A-Z\d]{3,6}(?:-[A-Z\d]{3,6})+$/.test(candidate.text) && candidate.shape !== 'digits' && hasCodeShape(candidate)
  )
}

/** Drawn at random, unlike a name, a word or "0x8007". */
export function looksDrawn(candidate: Candidate): boolean {
  if (candidate.shape !== 'mixed') return isGroupedCode(candidate) || isGibberish(candidate.text)
  return hasCodeShape(candidate) && !isNameLike(candidate.text) && !/^0x/.test(candidate.text)
}

// Every stretch of text that could be a secret. They may overlap, and each is judged by itself.
import type {Passage} from '../passage.js'
import {anyStartsIn, isWithin, matchRanges, merged, type Range, startingIn} from '../ranges.js'
import {GROUPS, PHRASES} from './groups.js'
import {RUN, valuesInRun} from './runs.js'

/**
 * - `run`: all that stands between two spaces.
 * - `piece`: part of a run, as in "pass=this" or "kim/this".
 * - `word`: a run or a piece that is spelt like a word.
 * - `figure`: one that is written like an amount, a date or a parcel's number.
 * - `groups`: "123 456", or a digit to a table cell.
 * - `phrase`: several words that make one secret.
 */
export interface Candidate extends Range {
  form: 'run' | 'piece' | 'word' | 'figure' | 'groups' | 'phrase' | 'link'
}

const MIN_LENGTH = 4
const MIN_WORD_IN_SENTENCE = 5
const MAX_LENGTH = 4000
const OPENING = 2000
/** Under a subject that announces a secret. */
const LONG_OPENING = 8000
const REACH = 400
const REACH_OF_LIST = 2000
const CURRENCY_OR_DIALLING_CODE = /(?:(?<!\d ?)\p{Sc} ?|\+\d{1,3}[ -][\d ()-]{0,11}|(?<![\w+])\+|\(\d{2,5}\) ?)$/u
/** A part of a file's name that has a digit. */
const NAME_PART = /(?<=[ _-])(?=[A-Za-z]{0,40}\d)[A-Za-z\d]+/g
/** With `_` for the word: a field's value, a line, a quotation, the unpunctuated end of a line, or amid another script. */
const SET_APART = /(?:[:=|/] ?|\s\s|\n|^)_(?:[.,]?\n|\.?$|[.,;] | [|(])|["'«“„「『*] ?_|[^\0-\u036f] ?_|_ ?[^\0-\u036f]/

/** Deep in a long text, a value can be a secret only if something in reach names one or speaks of signing in. */
function stretchesToRead(passage: Passage): Range[] {
  const {values, secretLabels} = passage
  if (values.length <= OPENING) return [{start: 0, end: values.length}]
  const cues = [...secretLabels, ...passage.cuesOf('auth'), ...passage.cuesOf('seed')]
  const around = cues.map(({start, end}) => ({start: Math.max(0, start - REACH / 2), end: end + REACH}))
  const lists = secretLabels
    .filter(({qualifiers}) => qualifiers.includes('backup'))
    .map(({end}) => ({start: end, end: end + REACH_OF_LIST}))
  const nextSpace = (at: number): number => at + values.slice(at, at + MAX_LENGTH).search(/\s|$/)
  const stretches = merged([{start: 0, end: passage.isAnnounced ? LONG_OPENING : OPENING}, ...around, ...lists])
  return merged(stretches.map(({start, end}) => ({start: start && nextSpace(start), end: nextSpace(end)})))
}

function isNearLabel({secretLabels}: Passage, {start, end}: Range, reach: number): boolean {
  return anyStartsIn(secretLabels, start - reach, end + reach / 2)
}

function mayBeSecretWord(passage: Passage, word: Range, isOdd: (word: string) => boolean): boolean {
  const {values} = passage
  const text = values.slice(word.start, word.end)
  if (/[^ -~]/.test(text) || (passage.role === 'field' && !isNearLabel(passage, word, 70))) return false
  const around = `${values.slice(Math.max(0, word.start - 2), word.start)}_${values.slice(word.end, word.end + 2)}`
  if (SET_APART.test(around) || passage.isEmphasised(word)) return true
  if (text.length < MIN_WORD_IN_SENTENCE || passage.says('common', word.start, word.start + 1)) return false
  return isNearLabel(passage, word, 70) || (/^[a-z]/.test(text) && /_(?:\n|$)/.test(around)) || isOdd(text)
}

function mayBeSecretPhrase(passage: Passage, phrase: Range): boolean {
  const {start, end} = phrase
  const isLedInto = start < OPENING / 4 && passage.values[passage.skipBack(start) - 1] === ':'
  const grammar = startingIn(passage.cuesOf('common'), start, end).length
  return grammar <= (end - start) / 40 && (isLedInto || end - start > 55 || isNearLabel(passage, phrase, 120))
}

function isAmountOrPhoneNumber({values}: Passage, {start, end}: Range): boolean {
  if (!/^[\d -]+$/.test(values.slice(start, end))) return false
  return (
    CURRENCY_OR_DIALLING_CODE.test(values.slice(Math.max(0, start - 16), start)) ||
    /^ ?\p{Sc}(?! ?\d)/u.test(values.slice(end, end + 4))
  )
}

/** Most words are just words, and most figures just figures. Their place has to speak for them. */
function isWorthJudging(passage: Passage, candidate: Candidate, isOdd: (word: string) => boolean): boolean {
  const {start, end, form} = candidate
  if (end - start < MIN_LENGTH || end - start > MAX_LENGTH) return false
  // Text may be scrubbed twice, as when a summary or a draft repeats it.
  if (/^\W*REDACTED\W*$/.test(passage.values.slice(start, end))) return false
  if (form === 'word') return mayBeSecretWord(passage, candidate, isOdd)
  if (form === 'phrase') return mayBeSecretPhrase(passage, candidate)
  if (form === 'figure' || isAmountOrPhoneNumber(passage, candidate))
    return anyStartsIn(passage.secretLabels, start - 30, start)
  return /[A-Za-z\d]/.test(passage.values.slice(start, end))
}

function valuesIn(passage: Passage, stretch: Range): Candidate[] {
  const text = passage.values.slice(stretch.start, stretch.end)
  const runs = matchRanges(text, RUN)
  passage.budget.spend('words', runs.length)
  const matches = (patterns: RegExp[], form: Candidate['form']): Candidate[] =>
    patterns.flatMap((pattern) => matchRanges(text, pattern)).map(({start, end}) => ({start, end, form}))
  const values = [
    ...matches(PHRASES, 'phrase'),
    ...matches(GROUPS, 'groups'),
    ...runs.flatMap((run) => valuesInRun(text, run)),
    ...(passage.role === 'field' && passage.secretLabels.length > 0 ? matches([NAME_PART], 'piece') : []),
  ]
  return values.map(({start, end, form}) => ({start: stretch.start + start, end: stretch.start + end, form}))
}

/** Most headers, and most values in markup. */
function isJustNames({role, secretLabels, links, values}: Passage): boolean {
  return role === 'field' && secretLabels.length + links.length === 0 && !/\d/.test(values)
}

/** In order. `isOdd` tells whether letters are hard to say. */
export function findCandidates(passage: Passage, isOdd: (word: string) => boolean): Candidate[] {
  if (isJustNames(passage)) return []
  const stretches = stretchesToRead(passage)
  const values = stretches
    .flatMap((stretch) => valuesIn(passage, stretch))
    .filter((candidate) => isWorthJudging(passage, candidate, isOdd))
  const links = passage.links
    .filter(
      (link) =>
        link.kind === 'sign-in' || (link.kind !== 'page' && link.kind !== 'meeting' && isWithin(stretches, link)),
    )
    .map(({start, end}): Candidate => ({start, end, form: 'link'}))
  const all = [...values, ...links].sort((a, b) => a.start - b.start || a.end - b.end)
  passage.budget.spend('values', all.length)
  return all.filter(({start, end}, at) => start !== all[at + 1]?.start || end !== all[at + 1]?.end)
}

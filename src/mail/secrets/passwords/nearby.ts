// Near the top of a mail, an opaque value beside a word such as "password" goes, wherever the grammar puts it.
import {isKnownWord} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isDiscussion, isUnknownLanguage} from '../evidence.js'
import {type Label, mayBeSecret} from '../labels.js'
import {isMeetingNear} from '../meetings.js'
import type {Passage} from '../passage.js'
import {endsClause, endsLine, followsColon, isNamedOrdinary, isStandardNumber, wordAfter, wordBefore} from '../place.js'
import {type Range, startingIn} from '../ranges.js'
import {isGibberish, isSyllables, oddSpots} from '../spelling.js'
import {isIdentifier, isOwnerName, isWordChain, looksGenerated} from './runs.js'

const REACH = 90
const REACH_OF_TOPIC = 220
const WRAPPING = /^(["'«“„‘([]?)(.*?)["'»”“’)\]]?[.,;]?$/
/** "lantern67!". */
const DRESSED_WORD = /^[a-z]{3,}\d+[!#$%&*?]$/i
/** Letters of one case, with digits among them. */
const SHUFFLED = /^(?=[a-z\d]{6,20}$|[A-Z\d]{6,20}$).*(?:\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z])/
/** "0x8007", "Argon2id". */
const TECHNICAL_NAME = /^(?:0x[\da-fA-F]+|[A-Za-z][a-z]{3,}\d[a-z]{1,2})$/
const FIGURE = /(?<=[\p{Sc}№+#] ?|\d[ /-])|\d+(?: ?[%\p{Sc}]|[ /-]\d)/uy
const OPENS_WITH =
  /(?<=\b(?:[Oo]pen|[Uu]nlock|[Uu]nzip|[Dd]ecrypt|protect|lock)(?:s|ed)?(?: it| them| the \w{2,12})? (?:with|using):? ["'“]?)/y
const PLAIN_WORD = /^(?!.*(?:[^aeiouy\W]{4}|q[^u]|[jx][^aeiouy\W]))[A-Za-z][a-z]+\W?$/
const SIGNS_IN_WITH = /(?<=\b(?:[Ss]ign|[Ll]og) ?(?:in|on) as \S{1,80} (?:with|using) ["'“]?)/y
const AFTER_TO = /(?<= (?:to|till?|auf|naar|na|para|på|muotoon) )/y
const AFTER_VERB = /(?<=(?<!\b[Uu]se|\bput) )/y

interface Value extends Range {
  text: string
  isQuoted: boolean
}

function unwrapped(passage: Passage, run: Range): Value {
  const [, lead = '', text = ''] = WRAPPING.exec(passage.values.slice(run.start, run.end)) ?? []
  const start = run.start + lead.length
  return {start, end: start + text.length, text, isQuoted: /["'«“„‘]/.test(passage.values.charAt(start - 1))}
}

/** Too hard to say for a word of any language, in either case or both. */
function isRandomLetters(text: string): boolean {
  const least = /^[A-Z][a-z]+$/.test(text) ? 4 : 2
  return /^[a-z]{6,20}$/i.test(text) && oddSpots(text) >= Math.max(least, text.length / 4)
}

/** "MacBookPro", "OpenVPN" and "VMware" are hard to say only in an acronym, or where their words meet. */
function isJoinedWords(text: string): boolean {
  const words = text.replace(/^[A-Z]{2,4}(?=[a-z]{3,}$)|[A-Z]{2,5}(?![a-z])/, '').split(/(?=[A-Z])/)
  const isSayable = (word: string, at: number): boolean =>
    /^(?:Mc|My|In|Of|To|Up)$/.test(word) ||
    ((word.length >= 3 || at === 0) && oddSpots(word) <= Number(word.length >= 7))
  return /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(text) && words.every(isSayable)
}

function isDrawn(text: string): boolean {
  if (isIdentifier(text) || TECHNICAL_NAME.test(text)) return false
  if (looksGenerated(text) || DRESSED_WORD.test(text) || SHUFFLED.test(text)) return true
  const letters = text.replace(/\d+$/, '')
  return isRandomLetters(letters) && !isJoinedWords(letters)
}

/** What a password can be besides, though a word or a reference can too. */
function mayBePassword({text, isQuoted}: Value): boolean {
  return isSyllables(text) || isWordChain(text) || (isQuoted && /^[a-z]+$/.test(text) && isGibberish(text))
}

function isBareNumber(passage: Passage, value: Value): boolean {
  return (
    /^\d{6,12}$/.test(value.text) &&
    !passage.fits(FIGURE, value.start) &&
    !means(wordAfter(passage, value), 'unit') &&
    !means(wordBefore(passage, value), 'unit')
  )
}

function isLatinAfter({shapes}: Passage, label: Label, {start, text}: Value): boolean {
  return (
    /^[a-z]{6,}$/.test(text) && start > label.start && /^[^\0-\u036f]{2,12} $/.test(shapes.slice(label.start, start))
  )
}

function isChangedTo(passage: Passage, {start, text}: Value): boolean {
  return (
    passage.fits(AFTER_TO, start) &&
    /^[a-z]{7,}$/.test(text) &&
    oddSpots(text) > 0 &&
    passage.says('notice', start - 30, start)
  )
}

function isBeside(passage: Passage, label: Label, value: Value): boolean {
  const {start, end} = passage.sentenceLeadingTo(value)
  const from = followsColon(passage, value) ? start : passage.sentenceAround(value).start
  return label.start >= from && label.start < end && Math.abs(label.start - value.start) < REACH
}

function belongsTo(passage: Passage, label: Label, value: Value): boolean {
  // "Your S4HANA password".
  if (label.start === value.end + 1 && passage.says('common', value.start - 6, value.start)) return false
  const isPassword = means(label.noun, 'password')
  if (isBeside(passage, label, value)) {
    if (isDrawn(value.text) || isSyllables(value.text)) return true
    if (!isPassword) return (isWordChain(value.text) || isLatinAfter(passage, label, value)) && endsLine(passage, value)
    return mayBePassword(value) || isBareNumber(passage, value) || isChangedTo(passage, value)
  }
  // "The new one is: this", or a column under a heading.
  const isSetApart = followsColon(passage, value) || passage.fits(/(?<= {3}|\ufffc )/y, value.start)
  return (
    isPassword &&
    label.start < value.start &&
    isSetApart &&
    endsClause(passage, value) &&
    (mayBePassword(value) || (/[a-z]/.test(value.text) && isDrawn(value.text)))
  )
}

/** "Paste this when asked". */
function isToBeTyped(passage: Passage, value: Value): boolean {
  return (
    passage.isShort &&
    means(wordBefore(passage, value), 'enter') &&
    passage.fits(AFTER_VERB, value.start) &&
    (isDrawn(value.text) || /^[\da-f]{8}-[\da-f-]{27}$/.test(value.text))
  )
}

/** "The archive opens with 44501156", or "sign in as kim with this". */
function opensSomething(passage: Passage, value: Value): boolean {
  return (
    (passage.fits(OPENS_WITH, value.start) || passage.fits(SIGNS_IN_WITH, value.start)) &&
    (isDrawn(value.text) || mayBePassword(value) || isBareNumber(passage, value))
  )
}

/** Nothing but a password rule puts digits and then a symbol after a word. */
function isDressedWord(passage: Passage, value: Value): boolean {
  return (
    /^[A-Za-z][a-z]/.test(value.text) &&
    DRESSED_WORD.test(value.text) &&
    (value.isQuoted || followsColon(passage, value))
  )
}

function isOddInUnknownLanguage(passage: Passage, value: Value): boolean {
  const {text, isQuoted} = value
  const isOdd = isQuoted
    ? isDrawn(text) || mayBePassword(value) || isBareNumber(passage, value)
    : /^[a-z]{6,12}$/.test(text) && oddSpots(text) >= 3
  return isOdd && isUnknownLanguage(passage, value)
}

function isExplained(passage: Passage, value: Value): boolean {
  return (
    isKnownWord(passage, value) ||
    (isNamedOrdinary(passage, value) && !means(wordBefore(passage, value), 'key')) ||
    isStandardNumber(passage, value) ||
    isOwnerName(passage, value) ||
    (means(wordBefore(passage, value), 'account') && !passage.says('password', value.start - 20, value.start)) ||
    isMeetingNear(passage, value) ||
    passage.context.some(isDiscussion)
  )
}

function isStray(passage: Passage, value: Value, labels: Label[]): boolean {
  const label = labels.findLast((near) => belongsTo(passage, near, value))
  if (means(label?.noun, 'password') || opensSomething(passage, value)) return !isExplained(passage, value)
  const isSuspect =
    label !== undefined ||
    isToBeTyped(passage, value) ||
    isDressedWord(passage, value) ||
    isOddInUnknownLanguage(passage, value)
  return isSuspect && !isExplained(passage, value) && commerceNear(passage, value) === 0
}

export function nearbyValues(passage: Passage, runs: Range[]): Range[] {
  const labels = passage.labels.filter(
    (label) => mayBeSecret(label) && means(label.noun, 'password', 'code', 'otp', 'pin'),
  )
  return runs.flatMap((run) => {
    const near = startingIn(labels, run.start - REACH_OF_TOPIC, run.end + REACH).slice(-6)
    if (near.length === 0 && PLAIN_WORD.test(passage.values.slice(run.start, run.end))) return []
    const value = unwrapped(passage, run)
    return isStray(passage, value, near) ? [{start: value.start, end: value.end}] : []
  })
}

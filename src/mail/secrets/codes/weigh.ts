// A value that no label claims. Its shape, its place and the words around it are added up.
import {type Candidate, hasCodeShape, isGroupedCode, isKnownWord, isLettersOnly, isNameLike} from '../candidates.js'
import {means} from '../cues.js'
import {
  commerceNear,
  isDiscussion,
  isPurposeSignIn,
  isUnknownLanguage,
  signInNear,
  speaksOfSignIn,
  warningsNear,
} from '../evidence.js'
import {tally, type Verdict} from '../finding.js'
import {type Label, mayBeSecret} from '../labels.js'
import {isMeetingDetail} from '../meetings.js'
import type {Passage} from '../passage.js'
import {
  endsClause,
  endsLine,
  followsColon,
  isAnnounced,
  isParagraph,
  isStandardNumber,
  standsAlone,
  standsOut,
  wordBefore,
} from '../place.js'
import {startingIn} from '../ranges.js'
import {isGibberish, oddSpots} from '../spelling.js'
import {isAskedFor, labelAfter, labelAround, labelBefore} from './ties.js'

const LIKELY = 3
const CERTAIN = 4.5
const FIRST_WORDS = 100
/** As in "TX 78701", "HRB 204817", a copyright line or a browser's name. */
const IN_ADDRESS = /(?<=[ ,(][A-Z]{2,4} |, [A-Z][a-z]{2,14} |(?:©|Mozilla\/)[^\n]{0,160})/y
const BEFORE_TOWN = / \p{Lu}\p{Ll}/uy
const REFERENCE = /^[A-Z]{1,4}\d{6,}$/
const BESIDE_DAY = /(?<=(?<!\d)\d\d?[^\d\n]{1,18})|\d{4}[^\d\n]{1,12}\d\d?(?!\d)/y
/** A calendar's or a contact's field, such as "BEGIN:VEVENT" (RFC 5545 §3.1). */
const CONTENT_LINE = /(?<=(?:^|\n)[A-Z-]{3,30}(?:;[^\n:]{1,80})?:)/y
const WRAPPED = /(?<=[^\n]{40}\p{L}\n)/uy

/** What the text's other values say. */
export interface Company {
  /** No other value near it is unexplained. */
  isSole: boolean
  /** A label near it already has its code. */
  isAnswered: boolean
}

function weightOfShape(candidate: Candidate): number {
  const {shape, size, text} = candidate
  if (!hasCodeShape(candidate)) return candidate.groups.length > 1 && size < 20 ? -2 : -0.5
  if (shape === 'digits') return size === 6 ? 1.5 : size === 4 || size > 9 ? 0.5 : 1
  if (isGroupedCode(candidate)) return 1.5
  if (shape === 'mixed') return isNameLike(text) ? -1 : REFERENCE.test(text) ? 0 : 1
  if (shape === 'capitals') return candidate.groups.length > 1 ? 1 : size <= 6 ? 0.5 : 0
  return shape === 'phrase' ? 0 : -1
}

function weightOfPlace(passage: Passage, candidate: Candidate): number {
  if (standsAlone(passage, candidate)) {
    if (passage.isEmphasised(candidate) || isParagraph(passage, candidate)) return 2
    return passage.fits(WRAPPED, candidate.start) ? 0 : 1
  }
  if (followsColon(passage, candidate) && endsClause(passage, candidate)) return isGroupedCode(candidate) ? 1.5 : 0.5
  if (standsOut(passage, candidate) || isAnnounced(passage, candidate)) return 0.5
  const isInAddress =
    passage.fits(IN_ADDRESS, candidate.start) || (candidate.size < 6 && passage.fits(BEFORE_TOWN, candidate.end))
  return isInAddress ? -1 : 0
}

/** "You need a security code. First half: 1234". */
function isPromised(passage: Passage, candidate: Candidate): boolean {
  const labels = startingIn(passage.codeLabels, candidate.start - 60, candidate.start)
  return labels.at(-1)?.sense === 'sign-in' && followsColon(passage, candidate) && endsLine(passage, candidate)
}

function weightOfLabel(passage: Passage, candidate: Candidate, own: Label | undefined): number {
  if (own) return (own.sense === 'sign-in' ? 2.5 : 1.5) - (own.start > candidate.start ? 1 : 0)
  const around = labelAround(passage, candidate)
  const lead = passage.sentenceLeadingTo(candidate).start
  if (!around) return followsColon(passage, candidate) && passage.says('number', lead, candidate.start) ? 0.5 : 0
  if (isPromised(passage, candidate)) return 2
  const isTitled = passage.context.some(
    (other) => other.isLine && !isDiscussion(other) && other.labels.includes(around),
  )
  return (around.sense === 'sign-in' ? 1 : 0.5) + (isTitled ? 0.5 : 0)
}

/** With no words to go by, a lone value near the top is taken for a code, unless a day's number makes it a year. */
function weightOfSolitude(passage: Passage, candidate: Candidate, isSole: boolean): number {
  if (isLettersOnly(candidate) && candidate.start === 0) return 0
  if (!isUnknownLanguage(passage, candidate)) return isSole ? 0.5 : 0
  if (!isSole || (candidate.size === 4 && passage.fits(BESIDE_DAY, candidate.start))) return 1
  return candidate.start < FIRST_WORDS ? 2.5 : 2
}

function weightOfWords(passage: Passage, candidate: Candidate, own: Label | undefined): number {
  const warnings = warningsNear(passage, candidate)
  const isAsked = isAskedFor(passage, candidate)
  const word = wordBefore(passage, candidate)
  const sentence = passage.sentenceAround(candidate)
  const signs = tally([
    [isAsked, 1.5],
    // A full stop is left off so that it is not typed in too.
    [isAsked && candidate.size === 4 && passage.fits(/\n|$/y, candidate.end), 0.5],
    [own?.sense !== 'sign-in' && signInNear(passage, candidate, 150), 0.5],
    [own?.sense !== 'sign-in' && isPurposeSignIn(passage, candidate), 0.5],
    [!own && candidate.shape === 'mixed' && speaksOfSignIn(passage, sentence.start, sentence.end), 0.5],
    [warnings === 0 && passage.says('minutes', candidate.start - 100, candidate.end + 100), 0.5],
    [means(word, 'confirm', 'auth'), candidate.shape === 'digits' && !means(word, 'auth') ? 0.5 : 1.5],
    [means(word, 'account') && !own && !isAsked && !standsAlone(passage, candidate), -2.5],
    [!own && !isAsked && passage.saysNear('notice', candidate), -1],
    [!own && passage.context.some(isDiscussion), -1.5],
  ])
  // A parcel's number is typed in too, but it is long and has no small letters.
  const isTypedIn = isAsked && (candidate.size <= 9 || /[a-z]/.test(candidate.text))
  const commerce = own?.sense === 'sign-in' || isPromised(passage, candidate) ? 0 : commerceNear(passage, candidate)
  return signs + warnings - (commerce === 2 && isTypedIn ? 0 : Math.min(commerce, 2))
}

/** Random letters speak for a code, and a sayable name with a number, such as "PROJ-4821", against. */
function weightOfSpelling(candidate: Candidate): number {
  if (isLettersOnly(candidate)) return Number(isGibberish(candidate.text))
  const name = /^[A-Z]{4,10}(?=-?\d{3,5}$)/.exec(candidate.text)?.[0]
  return name && oddSpots(name) === 0 ? -1.5 : 0
}

function isAmidCapitals(passage: Passage, {start, end}: Candidate): boolean {
  return passage.fits(/(?<=[A-Z]{2}\S{0,2} )/y, start) || passage.fits(/\S{0,2} [A-Z]{2}/y, end)
}

/** Letters alone are mostly a word, a heading or a brand. */
function mayBeCode(passage: Passage, candidate: Candidate): boolean {
  if (passage.fits(CONTENT_LINE, candidate.start)) return false
  if (!isLettersOnly(candidate)) return !isNameLike(candidate.text) || standsAlone(passage, candidate)
  if (isKnownWord(passage, candidate) || candidate.size < 5) return false
  if (candidate.shape === 'capitals' && isAmidCapitals(passage, candidate)) return false
  if (candidate.shape === 'word')
    return /^[a-z]+$/.test(candidate.text) && endsLine(passage, candidate) && isParagraph(passage, candidate)
  return true
}

export function weigh(passage: Passage, candidate: Candidate, {isSole, isAnswered}: Company): Verdict {
  if (!mayBeCode(passage, candidate) || isStandardNumber(passage, candidate)) return undefined
  const place = weightOfPlace(passage, candidate)
  const label = labelBefore(passage, candidate) ?? labelAfter(passage, candidate)
  if (label && place < 2 && (!mayBeSecret(label) || isMeetingDetail(passage, label))) return undefined
  // "Key" is too common to speak for a value that it does not introduce.
  const isVague = label?.sense === 'open' && means(label.noun, 'key') && means(label.noun, 'number')
  const own = label && mayBeSecret(label) && !isVague ? label : undefined
  const isUpFront = passage.isUpFront(candidate)
  const solitude = isUpFront ? weightOfSolitude(passage, candidate, isSole) : 0
  const weight =
    weightOfShape(candidate) +
    place +
    solitude +
    weightOfLabel(passage, candidate, own) +
    weightOfWords(passage, candidate, own) +
    tally([
      [isAnswered && candidate.size !== 6 && place < 2, -2],
      [!isUpFront, own ? -1 : -1.5],
    ])
  // Spelling decides only whether a value goes. If it decided more, the mail's fate would tell something of the value.
  if (weight + weightOfSpelling(candidate) < LIKELY) return undefined
  const isPresented = place > 0 || /^\d{6}$/.test(candidate.text) || isAskedFor(passage, candidate)
  if (!isPresented || !hasCodeShape(candidate)) return 'doubtful'
  return weight - solitude >= CERTAIN ? 'certain' : 'likely'
}

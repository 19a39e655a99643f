// One-time codes. The less the layout ties a value to a label, the more the words around it must say.
import {
  type Candidate,
  hasCodeShape,
  isGroupedCode,
  isKnownWord,
  isLettersOnly,
  isNameLike,
  isTypicalCode,
} from './candidates.js'
import {means} from './cues.js'
import {commerceNear, isPurposeSignIn, isUnknownLanguage, signInNear, warningsNear} from './evidence.js'
import type {Finding} from './finding.js'
import {type Label, mayBeSecret} from './labels.js'
import {isMeetingDetail} from './meetings.js'
import {NEAR, type Passage} from './passage.js'
import {
  endsClause,
  endsLine,
  followsAbbreviation,
  followsColon,
  isAnnounced,
  isNamedOrdinary,
  isNumbering,
  isParagraph,
  isQuantity,
  standsAlone,
  standsOut,
  wordAfter,
  wordBefore,
} from './place.js'
import {anyStartsIn, indexFrom, type Range} from './ranges.js'
import {adjoins, isPresented, labelAfter, labelAround, labelBefore, leadsToLabel} from './ties.js'

/** A likely code is redacted. A certain one can also get its mail withheld. Undefined leaves it to the next rule. */
type Verdict = 'certain' | 'likely' | 'ordinary' | undefined

const WRAPPED = /(?<=[^\n]{55}\p{L}\n)/uy
/** A postal code before its town. */
const BEFORE_NAME = / \p{Lu}\p{Ll}/uy

function subjectNamesCode(passage: Passage, isCommerce: boolean): boolean {
  const isPlainCode = (label: Label): boolean =>
    mayBeSecret(label) && !(isCommerce && label.qualifiers.includes('confirm'))
  return passage.context.some(
    (other) => other.isLine && other.openingLabels.some(isPlainCode) && !other.says('record') && !other.says('promo'),
  )
}

/** Points for and against a label such as "code" or "confirmation number", which fits a sign-in and a booking alike. */
function evidenceFor(passage: Passage, label: Label, candidate: Candidate): number {
  const {shape, size} = candidate
  const isAskedFor = passage.says('enter', candidate.start - 160, candidate.end + 80)
  const commerce = label.sense === 'record' ? 3 : commerceNear(passage, candidate)
  const points: [boolean, number][] = [
    [isPurposeSignIn(passage, candidate), 1],
    [signInNear(passage, candidate), 1],
    [isAskedFor && (shape === 'digits' || commerce === 0), 1],
    [means(label.noun, 'pin') && size !== 6, 2],
    [means(label.noun, 'number'), -1],
    [means(label.noun, 'key') && isGroupedCode(passage, candidate), 2],
    [candidate.groups.length > 1 && !hasCodeShape(candidate), -2],
    [shape !== 'digits' && !(passage.isUpFront(candidate) && standsAlone(passage, candidate)), -1],
    [shape === 'word', passage.isUpFront(candidate) ? -1 : -3],
    [subjectNamesCode(passage, commerce > 0), 1],
  ]
  return points.reduce(
    (sum, [holds, weight]) => sum + (holds ? weight : 0),
    1.5 * warningsNear(passage, candidate) - commerce,
  )
}

function underLabel(passage: Passage, label: Label, candidate: Candidate): Verdict {
  if (label.sense === 'sign-in')
    return candidate.shape !== 'word' || passage.isUpFront(candidate) ? 'certain' : 'likely'
  if (means(label.noun, 'number') && label.sense !== 'open') return 'ordinary'
  if (label.sense === 'ordinary')
    return !label.qualifiers.includes('promo') && warningsNear(passage, candidate) >= 2 ? 'likely' : 'ordinary'
  const evidence = evidenceFor(passage, label, candidate)
  return evidence >= 2 ? 'certain' : evidence >= 0 ? 'likely' : 'ordinary'
}

/** "Your code is 123456", "Code: 123456". */
function judgeAfterLabel(passage: Passage, candidate: Candidate): Verdict {
  const label = labelBefore(passage, candidate)
  if (!label || !isPresented(passage, label, candidate)) return undefined
  const isDirect = adjoins(passage, label, candidate)
  const isPlainlySecret =
    isDirect && label.sense === 'sign-in' && (candidate.groups.length === 1 || endsLine(passage, candidate))
  if (isMeetingDetail(passage, label) || (isQuantity(passage, candidate) && !isPlainlySecret)) return 'ordinary'
  if (isDirect) return underLabel(passage, label, candidate)
  if (isNumbering(passage, candidate) || (isNamedOrdinary(passage, candidate) && !isAnnounced(passage, candidate)))
    return 'ordinary'
  const verdict = underLabel(passage, label, candidate)
  return verdict === 'ordinary' && !mayBeSecret(label) && !isAnnounced(passage, candidate) ? undefined : verdict
}

/** Amounts, dates and phone numbers, and whatever the word before it calls an order, a ticket or the like. */
function judgeOrdinary(passage: Passage, candidate: Candidate): Verdict {
  if (isQuantity(passage, candidate) || isNumbering(passage, candidate)) return 'ordinary'
  return isNamedOrdinary(passage, candidate) && !isHandedOver(passage, candidate) ? 'ordinary' : undefined
}

/** "Enter this on your phone:" and "use the number" end in an ordinary word without making the value ordinary. */
function isHandedOver(passage: Passage, candidate: Candidate): boolean {
  const word = wordBefore(passage, candidate)
  if (means(word, 'promo') || !signInNear(passage, candidate, 200)) return false
  const isAskedFor = (reach: number): boolean => passage.says('enter', candidate.start - reach, candidate.start)
  if (standsAlone(passage, candidate)) return isAskedFor(120) || warningsNear(passage, candidate) > 0
  const isQualified = word !== undefined && passage.labels[indexFrom(passage.labels, word.start)]?.noun === word
  return means(word, 'number') && !isQualified && (isAskedFor(40) || warningsNear(passage, candidate) > 0)
}

/** "123456 is your code". */
function judgeBeforeLabel(passage: Passage, candidate: Candidate): Verdict {
  const label = leadsToLabel(passage, candidate) ? labelAfter(passage, candidate) : undefined
  if (!label || isMeetingDetail(passage, label)) return undefined
  const verdict = underLabel(passage, label, candidate)
  return verdict === 'certain' && !isTypicalCode(passage, candidate) && !means(wordAfter(passage, candidate), 'is')
    ? 'likely'
    : verdict
}

/** Letters alone may be a heading, a brand or a name, so they need words that hand something over. */
function mayBeLetterCode(passage: Passage, candidate: Candidate): boolean {
  if (isKnownWord(passage, candidate)) return false
  // The last word of a wrapped sentence has a line to itself too.
  if (passage.fits(WRAPPED, candidate.start) && candidate.groups.length === 1 && !passage.isEmphasised(candidate))
    return false
  if (candidate.shape === 'word' && !/^[a-z]{5,12}$/.test(passage.shapes.slice(candidate.start, candidate.end)))
    return false
  return (
    candidate.groups.length > 1 ||
    followsColon(passage, candidate) ||
    warningsNear(passage, candidate) > 0 ||
    passage.saysNear('enter', candidate, 250)
  )
}

/** A value on a line of its own, in bold, in quotes, or after "enter". */
function judgeSetApart(passage: Passage, candidate: Candidate): Verdict {
  const isAlone = standsAlone(passage, candidate)
  const isAskedFor = candidate.shape !== 'word' && means(wordBefore(passage, candidate), 'enter')
  const isHeldUp =
    isGroupedCode(passage, candidate) && followsColon(passage, candidate) && endsClause(passage, candidate)
  if (!isAlone && !isAskedFor && !isHeldUp && !standsOut(passage, candidate)) return undefined
  if (!isAlone && isNameLike(passage.shapes.slice(candidate.start, candidate.end)) && candidate.shape === 'mixed')
    return undefined
  if (isLettersOnly(candidate) && !mayBeLetterCode(passage, candidate)) return undefined
  const label = labelAround(passage, candidate)
  const warnings = warningsNear(passage, candidate)
  const fits = hasCodeShape(candidate) || (isAlone && label !== undefined && candidate.shape !== 'digits')
  const marks = warnings + Number(label?.sense === 'sign-in') + Number(isTypicalCode(passage, candidate))
  if (!fits || (!passage.isUpFront(candidate) && marks < 2)) return undefined
  if (label) {
    const verdict = underLabel(passage, label, candidate)
    return verdict === 'certain' && !(isAlone && (warnings > 0 || isTypicalCode(passage, candidate)))
      ? 'likely'
      : verdict
  }
  const signs =
    warnings + Number(signInNear(passage, candidate, 300)) + Number(isAskedFor) - commerceNear(passage, candidate) / 2
  if (!isTypicalCode(passage, candidate))
    return signs >= (candidate.shape === 'digits' && isAlone ? 1 : 2) ? 'likely' : undefined
  if (signs >= 2) return isAlone ? 'certain' : 'likely'
  const isShowpiece =
    isAlone &&
    (isParagraph(passage, candidate) || passage.isEmphasised(candidate)) &&
    !passage.says('record', candidate.end, candidate.end + 30)
  return passage.isUpFront(candidate) &&
    signs >= (isShowpiece || isHeldUp ? 0 : isAlone || isAskedFor || candidate.shape === 'digits' ? 1 : 2)
    ? 'likely'
    : undefined
}

/** With no words to go by, a short mail's code-shaped value is taken for a code. */
function judgeByShape(passage: Passage, candidate: Candidate): Verdict {
  if (!hasCodeShape(candidate) || passage.saysNear('record', candidate)) return undefined
  const isIntroduced = followsColon(passage, candidate) && endsClause(passage, candidate)
  const isAlone = standsAlone(passage, candidate)
  if (candidate.shape === 'word')
    return isAlone && isIntroduced && !/[A-Z]/.test(passage.shapes.charAt(candidate.start)) ? 'likely' : undefined
  if (!isIntroduced && isNameLike(passage.shapes.slice(candidate.start, candidate.end))) return undefined
  const isNumber =
    candidate.shape === 'digits' && candidate.size <= 8 && (candidate.size >= 5 || endsClause(passage, candidate))
  return isAlone || isIntroduced || isNumber || passage.isEmphasised(candidate) ? 'likely' : undefined
}

/** A value in running text. */
function judgeLoose(passage: Passage, candidate: Candidate, isOnly: boolean): Verdict {
  if (!hasCodeShape(candidate) || candidate.shape === 'word') return undefined
  if (isLettersOnly(candidate) && isKnownWord(passage, candidate)) return undefined
  const label = labelBefore(passage, candidate) ?? labelAfter(passage, candidate)
  if (label && (!mayBeSecret(label) || isMeetingDetail(passage, label))) return undefined
  const warnings = warningsNear(passage, candidate)
  const around = label ?? labelAround(passage, candidate)
  const isDigits = candidate.shape === 'digits'
  const points: [boolean, number][] = [
    [label !== undefined, label?.sense === 'sign-in' ? 2.5 : 1.5],
    [label !== undefined && label.start > candidate.start, -1],
    [passage.says('enter', candidate.start - 60, candidate.end + 60), isDigits ? 1 : 0.5],
    [!label && around !== undefined, around?.sense === 'sign-in' ? 1 : 0.5],
    [around?.sense !== 'sign-in' && signInNear(passage, candidate, 150), 1],
    [isAnnounced(passage, candidate) && endsClause(passage, candidate), 0.5],
    [!label && passage.saysNear('notice', candidate), -1],
    [
      !label &&
        (followsAbbreviation(passage, candidate) || (candidate.size < 6 && passage.fits(BEFORE_NAME, candidate.end))),
      -1,
    ],
    [isGroupedCode(passage, candidate), 1],
    [around !== undefined && passage.isUpFront(candidate) && passage.isLine && passage.links.length === 0, 1],
    [isDigits && candidate.size === 6, 1],
    [isDigits && isOnly && passage.isUpFront(candidate), 0.5],
    [isDigits && isPurposeSignIn(passage, candidate), 0.5],
    [warnings === 0 && passage.saysNear('minutes', candidate, 100), 0.5],
    [!isTypicalCode(passage, candidate), isDigits ? -0.5 : -1.5],
    [!passage.isUpFront(candidate), -0.5],
    [label?.sense !== 'sign-in', -commerceNear(passage, candidate) / 2],
  ]
  const evidence = points.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), warnings)
  if (evidence < 2.5) return undefined
  return label?.sense === 'sign-in' && isDigits && warnings > 0 ? 'certain' : 'likely'
}

function judgePlaced(passage: Passage, candidate: Candidate, isForeign: boolean): Verdict {
  return (
    judgeAfterLabel(passage, candidate) ??
    judgeOrdinary(passage, candidate) ??
    judgeBeforeLabel(passage, candidate) ??
    judgeSetApart(passage, candidate) ??
    (isForeign ? judgeByShape(passage, candidate) : undefined)
  )
}

/** In a long text, no rule finds a code unless something in reach names one or speaks of signing in. */
export function mayHoldCode(passage: Passage, place: Range = {start: 0, end: passage.prose.length}): boolean {
  if (passage.isUpFront(place) || anyStartsIn(passage.codeLabels, place.start - NEAR, place.end + NEAR)) return true
  return passage.context.some((other) => other.openingLabels.length > 0) || signInNear(passage, place, 300)
}

export function findCodes(passage: Passage, candidates: Candidate[]): Finding[] {
  const isForeign = isUnknownLanguage(passage)
  const placed = candidates
    .filter((candidate) => mayHoldCode(passage, candidate))
    .map((candidate) => Object.assign(candidate, {verdict: judgePlaced(passage, candidate, isForeign)}))
  const numbers = placed.filter(({verdict, shape}) => shape === 'digits' && verdict !== 'ordinary')
  const presented = numbers.filter(({verdict}) => verdict)
  return placed.flatMap((candidate): Finding[] => {
    const {start, end, size} = candidate
    // Once the mail has presented its code, its other numbers are something else.
    const isAnswered = size !== 6 && anyStartsIn(presented, start - NEAR, end + NEAR)
    const verdict = candidate.verdict ?? (isAnswered ? undefined : judgeLoose(passage, candidate, numbers.length === 1))
    return verdict && verdict !== 'ordinary'
      ? [{start, end, reason: 'sign-in code', isCertain: verdict === 'certain'}]
      : []
  })
}

// A value in the same sentence as its label.
import {type Candidate, hasCodeShape, isGroupedCode, isLettersOnly, isTypicalCode, looksDrawn} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isPurposeSignIn, signInNear, warningsNear} from '../evidence.js'
import {tally, type Verdict} from '../finding.js'
import {type Label, mayBeSecret} from '../labels.js'
import {isMeetingDetail} from '../meetings.js'
import type {Passage} from '../passage.js'
import {
  endsLine,
  followsColon,
  followsLineBreak,
  isAnnounced,
  isNamedOrdinary,
  isNumbering,
  isQuantity,
  standsAlone,
  wordAfter,
} from '../place.js'
import {isGibberish, isSyllables} from '../spelling.js'
import {adjoins, isAskedFor, isPresented, labelAfter, labelBefore, leadsToLabel} from './ties.js'

const CERTAIN = 2

function subjectNamesCode(passage: Passage, isCommerce: boolean): boolean {
  const isPlainCode = (label: Label): boolean =>
    mayBeSecret(label) && !(isCommerce && label.qualifiers.includes('confirm'))
  return passage.context.some(
    (other) => other.isLine && other.openingLabels.some(isPlainCode) && !other.says('record') && !other.says('promo'),
  )
}

/** For a label such as "code" or "confirmation number", which fits a sign-in and a booking alike. Zero is a tie. */
function evidenceFor(passage: Passage, label: Label, candidate: Candidate): number {
  const isDigits = candidate.shape === 'digits'
  const isUpFront = passage.isUpFront(candidate)
  const isEntered = passage.says('enter', candidate.start - 160, candidate.end + 80)
  const isPlainCode = means(label.noun, 'code') && (isDigits || !label.qualifiers.includes('confirm'))
  const commerce = label.sense === 'record' ? 3 : commerceNear(passage, candidate)
  const signs = tally([
    [isPurposeSignIn(passage, candidate), 1],
    [signInNear(passage, candidate), 1],
    [subjectNamesCode(passage, commerce > 0), 1],
    [isDigits && candidate.size === 6 && commerce === 0, 0.5],
    [isEntered && (isDigits || commerce === 0), 1],
    // An order's code is kept or shown, and only a sign-in's is typed in.
    [commerce === 2 && isPlainCode && isAskedFor(passage, candidate), 3],
    // Nor does a shop swear its customer to secrecy. A bank does, of the code that approves a payment.
    [commerce === 2 && isPlainCode && passage.saysNear('secrecy', candidate, 120), 2],
    // In India a six-digit PIN is a postal code.
    [means(label.noun, 'pin') && candidate.size !== 6, 2],
    [means(label.noun, 'key') && isGroupedCode(candidate), 2],
    [means(label.noun, 'number') && !(means(label.noun, 'key') && candidate.size > 4), -1],
    [candidate.groups.length > 1 && !hasCodeShape(candidate), -2],
    [!isDigits && !(isUpFront && standsAlone(passage, candidate)), -1],
    [candidate.shape === 'word', isUpFront ? -1 : -3],
  ])
  return signs + 1.5 * warningsNear(passage, candidate) - commerce
}

/** "Secret: ispoebje" and "your key: crrpotht", which happen to have no digit. */
function isDrawnKey(passage: Passage, label: Label, candidate: Candidate): boolean {
  if (!isLettersOnly(candidate) || label.sense !== 'open' || !passage.isUpFront(candidate)) return false
  if (label.qualifiers.includes('confirm') || commerceNear(passage, candidate) > 0) return false
  if (candidate.shape === 'capitals' && means(label.noun, 'code'))
    return adjoins(passage, label, candidate) && passage.contextSays('account')
  const isField = adjoins(passage, label, candidate) && followsColon(passage, candidate) && endsLine(passage, candidate)
  const isSecretByName = means(label.noun, 'key') && !means(label.noun, 'number')
  return (
    isField &&
    candidate.size >= 6 &&
    (isSecretByName || isSyllables(candidate.text) || candidate.shape === 'phrase' || isGibberish(candidate.text))
  )
}

/** A shop says what its code is for. Digits called just "your code", in talk of a card or of approving, may be a bank's. */
function mayApprovePayment(passage: Passage, label: Label, candidate: Candidate): boolean {
  const isBare = label.sense === 'open' && means(label.noun, 'code') && !label.qualifiers.includes('confirm')
  if (!isBare || candidate.shape !== 'digits' || !hasCodeShape(candidate) || !passage.isUpFront(candidate)) return false
  const isOfCard = passage.saysNear('card', candidate, 200) || passage.saysNear('secrecy', candidate, 200)
  return (
    (isOfCard || (candidate.size === 6 && passage.contextSays('confirm') && !passage.listsPrices)) &&
    commerceNear(passage, candidate) < 3
  )
}

/** The verdict on a value that this label names. A tie goes to redaction. */
function underLabel(passage: Passage, label: Label, candidate: Candidate): Verdict {
  const isSaidInPassing = candidate.shape === 'word' && !endsLine(passage, candidate)
  if (label.sense === 'sign-in') {
    if (isSaidInPassing) return 'doubtful'
    return candidate.shape !== 'word' || passage.isUpFront(candidate) ? 'certain' : 'likely'
  }
  if (means(label.noun, 'number') && label.sense !== 'open') return 'ordinary'
  if (label.qualifiers.includes('promo')) return 'ordinary'
  if (label.sense === 'ordinary') return warningsNear(passage, candidate) >= 2 ? 'likely' : 'ordinary'
  const evidence = evidenceFor(passage, label, candidate)
  const looksLikeCode = passage.isUpFront(candidate) && !standsAlone(passage, candidate) && looksDrawn(candidate)
  if (evidence + Number(looksLikeCode) < 0)
    return isDrawnKey(passage, label, candidate) || mayApprovePayment(passage, label, candidate)
      ? 'doubtful'
      : 'ordinary'
  if (isSaidInPassing) return 'doubtful'
  return evidence >= CERTAIN ? 'certain' : 'likely'
}

/** "Code: 123456". Right after a sign-in label, even the shape of a date is a code. */
function judgeAdjoining(passage: Passage, label: Label, candidate: Candidate): Verdict {
  const isPlainlySecret = label.sense === 'sign-in' && (candidate.groups.length === 1 || endsLine(passage, candidate))
  return isPlainlySecret || !isQuantity(passage, candidate) ? underLabel(passage, label, candidate) : 'ordinary'
}

/** "The code for your account is 123456". */
export function judgeAfterLabel(passage: Passage, candidate: Candidate): Verdict {
  const label = labelBefore(passage, candidate)
  if (!label || !isPresented(passage, label, candidate)) return undefined
  if (isMeetingDetail(passage, label)) return 'ordinary'
  if (adjoins(passage, label, candidate)) return judgeAdjoining(passage, label, candidate)
  if (isQuantity(passage, candidate) || isNumbering(passage, candidate)) return 'ordinary'
  if (isAnnounced(passage, candidate)) return underLabel(passage, label, candidate)
  if (isNamedOrdinary(passage, candidate) && !followsLineBreak(passage, candidate)) return 'ordinary'
  const verdict = underLabel(passage, label, candidate)
  return verdict === 'ordinary' && !mayBeSecret(label) ? undefined : verdict
}

/** "123456 is your code". */
export function judgeBeforeLabel(passage: Passage, candidate: Candidate): Verdict {
  const label = leadsToLabel(passage, candidate) ? labelAfter(passage, candidate) : undefined
  if (!label || isMeetingDetail(passage, label)) return undefined
  if (isNamedOrdinary(passage, candidate) && !followsLineBreak(passage, candidate)) return undefined
  const verdict = underLabel(passage, label, candidate)
  const isClear = isTypicalCode(candidate) || means(wordAfter(passage, candidate), 'is')
  return verdict === 'certain' && !isClear ? 'likely' : verdict
}

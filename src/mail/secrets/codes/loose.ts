// A value in running text, where only the sum of small signs can tell.
import {type Candidate, hasCodeShape, isGroupedCode, isKnownWord, isLettersOnly, isTypicalCode} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isPurposeSignIn, signInNear, warningsNear} from '../evidence.js'
import {tally, type Verdict} from '../finding.js'
import {type Label, mayBeSecret} from '../labels.js'
import {isMeetingDetail} from '../meetings.js'
import type {Passage} from '../passage.js'
import {endsClause, isAnnounced} from '../place.js'
import {labelAfter, labelAround, labelBefore} from './ties.js'

const ENOUGH = 2.5
/** As in "TX 78701" and "HRB 204817". */
const AFTER_ABBREVIATION = /(?<=[ ,(][A-Z]{2,4} )/y
const BEFORE_TOWN = / \p{Lu}\p{Ll}/uy

function evidenceOfShape(passage: Passage, candidate: Candidate, isOnlyNumber: boolean): number {
  const isDigits = candidate.shape === 'digits'
  return tally([
    [isDigits && candidate.size === 6, 1],
    [isGroupedCode(candidate), 1],
    [isDigits && isOnlyNumber && passage.isUpFront(candidate), 0.5],
    [isAnnounced(passage, candidate) && endsClause(passage, candidate), 0.5],
    [!isTypicalCode(candidate), isDigits ? -0.5 : -1.5],
    [!passage.isUpFront(candidate), -0.5],
  ])
}

function evidenceOfWords(passage: Passage, candidate: Candidate, label: Label | undefined): number {
  const isDigits = candidate.shape === 'digits'
  const warnings = warningsNear(passage, candidate)
  const signs = tally([
    [passage.says('enter', candidate.start - 60, candidate.end + 60), isDigits ? 1 : 0.5],
    [label?.sense !== 'sign-in' && signInNear(passage, candidate, 150), 1],
    [isDigits && isPurposeSignIn(passage, candidate), 0.5],
    [warnings === 0 && passage.says('minutes', candidate.start - 100, candidate.end + 100), 0.5],
    [label !== undefined && passage.isLine && passage.isUpFront(candidate) && passage.links.length === 0, 1],
  ])
  return warnings + signs
}

/** For a label in the value's own sentence. */
function evidenceOfLabel(passage: Passage, candidate: Candidate, label: Label): number {
  const weight = label.sense === 'sign-in' ? 2.5 : 1.5 - commerceNear(passage, candidate) / 2
  return label.start > candidate.start ? weight - 1 : weight
}

function evidenceWithoutLabel(passage: Passage, candidate: Candidate, around: Label | undefined): number {
  const isInAddress =
    passage.fits(AFTER_ABBREVIATION, candidate.start) ||
    (candidate.size < 6 && passage.fits(BEFORE_TOWN, candidate.end))
  const signs = tally([
    [around !== undefined, around?.sense === 'sign-in' ? 1 : 0.5],
    [passage.saysNear('notice', candidate), -1],
    [isInAddress, -1],
  ])
  return signs - commerceNear(passage, candidate) / 2
}

export function judgeLoose(passage: Passage, candidate: Candidate, isOnlyNumber: boolean): Verdict {
  if (!hasCodeShape(candidate) || candidate.shape === 'word') return undefined
  if (isLettersOnly(candidate) && isKnownWord(passage, candidate)) return undefined
  const label = labelBefore(passage, candidate) ?? labelAfter(passage, candidate)
  if (label && (!mayBeSecret(label) || isMeetingDetail(passage, label))) return undefined
  // "Key" is too common to speak for a value that it does not introduce.
  if (label?.sense === 'open' && means(label.noun, 'key') && means(label.noun, 'number')) return undefined
  const around = label ?? labelAround(passage, candidate)
  const evidence =
    evidenceOfShape(passage, candidate, isOnlyNumber) +
    evidenceOfWords(passage, candidate, around) +
    (label ? evidenceOfLabel(passage, candidate, label) : evidenceWithoutLabel(passage, candidate, around))
  if (evidence < ENOUGH) return undefined
  const isClear = label?.sense === 'sign-in' && candidate.shape === 'digits' && warningsNear(passage, candidate) > 0
  return isClear ? 'certain' : 'likely'
}

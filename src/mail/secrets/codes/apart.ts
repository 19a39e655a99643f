// A value that the layout sets apart: on a line of its own, in bold, in quotes, or after "enter".
import {
  type Candidate,
  hasCodeShape,
  isGroupedCode,
  isKnownWord,
  isLettersOnly,
  isNameLike,
  isTypicalCode,
} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, signInNear, warningsNear} from '../evidence.js'
import {likelyIf, tally, type Verdict} from '../finding.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import {endsClause, followsColon, isParagraph, standsAlone, standsOut, wordBefore} from '../place.js'
import {underLabel} from './labelled.js'
import {labelAround} from './ties.js'

const WRAPPED = /(?<=[^\n]{40}\p{L}\n)/uy

function isAskedFor(passage: Passage, candidate: Candidate): boolean {
  return candidate.shape !== 'word' && means(wordBefore(passage, candidate), 'enter')
}

function isIntroduced(passage: Passage, candidate: Candidate): boolean {
  return followsColon(passage, candidate) && endsClause(passage, candidate)
}

function isSetApart(passage: Passage, candidate: Candidate): boolean {
  if (standsAlone(passage, candidate)) return true
  if (candidate.shape === 'mixed' && isNameLike(candidate.text)) return false
  return (
    isAskedFor(passage, candidate) ||
    standsOut(passage, candidate) ||
    (isGroupedCode(candidate) && isIntroduced(passage, candidate))
  )
}

/** Letters alone may be a heading, a brand, or the last word of a wrapped sentence. */
function mayBeLetterCode(passage: Passage, candidate: Candidate): boolean {
  if (isKnownWord(passage, candidate)) return false
  if (candidate.shape === 'word' && !/^[a-z]{5,12}$/.test(candidate.text)) return false
  if (candidate.groups.length > 1 || followsColon(passage, candidate)) return true
  if (passage.fits(WRAPPED, candidate.start) && !passage.isEmphasised(candidate)) return false
  return warningsNear(passage, candidate) > 0 || passage.saysNear('enter', candidate, 250)
}

function judgeNearLabel(passage: Passage, label: Label, candidate: Candidate): Verdict {
  const verdict = underLabel(passage, label, candidate)
  const isClear = standsAlone(passage, candidate) && (isTypicalCode(candidate) || warningsNear(passage, candidate) > 0)
  return verdict === 'certain' && !isClear ? 'likely' : verdict
}

/** How many signs of a sign-in a typical code needs where nothing names it. */
function signsNeeded(passage: Passage, candidate: Candidate): number {
  if (!standsAlone(passage, candidate)) {
    if (isGroupedCode(candidate) && isIntroduced(passage, candidate)) return 0
    return candidate.shape === 'digits' || isAskedFor(passage, candidate) ? 1 : 2
  }
  const isShowpiece = isParagraph(passage, candidate) || passage.isEmphasised(candidate)
  return isShowpiece && !passage.says('record', candidate.end, candidate.end + 30) ? 0 : 1
}

function judgeUnnamed(passage: Passage, candidate: Candidate): Verdict {
  const isAlone = standsAlone(passage, candidate)
  const hints = tally([
    [signInNear(passage, candidate, 300), 1],
    [isAskedFor(passage, candidate), 1],
  ])
  const signs = hints + warningsNear(passage, candidate) - commerceNear(passage, candidate) / 2
  if (!isTypicalCode(candidate)) return likelyIf(signs >= (candidate.shape === 'digits' && isAlone ? 1 : 2))
  if (signs >= 2) return isAlone ? 'certain' : 'likely'
  return likelyIf(passage.isUpFront(candidate) && signs >= signsNeeded(passage, candidate))
}

export function judgeSetApart(passage: Passage, candidate: Candidate): Verdict {
  if (!isSetApart(passage, candidate) || (isLettersOnly(candidate) && !mayBeLetterCode(passage, candidate)))
    return undefined
  const label = labelAround(passage, candidate)
  const mayHaveAnyShape = label !== undefined && candidate.shape !== 'digits' && standsAlone(passage, candidate)
  if (!mayHaveAnyShape && !hasCodeShape(candidate)) return undefined
  // Deep in a newsletter, much stands apart.
  const marks = warningsNear(passage, candidate) + Number(label?.sense === 'sign-in') + Number(isTypicalCode(candidate))
  if (!passage.isUpFront(candidate) && marks < 2) return undefined
  return label ? judgeNearLabel(passage, label, candidate) : judgeUnnamed(passage, candidate)
}

/** With no words to go by, a short mail's code-shaped value is taken for a code. */
export function judgeByShape(passage: Passage, candidate: Candidate): Verdict {
  const {shape, size, text} = candidate
  if (!hasCodeShape(candidate) || !passage.isUpFront(candidate) || passage.saysNear('record', candidate))
    return undefined
  const isAlone = standsAlone(passage, candidate)
  if (shape === 'word') return likelyIf(isAlone && followsColon(passage, candidate) && /^[a-z]/.test(text))
  if (isIntroduced(passage, candidate)) return 'likely'
  const isNumber = shape === 'digits' && size <= 8 && (size >= 5 || endsClause(passage, candidate))
  return likelyIf(!isNameLike(text) && (isAlone || isNumber || passage.isEmphasised(candidate)))
}

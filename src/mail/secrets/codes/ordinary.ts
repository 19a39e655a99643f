// Values that a reader needs.
import type {Candidate} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isUnknownLanguage, signInNear, warningsNear} from '../evidence.js'
import type {Verdict} from '../finding.js'
import type {Passage} from '../passage.js'
import {followsColon, isAnnounced, isNamedOrdinary, isNumbering, isQuantity, nounBefore, standsAlone} from '../place.js'
import {indexFrom} from '../ranges.js'
import {isAskedFor, labelAround} from './ties.js'

/** Amounts, dates, phone numbers and "#1234". */
export function judgeFigure(passage: Passage, candidate: Candidate): Verdict {
  return isQuantity(passage, candidate) || isNumbering(passage, candidate) ? 'ordinary' : undefined
}

/** Whatever the word before it calls an order, a ticket or the like. */
export function judgeNamed(passage: Passage, candidate: Candidate): Verdict {
  return isNamedOrdinary(passage, candidate) && !isHandedOver(passage, candidate) ? 'ordinary' : undefined
}

/** "Enter this on your phone:" and "use the number" end in an ordinary word without making the value ordinary. */
function isHandedOver(passage: Passage, candidate: Candidate): boolean {
  const word = nounBefore(passage, candidate)
  if (!word || means(word, 'promo')) return false
  // A bare "number" says nothing of what it numbers.
  const label = passage.labels[indexFrom(passage.labels, word.start)]
  const isLedInto = isAnnounced(passage, candidate) || candidate.start < 100
  const isBare = means(word, 'number') && !means(word, 'record') && label?.noun !== word
  if (isBare && (isAskedFor(passage, candidate) || (isLedInto && warningsNear(passage, candidate) > 0))) return true
  if (isBare && isUnknownLanguage(passage, candidate) && commerceNear(passage, candidate) === 0) return true
  if (!signInNear(passage, candidate, 200) || !standsAlone(passage, candidate)) return false
  const isUrged = passage.says('enter', candidate.start - 120, candidate.start) || warningsNear(passage, candidate) > 0
  const isUnderGreeting = !means(word, 'record', 'number') && !followsColon(passage, candidate)
  return isUrged || (isUnderGreeting && labelAround(passage, candidate)?.sense === 'sign-in')
}

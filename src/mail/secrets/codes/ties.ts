// Which label a value belongs to.
import {type Candidate, hasCodeShape, isKnownWord, isLettersOnly} from '../candidates.js'
import {means} from '../cues.js'
import {type Label, mayBeSecret} from '../labels.js'
import {isMeetingDetail} from '../meetings.js'
import {NEAR, type Passage} from '../passage.js'
import {endsClause, endsLine, isAnnounced, standsAlone, standsOut, wordAfter, wordBefore} from '../place.js'
import {type Range, startingIn} from '../ranges.js'

const ADJOINS = /^[\p{L}\p{M}]{0,8}[\s:=#*_"'`«“„「『【([|>-]*$/u
const DASH = / ?[-:=|] /y
const REACH_AFTER = 80

export function adjoins(passage: Passage, label: Label, {start}: Range): boolean {
  return start - label.end < 40 && ADJOINS.test(passage.shapes.slice(label.end, start))
}

/** The label in the sentence that leads up to the value: the nearest, unless a sign-in label outranks it. */
export function labelBefore(passage: Passage, candidate: Candidate): Label | undefined {
  const isLedInto = isAnnounced(passage, candidate) || standsAlone(passage, candidate)
  const lead = isLedInto ? passage.skipBack(candidate.start) - 1 : candidate.start
  const labels = startingIn(passage.codeLabels, passage.sentenceAround({start: lead, end: lead}).start, candidate.start)
  const [nearest, secret] = [labels.at(-1), labels.findLast((label) => label.sense === 'sign-in')]
  if (!nearest || !secret) return nearest
  if (mayBeSecret(nearest)) return secret
  // In "enter this login code to confirm your phone number: 1234" the value is not the phone number.
  const isEntered = isLedInto && passage.says('enter', secret.start - 30, secret.start)
  return means(nearest.noun, 'number') && (isEntered || !adjoins(passage, nearest, candidate)) ? secret : nearest
}

export function labelAfter(passage: Passage, candidate: Candidate): Label | undefined {
  const end = Math.min(passage.sentenceAround(candidate).end, candidate.end + REACH_AFTER)
  return startingIn(passage.codeLabels, candidate.end, end)[0]
}

/** The strongest label around a value that stands apart from its sentence, those of the context included. */
export function labelAround(passage: Passage, {start, end}: Range): Label | undefined {
  const near = startingIn(passage.codeLabels, start - NEAR, end + NEAR / 2).slice(-12)
  const labels = [
    ...near.filter((label) => !isMeetingDetail(passage, label)),
    ...passage.context.flatMap((other) => other.openingLabels),
  ]
  return (
    labels.find(({sense}) => sense === 'sign-in') ??
    labels.find(({sense, noun}) => sense === 'open' && !means(noun, 'number'))
  )
}

/** A plain word is taken for a code only where nothing else could stand. */
function isWordPresented(passage: Passage, label: Label, word: Candidate): boolean {
  if (isKnownWord(passage, word) || word.size > 16) return false
  const isAlone = standsAlone(passage, word)
  if (/^[A-Z]/.test(word.text))
    return isAnnounced(passage, word) && endsLine(passage, word) && (isAlone || adjoins(passage, label, word))
  return isAlone || passage.isEmphasised(word) || (isAnnounced(passage, word) && endsClause(passage, word))
}

/** Whether the layout presents the value as what the label promised: "Code: 1234", "your code is 1234". */
export function isPresented(passage: Passage, label: Label, candidate: Candidate): boolean {
  if (candidate.shape === 'word') return isWordPresented(passage, label, candidate)
  if (isLettersOnly(candidate) && isKnownWord(passage, candidate))
    return isAnnounced(passage, candidate) && endsClause(passage, candidate)
  return (
    adjoins(passage, label, candidate) ||
    isAnnounced(passage, candidate) ||
    standsAlone(passage, candidate) ||
    standsOut(passage, candidate)
  )
}

/** Whether the value opens a sentence that goes on to name it: "123456 is your code". */
export function leadsToLabel(passage: Passage, candidate: Candidate): boolean {
  const next = wordAfter(passage, candidate)
  if (!isLettersOnly(candidate)) {
    const isLeading = candidate.shape === 'digits' && (means(next, 'common') || passage.fits(DASH, candidate.end))
    return means(next, 'is') || (hasCodeShape(candidate) && (isLeading || standsOut(passage, candidate)))
  }
  const isWordLike = isKnownWord(passage, candidate) || /^[A-Z][a-z]/.test(candidate.text)
  return means(next, 'is') && !isWordLike && (candidate.shape !== 'word' || candidate.start < 8)
}

/** Whether the value's own sentence tells the reader to enter it. */
export function isAskedFor(passage: Passage, candidate: Candidate): boolean {
  // "Use path 4821" names its own thing.
  if (
    passage.fits(/(?<=\b[Uu]se [a-z]{3,12} )/y, candidate.start) &&
    !means(wordBefore(passage, candidate), 'code', 'otp', 'pin', 'number', 'common')
  )
    return false
  const {start, end} = passage.sentenceLeadingTo(candidate)
  const isLedInto = isAnnounced(passage, candidate) || standsAlone(passage, candidate)
  const from = isLedInto ? start : Math.max(start, candidate.start - 24)
  // In many languages the verb comes last.
  const isVerbLast = /[^\0-\u052f]/.test(passage.shapes.slice(candidate.end, candidate.end + 3))
  return passage.says('enter', from, Math.min(end, candidate.end + (isVerbLast ? 24 : 12)))
}

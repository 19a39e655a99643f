// One-time codes. A value is judged by its label, its place on the page and the warnings around it.
import {type Candidate, isKnownWord} from './candidates.js'
import {means} from './cues.js'
import {isUnknownLanguage, signInNear, speaksOfSignIn, warningsNear} from './evidence.js'
import type {Finding} from './finding.js'
import type {Label} from './labels.js'
import {isMeetingDetail} from './meetings.js'
import {NEAR, type Passage} from './passage.js'
import {
  endsClause,
  endsLine,
  followsColon,
  isNamedOrdinary,
  isNumbering,
  isQuantity,
  standsAlone,
  standsOut,
  wordAfter,
  wordBefore,
} from './place.js'
import {anyStartsIn, type Range, startingIn} from './ranges.js'

type Verdict = 'certain' | 'likely' | undefined

const ADJOINS = /^[\p{L}\p{M}]{0,8}[\s:=#*_"'`«“„「『【([|>-]*$/u
const LABEL_REACH = 80
const MAX_DIGITS = 12

const isLetters = ({shape}: Candidate): boolean => shape !== 'digits' && shape !== 'mixed'
const mayBeSecret = ({sense}: Label): boolean => sense === 'sign-in' || sense === 'open'

function adjoins(passage: Passage, label: Label, {start}: Range): boolean {
  return start - label.end < 40 && ADJOINS.test(passage.shapes.slice(label.end, start))
}

/** Points for a label that could go either way, less what the mail says of orders and offers. */
function evidenceFor(passage: Passage, label: Label, candidate: Candidate): number {
  const sentence = passage.sentenceAround(label)
  const isPurpose =
    speaksOfSignIn(passage, sentence.start, sentence.end) ||
    passage.context.some((other) => other.prose.length < 200 && speaksOfSignIn(other))
  const isAskedFor = candidate.shape === 'digits' && passage.says('enter', sentence.start, sentence.end)
  const signs = [
    isPurpose,
    signInNear(passage, candidate),
    isAskedFor,
    means(label.noun, 'pin') && candidate.size !== 6,
    means(label.noun, 'pin') && candidate.size !== 6,
  ]
  const isSale =
    passage.saysNear('promo', candidate, 250) && !(candidate.shape === 'digits' && candidate.size === 6 && isAskedFor)
  const doubt = isSale || label.sense === 'record' ? 3 : passage.saysNear('record', candidate, 250) ? 2 : 0
  const isPlain =
    doubt === 0 &&
    (candidate.shape !== 'digits' || (label.qualifiers.includes('confirm') && means(label.noun, 'number')))
  return (
    signs.filter(Boolean).length +
    1.5 * warningsNear(passage, candidate) -
    doubt -
    (isPlain ? 1 : 0) -
    (candidate.shape === 'word' ? 1 : 0)
  )
}

/** The verdict on a value that this label names. */
function underLabel(passage: Passage, label: Label, candidate: Candidate): Verdict {
  if (isMeetingDetail(passage, label)) return undefined
  if (label.sense === 'sign-in') return 'certain'
  if (label.sense === 'ordinary')
    return warningsNear(passage, candidate) >= 2 && !label.qualifiers.includes('promo') && !means(label.noun, 'number')
      ? 'likely'
      : undefined
  if (label.sense === 'record' && means(label.noun, 'number')) return undefined
  const evidence = evidenceFor(passage, label, candidate)
  return evidence >= 2 ? 'certain' : evidence >= 0 ? 'likely' : undefined
}

/** The nearest label in the sentence that leads up to the value. A sign-in label outranks an open one. */
function labelBefore(passage: Passage, candidate: Candidate): Label | undefined {
  const lead =
    followsColon(passage, candidate) || standsAlone(passage, candidate) || means(wordBefore(passage, candidate), 'is')
      ? passage.skipBack(candidate.start) - 1
      : candidate.start
  const labels = startingIn(passage.codeLabels, passage.sentenceAround({start: lead, end: lead}).start, candidate.start)
  const nearest = labels.at(-1)
  if (
    nearest &&
    !mayBeSecret(nearest) &&
    adjoins(passage, nearest, candidate) &&
    !labels.some((label) => label.sense === 'sign-in' && passage.says('enter', label.start - 30, label.start))
  )
    return nearest
  const secret = labels.findLast((label) => label.sense === 'sign-in')
  return secret && (nearest?.sense === 'open' || means(nearest?.noun, 'number') || nearest === secret)
    ? secret
    : nearest
}

function labelAfter(passage: Passage, candidate: Candidate): Label | undefined {
  const end = Math.min(passage.sentenceAround(candidate).end, candidate.end + LABEL_REACH)
  return startingIn(passage.codeLabels, candidate.end, end)[0]
}

/** Whether the layout presents the value as what the label promised. */
function isPresented(passage: Passage, label: Label, candidate: Candidate): boolean {
  const isAnnounced = followsColon(passage, candidate) || means(wordBefore(passage, candidate), 'is')
  const isAdjoining = adjoins(passage, label, candidate)
  if (candidate.shape === 'word') {
    if (isKnownWord(passage, candidate) || candidate.size > 16) return false
    if (/[A-Z]/.test(passage.shapes.charAt(candidate.start)))
      return isAnnounced && endsLine(passage, candidate) && (isAdjoining || standsAlone(passage, candidate))
    return (
      passage.isEmphasised(candidate) ||
      standsAlone(passage, candidate) ||
      (isAnnounced && endsClause(passage, candidate))
    )
  }
  if (isLetters(candidate) && isKnownWord(passage, candidate) && !(isAnnounced && endsLine(passage, candidate)))
    return false
  return isAdjoining || isAnnounced || standsAlone(passage, candidate) || standsOut(passage, candidate)
}

/** "Your code is 123456", "Code: 123456", "123456 is your code". */
function judgeTied(passage: Passage, candidate: Candidate): Verdict | 'ordinary' {
  const label = labelBefore(passage, candidate)
  if (label && isPresented(passage, label, candidate)) {
    const isDirect = adjoins(passage, label, candidate)
    const isBare = standsAlone(passage, candidate) || endsClause(passage, candidate) || label.sense === 'sign-in'
    if (isQuantity(passage, candidate) && !(isDirect && label.sense === 'sign-in' && candidate.groups.length === 1))
      return 'ordinary'
    if (
      !isDirect &&
      isNamedOrdinary(passage, candidate) &&
      !followsColon(passage, candidate) &&
      !means(wordBefore(passage, candidate), 'is')
    )
      return 'ordinary'
    if (!isDirect && isNumbering(passage, candidate)) return 'ordinary'
    const verdict = underLabel(passage, label, candidate)
    return verdict === 'certain' && !isBare
      ? 'likely'
      : (verdict ?? (isDirect || mayBeSecret(label) ? 'ordinary' : undefined))
  }
  const next =
    means(wordAfter(passage, candidate), 'is', 'common') || standsOut(passage, candidate)
      ? labelAfter(passage, candidate)
      : undefined
  if (!next || isQuantity(passage, candidate) || isNamedOrdinary(passage, candidate) || isNumbering(passage, candidate))
    return undefined
  const isSubject =
    !isLetters(candidate) ||
    (candidate.shape !== 'word' && !isKnownWord(passage, candidate) && means(wordAfter(passage, candidate), 'is'))
  return isSubject ? underLabel(passage, next, candidate) : undefined
}

/** The label that a value standing apart would belong to: the strongest one near it, or in the subject. */
function labelAround(passage: Passage, candidate: Candidate): Label | undefined {
  const labels = startingIn(passage.codeLabels, candidate.start - NEAR, candidate.end + NEAR / 2)
  return (
    labels.find((label) => label.sense === 'sign-in' && !isMeetingDetail(passage, label)) ??
    labels.find((label) => label.sense === 'open' && !means(label.noun, 'number'))
  )
}

function contextNamesCode(passage: Passage): boolean {
  return passage.context.some((other) =>
    startingIn(other.codeLabels, 0, NEAR).some((label) => label.sense === 'sign-in'),
  )
}

function hasCodeShape({shape, size, groups}: Candidate): boolean {
  const isEven = groups.slice(1).every((length) => length === groups.at(-1))
  if (shape === 'digits')
    return (
      size <= 10 && isEven && (groups.length === 1 || (groups[0] ?? 0) <= (groups[1] ?? 0)) && groups.join() !== '3,4'
    )
  return shape === 'phrase' || (size >= 5 && size <= 32 && isEven && (groups.length === 1 || groups[0] === groups[1]))
}

/** A value on a line of its own, in bold, or after "enter". */
function judgeApart(passage: Passage, candidate: Candidate): Verdict {
  const isWord = candidate.shape === 'word'
  if (
    isLetters(candidate) &&
    (isKnownWord(passage, candidate) ||
      (isWord && !/^[a-z]{5,12}$/.test(passage.shapes.slice(candidate.start, candidate.end))))
  )
    return undefined
  const label = labelAround(passage, candidate)
  const warnings = warningsNear(passage, candidate)
  const isNamed = label?.sense === 'sign-in' || contextNamesCode(passage)
  if (
    isLetters(candidate) &&
    candidate.groups.length === 1 &&
    warnings === 0 &&
    !passage.saysNear('enter', candidate, 250)
  )
    return isNamed && followsColon(passage, candidate) ? 'likely' : undefined
  if (isNamed && (hasCodeShape(candidate) || standsAlone(passage, candidate)))
    return standsAlone(passage, candidate) || candidate.shape === 'digits' ? 'certain' : 'likely'
  if (!hasCodeShape(candidate) && !(label && candidate.size === 4)) return undefined
  if (label) return underLabel(passage, label, candidate)
  if (isWord || passage.saysNear('promo', candidate, 250)) return undefined
  const signs = warnings + (signInNear(passage, candidate, 300) ? 1 : 0)
  if (
    candidate.shape === 'digits' &&
    standsAlone(passage, candidate) &&
    passage.isShort &&
    !passage.saysNear('record', candidate)
  )
    return signs >= 2 ? 'certain' : signs > 0 || candidate.size >= 6 ? 'likely' : undefined
  return signs >= (passage.saysNear('record', candidate, 250) || isLetters(candidate) ? 2 : 1) &&
    (candidate.shape === 'digits' || standsAlone(passage, candidate) || signs >= 2)
    ? 'likely'
    : undefined
}

/** A value in running text, in a mail that speaks of a code and has presented none. */
function judgeLoose(passage: Passage, candidate: Candidate): Verdict {
  if (!hasCodeShape(candidate) || candidate.shape === 'word') return undefined
  if (isLetters(candidate) && (candidate.groups.length === 1 || isKnownWord(passage, candidate))) return undefined
  const label = labelBefore(passage, candidate) ?? labelAfter(passage, candidate)
  const warnings = warningsNear(passage, candidate)
  const isTypical =
    candidate.shape === 'digits'
      ? candidate.size >= 5
      : candidate.size <= 12 && !/[a-z]{3}/.test(passage.shapes.slice(candidate.start, candidate.end))
  if (label && !mayBeSecret(label)) return undefined
  if (
    label?.sense === 'sign-in' &&
    (isTypical || warnings > 0 || (candidate.shape === 'digits' && passage.prose.length < 300))
  )
    return underLabel(passage, label, candidate) && (warnings > 0 ? 'certain' : 'likely')
  if (
    label &&
    (isTypical || warnings > 0) &&
    evidenceFor(passage, label, candidate) >= (candidate.shape === 'digits' && candidate.size === 6 ? 0 : 1.5)
  )
    return 'likely'
  const isNamed = labelAround(passage, candidate)?.sense === 'sign-in' || contextNamesCode(passage)
  const signs =
    warnings +
    (isNamed ? 1.5 : signInNear(passage, candidate, 150) ? 1 : 0) +
    (followsColon(passage, candidate) && endsLine(passage, candidate) ? 0.5 : 0)
  const needed =
    (candidate.shape === 'digits' && candidate.size === 6 ? 1.5 : isTypical ? 2 : 2.5) +
    (passage.saysNear('record', candidate, 150) ? 1 : 0)
  return signs >= needed && (passage.isShort || (isNamed && warnings > 0)) ? 'likely' : undefined
}

/** With no words to go by, a short mail's code-shaped value is taken for a code. */
function judgeByShape(passage: Passage, candidate: Candidate): Verdict {
  if (!hasCodeShape(candidate) || passage.saysNear('record', candidate)) return undefined
  const isSetOff =
    standsAlone(passage, candidate) ||
    passage.isEmphasised(candidate) ||
    (followsColon(passage, candidate) && endsClause(passage, candidate))
  if (candidate.shape === 'word')
    return standsAlone(passage, candidate) &&
      followsColon(passage, candidate) &&
      !/[A-Z]/.test(passage.shapes.charAt(candidate.start))
      ? 'likely'
      : undefined
  return isSetOff || (candidate.shape === 'digits' && candidate.size >= 6 && candidate.size <= 8) ? 'likely' : undefined
}

function isSetApart(passage: Passage, candidate: Candidate): boolean {
  return (
    standsAlone(passage, candidate) ||
    standsOut(passage, candidate) ||
    (candidate.shape !== 'word' && means(wordBefore(passage, candidate), 'enter'))
  )
}

export function findCodes(passage: Passage, candidates: Candidate[]): Finding[] {
  const findings: Finding[] = []
  const presented: Range[] = []
  const note = ({start, end}: Range, verdict: Verdict): void => {
    if (verdict) findings.push({start, end, reason: verdict === 'certain' ? 'sign-in code' : undefined})
  }
  const loose: Candidate[] = []
  const isForeign = isUnknownLanguage(passage)
  for (const candidate of candidates) {
    const tied = passage.codeLabels.length > 0 ? judgeTied(passage, candidate) : undefined
    if (tied === 'ordinary') continue
    const isFree =
      !tied &&
      !(candidate.shape === 'digits' && candidate.size > MAX_DIGITS) &&
      !isQuantity(passage, candidate) &&
      !isNumbering(passage, candidate)
    const isNamed = isFree && isNamedOrdinary(passage, candidate)
    const isAsked =
      isNamed &&
      standsAlone(passage, candidate) &&
      warningsNear(passage, candidate) > 0 &&
      signInNear(passage, candidate, 200) &&
      !means(wordBefore(passage, candidate), 'record', 'promo')
    if (!tied && (!isFree || (isNamed && !isAsked))) continue
    const verdict =
      tied ??
      (isSetApart(passage, candidate) ? judgeApart(passage, candidate) : undefined) ??
      (isForeign ? judgeByShape(passage, candidate) : undefined)
    note(candidate, verdict)
    if (verdict && candidate.shape === 'digits') presented.push(candidate)
    if (!verdict) loose.push(candidate)
  }
  for (const candidate of loose) {
    const isAnswered = anyStartsIn(presented, candidate.start - NEAR, candidate.end + NEAR)
    if (!isAnswered || candidate.size === 6) note(candidate, judgeLoose(passage, candidate))
  }
  return findings
}

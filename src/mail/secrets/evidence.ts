// What the words around a place say about signing in.
import {type Cue, means} from './cues.js'
import {NEAR, type Passage} from './passage.js'
import {type Range, startingIn} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const PHRASE = 45
const MIN_LETTERS = 8
/** Terse English, such as a program's report, has few words of grammar. */
const ENGLISH_ENDING = /[a-z]{2}(?:[^aeiou\W]ed|tions?|ings?|ght|ly)\b/g
const LEAD = 300
const FIRST_WORDS = {start: 0, end: 30}
const COMMERCE_BEFORE = 250

export function pairsNear(
  passage: Passage,
  {start, end}: Range,
  first: Concept,
  second: Concept,
  reach = NEAR,
): boolean {
  return (
    passage.pairs(first, second, PHRASE, start - reach, end + reach) ||
    passage.context.some((other) => other.pairs(first, second, PHRASE))
  )
}

/** How many of the warnings that come with a secret are near: it expires in minutes, tell nobody, ignore this otherwise. */
export function warningsNear(passage: Passage, place: Range): number {
  const warnings = [
    pairsNear(passage, place, 'minutes', 'expiry'),
    passage.saysNear('secrecy', place),
    passage.saysNear('ignore', place),
  ]
  return warnings.filter(Boolean).length
}

/** Whether a stretch of text speaks of signing in, verifying, or confirming an account. */
export function speaksOfSignIn(passage: Passage, from?: number, to?: number): boolean {
  return passage.says('auth', from, to) || passage.pairs('confirm', 'account', 32, from, to)
}

export function signInNear(passage: Passage, {start, end}: Range, reach = NEAR): boolean {
  return speaksOfSignIn(passage, start - reach, end + reach) || passage.context.some((other) => speaksOfSignIn(other))
}

/**
 * True when the vocabulary knows next to none of the words that lead up to a place, so that only shape and layout
 * can tell. What follows its sentence does not count, since a footer is often in another language.
 * A bill or a reply is full of values in any language, so it never goes by shape.
 */
export function isUnknownLanguage(passage: Passage, place: Range): boolean {
  const [subject] = passage.context
  if (!subject || !passage.isUpFront(place) || isDiscussion(subject)) return false
  if (passage.says('record', 0, place.start)) return false
  const [from, to] = [Math.max(0, place.start - LEAD), passage.sentenceAround(place).end]
  const cues = [...startingIn(passage.cues, from, to), ...startingIn(subject.cues, 0, LEAD)]
  const known = cues.reduce((sum, cue) => sum + lettersExplainedBy(cue), 0)
  if (known >= to - from + Math.min(subject.prose.length, LEAD) || passage.listsPrices || subject.listsPrices)
    return false
  const english =
    `${passage.values.slice(from, to)} ${subject.values.slice(0, LEAD)}`.match(ENGLISH_ENDING)?.length ?? 0
  return Math.max(known + 25 * english, MIN_LETTERS) < passage.lettersIn(from, to) + subject.lettersIn(0, LEAD)
}

/** A word of grammar vouches for a clause, and any other for a few words. */
function lettersExplainedBy(cue: Cue): number {
  if (means(cue, 'common')) return cue.isTiny ? 12 : 45
  return means(cue, 'is', 'unit') || cue.isTiny ? 0 : 3 * (cue.end - cue.start)
}

/** A reply, or a notification about a numbered issue. */
export function isDiscussion(subject: Passage): boolean {
  return subject.isLine && /^(?:\[[^\]]{1,30}\] )?(?:re|aw|sv):|#\d/i.test(subject.prose)
}

/** Whether the subject, or the sentence that leads up to a place, speaks of signing in. */
export function isPurposeSignIn(passage: Passage, place: Range): boolean {
  const {start: from, end: to} = passage.sentenceLeadingTo(place)
  return speaksOfSignIn(passage, from, to) || passage.context.some((other) => other.isLine && speaksOfSignIn(other))
}

/** Where the mail stops speaking of a value: with its sentence, or with the next if that shares its line or says what to do with it. */
function endOfTopic(passage: Passage, place: Range): number {
  const {end} = passage.sentenceAround(place)
  const next = passage.sentenceAround({start: end + 3, end: end + 3}).end
  const goesOn =
    !passage.prose.slice(end, end + 2).includes('\n') ||
    (['enter', 'code', 'expiry'] as const).some((concept) => passage.says(concept, end, next))
  return goesOn ? next : end
}

/** How strongly the words around a place speak of an offer (3) or an order (2). A shop's footer does not count. */
export function commerceNear(passage: Passage, place: Range): number {
  const isSettled = isPurposeSignIn(passage, place) || warningsNear(passage, place) > 0
  const says = (concept: Concept, to: number): boolean =>
    passage.says(concept, place.start - COMMERCE_BEFORE, to) ||
    passage.context.some((other) => other.says(concept, 0, other.isLine ? LEAD : endOfTopic(other, FIRST_WORDS)))
  if (passage.context.some((other) => other.isLine && /\d ?%/.test(other.shapes))) return 3
  if (says('promo', isSettled ? passage.sentenceAround(place).end : endOfTopic(passage, place))) return 3
  return says('record', isSettled ? place.end : endOfTopic(passage, place)) ? 2 : 0
}

// What the words around a place say about signing in.
import {type Cue, means} from './cues.js'
import {NEAR, type Passage} from './passage.js'
import type {Range} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const PHRASE = 45
const MIN_LETTERS = 24
const COMMERCE_BEFORE = 250
const COMMERCE_AFTER = 150
const OPENING_WORDS = 120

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

/** True when the vocabulary knows next to none of the words, so that only shape and layout can tell. */
export function isUnknownLanguage(passage: Passage): boolean {
  if (!passage.isUpFront({start: 0, end: 0}) || passage.context.length === 0) return false
  const total = (count: (text: Passage) => number): number =>
    [passage, ...passage.context].reduce((sum, text) => sum + count(text), 0)
  const explained = Math.max(
    total((text) => knownLetters(text.cues)) * 5,
    total((text) => text.cuesOf('common').length) * 45,
    MIN_LETTERS,
  )
  return explained < total((text) => text.prose.length) && explained < total((text) => text.letterCount)
}

/** Whether the subject, or the sentence that leads up to a place, speaks of signing in. */
export function isPurposeSignIn(passage: Passage, place: Range): boolean {
  const lead = passage.skipBack(place.start) - 1
  const [from, to] = [passage.sentenceAround({start: lead, end: lead}).start, passage.sentenceAround(place).end]
  return speaksOfSignIn(passage, from, to) || passage.context.some((other) => other.isLine && speaksOfSignIn(other))
}

/** How strongly the words around a place speak of an offer (3) or an order (2). */
export function commerceNear(passage: Passage, place: Range & {shape?: string}, reachAfter = COMMERCE_AFTER): number {
  // "At checkout" follows a promo code, but a shop's footer says nothing of the sign-in code above it.
  const isSettled = place.shape === 'digits' || isPurposeSignIn(passage, place) || warningsNear(passage, place) > 0
  const to = isSettled ? passage.sentenceAround(place).end : place.end + reachAfter
  const says = (concept: Concept): boolean =>
    passage.says(concept, place.start - COMMERCE_BEFORE, to) ||
    passage.context.some((other) => other.says(concept, 0, OPENING_WORDS))
  return says('promo') ? 3 : says('record') ? 2 : 0
}

function knownLetters(cues: Cue[]): number {
  return cues.reduce((sum, cue) => sum + (means(cue, 'is', 'unit') ? 0 : cue.end - cue.start), 0)
}

// What the words around a place say about signing in.
import {NEAR, type Passage} from './passage.js'
import type {Range} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const PHRASE = 45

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
  return passage.says('auth', from, to) || passage.pairs('confirm', 'account', 22, from, to)
}

export function signInNear(passage: Passage, {start, end}: Range, reach = NEAR): boolean {
  return speaksOfSignIn(passage, start - reach, end + reach) || passage.context.some((other) => speaksOfSignIn(other))
}

/** True when the vocabulary knows next to none of the words, so that only shape and layout can tell. */
export function isUnknownLanguage(passage: Passage): boolean {
  const letters = passage.isShort ? passage.values.replace(/[^\p{L}\p{M}]+/gu, '').length : 0
  return letters >= 20 && passage.cues.length * 45 < letters && passage.cuesOf('common').length * 150 < letters
}

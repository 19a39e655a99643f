import {type Cue, means} from './cues.js'
import type {Range} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

/**
 * A noun that names a value, with the words that qualify it.
 * - `sign-in`: "verification code", "OTP".
 * - `open`: "code", "confirmation code". The rest of the mail decides.
 * - `record`: "booking code", "order number".
 * - `ordinary`: "promo code", "postal code", "error code".
 */
export interface Label extends Range {
  noun: Cue
  sense: 'sign-in' | 'open' | 'record' | 'ordinary'
  qualifiers: Concept[]
}

const SIGN_IN: Concept[] = ['auth', 'security', 'temporary', 'backup']
const ORDINARY: Concept[] = ['promo', 'other', 'meeting', 'user', 'tail']
const QUALIFIERS: Concept[] = [...SIGN_IN, ...ORDINARY, 'record', 'confirm', 'account']
const MAX_QUALIFIERS = 3

// What may lie between a noun and its qualifier: the end of a word, and after the noun a preposition or two.
const GAP_BEFORE = /^(?:[\p{L}\p{M}'](?<![\u0e00-\uffff])){0,12}[\p{L}\p{M}]{0,2}[ _\n-]?$/u
const GAP_AFTER = /^[\p{L}\p{M}]{0,6}(?:[ _\n-][\p{L}\p{M}]{1,5})?[ _\n'-]?\p{L}{0,2}$/u
const PURPOSE_GAP = /^[\p{L}\p{M}]{0,6}(?:[ \n][\p{L}\p{M}]{1,5}){0,3}[ \n'-]?\p{L}{0,2}$/u

interface Neighbour {
  cue: Cue
  distance: number
}

function qualifiersBefore(text: string, cues: Cue[], at: number): Neighbour[] {
  const found: Neighbour[] = []
  for (let step = 1; step <= MAX_QUALIFIERS; step++) {
    const [cue, next] = [cues[at - step], cues[at - step + 1]]
    if (!cue || !next || !means(cue, ...QUALIFIERS) || next.start - cue.end > 15) break
    const gap = text.slice(cue.end, next.start)
    if (!GAP_BEFORE.test(gap)) break
    found.push({cue, distance: step + (gap.endsWith('\n') ? 2 : 0)})
  }
  return found
}

function qualifiersAfter(text: string, cues: Cue[], at: number): Neighbour[] {
  const found: Neighbour[] = []
  let end = cues[at]?.end ?? 0
  for (const cue of cues.slice(at + 1, at + 7)) {
    if (cue.start - end > 24) break
    if (!means(cue, ...QUALIFIERS)) continue
    if (!(means(cue, 'auth') ? PURPOSE_GAP : GAP_AFTER).test(text.slice(end, cue.start))) break
    if (/\n/.test(text.slice(end, cue.start)) && !means(cue, ...SIGN_IN)) break
    found.push({cue, distance: found.length + 1.5})
    end = cue.end
  }
  return found
}

function senseOf(noun: Cue, neighbours: Neighbour[]): Label['sense'] | undefined {
  const deciding = neighbours
    .filter(({cue}) => means(cue, ...SIGN_IN, ...ORDINARY, 'record'))
    .sort((a, b) => a.distance - b.distance)
  const nearest = deciding[0]?.cue
  // "One-time" and "secure" are said of discounts and doors too.
  const isWeak = !means(nearest, 'auth') && deciding.some(({cue}) => means(cue, 'promo'))
  if (means(noun, 'otp')) return means(nearest, 'meeting') ? 'ordinary' : 'sign-in'
  if (means(nearest, ...SIGN_IN) && !isWeak) return 'sign-in'
  if (nearest) return means(nearest, 'record') ? 'record' : 'ordinary'
  return means(noun, 'code', 'pin', 'password', 'key') || neighbours.length > 0 ? 'open' : undefined
}

export function findLabels(text: string, cues: Cue[]): Label[] {
  return cues.flatMap((noun, at) => {
    if (!means(noun, 'code', 'otp', 'pin', 'password', 'key', 'number')) return []
    const after = qualifiersAfter(text, cues, at)
    const neighbours = [...qualifiersBefore(text, cues, at), ...after]
    const sense = senseOf(noun, neighbours)
    const qualifiers = [...noun.concepts, ...neighbours.flatMap(({cue}) => cue.concepts)]
    return sense ? [{start: noun.start, end: after.at(-1)?.cue.end ?? noun.end, noun, sense, qualifiers}] : []
  })
}

export function mayBeSecret({sense}: Label): boolean {
  return sense === 'sign-in' || sense === 'open'
}

import type {WithheldReason} from '../types.js'
import type {Range} from './ranges.js'

/** A value to redact. */
export interface Finding extends Range {
  /** Why its mail is withheld, if the mail was sent to carry it. Keys and card numbers never withhold a mail. */
  reason?: WithheldReason
  isCertain?: boolean
}

/**
 * A doubtful secret is redacted, and never gets its mail withheld. A likely one can, under a subject that announces it,
 * and a certain one without. Undefined leaves the value to the next rule.
 */
export type Verdict = 'certain' | 'likely' | 'doubtful' | 'ordinary' | undefined

export function findingsFor({start, end}: Range, verdict: Verdict, reason: WithheldReason): Finding[] {
  if (verdict === 'doubtful') return [{start, end}]
  return verdict === 'certain' || verdict === 'likely' ? [{start, end, reason, isCertain: verdict === 'certain'}] : []
}

export function doubtfulIf(holds: boolean): Verdict {
  return holds ? 'doubtful' : undefined
}

export function likelyIf(holds: boolean): Verdict {
  return holds ? 'likely' : undefined
}

/** The sum of the weights of the signs that hold. */
export function tally(signs: [holds: boolean, weight: number][]): number {
  return signs.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 0)
}

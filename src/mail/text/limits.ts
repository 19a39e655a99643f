import type {WithheldReason} from '../types.js'

export const LIMITS = {
  /** All text parts of one mail together, markup included. */
  textBytes: 5 * 1024 * 1024,
  parts: 2000,
  partDepth: 100,
  htmlDepth: 1000,
  /** Distinct secret values in one mail. */
  secrets: 2000,
} as const

/** What one mail may cost over all its parts. Work is counted and not timed, so a mail's verdict never varies. */
export const WORK = {
  /** Of text, once markup is gone. An attachment's text is cut to a million. */
  characters: 1_100_000,
  elements: 60_000,
  /** Steps of turning HTML into text, such as comparing a CSS selector with an element. */
  rendering: 2_000_000,
  links: 10_000,
  /** Words such as "code" and "password". Each starts a search for its value. */
  labels: 10_000,
  /** Words in reach of a label, or of talk about signing in. */
  words: 150_000,
  /** Those of them that could be a secret, and are judged one by one. */
  values: 20_000,
} as const

/** Thrown where a mail cannot be checked. The checker turns it into a verdict. */
export class Uncheckable extends Error {
  constructor(readonly reason: WithheldReason) {
    super(`the text is withheld: ${reason}`)
  }
}

export class Budget {
  private readonly spent = new Map<keyof typeof WORK, number>()

  constructor(private readonly scale = 1) {}

  spend(work: keyof typeof WORK, amount = 1): void {
    const total = (this.spent.get(work) ?? 0) + amount
    if (total > WORK[work] * this.scale) throw new Uncheckable('too large to check')
    this.spent.set(work, total)
  }
}

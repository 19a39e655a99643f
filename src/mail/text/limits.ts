import type {WithheldReason} from '../types.js'

export const LIMITS = {
  /** All text parts of one mail together, markup included. */
  textBytes: 5 * 1024 * 1024,
  parts: 2000,
  partDepth: 100,
  htmlDepth: 1000,
  /** Distinct secret values in one mail. */
  secrets: 2000,
  /** Words such as "code" and "password" in one text. Each starts a search for its value. */
  labels: 20_000,
} as const

/** Thrown where a mail cannot be checked. The checker turns it into a verdict. */
export class Uncheckable extends Error {
  constructor(readonly reason: WithheldReason) {
    super(`the text is withheld: ${reason}`)
  }
}

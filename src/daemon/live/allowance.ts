import type {QuotaScheduler} from '../gmail/quota.js'

const BODY_UNITS = 60
const WINDOW_MS = 61_000
/** Arriving mail may always use this much of the minute's quota. */
const OWN_SHARE = 0.2
/** Beyond that it stops when this much is used in all, which leaves the agent a full page of search results. */
const BUSY_SHARE = 0.7

/** Keeps a burst of arriving mail from starving the agent, and a busy agent from starving arriving mail. */
export class Allowance {
  private spent: number[] = []

  constructor(private readonly quota: QuotaScheduler) {}

  /** How many of `wanted` bodies may be fetched now. They count as spent. */
  take(wanted: number): number {
    const limit = this.quota.limit()
    const now = performance.now()
    this.spent = this.spent.filter((at) => now - at < WINDOW_MS)
    const units = Math.max(limit * OWN_SHARE - this.spent.length * BODY_UNITS, limit * BUSY_SHARE - this.quota.used, 0)
    const granted = Math.min(wanted, Math.floor(units / BODY_UNITS))
    this.spent.push(...Array<number>(granted).fill(now))
    return granted
  }
}

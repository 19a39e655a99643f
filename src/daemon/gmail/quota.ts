// Stands before every Gmail call of one account, so that Google's per-minute quota is never the one to say no.
import {Refusal} from '../../common/refusal.js'

/** In order of precedence. `urgent` is for approvals and arriving mail, `bulk` for checking a long list. */
export const priorities = ['sync', 'urgent', 'agent', 'bulk', 'background'] as const
export type Priority = (typeof priorities)[number]

/** Read afresh at each turn, so that a caller who joins a waiting call can raise it. */
export interface Urgency {
  priority: Priority
  /** On the `performance.now()` clock. A call that could not start by then fails at once with QUOTA_SHORT. */
  deadline: number
  /** A fault of Gmail's is not waited out. */
  once?: boolean
}

export function urgency(priority: Priority, patienceMs: number = Number.POSITIVE_INFINITY): Urgency {
  return {priority, deadline: performance.now() + patienceMs}
}

export function quotaShort(waitMs: number): Refusal {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000))
  return new Refusal('QUOTA_SHORT', "this minute's Gmail quota is used up", `Try again in ${seconds} s.`, seconds)
}

const MAX_IN_FLIGHT = 20
// A second over Google's minute, since Google counts a call later than we do.
const WINDOW_MS = 61_000
const BUCKET_MS = 250
const CHEAP_UNITS = 5

interface Bucket {
  expires: number
  units: number
  backgroundUnits: number
}

interface Demand {
  units: number
  urgency: Urgency
}

interface Waiter extends Demand {
  grant: (release: () => void) => void
  refuse: (refusal: Refusal) => void
}

/** Each class leaves a little for those above it: history can always be read, and a stored page can always be listed. */
function ceiling(limit: number, {units, urgency: {priority}}: Demand): number {
  if (priority === 'sync') return limit
  if (priority === 'urgent') return limit - Math.min(60, limit * 0.1)
  if (priority === 'bulk') return limit * 0.8
  return limit - (units <= CHEAP_UNITS ? Math.min(240, limit * 0.15) : Math.min(400, limit * 0.2))
}

export class QuotaScheduler {
  private buckets: Bucket[] = []
  private waiters: Waiter[] = []
  private inFlight = 0
  private heldUntil = 0
  private timer?: NodeJS.Timeout
  private closed?: Refusal

  constructor(
    readonly limit: () => number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  get used(): number {
    const now = this.now()
    return this.buckets.reduce((sum, bucket) => sum + (bucket.expires > now ? bucket.units : 0), 0)
  }

  /** Resolves with the function that frees the slot once the call has ended. */
  acquire(units: number, urgency: Urgency): Promise<() => void> {
    if (this.closed) return Promise.reject(this.closed)
    return new Promise((grant, refuse) => {
      this.waiters.push({units, urgency, grant, refuse})
      this.reconsider()
    })
  }

  /** The seconds to wait if such a call could not start in time, and otherwise 0. */
  shortfall(units: number, urgency: Urgency): number {
    const now = this.now()
    const readyAt = this.readyAt({units, urgency}, now)
    return readyAt > now && readyAt >= urgency.deadline ? Math.ceil((readyAt - now) / 1000) : 0
  }

  /** Google said to slow down, perhaps because another program shares the account. */
  hold(milliseconds: number): void {
    this.heldUntil = Math.max(this.heldUntil, this.now() + milliseconds)
  }

  close(reason: Refusal): void {
    this.closed = reason
    clearTimeout(this.timer)
    for (const waiter of this.waiters.splice(0)) waiter.refuse(reason)
  }

  reconsider(): void {
    const now = this.now()
    while (this.buckets[0] && this.buckets[0].expires <= now) this.buckets.shift()
    const rank = (waiter: Waiter): number => priorities.indexOf(waiter.urgency.priority)
    let nextTurn = Number.POSITIVE_INFINITY
    let blockedRank = Number.POSITIVE_INFINITY
    this.waiters = this.waiters
      .sort((a, b) => rank(a) - rank(b))
      .filter((waiter) => {
        const hasTurn = this.inFlight < MAX_IN_FLIGHT && rank(waiter) <= blockedRank
        const readyAt = this.readyAt(waiter, now)
        if (hasTurn && readyAt <= now) return this.start(waiter, now)
        if (Math.max(readyAt, now) >= waiter.urgency.deadline) return waiter.refuse(quotaShort(readyAt - now))
        blockedRank = Math.min(blockedRank, rank(waiter))
        nextTurn = Math.min(nextTurn, readyAt > now ? readyAt : waiter.urgency.deadline)
        return true
      })
    clearTimeout(this.timer)
    if (Number.isFinite(nextTurn)) this.timer = setTimeout(() => this.reconsider(), nextTurn - now + 1)
  }

  private readyAt(waiter: Demand, now: number): number {
    const limit = this.limit()
    const isBackground = waiter.urgency.priority === 'background'
    let room = ceiling(limit, waiter) - waiter.units
    let backgroundRoom = isBackground ? limit / 2 - waiter.units : Number.POSITIVE_INFINITY
    // Walking back from the newest, the first bucket that does not fit is the one that has to expire.
    const obstacle = this.buckets.findLast((bucket) => {
      room -= bucket.units
      backgroundRoom -= bucket.backgroundUnits
      return room < 0 || backgroundRoom < 0
    })
    return Math.max(obstacle?.expires ?? now, this.heldUntil)
  }

  private start(waiter: Waiter, now: number): void {
    const expires = Math.ceil((now + WINDOW_MS) / BUCKET_MS) * BUCKET_MS
    if (this.buckets.at(-1)?.expires !== expires) this.buckets.push({expires, units: 0, backgroundUnits: 0})
    const bucket = this.buckets.at(-1) as Bucket
    bucket.units += waiter.units
    if (waiter.urgency.priority === 'background') bucket.backgroundUnits += waiter.units
    this.inFlight++
    waiter.grant(() => {
      this.inFlight--
      if (this.waiters.length > 0) this.reconsider()
    })
  }
}

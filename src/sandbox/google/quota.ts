import {GoogleError} from './errors.js'

const MINUTE_MS = 60_000
const MAX_CONCURRENT = 50

/** One account's limits: units in any sixty seconds, and calls in flight. */
export class Quota {
  private readonly charges: {at: number; units: number}[] = []
  private spent = 0
  private inFlight = 0

  constructor(private readonly unitsPerMinute: number) {}

  /** Admits a call, which counts as in flight until `finished`. A refused call costs nothing. */
  admit(units: number, finished: Promise<void>): void {
    if (this.inFlight >= MAX_CONCURRENT) {
      throw new GoogleError(429, 'rateLimitExceeded', 'Too many concurrent requests for user')
    }
    this.charge(units)
    this.inFlight++
    void finished.then(() => this.inFlight--)
  }

  private charge(units: number): void {
    const at = Date.now()
    while (this.charges[0] && this.charges[0].at <= at - MINUTE_MS) this.spent -= this.charges.shift()?.units ?? 0
    if (this.spent + units > this.unitsPerMinute) {
      const limit = "quota metric 'Queries' and limit 'Queries per minute per user' of service 'gmail.googleapis.com'"
      throw new GoogleError(403, 'rateLimitExceeded', `Quota exceeded for ${limit}.`)
    }
    this.charges.push({at, units})
    this.spent += units
  }
}

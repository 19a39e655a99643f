import type {ChannelName} from '../../client/wire/areas/phone.js'
import type {Refusal} from '../../common/refusal.js'
import type {Core} from '../context.js'
import {toRefusal} from '../log.js'
import {retryDelay, timing} from './timing.js'
import {faultOf} from './transport.js'

type Direction = 'posting' | 'listening'

export function channelAlert(channel: ChannelName): string {
  return `phone ${channel}`
}

/** Whether a channel works in both directions. A lasting failure becomes an alert, which the other channel shows. */
export class ChannelHealth {
  private readonly failures = new Map<Direction, {count: number; since: number; cause: Refusal}>()
  private hasListened = false

  constructor(
    private readonly core: Core,
    private readonly channel: ChannelName,
  ) {}

  get working(): boolean {
    return this.hasListened && this.failures.size === 0
  }

  /** One that needs the owner comes before an outage. */
  get problem(): Refusal | undefined {
    const causes = Array.from(this.failures.values(), ({cause}) => cause)
    return causes.find((cause) => faultOf(cause) === 'setup') ?? causes[0]
  }

  /** With nothing left to post, no later success would end an outage. */
  nothingToPost(): void {
    if (faultOf(this.failures.get('posting')?.cause) !== 'setup') this.worked('posting')
  }

  worked(direction: Direction): void {
    this.hasListened ||= direction === 'listening'
    this.failures.delete(direction)
    if (this.failures.size === 0) this.core.alerts.clear(channelAlert(this.channel))
  }

  /** Returns how long to wait before the next try. */
  failed(direction: Direction, error: unknown): number {
    const cause = toRefusal(error, this.core.log)
    const {count, since} = this.failures.get(direction) ?? {count: 0, since: performance.now()}
    this.failures.set(direction, {count: count + 1, since, cause})
    if (count === 0) this.core.log('warn', cause.message, {channel: this.channel})
    const needsOwner = faultOf(error) === 'setup'
    if (needsOwner || performance.now() - since > timing.beforeOutageAlert) {
      this.core.alerts.raise(channelAlert(this.channel), this.problem ?? cause)
    }
    return Math.max(needsOwner ? timing.longestRetry : retryDelay(count + 1), (cause.retryAfterSeconds ?? 0) * 1000)
  }
}

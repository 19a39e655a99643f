// Decides when history is applied, and whether the store's labels are fresh enough for a read.
import {within} from '../../common/async.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {Loop} from '../loop.js'
import {CatchUp, type Moment, momentNow} from './catch-up.js'
import {restoreBlockedLabel} from './membership.js'

const FRESH_MS = 10_000
const READ_WAIT_MS = 6000
const ALERT_AFTER_MS = 120_000

export class Sync {
  consecutiveErrors = 0
  private readonly catchUp: CatchUp
  private applied?: Moment
  private failingSince?: number
  private running?: Promise<void>
  private readonly loop: Loop

  constructor(
    private readonly core: Core,
    private readonly account: Account,
  ) {
    this.catchUp = new CatchUp(core, account)
    this.loop = new Loop(`sync of ${account.email}`, core.log, async () => {
      await this.now()
      return core.seals.policy.gmail.poll_seconds * 1000
    })
  }

  get epoch(): number {
    return this.catchUp.state.epoch
  }

  get cursor(): string | undefined {
    return this.catchUp.state.cursor
  }

  get syncedAt(): number | undefined {
    return this.applied?.wall ?? this.catchUp.state.syncedAt
  }

  get inSync(): boolean {
    return this.consecutiveErrors === 0 && this.age() < FRESH_MS + this.core.seals.policy.gmail.poll_seconds * 1000
  }

  get stopped(): boolean {
    return this.loop.stopped
  }

  start(): void {
    this.loop.start()
  }

  /** Applies history soon, as on a Pub/Sub hint. */
  wake(): void {
    this.loop.wake()
  }

  /** Applies all history up to this moment. A pass that is already under way may not show it. */
  async now(): Promise<void> {
    await this.running?.catch(() => {})
    await this.pass()
  }

  async stop(): Promise<void> {
    const stopped = this.loop.stop()
    this.account.gmail.close()
    await Promise.allSettled([stopped, this.running])
  }

  policyChanged(): void {
    this.account.gmail.quota.reconsider()
    this.applied = undefined
    this.catchUp.doubtLabels()
    this.wake()
  }

  /** Resolves once labels are known to be at most 10 s old. Every read awaits it. */
  async fresh(): Promise<void> {
    // Twice, since a pass that was already under way may itself be too old.
    for (let round = 0; round < 2 && this.age() > FRESH_MS; round++) {
      await within(READ_WAIT_MS, this.pass(), () => this.refuseRead()).catch((error) => this.refuseRead(error))
    }
    if (this.age() > FRESH_MS) this.refuseRead()
    this.account.labels.assertBlockedLabel()
  }

  /** The owner confirms that reading may go on after the blocked label was deleted. */
  async confirmBlockedLabel(): Promise<void> {
    await restoreBlockedLabel(this.account)
    this.policyChanged()
    await this.fresh()
  }

  private refuseRead(cause?: unknown): never {
    if (isRefusal(cause) && !isRefusal(cause, 'GMAIL_UNAVAILABLE', 'QUOTA_SHORT')) throw cause
    throw new Refusal(
      'OUT_OF_SYNC',
      `labels could not be brought up to date${isRefusal(cause) ? ` (${cause.message})` : ''}, so no mail is shown`,
      'Try again shortly. `postmaster status` shows whether Gmail can be reached.',
      (isRefusal(cause) && cause.retryAfterSeconds) || 5,
    )
  }

  private age(): number {
    if (!this.applied) return Number.POSITIVE_INFINITY
    const now = momentNow(this.core)
    return Math.max(Math.abs(now.wall - this.applied.wall), now.steady - this.applied.steady)
  }

  private pass(): Promise<void> {
    this.running ??= this.applyAll()
      .then(
        () => this.succeeded(),
        (error) => this.failed(error),
      )
      .finally(() => {
        this.running = undefined
      })
    return this.running
  }

  private succeeded(): void {
    this.consecutiveErrors = 0
    this.failingSince = undefined
    this.core.alerts.clear(`sync ${this.account.email}`)
  }

  private failed(error: unknown): never {
    this.consecutiveErrors++
    this.catchUp.doubtLabels()
    this.failingSince ??= performance.now()
    const key = `sync ${this.account.email}`
    if (isRefusal(error, 'SIGN_IN_EXPIRED', 'BLOCKED_LABEL_MISSING', 'GMAIL_REFUSED', 'STORAGE_FAILED')) {
      this.core.alerts.raise(key, error)
    } else if (performance.now() - this.failingSince > ALERT_AFTER_MS && !isRefusal(error, 'SEAL_BROKEN')) {
      const message = `mail has stopped flowing for ${this.account.email}: Gmail cannot be reached`
      this.core.alerts.raise(key, {
        message,
        hint: 'Check the network. Postmaster keeps trying, and catches up by itself.',
      })
    }
    throw error
  }

  private async applyAll(): Promise<void> {
    this.core.seals.assertIntact()
    const {policy} = this.core.seals
    const asOf = await this.catchUp.run()
    if (asOf && policy === this.core.seals.policy) this.applied = asOf
  }
}

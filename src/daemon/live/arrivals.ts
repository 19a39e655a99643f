// Turns each queued mail into exactly one event: the event is stored in the transaction that dequeues the mail.
import {isRefusal} from '../../common/refusal.js'
import {backOff, DAY_MS} from '../../common/time.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {mailEventData} from '../events/view.js'
import {urgency} from '../gmail/quota.js'
import {describeError} from '../log.js'
import type {HiddenReason} from '../mailbox/visibility.js'
import type {Triager} from '../triage/triager.js'
import {Allowance} from './allowance.js'
import {Discovery} from './discovery.js'
import {AccountLoops, UNTIL_WOKEN} from './loops.js'
import {type Arrival, ArrivalQueue} from './queue.js'

declare module '../bus.js' {
  interface Topics {
    /** A new mail has had its event. `hidden` is for the owner alone. Inside the transaction. */
    arrival: {account: Account; id: string; hidden: HiddenReason | null}
  }
}

const BATCH = 16
const FETCH_PATIENCE_MS = 5000
const MODEL_PATIENCE_MS = 3000
/** Failed rounds after which a mail steps aside if later mail can be fetched, the owner is told, and it steps aside anyway. */
const FAILURES = {overtaken: 3, alert: 6, inLine: 20}
const GIVE_UP = {afterMs: DAY_MS, failures: 40}

type Attempt = 'ready' | 'failed' | 'no quota'

export class Arrivals {
  private readonly queue: ArrivalQueue
  private readonly discovery: Discovery
  private readonly inLine: AccountLoops
  private readonly late: AccountLoops
  private readonly allowances = new WeakMap<Account, Allowance>()

  constructor(
    private readonly daemon: Daemon,
    private readonly triager: Triager,
  ) {
    this.queue = new ArrivalQueue(daemon.store, daemon.now)
    this.discovery = new Discovery(daemon, this.queue)
    this.inLine = new AccountLoops(daemon, 'new mail', (account) => this.work(account))
    this.late = new AccountLoops(daemon, 'late mail', (account) => this.retryLate(account))
    daemon.bus.on('history', ({account}) => this.inLine.wake(account))
    daemon.bus.on('resynced', ({account}) => this.inLine.wake(account))
  }

  /** Whether more events are about to follow. */
  isBusy(account: Account): boolean {
    const [next] = this.queue.first(account.email, 'waiting', 1)
    return this.discovery.hasGap(account) || (next !== undefined && next.failures < FAILURES.overtaken)
  }

  async stop(): Promise<void> {
    await Promise.all([this.inLine.stop(), this.late.stop()])
  }

  private async work(account: Account): Promise<number> {
    this.discovery.forgetOld(account)
    this.reviewAlert(account)
    const isIdle = !this.discovery.hasGap(account) && this.queue.first(account.email, 'waiting', 1).length === 0
    if (isIdle || !this.daemon.seals.policyIntact) return UNTIL_WOKEN
    await account.sync.fresh()
    await this.discovery.closeGap(account)
    const batch = this.affordable(account, this.queue.first(account.email, 'waiting', BATCH))
    const attempts = batch.map((arrival) => this.prepare(account, arrival))
    for (const [at, arrival] of batch.entries()) {
      const attempt = await attempts[at]
      if (attempt === 'ready' && this.announce(account, arrival)) continue
      const others = await Promise.all(attempts.slice(at + 1))
      return attempt === 'failed' && account.sync.inSync ? this.strike(account, arrival, others.includes('ready')) : 500
    }
    return batch.length > 0 ? 0 : 500
  }

  /** The front of the queue, as far as the quota reaches. */
  private affordable(account: Account, arrivals: Arrival[]): Arrival[] {
    const allowance = this.allowances.get(account) ?? new Allowance(account.gmail.quota)
    this.allowances.set(account, allowance)
    const unfetched = arrivals.filter(({id}) => account.mailbox.status(account.rows.get(id)) === 'unchecked')
    const tooDear = unfetched[allowance.take(unfetched.length)]
    return tooDear ? arrivals.slice(0, arrivals.indexOf(tooDear)) : arrivals
  }

  private async prepare(account: Account, {id, at, listed}: Arrival): Promise<Attempt> {
    try {
      const {visible} = await account.mailbox.load(id, urgency('urgent', FETCH_PATIENCE_MS))
      if (!visible || (listed && this.discovery.isNoNews(account, account.rows.get(id)))) return 'ready'
      const patience = Math.min(MODEL_PATIENCE_MS, at + MODEL_PATIENCE_MS - this.daemon.now())
      await this.triager.arrived(account, visible, patience)
      return 'ready'
    } catch (error) {
      if (!isRefusal(error)) this.daemon.log('error', 'a new mail could not be read', describeError(error))
      return isRefusal(error, 'QUOTA_SHORT') ? 'no quota' : 'failed'
    }
  }

  /** False when the mail has to be fetched again first. */
  private announce(account: Account, arrival: Arrival, otherwise?: HiddenReason): boolean {
    const {store, events, bus} = this.daemon
    const {id} = arrival
    if (account.sync.stopped) return false
    const row = account.rows.get(id)
    const visible = account.mailbox.peek(id)
    const status = row ? account.mailbox.status(row) : 'not found'
    const hidden = status === 'visible' || status === 'unchecked' ? otherwise : status
    if (!visible && !hidden) return false
    store.transaction(() => {
      this.queue.update(arrival, 'done')
      if (arrival.listed && this.discovery.isNoNews(account, row)) return
      // Withheld, blocked and deleted mail look alike.
      events.append('mail', account.email, visible ? mailEventData(this.daemon, visible) : {id, filtered: true})
      bus.emit('arrival', {account, id, hidden: visible ? null : (hidden ?? null)})
    })
    return true
  }

  /** Returns the pause before the next round. */
  private strike(account: Account, arrival: Arrival, othersWork: boolean): number {
    const failures = arrival.failures + 1
    const isLate = failures >= (othersWork ? FAILURES.overtaken : FAILURES.inLine)
    this.queue.update({...arrival, failures}, isLate ? 'late' : 'waiting')
    if (isLate) this.late.wake(account)
    return isLate ? 0 : backOff(failures, 250, 30_000)
  }

  private reviewAlert({email, sync}: Account): void {
    const {alerts} = this.daemon
    const [next] = this.queue.first(email, 'waiting', 1)
    const isStuck = (next?.failures ?? 0) >= FAILURES.alert || this.queue.first(email, 'late', 1).length > 0
    const hint = 'Postmaster keeps trying for a day. Any mail that Gmail does hand over goes ahead.'
    if (!isStuck || sync.stopped) alerts.clear(`late mail ${email}`)
    else alerts.raise(`late mail ${email}`, {message: `Gmail fails to hand over new mail of ${email}`, hint})
  }

  private async retryLate(account: Account): Promise<number> {
    this.reviewAlert(account)
    const [arrival] = this.queue.first(account.email, 'late', 1)
    if (!arrival) return UNTIL_WOKEN
    await account.sync.fresh()
    if ((await this.prepare(account, arrival)) === 'ready' && this.announce(account, arrival)) return 0
    const isHopeless = arrival.failures >= GIVE_UP.failures && this.daemon.now() - arrival.at > GIVE_UP.afterMs
    if (isHopeless && this.announce(account, arrival, 'could not be checked')) return 0
    this.queue.update({...arrival, failures: arrival.failures + 1}, 'late')
    return backOff(arrival.failures, 250, 300_000)
  }
}

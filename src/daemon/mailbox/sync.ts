// Keeps the store's labels true by applying Gmail's history. Bodies are fetched elsewhere.
import type {gmail_v1} from '@googleapis/gmail'
import {within} from '../../common/async.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {hasStatus, undefinedIfGone} from '../gmail/errors.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {Loop} from '../loop.js'
import {changesOf} from './history.js'
import {hidingRulesDigest, listHiddenMail, restoreBlockedLabel} from './membership.js'

const FRESH_MS = 10_000
const READ_WAIT_MS = 6000
const PASS_PATIENCE_MS = 5000
const LABELS_FRESH_MS = 2000
const SAVE_EVERY_MS = 60_000
const ALERT_AFTER_MS = 120_000

interface State {
  cursor?: string
  /** Rises when history is lost. A row from an earlier epoch has its labels read again on use. */
  epoch: number
  syncedAt?: number
  /** The same moment on Google's clock, from which missed mail is found by date. */
  completeAt?: number
  /** The blocked labels and senders whose mail has been listed. */
  rules?: string
}

/** Both clocks, since the steady one stands still while the machine sleeps and the other can be set. */
interface Moment {
  wall: number
  steady: number
}

export class Sync {
  consecutiveErrors = 0
  private state: State
  private applied?: Moment
  private failingSince?: number
  private labelsAt = Number.NEGATIVE_INFINITY
  private running?: Promise<void>
  private readonly loop: Loop

  constructor(
    private readonly core: Core,
    private readonly account: Account,
  ) {
    this.state = core.store.setting<State>(account.email, 'sync') ?? {epoch: 0}
    this.loop = new Loop(`sync of ${account.email}`, core.log, async () => {
      await this.now()
      return core.seals.policy.gmail.poll_seconds * 1000
    })
  }

  get epoch(): number {
    return this.state.epoch
  }

  get cursor(): string | undefined {
    return this.state.cursor
  }

  get syncedAt(): number | undefined {
    return this.applied?.wall ?? this.state.syncedAt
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
    this.labelsAt = Number.NEGATIVE_INFINITY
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

  private moment(): Moment {
    return {wall: this.core.now(), steady: performance.now()}
  }

  private completeAsOf({wall, steady}: Moment): Partial<State> {
    return {syncedAt: wall, completeAt: this.account.gmail.googleTime(steady) ?? wall}
  }

  private age(): number {
    if (!this.applied) return Number.POSITIVE_INFINITY
    const now = this.moment()
    return Math.max(Math.abs(now.wall - this.applied.wall), now.steady - this.applied.steady)
  }

  private pass(): Promise<void> {
    this.running ??= this.catchUp()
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

  private async catchUp(): Promise<void> {
    this.core.seals.assertIntact()
    const {policy} = this.core.seals
    const labelsRead = this.refreshLabels()
    labelsRead.catch(() => {})
    let asOf = this.moment()
    const hasHistory = this.state.cursor !== undefined && (await this.applyHistory(this.state.cursor, labelsRead))
    if (!hasHistory) await this.startOver(labelsRead)
    else if (this.state.rules !== hidingRulesDigest(this.core, this.account)) await this.relistHidden({})
    if (this.moment().steady - asOf.steady > FRESH_MS / 2) {
      // That took long, so one quick pass follows to make the result fresh.
      asOf = this.moment()
      if (!(await this.applyHistory(this.state.cursor as string, this.refreshLabels()))) return
    }
    if (policy === this.core.seals.policy) this.applied = asOf
  }

  /** Nothing in history reports that a label was deleted or renamed, so the list is read beside it. */
  private async refreshLabels(force: boolean = false): Promise<void> {
    const now = performance.now()
    if (force || now - this.labelsAt > LABELS_FRESH_MS || this.consecutiveErrors > 0) {
      await this.account.labels.refresh(this.patience())
      this.labelsAt = now
    }
  }

  private patience(): Urgency {
    return urgency('sync', PASS_PATIENCE_MS)
  }

  /** Returns false when the cursor has expired. */
  private async applyHistory(cursor: string, labelsRead: Promise<void>): Promise<boolean> {
    let pageToken: string | undefined
    do {
      const askedAt = this.moment()
      const listing = this.account.gmail.history(cursor, pageToken, this.patience()).catch(undefinedIfGone)
      const [page] = await Promise.all([listing, labelsRead])
      if (!page) return false
      await this.applyPage(page, askedAt)
      pageToken = page.nextPageToken ?? undefined
    } while (pageToken)
    return true
  }

  private async applyPage(page: gmail_v1.Schema$ListHistoryResponse, askedAt: Moment): Promise<void> {
    const {account, core} = this
    const changes = changesOf(page.history ?? [])
    const needsLabels = changes.some(({kind, labelIds}) =>
      labelIds.some((id) =>
        kind === 'unlabelled' ? account.labels.blockedIds.has(id) : id.startsWith('Label_') && !account.labels.has(id),
      ),
    )
    if (needsLabels) await this.refreshLabels(true)
    // A page's own historyId is the mailbox's newest, which is a safe cursor only after the last page.
    const cursor = String((page.nextPageToken ? page.history?.at(-1)?.id : page.historyId) ?? this.state.cursor)
    const isSaved = cursor === this.state.cursor && Math.abs(askedAt.wall - (this.state.syncedAt ?? 0)) < SAVE_EVERY_MS
    if (changes.length === 0 && isSaved) return
    this.commit({cursor, ...(!page.nextPageToken && this.completeAsOf(askedAt))}, () => {
      account.mailbox.intake.apply(changes)
      if (changes.length > 0) core.bus.emit('history', {account, changes})
    })
  }

  /** The new cursor is taken before the listing, so that whatever changes during it is replayed. */
  private async startOver(labelsRead: Promise<void>): Promise<void> {
    const askedAt = this.moment()
    const [cursor] = await Promise.all([this.newCursor(), labelsRead])
    await this.relistHidden({cursor, ...this.completeAsOf(askedAt), epoch: this.state.epoch + 1})
  }

  private async relistHidden(next: Partial<State>): Promise<void> {
    const {account, core} = this
    const since = next.cursor === undefined ? undefined : this.state.completeAt
    const rules = hidingRulesDigest(core, account)
    const apply = await listHiddenMail(core, account, {historyLost: since !== undefined})
    this.commit({...next, rules}, () => {
      apply()
      if (since !== undefined) core.bus.emit('resynced', {account, since})
    })
  }

  private async newCursor(): Promise<string> {
    const {gmail} = this.account
    try {
      return String((await gmail.profile(this.patience())).historyId)
    } catch (error) {
      // Some stand-ins for Google have no getProfile. The newest mail's history id serves as well.
      if (!hasStatus(error, 404)) throw error
      const newest = (await gmail.listMessages({maxResults: 1}, this.patience())).messages?.[0]
      return String((newest && (await gmail.message(newest.id, 'minimal', this.patience())).historyId) ?? 1)
    }
  }

  private commit(change: Partial<State>, work: () => void): void {
    if (this.stopped) return
    const state = {...this.state, ...change}
    this.core.store.transaction(() => {
      work()
      this.core.store.setSetting(this.account.email, 'sync', state)
    })
    this.state = state
  }
}

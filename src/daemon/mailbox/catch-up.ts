// One pass of the sync: applies Gmail's history to the store's labels, or starts over when history is lost.
import type {gmail_v1} from '@googleapis/gmail'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {hasStatus, undefinedIfGone} from '../gmail/errors.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {changesOf} from './history.js'
import {hidingRulesDigest, listHiddenMail} from './membership.js'

const PASS_PATIENCE_MS = 5000
const SLOW_PASS_MS = 5000
const LABELS_FRESH_MS = 2000
const SAVE_EVERY_MS = 60_000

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
export interface Moment {
  wall: number
  steady: number
}

export function momentNow(core: Core): Moment {
  return {wall: core.now(), steady: performance.now()}
}

export class CatchUp {
  state: Readonly<State>
  private labelsAt = Number.NEGATIVE_INFINITY

  constructor(
    private readonly core: Core,
    private readonly account: Account,
  ) {
    this.state = core.store.setting<State>(account.email, 'sync') ?? {epoch: 0}
  }

  /** Returns the moment up to which history is applied, unless it was lost again on the way. */
  async run(): Promise<Moment | undefined> {
    const labelsRead = this.refreshLabels()
    labelsRead.catch(() => {})
    let asOf = momentNow(this.core)
    const hasHistory = this.state.cursor !== undefined && (await this.applyHistory(this.state.cursor, labelsRead))
    if (!hasHistory) await this.startOver(labelsRead)
    else if (this.state.rules !== hidingRulesDigest(this.core, this.account)) await this.relistHidden({})
    if (momentNow(this.core).steady - asOf.steady > SLOW_PASS_MS) {
      // That took long, so one quick pass follows to make the result fresh.
      asOf = momentNow(this.core)
      if (!(await this.applyHistory(this.state.cursor as string, this.refreshLabels()))) return undefined
    }
    return asOf
  }

  /** Makes the next pass read the label list, however recently that was done. */
  doubtLabels(): void {
    this.labelsAt = Number.NEGATIVE_INFINITY
  }

  private completeAsOf({wall, steady}: Moment): Partial<State> {
    return {syncedAt: wall, completeAt: this.account.gmail.googleTime(steady) ?? wall}
  }

  /** Nothing in history reports that a label was deleted or renamed, so the list is read beside it. */
  private async refreshLabels(force: boolean = false): Promise<void> {
    const now = performance.now()
    if (force || now - this.labelsAt > LABELS_FRESH_MS) {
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
      const askedAt = momentNow(this.core)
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
    const askedAt = momentNow(this.core)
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
    if (this.account.sync.stopped) return
    const state = {...this.state, ...change}
    this.core.store.transaction(() => {
      work()
      this.core.store.setSetting(this.account.email, 'sync', state)
    })
    this.state = state
  }
}

// Decides which worker gets which mail. It runs inside the arrival's transaction, so it only writes down jobs.
import {digestOf} from '../../common/canonical.js'
import type {Account} from '../accounts.js'
import type {MailRef} from '../bus.js'
import type {Daemon} from '../context.js'
import {Loop} from '../loop.js'
import type {HistoryChange} from '../mailbox/history.js'
import {marksLeftBy} from './aftermath.js'
import {Facts} from './facts.js'
import type {Jobs} from './jobs.js'
import type {Runner} from './runner.js'
import {labelIds, triagedAs, type Worker} from './worker.js'

const REVIEW_PAGE = 200

interface Progress {
  versions: Record<string, string>
  scrubber?: string
  /** Stored mail below this row has yet to be offered to the workers as they now are. */
  below: number
}

export class Dispatch {
  readonly review: Loop

  constructor(
    private readonly daemon: Daemon,
    private readonly jobs: Jobs,
    private readonly runner: Runner,
    private readonly workers: () => Worker[],
  ) {
    const {bus, accounts} = daemon
    this.review = new Loop('the review of stored mail', daemon.log, () =>
      accounts.all().some((account) => this.reviewPage(account)) ? 1 : Number.POSITIVE_INFINITY,
    )
    bus.on('mail-stored', (mail) => this.offer(mail))
    bus.on('mail-changed', (mail) => this.offer(mail))
    bus.on('mail-purged', (mail) => this.forget(mail))
    bus.on('history', ({account, changes}) => {
      for (const change of changes) this.follow(account, change)
    })
    bus.on('arrival', ({account, id}) => this.noteNews(account, id))
    bus.on('pause', () => runner.wakeAll())
    bus.on('account-opened', () => this.adoptPolicy())
    bus.on('seals', () => this.adoptPolicy())
  }

  /** A worker that is new or changed starts over, and one that is gone leaves nothing behind. */
  adoptPolicy(): void {
    const {store, seals, accounts} = this.daemon
    if (!seals.policyIntact) return
    for (const account of accounts.all()) store.transaction(() => this.adopt(account))
    this.review.wake()
    this.runner.wakeAll()
  }

  private adopt(account: Account): void {
    const {store, accounts} = this.daemon
    const before = store.setting<Progress>(account.email, 'workers') ?? {versions: {}, below: 0}
    const versions = Object.fromEntries(
      this.workers().map(({name, label, version}) => [name, digestOf([label, version])]),
    )
    const changed = Object.keys({...before.versions, ...versions}).filter(
      (name) => before.versions[name] !== versions[name],
    )
    for (const name of changed) this.jobs.forgetWorker(account.email, name)
    const scrubber = accounts.scrubbing.versionFor(null)
    if (before.scrubber !== scrubber) this.refetch(account, scrubber)
    const below = changed.length > 0 ? Number.MAX_SAFE_INTEGER : before.below
    store.setSetting<Progress>(account.email, 'workers', {versions, scrubber, below})
  }

  /** A new scrubber hides all stored mail until it is fetched again. Mail behind a record is, so that none is lost. */
  private refetch({email}: Account, scrubber: string): void {
    for (const {name, label, records} of this.workers()) {
      const after = label && records ? -1 : this.daemon.now()
      for (const id of this.jobs.stale(email, scrubber, name, after)) this.jobs.repeat(email, id, name)
    }
  }

  private reviewPage(account: Account): boolean {
    const {store} = this.daemon
    const progress = store.setting<Progress>(account.email, 'workers')
    if (!progress?.below) return false
    const sql = 'SELECT rowid AS row, id FROM messages WHERE +account = ? AND rowid < ? ORDER BY rowid DESC LIMIT ?'
    const page = store.all<{row: number; id: string}>(sql, account.email, progress.below, REVIEW_PAGE)
    store.transaction(() => {
      for (const {id} of page) this.offer({account, id})
      store.setSetting<Progress>(account.email, 'workers', {...progress, below: page.at(-1)?.row ?? 0})
    })
    return true
  }

  private offer({account, id}: MailRef): void {
    const headline = account.mailbox.headline(id)
    if (!headline) return
    for (const worker of this.workers()) if (worker.wants(headline, account)) this.give(account, id, worker)
  }

  private give(account: Account, id: string, {name}: Worker): void {
    if (this.jobs.add(account.email, id, name)) this.runner.wake(name)
  }

  private follow(account: Account, change: HistoryChange): void {
    if (change.kind === 'deleted' || change.labelIds.includes('DRAFT')) return
    if (change.kind === 'added') this.noteNews(account, change.id)
    if (change.labelIds.some((id) => account.labels.blockedIds.has(id))) this.withdrawQuotes(account, change.threadId)
    if (change.kind === 'unlabelled') return
    for (const worker of this.workers()) {
      const byOwner = this.isOwnersLabel(account, change, worker)
      if (byOwner) this.noteNews(account, change.id)
      const fetches = change.kind === 'added' && worker.fetches?.(change, new Facts(this.daemon, account, worker))
      if (byOwner || fetches) this.give(account, change.id, worker)
    }
  }

  private noteNews(account: Account, id: string): void {
    this.jobs.markNews(account.email, id)
    this.runner.announce(account, id)
  }

  private isOwnersLabel(account: Account, change: HistoryChange, {label}: Worker): boolean {
    const {policy} = this.daemon.seals
    if (!label || !labelIds(label, account, policy).some((id) => change.labelIds.includes(id))) return false
    const row = account.rows.get(change.id)
    return !row || ['owner', 'agent'].includes(row.triage?.source ?? '') || !triagedAs(label, row, policy)
  }

  private forget({account, id}: MailRef): void {
    const row = account.rows.get(id)
    if (account.mailbox.status(row) === 'trash') this.leaveMarks(account, id)
    this.jobs.forgetMail(account.email, id)
    if (row) this.withdrawQuotes(account, row.threadId)
    else this.jobs.forgetMarks(account.email, id)
  }

  private leaveMarks(account: Account, id: string): void {
    for (const worker of this.workers()) {
      const marks = worker.replay ? marksLeftBy(new Facts(this.daemon, account, worker), id, worker.replay) : []
      for (const mark of marks) this.jobs.mark(account.email, worker.name, mark)
    }
  }

  /** Replies to blocked mail lose their quoted text, so they are read again without it. */
  private withdrawQuotes(account: Account, threadId: string): void {
    if (!account.rows.threadHoldsBlocked(threadId)) return
    for (const id of this.jobs.quoting(account.email, threadId)) {
      this.jobs.forgetMail(account.email, id)
      this.offer({account, id})
    }
  }
}

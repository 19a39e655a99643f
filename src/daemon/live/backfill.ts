// Fetches in the background the mail that makes no event: recent inbox and sent mail, and new mail that is not watched.
import {isRefusal} from '../../common/refusal.js'
import {DAY_MS} from '../../common/time.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {isOutgoing, isSetAside, listSince, watchedIds} from './listing.js'
import {AccountLoops, UNTIL_WOKEN} from './loops.js'

const BATCH = 8
const PATIENCE_MS = 10_000
/** After this the mail is left to be fetched on use. */
const MAX_FAILURES = 5
const NEW_MAIL = -1

interface Job {
  id: string
  place: number
}

interface Plan {
  /** A change in any of these makes stored mail stale or incomplete. */
  basis: string
  since: number
}

export class Backfill {
  private readonly loops: AccountLoops

  constructor(
    private readonly daemon: Daemon,
    private readonly mustYield: (account: Account) => boolean,
  ) {
    daemon.store.migrate('backfill', [
      `CREATE TABLE backfill (
        account TEXT NOT NULL, id TEXT NOT NULL, place INTEGER NOT NULL, failures INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (account, id));
      CREATE INDEX backfill_in_order ON backfill (account, failures, place);`,
    ])
    this.loops = new AccountLoops(daemon, 'backfill', (account) => this.work(account))
    daemon.bus.on('resynced', ({account}) => this.loops.wake(account))
    daemon.bus.on('history', ({account, changes}) => {
      const watched = watchedIds(account)
      for (const {kind, id, labelIds} of changes) {
        const makesEvent = !isOutgoing(labelIds) && labelIds.some((label) => watched.includes(label))
        if (kind !== 'added' || makesEvent || isSetAside(labelIds)) continue
        this.add(account, id, NEW_MAIL)
        this.loops.wake(account)
      }
    })
  }

  stop(): Promise<void> {
    return this.loops.stop()
  }

  private add({email}: Account, id: string, place: number): void {
    this.daemon.store.run('INSERT OR IGNORE INTO backfill (account, id, place) VALUES (?, ?, ?)', email, id, place)
  }

  private async work(account: Account): Promise<number> {
    const {store, seals} = this.daemon
    if (!seals.policyIntact) return UNTIL_WOKEN
    await account.sync.fresh()
    if (this.mustYield(account)) return 500
    const plan = await this.plan(account)
    if (account.sync.stopped) return UNTIL_WOKEN
    const sql = 'SELECT id, place FROM backfill WHERE account = ? ORDER BY failures, place LIMIT ?'
    const jobs = store.all<Job>(sql, account.email, BATCH)
    if (jobs.length > 0) return Math.max(...(await Promise.all(jobs.map((job) => this.fetch(account, job)))))
    this.reachedBack(account, plan.since)
    return UNTIL_WOKEN
  }

  private async plan(account: Account): Promise<Plan> {
    const {store, seals, accounts, now} = this.daemon
    const days = seals.policy.gmail.backfill_days
    const basis = [days, account.sync.epoch, accounts.scrubbing.versionFor(null)].join(' ')
    const known = store.setting<Plan>(account.email, 'backfill')
    if (known?.basis === basis) return known
    const plan = {basis, since: now() - days * DAY_MS}
    const labelIds = ['INBOX', 'SENT', ...watchedIds(account)]
    const ids = days > 0 ? await listSince(account, labelIds, plan.since, urgency('background')) : []
    const kept = ids.slice(0, seals.policy.limits.stored_mails)
    if (account.sync.stopped) return plan
    // Where the store cannot hold it all, the mail that is fetched says how far back it reaches.
    if (kept.length < ids.length) plan.since = now()
    store.transaction(() => {
      store.run('DELETE FROM backfill WHERE account = ? AND place != ?', account.email, NEW_MAIL)
      for (const [place, id] of kept.entries()) this.add(account, id, place)
      store.setSetting(account.email, 'backfill', plan)
      store.setSetting(account.email, 'stored since', now())
    })
    return plan
  }

  /** Returns the pause that this job asks for. */
  private async fetch(account: Account, {id, place}: Job): Promise<number> {
    const {store} = this.daemon
    const job = 'account = ? AND id = ?'
    try {
      const {visible} = await account.mailbox.load(id, urgency('background', PATIENCE_MS))
      store.run(`DELETE FROM backfill WHERE ${job}`, account.email, id)
      if (visible && place !== NEW_MAIL) this.reachedBack(account, visible.date)
      return 0
    } catch (error) {
      if (isRefusal(error, 'QUOTA_SHORT')) return (error.retryAfterSeconds ?? 5) * 1000
      if (!account.sync.inSync || account.sync.stopped) throw error
      store.run(`UPDATE backfill SET failures = failures + 1 WHERE ${job}`, account.email, id)
      store.run(`DELETE FROM backfill WHERE ${job} AND failures >= ?`, account.email, id, MAX_FAILURES)
      return 2000
    }
  }

  /** The brief says how far back it covers. */
  private reachedBack({email}: Account, date: number): void {
    const {store} = this.daemon
    if (date < (store.setting<number>(email, 'stored since') ?? 0)) store.setSetting(email, 'stored since', date)
  }
}

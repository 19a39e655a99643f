// Decides which mail is new: from history, or by date when history was lost.

import {DAY_MS, HOUR_MS} from '../../common/time.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import type {HistoryChange} from '../mailbox/history.js'
import type {MailRow} from '../mailbox/rows.js'
import {isOutgoing, isSetAside, listSince, watchedIds} from './listing.js'
import type {ArrivalQueue} from './queue.js'

/** Covers a slow clock, and mail that is dated before history shows it. */
const OVERLAP_MS = 6 * HOUR_MS
/** Longer than Gmail keeps spam, from where a mail may still be rescued. */
const REMEMBER_MS = 45 * DAY_MS

interface Gap {
  since: number
  /** The end of the queue when history was lost. */
  mark: number
}

/** It may have gone there before the account was connected, or while history was lost. */
function rescuedFromSpam(changes: HistoryChange[], watched: Set<string>): string[] {
  const freed = changes.filter(({kind, labelIds}) => kind === 'unlabelled' && labelIds.includes('SPAM'))
  const ids = new Set(freed.map(({id}) => id))
  return changes
    .filter(
      ({kind, id, labelIds}) => kind === 'labelled' && ids.has(id) && labelIds.some((label) => watched.has(label)),
    )
    .map(({id}) => id)
}

export class Discovery {
  private readonly forgotAt = new WeakMap<Account, number>()

  constructor(
    private readonly daemon: Daemon,
    private readonly queue: ArrivalQueue,
  ) {
    const {bus, store, now} = daemon
    bus.on('account-opened', ({email}) => {
      if (store.setting(email, 'live since') === undefined) store.setSetting(email, 'live since', now())
    })
    bus.on('history', ({account, changes}) => {
      const watched = new Set(watchedIds(account))
      for (const change of changes) this.notice(account, change, watched)
      for (const id of rescuedFromSpam(changes, watched)) queue.add(account.email, id, 'waiting')
    })
    bus.on('resynced', ({account, since}) => {
      // It was read from this machine's clock, which may have been ahead.
      if (since < this.liveSince(account)) store.setSetting(account.email, 'live since', since)
      const open = this.gapOf(account)
      store.setSetting(account.email, 'gap', {
        since: Math.min(since, open?.since ?? since),
        mark: open?.mark ?? queue.mark(),
      })
    })
  }

  hasGap(account: Account): boolean {
    return Boolean(this.gapOf(account))
  }

  async closeGap(account: Account): Promise<void> {
    const gap = this.gapOf(account)
    if (!gap) return
    const {epoch} = account.sync
    const since = Math.max(gap.since - OVERLAP_MS, this.liveSince(account))
    const ids = await listSince(account, watchedIds(account), since, urgency('urgent'))
    if (account.sync.stopped) return
    this.daemon.store.transaction(() => {
      this.queue.insertListed(account.email, ids.reverse(), gap.mark)
      // If history was lost again meanwhile, this listing may be too early for it.
      if (account.sync.epoch === epoch) this.daemon.store.setSetting(account.email, 'gap', null)
    })
  }

  /** A listing also finds the owner's own mail, and mail from the second before the account was connected. */
  isNoNews(account: Account, row: MailRow | undefined): boolean {
    return row !== undefined && (isOutgoing(row.labelIds) || (row.date > 0 && row.date < this.liveSince(account)))
  }

  /** Counts from the last sync, so that after a long sleep the overlap is still remembered. */
  forgetOld(account: Account): void {
    const syncedAt = account.sync.syncedAt ?? 0
    if (this.hasGap(account) || syncedAt - (this.forgotAt.get(account) ?? 0) < DAY_MS) return
    this.forgotAt.set(account, syncedAt)
    this.queue.forgetBefore(account.email, syncedAt - REMEMBER_MS)
  }

  private gapOf({email}: Account): Gap | null | undefined {
    return this.daemon.store.setting<Gap | null>(email, 'gap')
  }

  private liveSince({email}: Account): number {
    return this.daemon.store.setting<number>(email, 'live since') ?? 0
  }

  private notice(account: Account, {kind, id, labelIds}: HistoryChange, watched: Set<string>): void {
    const {email} = account
    const isWatched = (labels: string[]): boolean => !isSetAside(labels) && labels.some((label) => watched.has(label))
    if (kind === 'added' && !isOutgoing(labelIds) && !labelIds.includes('DRAFT')) {
      this.queue.add(email, id, isWatched(labelIds) ? 'waiting' : 'aside')
    }
    // Old mail that is moved back to the inbox is no news. Mail that a filter or the spam folder held back is.
    if (kind !== 'labelled' && kind !== 'unlabelled') return
    if (this.queue.stateOf(email, id) === 'aside' && isWatched(account.rows.get(id)?.labelIds ?? [])) {
      this.queue.add(email, id, 'waiting')
    }
  }
}

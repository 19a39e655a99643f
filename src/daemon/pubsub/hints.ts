// A notification carries no mail and is believed in nothing. It only wakes the history sync.
import * as z from 'zod'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {AccountLoops, UNTIL_WOKEN} from '../live/loops.js'
import {parseJson} from '../live/outbound.js'
import {isEarlier} from '../mailbox/history.js'

/** A notification can come before history shows its change. After these pauses, polling takes over. */
const PAUSES_MS = [200, 400, 800, 1600]

const notification = z.object({emailAddress: z.string(), historyId: z.coerce.string().regex(/^\d{1,30}$/)})

export class Hints {
  /** When each account was last notified. */
  readonly receivedAt = new Map<string, number>()
  readonly counts = new Map<string, number>()
  private readonly awaited = new WeakMap<Account, {historyId: string; tries: number}>()
  private readonly loops: AccountLoops

  constructor(private readonly daemon: Daemon) {
    this.loops = new AccountLoops(daemon, 'notification', (account) => this.follow(account))
  }

  take(data: string): void {
    const hint = notification.safeParse(parseJson(Buffer.from(data, 'base64').toString())).data
    const account = hint && this.daemon.accounts.find(hint.emailAddress)
    if (!account) return
    this.receivedAt.set(account.email, this.daemon.now())
    this.counts.set(account.email, (this.counts.get(account.email) ?? 0) + 1)
    if (!this.isAhead(account, hint.historyId)) return
    this.awaited.set(account, {historyId: hint.historyId, tries: 0})
    this.loops.wake(account)
  }

  stop(): Promise<void> {
    return this.loops.stop()
  }

  private isAhead({sync}: Account, historyId: string): boolean {
    return isEarlier(sync.cursor ?? '0', historyId)
  }

  private async follow(account: Account): Promise<number> {
    const awaited = this.awaited.get(account)
    if (!awaited || !this.isAhead(account, awaited.historyId)) return UNTIL_WOKEN
    // The sync reports and retries its own failures.
    await account.sync.now().catch(() => {})
    return PAUSES_MS[awaited.tries++] ?? UNTIL_WOKEN
  }
}

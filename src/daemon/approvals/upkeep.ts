// Keeps stored approvals true: expiry, a changed policy, hidden mail, edits in Gmail, and work cut off by a crash.
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {Loop} from '../loop.js'
import type {HistoryChange} from '../mailbox/history.js'
import {type Desk, deskOf, NO_NOTES, summaryOf} from './desk.js'
import {isOpen} from './ledger.js'
import type {ApprovalRecord} from './types.js'

const RETRY_MS = 5000
const LONGEST_PAUSE_MS = 600_000

export class Upkeep {
  readonly loop: Loop
  private readonly desk: Desk

  constructor(private readonly daemon: Daemon) {
    this.desk = deskOf(daemon)
    this.loop = new Loop('checking approvals', daemon.log, () => this.pass())
    const {bus} = daemon
    bus.on('approval', () => this.loop.wake())
    bus.on('seals', () => this.flagAll())
    bus.on('resynced', () => this.flagAll())
    bus.on('history', ({account, changes}) => this.flagDrafts(account.email, changes))
    bus.on('mail-purged', ({id}) => {
      if (this.desk.ledger.rows.flagShowing(id)) this.loop.wake()
    })
  }

  start(): void {
    const {rows} = this.desk.ledger
    for (const {id} of rows.withStatus('preparing', 'running')) rows.flag(id)
    this.loop.start()
  }

  private flagAll(): void {
    const {rows} = this.desk.ledger
    for (const {id} of rows.withStatus('pending', 'unknown')) rows.flag(id)
    this.loop.wake()
  }

  /** Saving, sending or deleting a draft ends its message. A late sent mail can settle an `unknown` send. */
  private flagDrafts(account: string, changes: HistoryChange[]): void {
    const ended = new Set(changes.filter(({kind}) => kind !== 'added').map(({id}) => id))
    const anySent = changes.some(({labelIds}) => labelIds.includes('SENT'))
    if (ended.size === 0 && !anySent) return
    const {rows} = this.desk.ledger
    for (const record of rows.withStatus('pending', 'running', 'unknown')) {
      if (record.kind !== 'send' || record.account !== account) continue
      const isEnded = ended.has((record.plan as {messageId: string}).messageId)
      const maySettle = anySent && record.status !== 'pending' && this.daemon.now() < record.expiresAt
      if (!isEnded && !maySettle) continue
      rows.flag(record.id)
      this.loop.wake()
    }
  }

  private async pass(): Promise<number> {
    const {ledger} = this.desk
    ledger.open()
    const checks = await Promise.allSettled(ledger.rows.flagged().map((id) => this.checkInTurn(id)))
    ledger.rows.prune(this.daemon.now())
    const failed = checks.find((check) => check.status === 'rejected')
    if (failed) throw failed.reason
    const open = ledger.open()
    // Work that met a passing fault marks itself, and is taken up at this pace.
    if (ledger.rows.flagged().length > 0 || open.some(({status}) => status === 'preparing')) return RETRY_MS
    const waits = open.map(({expiresAt}) => Math.max(50, expiresAt - this.daemon.now()))
    return Math.min(LONGEST_PAUSE_MS, ...waits)
  }

  /** The mark comes off first, so that a change during the check is not lost. */
  private async checkInTurn(id: string): Promise<void> {
    const {ledger} = this.desk
    const record = ledger.rows.get(id)
    if (!record) return ledger.rows.unflag(id)
    await this.desk.inTurn(record, async () => {
      ledger.rows.unflag(id)
      try {
        await this.check(ledger.get(id))
        await this.dropHiddenText(ledger.get(id))
      } catch (error) {
        ledger.rows.flag(id)
        throw error
      }
    })
  }

  private async check(record: ApprovalRecord): Promise<void> {
    const {desk} = this
    if (record.status === 'pending') await desk.refresh(record, urgency('agent', 20_000))
    else if (record.status === 'preparing') (await desk.runnerOf(record.kind)).prepare?.(desk.jobOf(record))
    else if (record.status === 'running' || (record.status === 'unknown' && !record.successor)) {
      const outcome = await desk.recover(record)
      if (outcome.status !== record.status) desk.ledger.move(record.id, outcome)
    }
  }

  private async dropHiddenText(record: ApprovalRecord): Promise<void> {
    const {desk, daemon} = this
    const isVisible = (id: string): boolean => daemon.accounts.all().some(({mailbox}) => mailbox.headline(id))
    if (!record.shown) return
    const shown = (await desk.runnerOf(record.kind)).reword?.(desk.jobOf(record))
    if (shown && JSON.stringify(shown) !== JSON.stringify(record.shown))
      desk.ledger.amend(record.id, {shown, summary: await summaryOf(shown)})
    if (shown || isOpen(record) || record.mailIds.every(isVisible)) return
    desk.ledger.amend(record.id, {shown: undefined, notes: NO_NOTES, summary: 'An action on hidden mail', mailIds: []})
  }
}

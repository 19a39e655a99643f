// Triage as the rest of the daemon sees it. Any stored mail is sorted by rules, but only arriving mail, and mail that
// the owner names, goes to a model or gets labels in Gmail.
import type {SortedMail} from '../../client/wire/areas/live.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import type {Triage} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {isOutgoing} from '../live/listing.js'
import {describeError} from '../log.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {modelOf} from '../model/model.js'
import {Consultant, choicesOf} from './consultant.js'
import {Corrections} from './corrections.js'
import {Labeller} from './labeller.js'
import {isByHand, TriageRecords} from './records.js'
import {Sorter} from './sorter.js'

function assertAmong(value: string | undefined, known: string[], what: string): void {
  if (value === undefined || known.includes(value)) return
  throw new Refusal('BAD_REQUEST', `there is no such ${what}`, `Choose one of: ${known.join(', ')}.`)
}

export class Triager {
  readonly labeller: Labeller
  private readonly records: TriageRecords
  private readonly sorter: Sorter
  private readonly corrections: Corrections
  private readonly consultant: Consultant

  constructor(private readonly daemon: Daemon) {
    const records = new TriageRecords(daemon.store)
    this.records = records
    this.sorter = new Sorter(daemon, records)
    this.corrections = new Corrections(daemon, records)
    this.labeller = new Labeller(daemon, records)
    this.consultant = new Consultant(daemon, records, this.labeller)
    daemon.bus.on('mail-stored', ({account, id}) => this.stored(account, id))
    daemon.bus.on('mail-purged', ({account, id}) => {
      records.setCorrespondents(account.email, id, [])
      if (!account.rows.get(id)) records.delete(account.email, id)
    })
    daemon.bus.on('history', ({account, changes}) => this.enabled && this.corrections.notice(account, changes))
    daemon.bus.on('approval', ({account: email, status, shown}) => {
      const account = daemon.accounts.find(email)
      if (account && status === 'running' && shown?.kind === 'bulk') this.corrections.expect(account, shown)
    })
    daemon.bus.on('resynced', ({account}) => records.forgetEchoes(account.email))
  }

  get enabled(): boolean {
    return this.daemon.seals.policy.triage.enabled
  }

  /** Resolves when the mail's event may go out. */
  async arrived(account: Account, visible: VisibleMail, patienceMs: number): Promise<void> {
    if (!this.enabled || !visible.triage || isByHand(visible.triage)) return
    if (modelOf(this.daemon).connected && !this.sorter.decide(account, visible).confident) {
      return this.consultant.askSoon(account, visible.id, patienceMs)
    }
    this.labeller.add(account, visible.id)
    this.labeller.wake(account)
  }

  /** Sorts one existing mail as if it had just arrived. A dry run stops before the model. */
  async sortAgain(account: Account, id: string, dryRun: boolean): Promise<SortedMail | undefined> {
    const {visible} = await account.mailbox.load(id, urgency('bulk'))
    if (!visible || isOutgoing(visible.labelIds)) return undefined
    const {triage, confident} = dryRun ? this.sorter.decide(account, visible) : this.sortNow(account, visible)
    const wantsModel = !confident && modelOf(this.daemon).connected
    const sorted = {account: account.email, id, from: visible.from, subject: visible.subject, triage}
    if (dryRun) return {...sorted, ...(wantsModel && {model_skipped: 'this is a dry run'})}
    const failure = wantsModel ? await this.consultant.ask(account, id).catch((error: unknown) => error) : undefined
    if (failure && !isRefusal(failure)) throw failure
    const final = account.mailbox.headline(id)?.triage ?? triage
    if (!isByHand(final)) this.labeller.add(account, id)
    return {...sorted, triage: final, ...(isRefusal(failure) && {model_skipped: failure.message})}
  }

  async correct(account: Account, id: string, change: {importance?: string; category?: string}): Promise<Triage> {
    const {importances, categories} = choicesOf(this.daemon.seals.policy)
    assertAmong(change.importance, importances, 'importance')
    assertAmong(change.category, categories, 'category')
    const visible = await account.mailbox.read(id, urgency('urgent', 20_000))
    const before = visible.triage ?? this.sorter.decide(account, visible).triage
    const {importance = before.importance, category = before.category} = change
    const verdict = {importance, category, action_needed: before.action_needed, source: 'owner'}
    this.daemon.store.transaction(() => {
      this.corrections.overrule(account, id, verdict)
      this.labeller.add(account, id)
    })
    this.labeller.wake(account)
    return verdict
  }

  async stop(): Promise<void> {
    await Promise.all([this.labeller.stop(), this.consultant.stop()])
  }

  /** A correction that was made while history was lost shows only in the labels themselves. */
  private sortNow(account: Account, visible: VisibleMail): ReturnType<Sorter['sort']> {
    return this.daemon.store.transaction(() => {
      this.corrections.adopt(account, visible.id, 'gmail-label')
      this.records.change(account.email, visible.id, {inDoubt: false})
      return this.sorter.sort(account, visible)
    })
  }

  /** Runs inside the transaction that stores the mail, which a fault in a rule must not undo. */
  private stored(account: Account, id: string): void {
    const visible = this.enabled && account.mailbox.peek(id)
    if (!visible) return
    try {
      if (visible.labelIds.includes('SENT')) this.sorter.learnCorrespondents(account, visible)
      if (isOutgoing(visible.labelIds)) return
      this.sorter.sort(account, visible)
      this.corrections.adopt(account, id, 'gmail-label')
    } catch (error) {
      if (isRefusal(error)) throw error
      this.daemon.log('error', 'a mail could not be sorted', describeError(error))
    }
  }
}

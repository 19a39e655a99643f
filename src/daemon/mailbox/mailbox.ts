// The way to an account's mail. Whatever it returns has passed the visibility check and is scrubbed.
import {within} from '../../common/async.js'
import {dropQuotes} from '../../mail/quotes.js'
import type {ScrubbedMail, ScrubbedText} from '../../mail/types.js'
import {type Message, messageView, type Triage, type ViewOptions} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {GMAIL_ID, type GmailMessage} from '../gmail/client.js'
import {isUnknownId} from '../gmail/errors.js'
import {priorities, type Urgency} from '../gmail/quota.js'
import {withLabels} from './history.js'
import {Intake} from './intake.js'
import {canListSenders} from './membership.js'
import {notFound, tooSlow} from './refusals.js'
import {type MailRow, UNCHECKED} from './rows.js'
import type {Scrubbing} from './scrubbing.js'
import {fetchThread} from './threads.js'
import {type HiddenReason, visibilityOf} from './visibility.js'

/** What a list needs of a visible mail, without its body. */
export interface Headline {
  account: string
  id: string
  threadId: string
  /** Epoch milliseconds. */
  date: number
  labelIds: string[]
  sender: string
  from: ScrubbedText
  subject: ScrubbedText
  triage: Triage | null
}

export interface VisibleMail extends Headline {
  mail: ScrubbedMail
  /** The scrubber's version that made `mail`. */
  version: string | null
}

/** The reason is for the owner and the audit log, never for the agent. */
export type Lookup = {visible: VisibleMail; hidden?: never} | {visible?: never; hidden: HiddenReason}

const OWN_MAIL = new Set(['SENT', 'DRAFT'])

export class Mailbox {
  readonly intake: Intake
  private readonly fetches = new Map<string, {done: Promise<void>; urgency: Urgency}>()

  constructor(
    private readonly core: Core,
    private readonly account: Account,
    scrubbing: Scrubbing,
  ) {
    this.intake = new Intake(core, account, scrubbing)
  }

  /** What the store says, with no Gmail call. Before an answer to the agent, await `account.sync.fresh()`. */
  status(row: MailRow | undefined): HiddenReason | 'visible' | 'unchecked' {
    return row ? visibilityOf(row, this.intake.rules) : 'unchecked'
  }

  /** From the store only. */
  headline(id: string): Headline | undefined {
    return this.headlineOf(this.account.rows.get(id))
  }

  /** Visible stored mail since a date, newest first. */
  headlines(since: number, limit: number): Headline[] {
    return this.account.rows.since(Math.max(1, since), limit).flatMap((row) => this.headlineOf(row) ?? [])
  }

  /** From the store only. */
  peek(id: string): VisibleMail | undefined {
    return this.open(this.account.rows.get(id))
  }

  /** From the store, or else fetched once however many callers ask. */
  async load(id: string, urgency: Urgency): Promise<Lookup> {
    const lookup = await this.loadAlone(id, urgency)
    if (!lookup.visible || !this.mayQuoteBlocked(lookup.visible)) return lookup
    await fetchThread(this.account, lookup.visible.threadId, 'metadata', urgency)
    return this.loadAlone(id, urgency)
  }

  /** The fetches that an agent is waiting for. */
  awaitedFetches(): Promise<void>[] {
    return [...this.fetches.values()].filter(({urgency}) => urgency.priority === 'agent').map(({done}) => done)
  }

  /** Whether `load` would answer without a call to Gmail. */
  isStored(id: string): boolean {
    const row = this.account.rows.get(id)
    const status = this.status(row)
    if (status !== 'visible') return status !== 'unchecked'
    const visible = this.open(row)
    return visible !== undefined && row?.epoch === this.account.sync.epoch && !this.mayQuoteBlocked(visible)
  }

  /** Whether a mail that was loaded before an `await` may still be shown as it is. */
  isCurrent({id, threadId, version, mail}: VisibleMail): boolean {
    const {rows} = this.account
    const row = rows.get(id)
    if (!this.headlineOf(row) || row?.version !== version) return false
    return mail.quotes.length === 0 || !rows.threadHoldsBlocked(threadId)
  }

  /** Like `load`, after making sure that labels are current. Hidden and unknown mail are refused alike. */
  async read(id: string, urgency: Urgency): Promise<VisibleMail> {
    await this.account.sync.fresh()
    const {visible} = await this.load(id, urgency)
    if (!visible) throw notFound('message')
    return visible
  }

  view({account, id, threadId, date, labelIds, triage, mail}: VisibleMail, options?: ViewOptions): Message {
    const labels = this.account.labels.names(labelIds)
    return messageView(
      mail,
      {id, thread_id: threadId, account, date: new Date(date).toISOString(), labels, triage},
      options,
    )
  }

  setTriage(id: string, triage: Triage | null): void {
    const row = this.account.rows.get(id)
    if (row && this.status(row) === 'visible') this.intake.save({...row, triage})
  }

  /** Shows a change that Postmaster itself made in Gmail before history reports it. */
  noteLabels(ids: string[], add: string[], remove: string[]): void {
    this.core.store.transaction(() => {
      for (const row of ids.flatMap((id) => this.account.rows.get(id) ?? []))
        this.intake.save(withLabels(row, add, remove))
    })
    this.account.sync.wake()
  }

  /** The owner overrules screening or a blocked sender for one mail. It is still scrubbed. */
  release(id: string): void {
    const {rows} = this.account
    this.core.store.transaction(() => {
      rows.release(id)
      const row = rows.get(id)
      if (row?.withheld) this.intake.save({...row, ...UNCHECKED})
    })
  }

  /** History names no sender, so a member of the thread that was never fetched may be from a blocked one. */
  private mayQuoteBlocked({threadId, mail}: VisibleMail): boolean {
    if (mail.quotes.length === 0) return false
    const {rows} = this.account
    if (!rows.knowsThread(threadId) && !canListSenders(this.core.seals.policy.scrub)) return true
    return rows.unfetchedIn(threadId).some(({labelIds}) => !labelIds.some((id) => OWN_MAIL.has(id)))
  }

  private async loadAlone(id: string, urgency: Urgency): Promise<Lookup> {
    if (!GMAIL_ID.test(id)) return {hidden: 'not found'}
    // A second round is needed only when the policy or the cursor changes under the first.
    for (let round = 0; round < 3; round++) {
      const row = this.account.rows.get(id)
      if (round > 0 && !row) return {hidden: 'not found'}
      const status = this.status(row)
      if (status !== 'visible' && status !== 'unchecked') return {hidden: status}
      const visible = this.open(row)
      if (visible && row?.epoch === this.account.sync.epoch) return {visible}
      await within(urgency.deadline - performance.now(), this.fetch(id, visible ? 'minimal' : 'full', urgency), tooSlow)
    }
    return tooSlow()
  }

  private headlineOf(row: MailRow | undefined): Headline | undefined {
    if (!row || row.from === null || row.subject === null || this.status(row) !== 'visible') return undefined
    if (this.account.labels.blockedLabelMissing) return undefined
    const {id, threadId, date, labelIds, sender, from, subject} = row
    // A summary may tell what the mail quotes.
    const hideSummary = row.triage?.summary !== undefined && this.account.rows.threadHoldsBlocked(threadId)
    const triage = hideSummary && row.triage ? {...row.triage, summary: undefined} : row.triage
    return {account: this.account.email, id, threadId, date, labelIds, sender, from, subject, triage}
  }

  private open(row: MailRow | undefined): VisibleMail | undefined {
    const shown = this.headlineOf(row)
    const mail = shown && this.account.rows.content(shown.id)?.mail
    if (!row || !shown || !mail) return undefined
    const headline = {...shown, version: row.version}
    if (mail.quotes.length === 0 || !this.account.rows.threadHoldsBlocked(headline.threadId)) return {...headline, mail}
    const body = dropQuotes(mail.body, mail.quotes)
    return {
      ...headline,
      mail: {...mail, body, quotes: [], markup: [], altered: [...mail.altered, 'body'], hadSecret: true},
    }
  }

  private fetch(id: string, format: 'minimal' | 'full', asked: Urgency): Promise<void> {
    this.account.labels.assertBlockedLabel()
    const running = this.fetches.get(id)
    if (running) return this.join(running, asked)
    const urgency = {...asked}
    const done = this.fetchNow(id, format, urgency).finally(() => this.fetches.delete(id))
    this.fetches.set(id, {done, urgency})
    return done
  }

  /** A fetch that waits as background work moves up when the agent wants the same mail. */
  private join({done, urgency}: {done: Promise<void>; urgency: Urgency}, asked: Urgency): Promise<void> {
    if (priorities.indexOf(asked.priority) < priorities.indexOf(urgency.priority)) {
      Object.assign(urgency, asked)
      this.account.gmail.quota.reconsider()
    }
    return done
  }

  private async fetchNow(id: string, format: 'minimal' | 'full', urgency: Urgency): Promise<void> {
    try {
      const fetch = async (): Promise<GmailMessage[]> => [await this.account.gmail.message(id, format, urgency)]
      if (!(await this.intake.take(fetch, format, urgency))) await this.intake.take(fetch, format, urgency)
    } catch (error) {
      if (!isUnknownId(error)) throw error
      this.intake.remove(id)
    }
  }
}

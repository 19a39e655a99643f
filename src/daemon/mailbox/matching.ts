// Promise 3: Gmail searches raw text, so its hits count only where what the agent can read bears them out.
import {isRefusal} from '../../common/refusal.js'
import {planQuery, type QueryPlan} from '../../mail/query/plan.js'
import type {AttachmentInfo, MailField} from '../../mail/types.js'
import {decide} from '../../policy/decide.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import {mayHoldText} from './attachments.js'
import type {VisibleMail} from './mailbox.js'

const SEARCHED_ATTACHMENTS = 5

/** One agent query on one account. */
export class Matcher {
  readonly plan: QueryPlan
  private readonly readsAttachments: boolean
  private readonly confirmations = new Map<string, {ids: Set<string>; pages: AsyncIterator<{id: string}[]>}>()

  constructor(
    core: Core,
    private readonly account: Account,
    private readonly rawQuery: string,
    now: number = core.now(),
  ) {
    const {allowed_operators: allowedOperators, time_zone: timeZone} = core.seals.policy.search
    this.plan = planQuery(rawQuery, {allowedOperators, timeZone, blockedLabels: account.labels.blockedNames, now})
    this.readsAttachments = decide(core.seals.policy, account, 'attachment_text').tier !== 'denied'
  }

  /** Whether a mail that Gmail listed for `plan.gmailQuery` is a hit. Call it for one mail at a time. */
  async isHit(visible: VisibleMail, urgency: Urgency): Promise<boolean> {
    let verdict = this.judge(visible, '')
    // If the query's own words would not make it a hit, no attachment can.
    if (verdict === false && visible.mail.attachments.length > 0 && this.judge(visible, this.rawQuery) !== false) {
      verdict = this.judge(visible, await this.attachmentText(visible, urgency))
    }
    return typeof verdict === 'boolean' ? verdict : this.isListed(visible.id, verdict.confirm, urgency)
  }

  /** Whether a mail can be judged from the store, whatever text is searched for. */
  needsNoFetch(id: string): boolean {
    const {mailbox, attachments} = this.account
    const visible = mailbox.peek(id)
    const parts = visible ? this.searchedAttachments(visible) : []
    return mailbox.isStored(id) && parts.every(({part}) => attachments.isStored(id, part))
  }

  private searchedAttachments({mail}: VisibleMail): AttachmentInfo[] {
    return this.readsAttachments ? mail.attachments.filter(mayHoldText).slice(0, SEARCHED_ATTACHMENTS) : []
  }

  private judge({mail}: VisibleMail, attachmentText: string): ReturnType<QueryPlan['judge']> {
    const fields: Record<MailField, string> = {
      people: `${mail.from}\n${mail.to}\n${mail.cc}`,
      subject: mail.subject,
      body: attachmentText ? `${mail.body}\n${attachmentText}` : mail.body,
      filenames: mail.attachments.map(({filename}) => filename).join('\n'),
    }
    // Gmail also searches inside attachments, which can hold a secret of their own.
    return this.plan.judge(fields, mail.attachments.length > 0 ? [...mail.altered, 'body'] : mail.altered)
  }

  private async attachmentText(visible: VisibleMail, urgency: Urgency): Promise<string> {
    const texts = this.searchedAttachments(visible).map(({part}) =>
      this.account.attachments.text(visible, part, urgency).then(
        ({text}) => text,
        (error) => (isRefusal(error, 'UNREADABLE', 'NOT_FOUND') ? '' : Promise.reject(error)),
      ),
    )
    return (await Promise.all(texts)).join('\n')
  }

  private async isListed(id: string, q: string, urgency: Urgency): Promise<boolean> {
    const listing = this.confirmations.get(q) ?? {
      ids: new Set<string>(),
      pages: this.account.gmail.messagePages({q}, urgency),
    }
    this.confirmations.set(q, listing)
    while (!listing.ids.has(id)) {
      const page = await listing.pages.next()
      if (page.done) return false
      for (const listed of page.value) listing.ids.add(listed.id)
    }
    return true
  }
}

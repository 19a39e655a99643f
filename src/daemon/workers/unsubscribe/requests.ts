// Turns a mail's List-Unsubscribe header into a card, and carries out the card. The header is read from Gmail each
// time and never stored, since its URL holds a token.
import {isRefusal, Refusal} from '../../../common/refusal.js'
import type {UnsubscribeContent} from '../../../mail/action.js'
import {type UnsubscribeTargets, unsubscribeTargets} from '../../../mail/envelope.js'
import {parseMailto} from '../../../mail/extract/mailto.js'
import {domainOf} from '../../../mail/extract/party.js'
import {isPublicMailDomain} from '../../../mail/providers.js'
import {gmailUrl} from '../../../mail/view.js'
import type {Account} from '../../accounts.js'
import {approvalsOf, ownerPatience} from '../../approvals/approvals.js'
import {failure} from '../../approvals/desk.js'
import type {Approval, Depart, Job, Outcome, Proposal, Runner} from '../../approvals/types.js'
import {type Daemon, perDaemon} from '../../context.js'
import {undefinedIfGone} from '../../gmail/errors.js'
import {type Urgency, urgency} from '../../gmail/quota.js'
import type {VisibleMail} from '../../mailbox/mailbox.js'
import {oneClickTarget, postOneClick} from './one-click.js'
import {rulesOf} from './rules.js'

interface Plan {
  id: string
  content: UnsubscribeContent
  /** False when the sender's address holds something that scrubbing removes. */
  agentMayRead: boolean
}

const GONE: Outcome = {status: 'failed', reason: 'The mail that offered it is gone. Nothing was done.'}

function cannot(cause: string): Refusal {
  return new Refusal('BAD_REQUEST', cause, "Give the owner the message's gmail_url, to unsubscribe by hand.")
}

/** A sender may name any address, but no list is run from a stranger's private mailbox or the owner's workplace. */
function isSomeoneElse(to: string, sender: string, {email}: Account): boolean {
  const domain = domainOf(to.toLowerCase())
  return domain !== domainOf(sender) && (domain === domainOf(email) || isPublicMailDomain(domain))
}

async function targetsOf(account: Account, id: string, patience: Urgency): Promise<UnsubscribeTargets> {
  const message = await account.gmail.message(id, 'metadata', patience).catch(undefinedIfGone)
  return unsubscribeTargets(message?.payload?.headers ?? [])
}

function proposalOf(plan: Plan): Proposal<Plan> {
  const {id, content, agentMayRead} = plan
  return {content, plan, agentMayRead, mailIds: [id], gmailUrl: gmailUrl(content.account, id)}
}

export class Unsubscribing implements Runner<Plan> {
  /** Absent where Google is a stand-in, as in the sandbox: from there no request leaves the machine. */
  post?: (url: URL) => Promise<void>

  constructor(private readonly daemon: Daemon) {
    const {header, contents} = daemon.vault
    if (header.mode !== 'sandbox' && !contents.googleUrl) this.post = postOneClick
  }

  /** The agent's `unsubscribe` action. */
  async request(account: Account, mails: VisibleMail[]): Promise<Approval> {
    if (new Set(mails.map(({sender}) => sender)).size !== 1) {
      throw new Refusal('BAD_REQUEST', 'an unsubscribe covers exactly one sender', "Name one sender's mail at a time.")
    }
    const offering = mails.filter(({mail: {envelope}}) => envelope.hasListUnsubscribe && envelope.senderVerified)
    const [newest] = offering.sort((a, b) => b.date - a.date)
    if (!newest) throw cannot('this mail offers no unsubscribe, or its sender could be forged')
    return this.ask(account, newest, 'agent', urgency('agent', 20_000))
  }

  /** The sender must be verified, or a forged mail could put a rule on a colleague's address. */
  async ask(
    account: Account,
    {id, sender, from}: VisibleMail,
    requestedBy: Approval['requestedBy'],
    patience: Urgency,
  ): Promise<Approval> {
    const {daemon} = this
    daemon.gate.tierOf(account, 'unsubscribe')
    const key = `unsubscribe ${sender}`
    const last = approvalsOf(daemon).latest(account.email, key)
    if (last?.status === 'pending' || (last?.status === 'done' && rulesOf(daemon).find(account.email, sender)))
      return last
    const {oneClickUrl, mailto} = await targetsOf(account, id, patience)
    const host = oneClickTarget(oneClickUrl)?.hostname
    if (!host) return this.askToMail(account, sender, mailto)
    const label = `${daemon.seals.policy.triage.label_prefix}unsubscribed`
    const content: UnsubscribeContent = {kind: 'unsubscribe', account: account.email, sender, host, label}
    const plan: Plan = {id, content, agentMayRead: from.toLowerCase().includes(sender)}
    const request = {account: account.email, kind: plan.content.kind, key, requestedBy, plan}
    return approvalsOf(daemon).open({...request, operations: ['unsubscribe', 'label', 'archive']}, proposalOf(plan))
  }

  /** The owner may well have trashed the newsletter before they answer its card. */
  async review({account, approval: {plan}}: Job<Plan>): Promise<Proposal<Plan> | Outcome> {
    const status = account.mailbox.status(account.rows.get(plan.id))
    return ['visible', 'unchecked', 'trash'].includes(status) ? proposalOf(plan) : GONE
  }

  async run({account, approval: {plan}}: Job<Plan>, depart: Depart<Plan>): Promise<Outcome> {
    const {sender, host, label} = plan.content
    const url = oneClickTarget((await targetsOf(account, plan.id, ownerPatience())).oneClickUrl)
    if (url?.hostname !== host) return GONE
    depart()
    rulesOf(this.daemon).add({account: account.email, sender, label, since: new Date(this.daemon.now()).toISOString()})
    if (!this.post) return {status: 'done', reason: 'The rule was added. A sandbox sends no request to the sender.'}
    try {
      await this.post(url)
      return {status: 'done'}
    } catch (error) {
      if (!isRefusal(error)) throw error
      return {status: 'failed', reason: `${failure(error).reason} The standing rule was added all the same.`}
    }
  }

  private async askToMail(account: Account, sender: string, mailto: string | undefined): Promise<Approval> {
    const mail = parseMailto(mailto ?? '')
    if (!mail) throw cannot('this sender offers neither a signed one-click unsubscribe nor an address to write to')
    if (mail.to.some((to) => isSomeoneElse(to, sender, account)))
      throw cannot("its unsubscribe address is not a list's")
    const {store} = this.daemon
    const setting = `unsubscribe mail ${sender}`
    const last = approvalsOf(this.daemon).find(store.setting<string>(account.email, setting) ?? '')
    if (last && last.expiresAt > this.daemon.now()) return last
    const {askToSendForWorker} = await import('../../drafts/sending.js')
    const approval = await askToSendForWorker(this.daemon, account, mail)
    store.setSetting(account.email, setting, approval.id)
    return approval
  }
}

export const unsubscribingOf = perDaemon((daemon) => new Unsubscribing(daemon))

// Gives every stored mail its triage: the owner's verdict, else a confident rule's, else a model's, else a rule's guess.

import {domainOf} from '../../mail/extract/party.js'
import {isOwnersWords} from '../../mail/extract/replies.js'
import {isPublicMailDomain} from '../../mail/providers.js'
import {compileTriageRules, type Rules, type Ruling} from '../../mail/triage/rules.js'
import type {Policy} from '../../policy/schema.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {isOutgoing} from '../live/listing.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {isByHand, type TriageRecords} from './records.js'

/** Recipients of a circular are not people whom the owner corresponds with. */
const MAX_RECIPIENTS = 20
const MAX_RESORTED = 100

export class Sorter {
  private compiled?: {settings: Policy['triage']; rules: Rules}

  constructor(
    private readonly daemon: Daemon,
    private readonly records: TriageRecords,
  ) {}

  /** Changes nothing. `confident` is false where a model has yet to be asked. */
  decide(account: Account, visible: VisibleMail): Ruling {
    const {verdict, inDoubt} = this.records.get(account.email, visible.id)
    if (verdict && isByHand(verdict)) return {triage: verdict, confident: true}
    const ruling = this.rule(account, visible)
    if (ruling.confident) return ruling
    if (verdict) return {triage: {...verdict, summary: visible.triage?.summary}, confident: true}
    return {...ruling, confident: Boolean(inDoubt)}
  }

  sort(account: Account, visible: VisibleMail): Ruling {
    const ruling = this.decide(account, visible)
    if (JSON.stringify(ruling.triage) !== JSON.stringify(visible.triage)) {
      account.mailbox.setTriage(visible.id, ruling.triage)
    }
    return ruling
  }

  /** Mail is stored newest first, so an answer is often sorted before the owner's mail that it answers. */
  learnCorrespondents(account: Account, {id, mail}: VisibleMail): void {
    const addresses = [...mail.envelope.to, ...mail.envelope.cc].map(({address}) => address)
    if (addresses.length > MAX_RECIPIENTS || !isOwnersWords(mail)) return
    const strangers = addresses.filter((address) => !this.records.isCorrespondent(account.email, address))
    this.records.setCorrespondents(account.email, id, addresses)
    for (const row of strangers.flatMap((address) => account.rows.fromSender(address).slice(-MAX_RESORTED))) {
      // Mail that has its labels keeps them: they should not change under the owner's eyes.
      const isOpen = row.triage && this.records.get(account.email, row.id).applied.length === 0
      const visible = isOpen && account.mailbox.peek(row.id)
      if (visible && !isOutgoing(visible.labelIds)) this.sort(account, visible)
    }
  }

  private rule({email}: Account, {mail, labelIds, date, sender}: VisibleMail): Ruling {
    const settings = this.daemon.seals.policy.triage
    if (this.compiled?.settings !== settings) this.compiled = {settings, rules: compileTriageRules(settings)}
    const isPrivateAddress = isPublicMailDomain(domainOf(sender))
    const isColleague = !isPrivateAddress && sender !== email && domainOf(sender) === domainOf(email)
    const isKnown = isColleague || (sender !== email && this.records.isCorrespondent(email, sender))
    return this.compiled.rules({mail, labelIds, date, isKnown, isPrivateAddress})
  }
}

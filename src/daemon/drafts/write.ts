// Turns the agent's fields into a mail. A revision changes what it names, and keeps the rest as Gmail has it.
import type {DraftFields} from '../../client/wire/areas/acting.js'
import {Refusal} from '../../common/refusal.js'
import {headerValue, parseAddresses} from '../../mail/address.js'
import {inspectHtml} from '../../mail/card/html.js'
import {type Body, carrierOf, joinBodies, signatureBody, writtenBody} from '../../mail/compose/body.js'
import type {Outgoing} from '../../mail/compose/mime.js'
import type {ParsedDraft} from '../../mail/compose/parse.js'
import {distinct, parseRecipient} from '../../mail/compose/recipients.js'
import {addressedAlias, prefixedSubject, replyRecipients, threadHeaders} from '../../mail/compose/reply.js'
import type {Address} from '../../mail/types.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {type Alias, type Aliases, aliasesOf, findAlias, requireAlias} from './aliases.js'
import {textDigest} from './edits.js'
import {type Files, gatherFiles} from './files.js'
import type {DraftRecord, Source} from './rows.js'
import {readSource, trueOriginal} from './sources.js'
import {peopleText} from './view.js'

export interface Written {
  mail: Outgoing
  threadId?: string
  /** Whether the body is the one that Gmail already had. */
  keepsBody: boolean
  record: Pick<DraftRecord, 'fields' | 'own' | 'sources' | 'uploaded'>
}

/** What a revision starts from. */
export interface Earlier {
  record: DraftRecord
  parsed: ParsedDraft
  isEdited: boolean
}

function badRequest(cause: string, hint: string): Refusal {
  return new Refusal('BAD_REQUEST', cause, hint)
}

export class Writer {
  private readonly fields: DraftRecord['fields']

  constructor(
    private readonly daemon: Daemon,
    private readonly account: Account,
    private readonly named: DraftFields,
    private readonly urgency: Urgency,
    private readonly earlier?: Earlier,
  ) {
    const {attachments: _attachments, ...rest} = named
    this.fields = {...earlier?.record.fields, ...rest}
    checkCombination(this.fields, earlier?.record.fields)
    if (earlier?.isEdited && this.wouldLoseEdit(earlier))
      throw new Refusal(
        'CONFLICT',
        "this would replace the owner's edit of the text",
        'Read the draft, and then give the whole new `body`.',
      )
  }

  async write(): Promise<Written> {
    const typed = {to: this.typed('to'), cc: this.typed('cc'), bcc: this.typed('bcc')}
    const source = this.source()
    const [aliases, original] = await Promise.all([
      aliasesOf(this.daemon, this.account, this.urgency),
      source && readSource(this.daemon, source, this.urgency),
    ])
    const answered = this.fields.reply_to ? original : undefined
    const alias = this.alias(aliases, answered)
    const {subject, body, own} = await this.text(alias, original)
    const {files, uploaded, sources} = await this.files(original)
    const people = this.recipients(typed, aliases, answered)
    const from = {name: alias.name, address: alias.address}
    const replyTo = this.earlier && !this.names('from') ? this.earlier.parsed.content.replyTo : alias.replyTo
    return {
      mail: {from, ...people, replyTo, subject, body, files, ...this.threading(answered)},
      threadId: answered?.account === this.account.email ? answered.threadId : undefined,
      keepsBody: this.keepsBody(),
      record: {fields: this.fields, own, uploaded, sources: source ? [source, ...sources] : sources},
    }
  }

  private names(...fields: (keyof DraftFields)[]): boolean {
    return fields.some((field) => this.named[field] !== undefined)
  }

  /** Gmail keeps no earlier version of a draft, so only an agent that has read the owner's text may replace it. */
  private wouldLoseEdit({record, parsed}: Earlier): boolean {
    return this.names('body') ? textDigest(parsed.content) !== record.knownText : this.names('format', 'quote')
  }

  /** A new From brings its own signature, but never at the cost of the owner's edit. */
  private keepsBody(): boolean {
    const {earlier} = this
    return earlier !== undefined && !this.names('body', 'format', 'quote') && (earlier.isEdited || !this.names('from'))
  }

  private typed(field: 'to' | 'cc' | 'bcc'): Address[] | undefined {
    const people = this.named[field]?.map((entry, at) => parseRecipient(entry, `${field}[${at}]`))
    return people && distinct(people)
  }

  private source(): Source | undefined {
    const {reply_to: answered, forward, quote, source_account: elsewhere} = this.fields
    const account = elsewhere ? this.daemon.accounts.get(elsewhere).email : this.account.email
    if (forward) return {account, id: forward, role: 'forward'}
    return answered ? {account, id: answered, role: quote ? 'quote' : 'reply'} : undefined
  }

  private alias(aliases: Aliases, answered: VisibleMail | undefined): Alias {
    if (this.named.from !== undefined) return requireAlias(aliases, parseRecipient(this.named.from, 'from').address)
    if (this.earlier) return requireAlias(aliases, this.earlier.parsed.content.from.address)
    const addressed = findAlias(aliases, answered && addressedAlias(answered.mail.envelope, aliases.own))
    return addressed ?? aliases.usable[0] ?? requireAlias(aliases, this.account.email)
  }

  private recipients(
    typed: Partial<Pick<Outgoing, 'to' | 'cc' | 'bcc'>>,
    {own}: Aliases,
    answered: VisibleMail | undefined,
  ): Pick<Outgoing, 'to' | 'cc' | 'bcc'> {
    const kept = this.earlier?.parsed.content
    const derived = answered ? derivedRecipients(answered, own, this.fields.reply_all ?? false) : {to: [], cc: []}
    const to = typed.to ?? kept?.to ?? derived.to
    const bcc = typed.bcc ?? kept?.bcc ?? []
    if (kept && !this.names('reply_all')) return {to, cc: typed.cc ?? kept.cc, bcc}
    const addressed = to.map(({address}) => address)
    return {to, cc: distinct([...distinct(derived.cc, addressed), ...(typed.cc ?? this.typedBefore())]), bcc}
  }

  private typedBefore(): Address[] {
    return (this.fields.cc ?? []).map((entry) => parseRecipient(entry, 'cc'))
  }

  private threading(answered: VisibleMail | undefined): Pick<Outgoing, 'inReplyTo' | 'references'> {
    if (answered) return threadHeaders(answered.mail.envelope)
    const references = headerValue(this.earlier?.parsed.content.headers, 'references').split(/\s+/).filter(Boolean)
    return {inReplyTo: this.earlier?.parsed.content.inReplyTo ?? '', references}
  }

  private async text(
    alias: Alias,
    original: VisibleMail | undefined,
  ): Promise<{subject: string; body: Body; own: Body}> {
    const {earlier, fields} = this
    const subject = this.named.subject ?? earlier?.parsed.content.subject
    if (earlier && this.keepsBody())
      return {subject: subject ?? '', body: bodyOf(earlier.parsed), own: earlier.record.own}

    const own = joinBodies([writtenBody(fields.body ?? '', fields.format), signatureBody(alias.signature)])
    const carry = carrierOf(fields)
    if (!original) return {subject: subject ?? '', body: own, own}
    const whole = await trueOriginal(this.daemon, original, carry !== undefined, this.urgency)
    const derived = prefixedSubject(fields.forward ? 'Fwd' : 'Re', whole.subject)
    return {subject: subject ?? derived, body: joinBodies([own, carry?.(whole)]), own}
  }

  private async files(original: VisibleMail | undefined): Promise<Files> {
    const {earlier, daemon, urgency} = this
    if (earlier && !this.names('attachments')) {
      const {uploaded, sources} = earlier.record
      return {files: earlier.parsed.files, uploaded, sources: sources.filter(({role}) => role === 'attachment')}
    }
    const forwarded = (this.fields.forward && original?.mail.attachments) || []
    const wanted = [
      ...forwarded.map(({part}) => ({message_id: original?.id ?? '', part, account: original?.account})),
      ...(this.named.attachments ?? []),
    ]
    return gatherFiles(daemon, this.account, wanted, urgency)
  }
}

function checkCombination(fields: DraftRecord['fields'], before: DraftRecord['fields'] | undefined): void {
  if (fields.reply_to && fields.forward)
    throw badRequest('a draft cannot both answer and forward', 'Give either `reply_to` or `forward`.')
  if ((fields.reply_all || fields.quote) && !fields.reply_to && !fields.forward)
    throw badRequest('`reply_all` and `quote` need a message to answer', 'Give its id as `reply_to`.')
  const origin = ['reply_to', 'forward', 'source_account'] as const
  if (before && origin.some((field) => fields[field] !== before[field]))
    throw badRequest('a draft cannot change which message it answers or forwards', 'Discard it and write a new one.')
}

/** A name goes into the reply only if scrubbing left it whole. */
function derivedRecipients({mail}: VisibleMail, own: string[], all: boolean): {to: Address[]; cc: Address[]} {
  const from = {name: parseAddresses(mail.from)[0]?.name ?? '', address: mail.envelope.sender}
  const {to, cc} = replyRecipients({...mail.envelope, from}, own, all)
  const seen = peopleText(mail)
  // Repeats are dropped from a list, which would tell the agent when it had guessed a redacted address.
  if (mail.hadSecret && cc.some(({address}) => !seen.includes(address.toLowerCase())))
    throw new Refusal('BAD_ADDRESS', 'an address on this mail is redacted', 'Leave out `reply_all`, and give `cc`.')
  const named = ({name, address}: Address): Address => ({name: seen.includes(name.toLowerCase()) ? name : '', address})
  return {to: to.map(named), cc: cc.map(named)}
}

function bodyOf({content}: ParsedDraft): Body {
  const ofType = (type: string): string =>
    content.parts.flatMap(({mimeType, text}) => (mimeType === type ? text : [])).join('\n')
  const [text, html] = [ofType('text/plain'), ofType('text/html')]
  return {text: text || inspectHtml(html).text, html: html || writtenBody(text, 'text').html}
}

import {randomBytes} from 'node:crypto'
import {DAY_MS} from '../../common/time.js'
import {parseAddresses} from '../../mail/address.js'
import {GoogleError, invalid, notFound} from './errors.js'
import {readHeaders, type Threading, withHeaders} from './headers.js'
import type {Mailbox, MessageIds} from './mailbox.js'
import type {Message} from './messages.js'
import {RawSource} from './source.js'
import type {OutboxState} from './state.js'
import type {DraftInput} from './upload.js'

const MAX_RECIPIENTS = 500
const MAX_SENDS_A_DAY = 500

export interface SendAs {
  sendAsEmail: string
  displayName?: string
  /** HTML. */
  signature?: string
  isPrimary?: boolean
  isDefault?: boolean
  verificationStatus?: 'accepted' | 'pending'
}

export interface Draft {
  id: string
  messageId: string
  threadId: string
  raw: Buffer
}

export interface Delivery extends MessageIds {
  draftId: string
  at: number
  /** From To, Cc and Bcc, in lower case. */
  recipients: string[]
  /** As the recipients get it: without Bcc. */
  raw: Buffer
}

/** Drafts and sending, with the headers that Gmail rewrites on the way. */
export class Outbox {
  /** The primary address first. */
  readonly sendAs: [SendAs, ...SendAs[]]
  deliveries: Delivery[] = []
  private draftMessages = new Map<string, string>()
  /** The mail written here, by message id. Unlike incoming mail, it has no other source to be loaded from. */
  private readonly written = new Map<string, Buffer>()

  constructor(
    private readonly mailbox: Mailbox,
    private readonly rateLimited: boolean,
  ) {
    this.sendAs = [{sendAsEmail: mailbox.email, displayName: '', signature: '', isPrimary: true, isDefault: true}]
  }

  addAlias(sendAsEmail: string, details: Omit<SendAs, 'sendAsEmail'> = {}): void {
    this.sendAs.push({sendAsEmail, displayName: '', signature: '', verificationStatus: 'accepted', ...details})
  }

  drafts(): Draft[] {
    return [...this.draftMessages.keys()].flatMap((id) => this.findDraft(id) ?? [])
  }

  draft(id: string): Draft {
    const draft = this.findDraft(id)
    if (!draft) throw notFound()
    return draft
  }

  /** Creates a draft, or with an id replaces its message by a new one. */
  save({id, raw, threadId}: DraftInput): Draft {
    if (!raw) throw invalid('Missing draft message')
    if (id !== undefined) this.draft(id)
    const stamped = this.stamp(raw)
    const message = this.build(stamped, ['DRAFT'], threadId)
    if (id !== undefined) this.discard(id)
    const draftId = id ?? `r${randomBytes(8).readBigInt64BE()}`
    this.draftMessages.set(draftId, message.id)
    this.insert(message, stamped)
    return this.draft(draftId)
  }

  discard(id: string): void {
    const {messageId} = this.draft(id)
    this.draftMessages.delete(id)
    this.written.delete(messageId)
    this.mailbox.deleteMessage(messageId)
  }

  /** New content replaces the draft's whole message, so it is threaded only if it names the thread again. */
  send(input: DraftInput): Delivery {
    if (!input.id) throw invalid('Invalid draft')
    const draft = this.draft(input.id)
    const raw = this.stamp(input.raw ?? draft.raw)
    const recipients = recipientsOf(raw)
    this.checkSendingLimit()
    const labels = recipients.some((address) => this.isOwn(address)) ? ['SENT', 'INBOX', 'UNREAD'] : ['SENT']
    const message = this.build(raw, labels, input.raw ? input.threadId : draft.threadId)
    const delivery = deliveryOf({id: message.id, threadId: message.threadId, draftId: draft.id, at: Date.now()}, raw)
    this.discard(draft.id)
    this.deliveries.push(delivery)
    this.insert(message, raw)
    return delivery
  }

  snapshot(): OutboxState {
    return {
      drafts: [...this.draftMessages],
      written: [...this.written].map(([id, raw]) => [id, raw.toString('base64')]),
      deliveries: this.deliveries.map(({id, threadId, draftId, at}) => ({id, threadId, draftId, at})),
    }
  }

  restore({drafts, written, deliveries}: OutboxState): void {
    this.draftMessages = new Map(drafts)
    for (const [id, base64] of written) {
      const raw = Buffer.from(base64, 'base64')
      this.written.set(id, raw)
      this.mailbox.load(raw, {id})
    }
    this.deliveries = deliveries.map((delivery) => deliveryOf(delivery, this.written.get(delivery.id) ?? Buffer.of()))
  }

  private findDraft(id: string): Draft | undefined {
    const message = this.mailbox.messages.find(this.draftMessages.get(id) ?? '')
    const raw = this.written.get(message?.id ?? '')
    return message && raw && {id, messageId: message.id, threadId: message.threadId, raw}
  }

  private insert(message: Message, raw: Buffer): void {
    this.written.set(message.id, raw)
    this.mailbox.insert(message)
  }

  private build(raw: Buffer, labels: string[], threadId?: string): Message {
    const members = this.mailbox.messages.thread(threadId ?? '')
    if (threadId && members.length === 0) throw notFound()
    const source = new RawSource(raw)
    const message = this.mailbox.build(source, {labels})
    const joins = members.some((member) => answers(source.threading, member.source.threading))
    return {...message, threadId: threadId && joins ? threadId : message.id}
  }

  private stamp(raw: Buffer): Buffer {
    const [from] = parseAddresses(readHeaders(raw)('from'))
    const fallback = this.sendAs.findLast(({isDefault}) => isDefault) ?? this.sendAs[0]
    return withHeaders(raw, {
      ...(from && this.isOwn(from.address) ? {} : {From: fallback.sendAsEmail}),
      Date: new Date().toUTCString().replace('GMT', '+0000'),
      'Message-ID': `<CA${randomBytes(24).toString('base64url')}@mail.gmail.com>`,
    })
  }

  private isOwn(address: string): boolean {
    return this.sendAs.some(
      (alias) => alias.sendAsEmail.toLowerCase() === address.toLowerCase() && alias.verificationStatus !== 'pending',
    )
  }

  private checkSendingLimit(): void {
    const limiting = this.deliveries.at(-MAX_SENDS_A_DAY)
    if (!this.rateLimited || !limiting || limiting.at + DAY_MS <= Date.now()) return
    const until = new Date(limiting.at + DAY_MS).toISOString()
    throw new GoogleError(429, 'rateLimitExceeded', `User-rate limit exceeded.  Retry after ${until} (Mail sending)`)
  }
}

function deliveryOf(facts: Omit<Delivery, 'recipients' | 'raw'>, raw: Buffer): Delivery {
  return {...facts, recipients: recipientsOf(raw), raw: withHeaders(raw, {Bcc: null})}
}

function recipientsOf(raw: Buffer): string[] {
  const header = readHeaders(raw)
  const addresses = ['to', 'cc', 'bcc'].flatMap((name) => parseAddresses(header(name)))
  if (addresses.length === 0) throw invalid('Recipient address required')
  if (addresses.length > MAX_RECIPIENTS) throw invalid('Too many recipients')
  return addresses.map(({address}) => address.toLowerCase())
}

function answers(reply: Threading, original: Threading): boolean {
  const refers = reply.inReplyTo === original.messageId && reply.references.includes(original.messageId)
  return refers && topicOf(reply.subject) === topicOf(original.subject)
}

function topicOf(subject: string): string {
  return subject
    .replace(/^(?:\s*(?:re|fwd?|aw|sv):)+/i, '')
    .replace(/\s+/g, ' ')
    .trim()
}

// One account's mail, and what its owner and its correspondents can do to it behind the daemon's back.
import {randomBytes} from 'node:crypto'
import {sha256} from '../../common/canonical.js'
import {notFound} from './errors.js'
import {type Change, FIRST_HISTORY_ID, History} from './history.js'
import {Labels} from './labels.js'
import {type Message, Messages} from './messages.js'
import {type Delivery, type Draft, Outbox} from './outbox.js'
import type {PubSub} from './pubsub.js'
import {type MailSource, RawSource, type SimpleMail, SimpleSource} from './source.js'
import type {MailboxState, MessageState} from './state.js'
import {Watch} from './watch.js'

export type MailInput = Buffer | string | SimpleMail

export interface Placement {
  /** Names or ids; a label that does not exist is created. INBOX and UNREAD by default. */
  labels?: readonly string[]
  date?: Date | number
  threadId?: string
  /** Gives the mail the same id in every run, and is how a restored mailbox recognises it. */
  key?: string
  id?: string
}

export interface MessageIds {
  id: string
  threadId: string
}

export interface Surroundings {
  pubsub: PubSub
  rateLimited: boolean
  onChange(): void
}

export class Mailbox {
  readonly labels: Labels
  readonly messages = new Messages()
  readonly history = new History()
  readonly outbox: Outbox
  readonly watch: Watch
  /** When the mailbox was first made. It survives a restore, so that mail dated from it keeps its dates. */
  createdAt = Date.now()
  revocations = 0
  private sourceDigest = ''
  private lastArrival = 0
  /** How messages differ from what `load` would make of them. Null for a deleted one. */
  private changes = new Map<string, MessageState | null>()

  constructor(
    readonly email: string,
    private readonly surroundings: Surroundings,
  ) {
    this.labels = new Labels(surroundings.onChange)
    this.outbox = new Outbox(this, surroundings.rateLimited)
    this.watch = new Watch(email, surroundings.pubsub, surroundings.rateLimited)
  }

  /** A mail arrives: it enters history and is announced to a watch. */
  async deliver(mail: MailInput, placement: Placement = {}): Promise<MessageIds> {
    const message = this.build(mail, placement)
    if (!this.messages.find(message.id)) this.insert(message)
    return {id: message.id, threadId: message.threadId}
  }

  /** A mail that was there all along, so it makes no history. It takes on the changes that were saved for it. */
  load(mail: MailInput | RawSource, placement: Placement = {}): MessageIds {
    const id = this.idOf(placement)
    const saved = this.changes.get(id)
    const message = this.build(mail, {...placement, id, ...(saved && {...saved, labels: saved.labelIds})})
    message.historyId = saved?.historyId ?? FIRST_HISTORY_ID
    if (saved !== null && !this.messages.find(id)) this.messages.add(message)
    return {id, threadId: message.threadId}
  }

  /** Loads many mails cheaply, the first of them newest and each a minute older. Returns their ids. */
  seed(count: number, make: (index: number) => SimpleMail & Placement = numberedMail): string[] {
    const [now, first] = [Date.now(), this.messages.size]
    return Array.from({length: count}, (_, index) => {
      const mail = make(index)
      const {labels, threadId, date = now - (index + 1) * 60_000, key = `seed ${first + index}`} = mail
      return this.load(mail, {labels, threadId, date, key}).id
    })
  }

  /** Whether mail with this key has ever arrived, also before a restore. */
  hasReceived(key: string): boolean {
    return this.changes.has(this.idFor(key))
  }

  /** History cannot describe a change in what was loaded, so that expires it. */
  noteSource(digest: string): void {
    if (this.sourceDigest && this.sourceDigest !== digest) this.history.expire()
    this.sourceDigest = digest
    this.surroundings.onChange()
  }

  message(id: string): Message {
    const message = this.messages.find(id)
    if (!message) throw notFound()
    return message
  }

  labelsOf(id: string): string[] {
    return this.message(id).labelIds.map((labelId) => this.labels.get(labelId).name)
  }

  /** Takes names or ids. Adding TRASH or SPAM takes the mail out of the inbox. */
  modify(id: string, {add = [], remove = []}: {add?: readonly string[]; remove?: readonly string[]}): void {
    const message = this.message(id)
    const adding = this.labelIds(add)
    const removing = remove.map((name) => this.labels.find(name)?.id)
    if (adding.includes('TRASH') || adding.includes('SPAM')) removing.push('INBOX')
    const added = adding.filter((label) => !message.labelIds.includes(label) && !removing.includes(label))
    const removed = message.labelIds.filter((label) => removing.includes(label))
    message.labelIds = [...message.labelIds.filter((label) => !removed.includes(label)), ...added]
    if (added.length > 0) this.record(message, 'labelAdded', added)
    if (removed.length > 0) this.record(message, 'labelRemoved', removed)
  }

  createLabel(name: string): string {
    return this.labels.create({name}).id
  }

  renameLabel(idOrName: string, name: string): void {
    this.labels.patch(this.labels.find(idOrName)?.id ?? idOrName, {name})
  }

  /** Google does not promise history for the messages that lose a deleted label, so there is none. */
  deleteLabel(idOrName: string): void {
    const id = this.labels.find(idOrName)?.id ?? idOrName
    this.labels.delete(id)
    for (const message of this.messages.newestFirst()) {
      if (!message.labelIds.includes(id)) continue
      message.labelIds = message.labelIds.filter((label) => label !== id)
      this.changes.set(message.id, stateOf(message))
    }
    this.surroundings.onChange()
  }

  deleteMessage(id: string): void {
    const message = this.message(id)
    this.messages.remove(message)
    this.record(message, 'messageDeleted')
  }

  drafts(): Draft[] {
    return this.outbox.drafts()
  }

  /** Every mail that left, oldest first. */
  sent(): Delivery[] {
    return [...this.outbox.deliveries]
  }

  async createDraft(mail: MailInput, threadId?: string): Promise<Draft> {
    return this.outbox.save({raw: await this.compose(mail), threadId})
  }

  /** Replaces a draft's content, or rewrites its raw text. */
  async editDraft(id: string, edit: MailInput | ((raw: string) => string)): Promise<Draft> {
    const {raw, threadId} = this.outbox.draft(id)
    const mail = typeof edit === 'function' ? edit(raw.toString()) : edit
    return this.outbox.save({id, raw: await this.compose(mail), threadId})
  }

  sendDraft(id: string): Delivery {
    return this.outbox.send({id})
  }

  deleteDraft(id: string): void {
    this.outbox.discard(id)
  }

  /** Every history id given out so far now answers 404. */
  expireHistory(): void {
    this.history.expire()
    this.surroundings.onChange()
  }

  /** Ends every token given out so far, as the owner can in their Google account. */
  revoke(): void {
    this.revocations++
  }

  snapshot(): MailboxState {
    const {email, createdAt, sourceDigest} = this
    const parts = {labels: this.labels.snapshot(), history: this.history.snapshot(), outbox: this.outbox.snapshot()}
    return {email, createdAt, sourceDigest, changes: [...this.changes], ...parts}
  }

  /** For an empty mailbox, before its mail is loaded again. */
  restore(state: MailboxState): void {
    this.createdAt = state.createdAt
    this.sourceDigest = state.sourceDigest
    this.changes = new Map(state.changes)
    this.labels.restore(state.labels)
    this.history.restore(state.history)
    this.outbox.restore(state.outbox)
  }

  insert(message: Message): void {
    this.messages.add(message)
    this.record(message, 'messageAdded')
  }

  build(mail: MailInput | RawSource, {labels = ['INBOX', 'UNREAD'], ...placement}: Placement): Message {
    const id = this.idOf(placement)
    const date = Number(placement.date ?? (isSimple(mail) ? mail.date : undefined) ?? this.arrivalTime())
    const source = this.sourceOf(mail, id, date)
    const threadId = placement.threadId ?? this.messages.threadReferredTo(source.threading) ?? id
    return {id, threadId, date, source, labelIds: this.labelIds(labels), historyId: this.history.id}
  }

  idFor(key: string): string {
    return sha256(`${this.email} ${key}`).slice(0, 16)
  }

  private idOf({id, key}: Placement): string {
    return id ?? (key === undefined ? randomBytes(8).toString('hex') : this.idFor(key))
  }

  /** Never the same twice, so that mails delivered in a row keep their order. */
  private arrivalTime(): number {
    this.lastArrival = Math.max(Date.now(), this.lastArrival + 0.001)
    return this.lastArrival
  }

  private sourceOf(mail: MailInput | RawSource, id: string, date: number): MailSource {
    if (!isSimple(mail)) return mail instanceof RawSource ? mail : new RawSource(Buffer.from(mail))
    const parent = this.messages.find(mail.inReplyTo ?? '')?.source.threading
    return new SimpleSource(mail, {id, owner: this.email, date, parent})
  }

  private compose(mail: MailInput): Promise<Buffer> {
    return this.sourceOf(isSimple(mail) ? {from: this.email, verified: null, ...mail} : mail, 'draft', Date.now()).raw()
  }

  private labelIds(names: readonly string[]): string[] {
    return [...new Set(names.map((name) => this.labels.find(name)?.id ?? this.createLabel(name)))]
  }

  private record(message: Message, type: Change['type'], labelIds?: string[]): void {
    const change = {type, message: {id: message.id, threadId: message.threadId, labelIds: message.labelIds}, labelIds}
    this.history.record(change)
    message.historyId = this.history.id
    if (type !== 'messageDeleted') this.changes.set(message.id, stateOf(message))
    else if (message.labelIds.includes('DRAFT')) this.changes.delete(message.id)
    else this.changes.set(message.id, null)
    this.surroundings.onChange()
    this.watch.changed(change, this.history.id)
  }
}

function isSimple(mail: MailInput | RawSource): mail is SimpleMail {
  return typeof mail !== 'string' && !Buffer.isBuffer(mail) && !(mail instanceof RawSource)
}

function stateOf({threadId, date, labelIds, historyId}: Message): MessageState {
  return {threadId, date, labelIds, historyId}
}

function numberedMail(index: number): SimpleMail {
  return {
    from: `Sender ${index % 500} <sender${index % 500}@example.org>`,
    subject: `Note ${index}`,
    text: `Hello,\n\nHere are the notes on item ${index}. Tell me what you think.\n`,
  }
}

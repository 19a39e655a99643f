// The agent's own drafts. They live in Gmail, where the owner can edit them, so each use reads them afresh.

import type {DraftFields, WireDraft} from '../../client/wire/areas/acting.js'
import {digestOf} from '../../common/canonical.js'
import {Refusal} from '../../common/refusal.js'
import {HOUR_MS} from '../../common/time.js'
import {formatAddress} from '../../mail/address.js'
import {composeMime} from '../../mail/compose/mime.js'
import {type ParsedDraft, parseDraft} from '../../mail/compose/parse.js'
import {gmailUrl} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import {type Desk, deskOf} from '../approvals/desk.js'
import {type Daemon, perDaemon} from '../context.js'
import type {GmailMessage} from '../gmail/client.js'
import {undefinedIfGone} from '../gmail/errors.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {partsDigest, textDigest, wordingOf} from './edits.js'
import {type DraftRecord, DraftRows} from './rows.js'
import {loadSources, scrubbedOriginal} from './sources.js'
import {type DraftFacts, type DraftView, viewDraft} from './view.js'
import {Writer} from './write.js'

/** A draft as Gmail has it now. */
export interface LiveDraft {
  record: DraftRecord
  message: GmailMessage
  raw: Buffer
  parsed: ParsedDraft
  isEdited: boolean
}

export function agentPatience(): Urgency {
  return urgency('agent', 25_000)
}

export function draftKey(id: string): string {
  return `draft ${id}`
}

export function draftUrl(account: string, {id}: GmailMessage): string {
  return gmailUrl(account, id).replace('#all/', '#drafts?compose=')
}

export function noSuchDraft(): Refusal {
  const hint = 'Use the id and account that `POST /drafts` returned. A draft that was sent or deleted is gone.'
  return new Refusal('NOT_FOUND', 'there is no such draft', hint)
}

/** Whatever Gmail answers for a draft's id, a mail that was sent or trashed must not be sent or deleted through it. */
export function isStillDraft({labelIds = ['DRAFT']}: GmailMessage): boolean {
  return labelIds.includes('DRAFT') && !labelIds.includes('SENT') && !labelIds.includes('TRASH')
}

export class Drafts {
  readonly rows: DraftRows
  private readonly desk: Desk
  private savedAt: number[] = []

  constructor(private readonly daemon: Daemon) {
    this.rows = new DraftRows(daemon.store)
    this.desk = deskOf(daemon)
  }

  async create(account: Account, fields: DraftFields, author: DraftRecord['author'] = 'agent'): Promise<WireDraft> {
    const patience = agentPatience()
    const written = await new Writer(this.daemon, account, fields, patience).write()
    const raw = await composeMime(written.mail)
    const parsed = await parseDraft(account.email, raw)
    if (author === 'agent') this.countSave()
    const {id, message} = await account.gmail.createDraft({raw, threadId: written.threadId}, agentPatience())
    const record = {
      ...written.record,
      account: account.email,
      id,
      author,
      wording: wordingOf(parsed.content),
      ownParts: partsDigest(parsed.content),
      knownText: textDigest(parsed.content),
      edited: false,
    }
    this.rows.put(record, this.daemon.now())
    return this.wireView({record, message, raw, parsed, isEdited: false})
  }

  async read(account: Account, id: string): Promise<WireDraft> {
    return this.inTurn(account, id, async () => this.wireView(await this.agentsOwn(account, id)))
  }

  revise(account: Account, id: string, fields: DraftFields): Promise<WireDraft> {
    return this.inTurn(account, id, async () => {
      this.assertNotInDoubt(account, id)
      const revised = await this.save(account, await this.agentsOwn(account, id), fields)
      await this.refreshCard(account, id)
      return this.wireView(revised)
    })
  }

  discard(account: Account, id: string): Promise<void> {
    return this.inTurn(account, id, async () => {
      this.assertNotInDoubt(account, id)
      if ((await this.agentsOwn(account, id)).isEdited) {
        const hint = 'Leave it, or ask the owner to delete it in Gmail.'
        throw new Refusal('CONFLICT', 'the owner has edited this draft, and deleting it cannot be undone', hint)
      }
      await this.delete(account, id, agentPatience())
      const card = this.desk.ledger.latest(account.email, draftKey(id))
      if (card?.status !== 'pending') return
      this.desk.ledger.move(card.id, {status: 'rejected', decidedBy: 'agent', reason: 'The agent discarded the draft.'})
    })
  }

  async delete(account: Account, id: string, patience: Urgency): Promise<void> {
    await account.gmail.deleteDraft(id, patience).catch(undefinedIfGone)
    this.rows.delete(account.email, id)
  }

  /** Undefined when the draft is not Postmaster's, or Gmail no longer has it. */
  async fetch(account: Account, id: string, patience: Urgency): Promise<LiveDraft | undefined> {
    const record = this.rows.get(account.email, id)
    const draft = record && (await account.gmail.draft(id, 'raw', patience).catch(undefinedIfGone))
    if (!draft || !isStillDraft(draft.message)) return undefined
    const {raw: encoded = '', ...message} = draft.message
    const raw = Buffer.from(encoded, 'base64url')
    const parsed = await parseDraft(account.email, raw)
    return {record, message, raw, parsed, isEdited: record.edited || wordingOf(parsed.content) !== record.wording}
  }

  async agentsOwn(account: Account, id: string): Promise<LiveDraft> {
    const isOwn = this.rows.get(account.email, id)?.author === 'agent'
    return (isOwn && (await this.fetch(account, id, agentPatience()))) || Promise.reject(noSuchDraft())
  }

  async view(live: LiveDraft, patience: Urgency): Promise<DraftFacts & DraftView> {
    const sources = await loadSources(this.daemon, live.record.sources, patience)
    const mail = sources.find(({role}) => role !== 'attachment')?.visible
    const facts = {...live, sources, original: mail && scrubbedOriginal(this.daemon, mail)}
    return {...facts, ...viewDraft(facts, this.daemon.accounts.scrubbing.checker)}
  }

  inTurn<T>(account: Account, id: string, work: () => Promise<T>): Promise<T> {
    return this.desk.inTurn({account: account.email, key: draftKey(id)}, work)
  }

  private async save(account: Account, live: LiveDraft, fields: DraftFields): Promise<LiveDraft> {
    const written = await new Writer(this.daemon, account, fields, agentPatience(), live).write()
    const raw = await composeMime(written.mail)
    const parsed = await parseDraft(account.email, raw)
    const {isEdited} = live
    const old = {...live.record, heldSecret: isEdited && (await this.view(live, agentPatience())).hasSecret}
    const both = new Map([...written.record.sources, ...old.sources].map((source) => [digestOf(source), source]))
    this.countSave()
    // Should the daemon die before Gmail answers, the record must already name all that the draft may carry.
    this.rows.put({...old, sources: [...both.values()]}, this.daemon.now())
    const threadId = written.threadId
    const saved = await account.gmail.updateDraft(old.id, {raw, threadId}, agentPatience()).catch(undefinedIfGone)
    if (!saved) throw noSuchDraft()
    const sources = isEdited ? [...both.values()] : written.record.sources
    const isOwn = !written.keepsBody || partsDigest(live.parsed.content) === old.ownParts
    const digests = {wording: wordingOf(parsed.content), ownParts: isOwn ? partsDigest(parsed.content) : ''}
    const record = {...old, ...written.record, ...digests, sources, edited: isEdited}
    this.rows.put(record, this.daemon.now())
    return {record, message: saved.message, raw, parsed, isEdited}
  }

  /** If this fails, the card catches up by itself, and its old version can no longer send anything. */
  private async refreshCard(account: Account, id: string): Promise<void> {
    const card = this.desk.ledger.latest(account.email, draftKey(id))
    if (card?.status !== 'pending') return
    await this.desk.refresh(card, agentPatience()).catch(() => this.desk.ledger.rows.flag(card.id))
  }

  private assertNotInDoubt(account: Account, id: string): void {
    const status = this.desk.ledger.latest(account.email, draftKey(id))?.status
    if (status !== 'unknown' && status !== 'running') return
    throw new Refusal('CONFLICT', 'this draft may already have been sent', 'Leave it until the owner has looked.')
  }

  private countSave(): void {
    const now = this.daemon.now()
    const most = this.daemon.seals.policy.limits.drafts_per_hour
    this.savedAt = this.savedAt.filter((at) => at > now - HOUR_MS)
    if (this.savedAt.length >= most) {
      const seconds = Math.ceil(((this.savedAt[0] ?? now) + HOUR_MS - now) / 1000)
      throw new Refusal('BUSY', `${most} drafts were saved within an hour`, `Try again in ${seconds} s.`, seconds)
    }
    this.savedAt.push(now)
  }

  private async wireView(live: LiveDraft): Promise<WireDraft> {
    const {shown, body, quoted, note} = await this.view(live, agentPatience())
    const {account, id, fields} = live.record
    const knownText = textDigest(live.parsed.content)
    if (knownText !== live.record.knownText) this.rows.put({...live.record, knownText}, this.daemon.now())
    const card = this.desk.ledger.latest(account, draftKey(id))
    return {
      ...{id, account, from: formatAddress(shown.from), subject: shown.subject, body, quoted_text: quoted},
      ...{to: shown.to.map(formatAddress), cc: shown.cc.map(formatAddress), bcc: shown.bcc.map(formatAddress)},
      attachments: shown.attachments.map(({filename, mimeType, size}) => ({filename, mime_type: mimeType, size})),
      ...{reply_to: fields.reply_to, forward: fields.forward, edited_by_owner: live.isEdited, note},
      approval_id: card?.id,
      owner_note: card?.ownerNote,
      gmail_url: draftUrl(account, live.message),
    }
  }
}

export const draftsOf = perDaemon((daemon) => new Drafts(daemon))

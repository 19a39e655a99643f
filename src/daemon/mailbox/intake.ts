// The only writer of mail rows. Raw mail ends here: it is checked in memory, and only the result is stored.
import {soleSender} from '../../mail/envelope.js'
import {allParts, missingBodyParts, typeParameter} from '../../mail/text/parts.js'
import type {MailPart} from '../../mail/types.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import type {Format, GmailMessage} from '../gmail/client.js'
import type {Urgency} from '../gmail/quota.js'
import {GroupCommit} from '../store/group-commit.js'
import {afterChange, type HistoryChange, isEarlier, withLabels} from './history.js'
import {type MailRow, type StoredContent, UNCHECKED, unfetchedRow} from './rows.js'
import type {Scrubbing} from './scrubbing.js'
import {type VisibilityRules, visibilityOf} from './visibility.js'

/** What happened while a fetch was under way, which its answer may predate. */
interface Meanwhile {
  epoch: number
  changes: HistoryChange[]
}

function handlesOf(payload: MailPart): StoredContent['handles'] {
  const parts = allParts(payload).filter(({part}) => part.body?.attachmentId)
  return Object.fromEntries(
    parts.map(({part}) => [
      part.partId ?? '',
      {attachmentId: part.body?.attachmentId, charset: typeParameter(part, 'charset')},
    ]),
  )
}

export class Intake {
  private readonly fetches = new Set<Meanwhile>()
  private readonly commits: GroupCommit

  constructor(
    private readonly core: Core,
    private readonly account: Account,
    private readonly scrubbing: Scrubbing,
  ) {
    this.commits = new GroupCommit(core.store)
  }

  get rules(): VisibilityRules {
    return {
      blockedLabelIds: this.account.labels.blockedIds,
      blocksSender: (address) => this.scrubbing.blocksSender(address),
      isReleased: (id) => this.account.rows.isReleased(id),
      versionFor: (withheld) => this.scrubbing.versionFor(withheld),
    }
  }

  /** Stores what `fetch` brings. Returns false if the cursor expired meanwhile, so nothing was kept. */
  async take(fetch: () => Promise<GmailMessage[]>, format: Format, urgency: Urgency): Promise<boolean> {
    const {sync, labels} = this.account
    const meanwhile: Meanwhile = {epoch: sync.epoch, changes: []}
    this.fetches.add(meanwhile)
    try {
      const messages = await fetch()
      if (format === 'full') for (const message of messages) await this.inlineLargeBodies(message, urgency)
      // A label made since the last sync could be a blocked one.
      const isNew = (id: string): boolean => id.startsWith('Label_') && !labels.has(id)
      if (messages.some((message) => message.labelIds?.some(isNew))) await labels.refresh(urgency)
      return await this.commits.write(() => {
        if (meanwhile.epoch !== sync.epoch || sync.stopped) return false
        for (const message of messages) this.store(message, format, meanwhile)
        return true
      })
    } finally {
      this.fetches.delete(meanwhile)
    }
  }

  apply(changes: HistoryChange[]): void {
    const {rows, labels} = this.account
    for (const change of changes) {
      for (const meanwhile of this.fetches) meanwhile.changes.push(change)
      const row = rows.get(change.id)
      const blocks = change.kind !== 'unlabelled' && change.labelIds.some((id) => labels.blockedIds.has(id))
      if (change.kind === 'deleted') this.remove(change.id)
      else if (row) this.save(afterChange(row, change))
      else if (change.kind === 'added' || blocks) this.save(unfetchedRow(change.id, change.threadId, change.labelIds))
    }
  }

  /** Writes a row, and purges the mail's text if the row hides it. */
  save(row: MailRow): void {
    const {rows} = this.account
    const visibility = visibilityOf(row, this.rules)
    const mustPurge = row.subject !== null && visibility !== 'visible' && visibility !== 'unchecked'
    this.core.store.transaction(() => {
      rows.setBlocked(row, visibility === 'blocked label' || visibility === 'blocked sender')
      if (mustPurge) return this.purge({...row, ...UNCHECKED})
      rows.put(row)
      if (row.subject !== null) this.core.bus.emit('mail-changed', {account: this.account, id: row.id})
    })
  }

  remove(id: string): void {
    const row = this.account.rows.get(id)
    this.core.store.transaction(() => {
      this.account.rows.delete(id)
      if (row?.subject != null) this.core.bus.emit('mail-purged', {account: this.account, id})
    })
  }

  private purge(row: MailRow): void {
    this.account.rows.put({...row, triage: null})
    this.account.rows.deleteContent(row.id)
    this.core.bus.emit('mail-purged', {account: this.account, id: row.id})
  }

  async inlineLargeBodies({id, payload}: GmailMessage, urgency: Urgency): Promise<void> {
    for (const part of payload ? missingBodyParts(payload) : []) {
      const bytes = await this.account.gmail.attachment(id, part.body?.attachmentId ?? '', urgency)
      const {fillBody} = await import('../../mail/raw/charset.js')
      fillBody(part, bytes)
    }
  }

  private store(message: GmailMessage, format: Format, meanwhile: Meanwhile): void {
    const changes = meanwhile.changes.filter(({id}) => id === message.id)
    if (changes.some(({kind}) => kind === 'deleted')) return
    const row = changes.reduce(afterChange, this.rowFor(message, meanwhile.epoch))
    const body = format === 'full' ? message.payload : undefined
    if (body && visibilityOf(row, this.rules) === 'unchecked') this.check(row, body)
    else this.save(row)
  }

  private rowFor(message: GmailMessage, epoch: number): MailRow {
    const known = this.account.rows.get(message.id) ?? unfetchedRow(message.id, message.threadId, [])
    // Also of mail in the trash, which is never checked: replies to a blocked sender lose their quotes.
    const sender = known.sender || soleSender(message.payload?.headers ?? [])
    const fetched = {...known, epoch, sender, date: Number(message.internalDate ?? known.date)}
    const historyId = String(message.historyId ?? known.historyId)
    if (known.epoch === epoch && isEarlier(historyId, known.historyId)) return fetched
    // Only history takes the blocked label off, since a fetch cannot tell that from the label's deletion.
    const blocks = known.labelIds.filter((id) => this.account.labels.blockedIds.has(id))
    return withLabels({...fetched, historyId, labelIds: message.labelIds ?? []}, blocks, [])
  }

  private check(row: MailRow, payload: MailPart): void {
    const {rows} = this.account
    const checked = this.scrubbing.checker.check(payload, {released: rows.isReleased(row.id)})
    // What was made from a stale result may hold what the scrubber now removes.
    if (row.subject !== null) this.purge({...row, ...UNCHECKED})
    const base = {...row, ...UNCHECKED, triage: row.subject === null ? row.triage : null}
    if (checked.verdict === 'withheld') {
      const {sender, reason} = checked
      this.save({...base, sender, withheld: reason, version: this.scrubbing.versionFor(reason)})
      return
    }
    const {from, subject, envelope} = checked.mail
    const {sender, senderVerified: verified} = envelope
    rows.setBlocked(row, false)
    rows.put({...base, sender, verified, from, subject, version: this.scrubbing.versionFor(null)})
    rows.deleteContent(row.id)
    rows.putContent(row.id, {mail: checked.mail, handles: handlesOf(payload)})
    this.core.bus.emit('mail-stored', {account: this.account, id: row.id})
  }
}

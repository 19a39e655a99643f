// One account's mail in the store. These rows are unchecked: anything for the agent goes through Mailbox.
import type {ScrubbedMail, ScrubbedText, WithheldReason} from '../../mail/types.js'
import type {Triage} from '../../mail/view.js'
import type {SqlValue, Store} from '../store/store.js'

export interface MailRow {
  id: string
  threadId: string
  labelIds: string[]
  /** The point in Gmail's history that `labelIds` reflects. */
  historyId: string
  /** The sync epoch in which all of `labelIds` was read; -1 when only history has mentioned the mail. */
  epoch: number
  /** Epoch milliseconds; 0 until the mail is fetched. */
  date: number
  sender: string
  /** The scrubber's version, or null when there is no checked result. */
  version: string | null
  withheld: WithheldReason | null
  from: ScrubbedText | null
  subject: ScrubbedText | null
  /** Whether Google verified the sender of a checked mail. */
  verified: boolean
  triage: Triage | null
}

/** A scrubbed mail, with the handles that save a second fetch when an attachment is asked for. */
export interface StoredContent {
  mail: ScrubbedMail
  handles: Record<string, {attachmentId?: string; charset: string}>
}

type StoredRow = Omit<MailRow, 'labelIds' | 'verified' | 'triage'> & {
  labels: string
  verified: number
  triage: string | null
}

const SELECT = `SELECT id, thread_id AS threadId, labels, history_id AS historyId, epoch, date, sender, version, withheld,
  from_text AS "from", subject, triage, verified FROM messages WHERE account = ?`

export function migrateMailbox(store: Store): void {
  store.migrate('mailbox', [
    `CREATE TABLE messages (
      account TEXT NOT NULL, id TEXT NOT NULL, thread_id TEXT NOT NULL, labels TEXT NOT NULL, history_id TEXT NOT NULL,
      epoch INTEGER NOT NULL, date INTEGER NOT NULL, sender TEXT NOT NULL, version TEXT, withheld TEXT,
      from_text TEXT, subject TEXT, triage TEXT, PRIMARY KEY (account, id));
    CREATE INDEX messages_by_thread ON messages (account, thread_id, date);
    CREATE INDEX messages_by_date ON messages (account, date);
    CREATE INDEX messages_by_sender ON messages (account, sender);
    CREATE TABLE contents (account TEXT NOT NULL, id TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (account, id));
    CREATE TABLE attachment_texts (
      account TEXT NOT NULL, id TEXT NOT NULL, part TEXT NOT NULL, result TEXT NOT NULL, PRIMARY KEY (account, id, part));
    CREATE TABLE known_threads (account TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (account, id));
    CREATE TABLE blocked_mail (account TEXT NOT NULL, id TEXT NOT NULL, thread_id TEXT NOT NULL, PRIMARY KEY (account, id));
    CREATE INDEX blocked_mail_by_thread ON blocked_mail (account, thread_id);
    CREATE TABLE releases (account TEXT NOT NULL, id TEXT NOT NULL, mac TEXT NOT NULL, PRIMARY KEY (account, id));`,
    `ALTER TABLE messages ADD COLUMN verified INTEGER NOT NULL DEFAULT 0;
    UPDATE messages SET verified = 1
      WHERE (account, id) IN (SELECT account, id FROM contents WHERE content ->> '$.mail.envelope.senderVerified');`,
  ])
}

export const UNCHECKED = {version: null, withheld: null, from: null, subject: null, verified: false} as const

export function unfetchedRow(id: string, threadId: string, labelIds: string[]): MailRow {
  return {id, threadId, labelIds, historyId: '0', epoch: -1, date: 0, sender: '', triage: null, ...UNCHECKED}
}

/** Field by field, because spreading the driver's objects is several times slower. */
function parseRow(row: StoredRow): MailRow {
  const {id, threadId, historyId, epoch, date, sender, version, withheld, from, subject} = row
  const [labelIds, triage] = [JSON.parse(row.labels), row.triage ? JSON.parse(row.triage) : null]
  const verified = row.verified === 1
  return {id, threadId, labelIds, historyId, epoch, date, sender, version, withheld, from, subject, verified, triage}
}

export class MailRows {
  constructor(
    private readonly store: Store,
    private readonly account: string,
  ) {}

  get(id: string): MailRow | undefined {
    const row = this.store.get<StoredRow>(`${SELECT} AND id = ?`, this.account, id)
    return row && parseRow(row)
  }

  /** Oldest first. */
  inThread(threadId: string): MailRow[] {
    return this.select('AND thread_id = ? ORDER BY date, rowid', threadId)
  }

  /** The members of a thread that only history or a listing has mentioned. */
  unfetchedIn(threadId: string): MailRow[] {
    return this.select('AND thread_id = ? AND date = 0', threadId)
  }

  /** Newest first. */
  since(date: number, limit: number): MailRow[] {
    return this.select('AND date >= ? ORDER BY date DESC LIMIT ?', date, limit)
  }

  withLabel(labelId: string): MailRow[] {
    return this.select('AND instr(labels, ?)', JSON.stringify(labelId))
  }

  fromSender(sender: string): MailRow[] {
    return this.select('AND sender = ?', sender)
  }

  senders(): string[] {
    const rows = this.store.all<{sender: string}>(
      'SELECT DISTINCT sender FROM messages WHERE account = ?',
      this.account,
    )
    return rows.map(({sender}) => sender)
  }

  /** The oldest mail beyond the newest `kept`, a batch at a time. Blocked mail stays, so that it can be labelled again. */
  surplus(kept: number): MailRow[] {
    const clauses = `AND date > 0 AND id NOT IN (SELECT id FROM blocked_mail WHERE account = ?1)
      ORDER BY date DESC LIMIT 1000 OFFSET ?2`
    return this.select(clauses, kept)
  }

  put(row: MailRow): void {
    this.store.run(
      `INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        thread_id = ?3, labels = ?4, history_id = ?5, epoch = ?6, date = ?7, sender = ?8, version = ?9, withheld = ?10,
        from_text = ?11, subject = ?12, triage = ?13, verified = ?14`,
      ...[this.account, row.id, row.threadId, JSON.stringify(row.labelIds), row.historyId, row.epoch, row.date],
      ...[row.sender, row.version, row.withheld, row.from, row.subject, row.triage && JSON.stringify(row.triage)],
      Number(row.verified),
    )
  }

  delete(id: string): void {
    this.deleteContent(id)
    this.store.run('DELETE FROM messages WHERE account = ? AND id = ?', this.account, id)
  }

  content(id: string): StoredContent | undefined {
    const row = this.store.get<{content: string}>(
      'SELECT content FROM contents WHERE account = ? AND id = ?',
      this.account,
      id,
    )
    return row && JSON.parse(row.content)
  }

  putContent(id: string, content: StoredContent): void {
    this.store.run('INSERT INTO contents VALUES (?, ?, ?)', this.account, id, JSON.stringify(content))
  }

  deleteContent(id: string): void {
    this.store.run('DELETE FROM contents WHERE account = ? AND id = ?', this.account, id)
    this.store.run('DELETE FROM attachment_texts WHERE account = ? AND id = ?', this.account, id)
  }

  /** Whether every member of the thread has a row. History keeps that true once it is. */
  knowsThread(id: string): boolean {
    return this.store.get('SELECT 1 FROM known_threads WHERE account = ? AND id = ?', this.account, id) !== undefined
  }

  setKnowsThread(id: string, known: boolean): void {
    const sql = known
      ? 'INSERT OR IGNORE INTO known_threads VALUES (?, ?)'
      : 'DELETE FROM known_threads WHERE account = ? AND id = ?'
    this.store.run(sql, this.account, id)
  }

  forgetThreads(): void {
    this.store.run('DELETE FROM known_threads WHERE account = ?', this.account)
  }

  /** The mark outlives the mail's deletion, because replies still quote it. */
  setBlocked({id, threadId}: {id: string; threadId: string}, blocked: boolean): void {
    if (blocked) this.store.run('INSERT OR REPLACE INTO blocked_mail VALUES (?, ?, ?)', this.account, id, threadId)
    else this.store.run('DELETE FROM blocked_mail WHERE account = ? AND id = ?', this.account, id)
  }

  threadHoldsBlocked(threadId: string): boolean {
    return (
      this.store.get('SELECT 1 FROM blocked_mail WHERE account = ? AND thread_id = ?', this.account, threadId) !==
      undefined
    )
  }

  isReleased(id: string): boolean {
    const row = this.store.get<{mac: string}>('SELECT mac FROM releases WHERE account = ? AND id = ?', this.account, id)
    return row !== undefined && this.store.hasMac('release', [this.account, id], row.mac)
  }

  release(id: string): void {
    this.store.run(
      'INSERT OR REPLACE INTO releases VALUES (?, ?, ?)',
      this.account,
      id,
      this.store.mac('release', [this.account, id]),
    )
  }

  private select(clauses: string, ...values: SqlValue[]): MailRow[] {
    return this.store.all<StoredRow>(`${SELECT} ${clauses}`, this.account, ...values).map(parseRow)
  }
}

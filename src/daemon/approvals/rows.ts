// Approvals in the store. A row whose MAC is wrong does not exist.
import {DAY_MS} from '../../common/time.js'
import type {SqlValue, Store} from '../store/store.js'
import type {ApprovalRecord, ApprovalStatus} from './types.js'

const KEPT_MS = 30 * DAY_MS
const KEPT_CLOSED = 2000

export class ApprovalRows {
  constructor(private readonly store: Store) {
    store.migrate('approvals', [
      `CREATE TABLE approvals (
        id TEXT PRIMARY KEY, account TEXT NOT NULL, key TEXT NOT NULL, status TEXT NOT NULL, expires_at INTEGER NOT NULL,
        closed_at INTEGER, sent_id TEXT, card_id TEXT NOT NULL, mac TEXT NOT NULL, record TEXT NOT NULL);
      CREATE INDEX approvals_by_key ON approvals (account, key);
      CREATE INDEX approvals_by_card ON approvals (card_id);
      CREATE INDEX approvals_by_status ON approvals (status, expires_at);
      CREATE TABLE approval_mails (
        account TEXT NOT NULL, approval TEXT NOT NULL, mail TEXT NOT NULL, PRIMARY KEY (approval, mail)) WITHOUT ROWID;
      CREATE INDEX approval_mails_by_mail ON approval_mails (mail);
      CREATE TABLE approvals_to_check (approval TEXT PRIMARY KEY);`,
    ])
  }

  get(id: string): ApprovalRecord | undefined {
    return this.select('id = ?', id).find((record) => record.id === id)
  }

  latest(account: string, key: string): ApprovalRecord | undefined {
    const [found] = this.select('account = ? AND key = ? ORDER BY rowid DESC LIMIT 1', account, key)
    return found?.account === account && found.key === key ? found : undefined
  }

  onCard(cardId: string): ApprovalRecord | undefined {
    return this.select('card_id = ? ORDER BY rowid DESC LIMIT 1', cardId).find((record) => record.cardId === cardId)
  }

  /** Oldest first. */
  withStatus(...statuses: ApprovalStatus[]): ApprovalRecord[] {
    const found = this.select('status IN (SELECT value FROM json_each(?)) ORDER BY rowid', JSON.stringify(statuses))
    return found.filter(({status}) => statuses.includes(status))
  }

  /** Newest first. */
  closed(limit: number): ApprovalRecord[] {
    return this.select(
      "closed_at NOT NULL AND status != 'superseded' ORDER BY closed_at DESC, rowid DESC LIMIT ?",
      limit,
    )
  }

  /** Whether a sent mail is already the outcome of an approval. */
  claims(account: string, sentId: string): boolean {
    return this.store.get('SELECT 1 FROM approvals WHERE account = ? AND sent_id = ?', account, sentId) !== undefined
  }

  put(record: ApprovalRecord): void {
    const {id, account, key, status, expiresAt, closedAt = null, result, mailIds} = record
    const json = JSON.stringify(record)
    this.store.run(
      `INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
        status = ?4, expires_at = ?5, closed_at = ?6, sent_id = ?7, mac = ?9, record = ?10`,
      ...[
        id,
        account,
        key,
        status,
        expiresAt,
        closedAt,
        result?.message_id ?? null,
        record.cardId,
        this.store.mac('approval', json),
        json,
      ],
    )
    this.store.run('DELETE FROM approval_mails WHERE approval = ?', id)
    const link = 'INSERT OR IGNORE INTO approval_mails SELECT ?, ?, value FROM json_each(?)'
    this.store.run(link, account, id, JSON.stringify(mailIds))
  }

  /** Marks an approval to be looked at again. The mark survives a restart. */
  flag(id: string): void {
    this.store.run('INSERT OR IGNORE INTO approvals_to_check VALUES (?)', id)
  }

  flagShowing(mailId: string): boolean {
    const sql = 'INSERT OR IGNORE INTO approvals_to_check SELECT approval FROM approval_mails WHERE mail = ?'
    return this.store.run(sql, mailId) > 0
  }

  flagged(): string[] {
    return this.store.all<{approval: string}>('SELECT approval FROM approvals_to_check').map((row) => row.approval)
  }

  unflag(id: string): void {
    this.store.run('DELETE FROM approvals_to_check WHERE approval = ?', id)
  }

  /** An `unknown` one is never crowded out, since it is what keeps its draft from being sent again. */
  prune(now: number): void {
    const removed = this.store.run(
      `DELETE FROM approvals WHERE closed_at < ? OR id IN (SELECT id FROM approvals
        WHERE closed_at NOT NULL AND status != 'unknown' ORDER BY closed_at DESC LIMIT -1 OFFSET ?)`,
      ...[now - KEPT_MS, KEPT_CLOSED],
    )
    if (removed > 0) this.store.run('DELETE FROM approval_mails WHERE approval NOT IN (SELECT id FROM approvals)')
  }

  private select(where: string, ...values: SqlValue[]): ApprovalRecord[] {
    return this.store
      .all<{record: string; mac: string}>(`SELECT record, mac FROM approvals WHERE ${where}`, ...values)
      .filter(({record, mac}) => this.store.hasMac('approval', record, mac))
      .map(({record}) => JSON.parse(record))
  }
}

// The drafts that Postmaster wrote. A row opens a Gmail draft to the agent, so it carries a MAC. It holds no mail text.

import type {DraftFields} from '../../client/wire/areas/acting.js'
import {DAY_MS} from '../../common/time.js'
import type {Body} from '../../mail/compose/body.js'
import type {Store} from '../store/store.js'

/** A mail that a draft answers or carries. */
export interface Source {
  account: string
  id: string
  role: 'reply' | 'quote' | 'forward' | 'attachment'
  part?: string
}

export interface DraftRecord {
  account: string
  id: string
  author: 'agent' | 'worker'
  fields: Omit<DraftFields, 'attachments'>
  /** The author's text and the signature, without any quote. */
  own: Body
  sources: Source[]
  /** For each attachment in order, whether the author uploaded it. */
  uploaded: boolean[]
  /** Of what Postmaster last saved. A draft that no longer has it was edited. */
  wording: string
  /** Set for good once a revision has kept something of the owner's edit. */
  edited: boolean
  /** Of the parts as Postmaster last composed them from `own` and the original. */
  ownParts: string
  /** Of the text as the agent last wrote or read it. */
  knownText: string
  /** Set for good once an edit has held a secret, since a revision could take away the words that mark it as one. */
  heldSecret?: boolean
}

const KEPT_MS = 180 * DAY_MS

export class DraftRows {
  constructor(private readonly store: Store) {
    store.migrate('drafts', [
      `CREATE TABLE drafts (
        account TEXT NOT NULL, id TEXT NOT NULL, saved_at INTEGER NOT NULL, mac TEXT NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (account, id));
      CREATE INDEX drafts_by_age ON drafts (saved_at);`,
    ])
  }

  get(account: string, id: string): DraftRecord | undefined {
    const sql = 'SELECT record, mac FROM drafts WHERE account = ? AND id = ?'
    const row = this.store.get<{record: string; mac: string}>(sql, account, id)
    return row && this.store.hasMac('draft', [account, id, row.record], row.mac) ? JSON.parse(row.record) : undefined
  }

  put(draft: DraftRecord, now: number): void {
    const record = JSON.stringify(draft)
    const mac = this.store.mac('draft', [draft.account, draft.id, record])
    this.store.run('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)', draft.account, draft.id, now, mac, record)
    this.store.run('DELETE FROM drafts WHERE saved_at < ?', now - KEPT_MS)
  }

  delete(account: string, id: string): void {
    this.store.run('DELETE FROM drafts WHERE account = ? AND id = ?', account, id)
  }
}

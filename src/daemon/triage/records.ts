// What triage has to remember of a mail beyond its text. It holds nothing that a sender wrote, so it survives a purge.
import type {Triage} from '../../mail/view.js'
import type {Store} from '../store/store.js'

export interface TriageRecord {
  /** The owner's, the agent's or a model's verdict, without the summary. */
  verdict?: Triage
  /** A model was asked and gave no usable answer, so the mail gets no label. */
  inDoubt?: boolean
  /** The ids of the triage labels that the mail had when Postmaster last set or accepted them. */
  applied: string[]
  /** Postmaster's own changes, as `+id` and `-id`, that history has yet to report. */
  echoes: string[]
  /** The changes, written like `echoes`, that a label action of the agent is making. */
  asked?: string[]
}

/** `label` brings Gmail in line with the triage, and `ask` consults the model. */
export type Chore = 'label' | 'ask'

export function isOwners(triage: Triage | null | undefined): boolean {
  return triage?.source === 'owner' || triage?.source === 'gmail-label'
}

/** No rule or model changes these. */
export function isByHand(triage: Triage | null | undefined): boolean {
  return isOwners(triage) || triage?.source === 'agent'
}

/** A change of labels as `echoes` and `asked` hold it. */
export function signed(add: string[], remove: string[]): string[] {
  return [...add.map((label) => `+${label}`), ...remove.map((label) => `-${label}`)]
}

export class TriageRecords {
  constructor(private readonly store: Store) {
    store.migrate('triage', [
      `CREATE TABLE triage (account TEXT NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (account, id));
      CREATE TABLE triage_chores (
        chore TEXT NOT NULL, account TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (account, chore, id));
      CREATE TABLE correspondents (
        account TEXT NOT NULL, id TEXT NOT NULL, address TEXT NOT NULL, PRIMARY KEY (account, id, address));
      CREATE INDEX correspondents_by_address ON correspondents (account, address);`,
    ])
  }

  get(account: string, id: string): TriageRecord {
    const row = this.store.get<{record: string}>('SELECT record FROM triage WHERE account = ? AND id = ?', account, id)
    return row ? JSON.parse(row.record) : {applied: [], echoes: []}
  }

  change(account: string, id: string, change: Partial<TriageRecord>): void {
    const record = JSON.stringify({...this.get(account, id), ...change})
    this.store.run('INSERT OR REPLACE INTO triage VALUES (?, ?, ?)', account, id, record)
  }

  delete(account: string, id: string): void {
    this.store.run('DELETE FROM triage WHERE account = ? AND id = ?', account, id)
  }

  /** History was lost, and the reports with it. */
  forgetEchoes(account: string): void {
    const sql = `UPDATE triage SET record = json_set(record, '$.echoes', json('[]'))
      WHERE account = ? AND json_array_length(record, '$.echoes') > 0`
    this.store.run(sql, account)
  }

  addChore(chore: Chore, account: string, id: string, at: number): void {
    this.store.run('INSERT OR IGNORE INTO triage_chores VALUES (?, ?, ?, ?)', chore, account, id, at)
  }

  endChore(chore: Chore, account: string, id: string): void {
    this.store.run('DELETE FROM triage_chores WHERE account = ? AND chore = ? AND id = ?', account, chore, id)
  }

  /** Newest first, so that arriving mail does not wait behind a backlog. */
  chores(chore: Chore, account: string, limit: number): {id: string; at: number}[] {
    const sql = 'SELECT id, at FROM triage_chores WHERE account = ? AND chore = ? ORDER BY at DESC, rowid LIMIT ?'
    return this.store.all(sql, account, chore, limit)
  }

  isCorrespondent(account: string, address: string): boolean {
    return Boolean(this.store.get('SELECT 1 FROM correspondents WHERE account = ? AND address = ?', account, address))
  }

  /** By the sent mail that names them, so that hiding it takes them away again. */
  setCorrespondents(account: string, id: string, addresses: string[]): void {
    this.store.run('DELETE FROM correspondents WHERE account = ? AND id = ?', account, id)
    for (const address of addresses) {
      this.store.run('INSERT OR IGNORE INTO correspondents VALUES (?, ?, ?)', account, id, address)
    }
  }
}

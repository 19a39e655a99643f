// Which worker has yet to see which mail, and what those that have seen it kept.
import type {VisibleMail} from '../mailbox/mailbox.js'
import type {Store} from '../store/store.js'
import type {Mark} from './aftermath.js'
import type {Finding} from './worker.js'

export interface Job {
  seq: number
  account: string
  id: string
  worker: string
  attempts: number
  runAt: number
}

const RESULT_TABLES = ['worker_jobs', 'worker_facts', 'worker_keys']

export class Jobs {
  constructor(private readonly store: Store) {
    // A job stays, with no `run_at`, once it is over. That is what makes a worker run once per mail.
    store.migrate('workers', [
      `CREATE TABLE worker_jobs (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL, id TEXT NOT NULL, worker TEXT NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0, run_at INTEGER, untold INTEGER NOT NULL DEFAULT 0,
        UNIQUE (account, id, worker));
      CREATE INDEX worker_jobs_waiting ON worker_jobs (worker, run_at) WHERE run_at IS NOT NULL;
      CREATE TABLE worker_facts (
        account TEXT NOT NULL, id TEXT NOT NULL, worker TEXT NOT NULL, thread_id TEXT NOT NULL, date INTEGER NOT NULL,
        verified INTEGER NOT NULL, quoting INTEGER NOT NULL, until INTEGER, fact TEXT NOT NULL, PRIMARY KEY (account, id, worker));
      CREATE INDEX worker_facts_by_until ON worker_facts (account, worker, until);
      CREATE TABLE worker_keys (
        account TEXT NOT NULL, id TEXT NOT NULL, worker TEXT NOT NULL, key TEXT NOT NULL, date INTEGER NOT NULL,
        PRIMARY KEY (account, id, worker, key)) WITHOUT ROWID;
      CREATE INDEX worker_keys_by_key ON worker_keys (account, worker, key, date);
      CREATE TABLE worker_marks (
        account TEXT NOT NULL, id TEXT NOT NULL, worker TEXT NOT NULL, record TEXT NOT NULL, effect TEXT NOT NULL,
        PRIMARY KEY (account, id, worker, record)) WITHOUT ROWID;
      CREATE TABLE worker_news (account TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (account, id)) WITHOUT ROWID;`,
    ])
  }

  /** Returns false if the worker has, or has had, this mail already. */
  add(account: string, id: string, worker: string): boolean {
    const sql = 'INSERT OR IGNORE INTO worker_jobs (account, id, worker, run_at) VALUES (?, ?, ?, 0)'
    return this.store.run(sql, account, id, worker) > 0
  }

  next(worker: string): Job | undefined {
    return this.store.get<Job>(
      `SELECT seq, account, id, worker, attempts, run_at AS runAt FROM worker_jobs
        WHERE worker = ? AND run_at IS NOT NULL ORDER BY run_at LIMIT 1`,
      worker,
    )
  }

  isWaiting(job: Job): boolean {
    return this.store.get('SELECT 1 FROM worker_jobs WHERE seq = ?', job.seq) !== undefined
  }

  /** Queues a finished job again, behind new mail. */
  repeat(account: string, id: string, worker: string): void {
    const sql = 'UPDATE worker_jobs SET attempts = 0, run_at = 1 WHERE account = ? AND id = ? AND worker = ?'
    this.store.run(sql, account, id, worker)
  }

  retry(job: Job, runAt: number): void {
    this.store.run('UPDATE worker_jobs SET attempts = attempts + 1, run_at = ? WHERE seq = ?', runAt, job.seq)
  }

  end(job: Job): void {
    this.store.run('UPDATE worker_jobs SET run_at = NULL WHERE seq = ?', job.seq)
  }

  /** As if the worker had never been given the mail. */
  drop(job: Job): void {
    this.store.run('DELETE FROM worker_jobs WHERE seq = ?', job.seq)
  }

  keep({account, id, worker}: Job, {threadId, date, mail}: VisibleMail, {fact, keys, until}: Finding<unknown>): void {
    const flags = [mail.envelope.senderVerified, mail.quotes.length > 0].map(Number)
    const values = [account, id, worker, threadId, date, ...flags, until ?? null, JSON.stringify(fact)]
    this.store.run('INSERT OR REPLACE INTO worker_facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values)
    for (const key of keys ?? []) {
      this.store.run('INSERT OR IGNORE INTO worker_keys VALUES (?, ?, ?, ?, ?)', account, id, worker, key, date)
    }
  }

  mark(account: string, worker: string, {id, record, effect}: Mark): void {
    this.store.run('INSERT OR REPLACE INTO worker_marks VALUES (?, ?, ?, ?, ?)', account, id, worker, record, effect)
  }

  /** Marks hold no text, so they stay while their mail is only being scrubbed anew. */
  forgetMarks(account: string, id: string): void {
    this.store.run('DELETE FROM worker_marks WHERE account = ? AND id = ?', account, id)
  }

  forgetMail(account: string, id: string): void {
    for (const table of [...RESULT_TABLES, 'worker_news']) {
      this.store.run(`DELETE FROM ${table} WHERE account = ? AND id = ?`, account, id)
    }
  }

  forgetWorker(account: string, worker: string): void {
    for (const table of RESULT_TABLES)
      this.store.run(`DELETE FROM ${table} WHERE account = ? AND worker = ?`, account, worker)
  }

  /** News is mail that arrived, or that the owner labelled, while Postmaster watched. Backfilled mail makes no event. */
  markNews(account: string, id: string): void {
    this.store.run('INSERT OR IGNORE INTO worker_news VALUES (?, ?)', account, id)
  }

  /** The job's result deserves an event, if its mail is or turns out to be news. */
  markUntold(job: Job): void {
    this.store.run('UPDATE worker_jobs SET untold = 1 WHERE seq = ?', job.seq)
  }

  /** The workers that owe an event about this mail. Each is given once. */
  takeUntold(account: string, id: string): string[] {
    const owed =
      'account = ?1 AND id = ?2 AND untold AND EXISTS (SELECT 1 FROM worker_news WHERE account = ?1 AND id = ?2)'
    const rows = this.store.all<Job>(`SELECT worker FROM worker_jobs WHERE ${owed}`, account, id)
    if (rows.length > 0) this.store.run(`UPDATE worker_jobs SET untold = 0 WHERE ${owed}`, account, id)
    return rows.map(({worker}) => worker)
  }

  /** Mail of a thread whose findings may rest on text that it quotes. */
  quoting(account: string, threadId: string): string[] {
    const sql = `SELECT DISTINCT f.id FROM messages m INDEXED BY messages_by_thread CROSS JOIN worker_facts f USING (account, id)
      WHERE m.account = ? AND m.thread_id = ? AND f.quoting`
    return this.store.all<{id: string}>(sql, account, threadId).map(({id}) => id)
  }

  /** Findings from mail that was checked by another scrubber than `version`, and that are of interest `after` a time. */
  stale(account: string, version: string, worker: string, after: number): string[] {
    const sql = `SELECT f.id FROM worker_facts f CROSS JOIN messages m USING (account, id)
      WHERE f.account = ? AND f.worker = ? AND m.version != ? AND (f.until IS NULL OR f.until > ?) ORDER BY f.date DESC`
    return this.store.all<{id: string}>(sql, account, worker, version, after).map(({id}) => id)
  }
}

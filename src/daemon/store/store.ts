// The encrypted SQLite store. Its cipher does not authenticate, so a row that grants something carries a MAC.
import Database from 'libsql'
import {errorCode, storageFailure} from '../../common/files.js'
import {Refusal} from '../../common/refusal.js'
import {equalInConstantTime, macOf} from '../../vault/mac.js'

export type SqlValue = string | number | null

const STORAGE_ERROR = /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/
const DAMAGE_ERROR = /^SQLITE_(CORRUPT|NOTADB)/

/** The driver aborts the process on any other type, and a field of Google's answer is typed only on trust. */
function bindable(values: SqlValue[]): SqlValue[] {
  if (values.every((value) => value === null || typeof value === 'string' || typeof value === 'number')) return values
  throw new TypeError('a value for the store is not a string, a number or null')
}

export class Store {
  private readonly database: Database.Database
  private readonly statements = new Map<string, Database.Statement>()
  private depth = 0

  constructor(
    private readonly path: string,
    private readonly keys: {storeKey: string; macKey: string},
  ) {
    this.database = this.guarded(() => new Database(path, {encryptionKey: keys.storeKey} as Database.Options))
    this.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA cache_size = -6000;
      PRAGMA temp_store = MEMORY;
      PRAGMA secure_delete = ON;
      PRAGMA journal_size_limit = 8388608;
      CREATE TABLE IF NOT EXISTS schema_versions (component TEXT PRIMARY KEY, version INTEGER NOT NULL);`)
    this.migrate('settings', [
      'CREATE TABLE settings (account TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (account, name))',
    ])
  }

  /** Brings one component's tables up to date. A released step is never edited; a change is a new step. */
  migrate(component: string, steps: readonly string[]): void {
    const version = this.get<{version: number}>('SELECT version FROM schema_versions WHERE component = ?', component)
    const applied = version?.version ?? 0
    if (applied > steps.length) {
      throw new Refusal('STORAGE_FAILED', `${this.path} was written by a newer Postmaster`, 'Upgrade Postmaster.')
    }
    if (applied === steps.length) return
    this.transaction(() => {
      for (const step of steps.slice(applied)) this.exec(step)
      this.run('INSERT OR REPLACE INTO schema_versions VALUES (?, ?)', component, steps.length)
    })
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    const found = this.guarded(() => this.prepared(sql).get(bindable(values))) as {_metadata?: unknown} | undefined
    if (!found) return undefined
    const {_metadata, ...row} = found
    return row as Row
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.guarded(() => this.prepared(sql).all(bindable(values))) as Row[]
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.guarded(() => this.prepared(sql).run(bindable(values))).changes
  }

  /** Survives a crash of the daemon. Nested calls join the outermost one. `work` must not be async. */
  transaction<T>(work: () => T): T {
    if (this.depth > 0) return work()
    this.exec('BEGIN IMMEDIATE')
    this.depth++
    try {
      const result = work()
      this.exec('COMMIT')
      return result
    } catch (error) {
      if (this.database.inTransaction) this.exec('ROLLBACK')
      throw error
    } finally {
      this.depth--
    }
  }

  /** A transaction that also survives a power cut, for what must be on disk before Gmail hears of it. */
  durably<T>(work: () => T): T {
    this.exec('PRAGMA synchronous = FULL')
    try {
      return this.transaction(work)
    } finally {
      this.exec('PRAGMA synchronous = NORMAL')
    }
  }

  /** A small JSON value, such as a cursor. `account` is '' for one that belongs to no account. */
  setting<T>(account: string, name: string): T | undefined {
    const row = this.get<{value: string}>('SELECT value FROM settings WHERE account = ? AND name = ?', account, name)
    return row && JSON.parse(row.value)
  }

  setSetting<T>(account: string, name: string, value: T): void {
    this.run('INSERT OR REPLACE INTO settings VALUES (?, ?, ?)', account, name, JSON.stringify(value))
  }

  mac(purpose: string, value: unknown): string {
    return macOf(this.keys.macKey, purpose, value)
  }

  hasMac(purpose: string, value: unknown, mac: string): boolean {
    return equalInConstantTime(this.mac(purpose, value), mac)
  }

  /** Empties every table that has an `account` column of one account's rows. */
  eraseAccount(account: string): void {
    const tables = this.all<{name: string}>(`
      SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'account'`)
    this.transaction(() => {
      for (const {name} of tables) this.run(`DELETE FROM "${name}" WHERE account = ?`, account)
    })
    this.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  }

  close(): void {
    this.statements.clear()
    this.database.close()
  }

  private exec(sql: string): void {
    this.guarded(() => this.database.exec(sql))
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private guarded<T>(use: () => T): T {
    // The driver aborts the process when a closed database is used, as work still in flight at shutdown would.
    if (this.database?.open === false) throw new Refusal('NOT_RUNNING', 'Postmaster is stopping', 'Start it again.')
    try {
      return use()
    } catch (error) {
      // A statement that failed is not reset by the driver, and would fail again.
      this.statements.clear()
      if (STORAGE_ERROR.test(errorCode(error))) throw storageFailure('the store', error)
      if (!DAMAGE_ERROR.test(errorCode(error))) throw error
      throw new Refusal(
        'STORAGE_FAILED',
        `the store ${this.path} is damaged, or belongs to another vault`,
        'Restore it, or move it aside: mail is fetched from Gmail again, but open approvals and records are lost.',
      )
    }
  }
}

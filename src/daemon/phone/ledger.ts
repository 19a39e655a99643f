// What one channel has posted. A row makes a button count, so it carries a MAC; one that fails it does not exist.
import {DAY_MS} from '../../common/time.js'
import type {Core} from '../context.js'
import type {Store} from '../store/store.js'
import type {Connection} from './connections.js'
import type {Action} from './page.js'

export interface PostedMessage {
  id: string
  /** A digest of what it says. Empty while a write to it is in doubt. */
  shows: string
  /** Whether buttons may be visible on it, even ones that no longer count. */
  armed: boolean
  /** The buttons that count, by token. */
  actions: Record<string, Action>
}

export interface Posted {
  key: string
  messages: PostedMessage[]
}

interface Row {
  key: string
  messages: string
  mac: string
}

/** Longer than an approval can stay open. */
const KEPT_MS = 60 * DAY_MS

export function migrateLedger(store: Store): void {
  store.migrate('phone', [
    `CREATE TABLE phone_posts (
      connection TEXT NOT NULL, key TEXT NOT NULL, messages TEXT NOT NULL, mac TEXT NOT NULL,
      settled INTEGER NOT NULL, written_at INTEGER NOT NULL, PRIMARY KEY (connection, key));
    CREATE TABLE phone_received (id TEXT PRIMARY KEY, received_at INTEGER NOT NULL);`,
  ])
}

export function pruneLedger({store, now}: Core): void {
  store.run('DELETE FROM phone_posts WHERE written_at < ?', now() - KEPT_MS)
  store.run('DELETE FROM phone_received WHERE received_at < ?', now() - KEPT_MS)
}

export function receiptOf({id, chat}: Connection, message: string): string {
  return `${id} ${chat} ${message}`
}

/** True only the first time: both services deliver again what they think was lost. */
export function isFirstReceipt({store, now}: Core, id: string): boolean {
  return store.run('INSERT OR IGNORE INTO phone_received VALUES (?, ?)', id, now()) > 0
}

export class Ledger {
  constructor(
    private readonly core: Core,
    private readonly connection: string,
  ) {}

  get(key: string): Posted | undefined {
    return this.find('key = ?', key)
  }

  holding(message: string): Posted | undefined {
    return this.find('instr(messages, ?)', `"id":${JSON.stringify(message)}`)
  }

  /** The greatest key that starts with `prefix`. */
  latest(prefix: string): Posted | undefined {
    return this.find('instr(key, ?) = 1 ORDER BY key DESC', prefix)
  }

  /** The posts that could have changed while the channel was not running. */
  unsettled(): string[] {
    const sql = 'SELECT key FROM phone_posts WHERE connection = ? AND NOT settled ORDER BY written_at DESC'
    return this.core.store.all<{key: string}>(sql, this.connection).map(({key}) => key)
  }

  save({key, messages}: Posted): void {
    const json = JSON.stringify(messages)
    const mac = this.core.store.mac('phone post', [this.connection, key, json])
    const sql = 'INSERT OR REPLACE INTO phone_posts VALUES (?, ?, ?, ?, 0, ?)'
    this.core.store.run(sql, this.connection, key, json, mac, this.core.now())
  }

  settle(key: string): void {
    this.core.store.run('UPDATE phone_posts SET settled = 1 WHERE connection = ? AND key = ?', this.connection, key)
  }

  forget(key: string): void {
    this.core.store.run('DELETE FROM phone_posts WHERE connection = ? AND key = ?', this.connection, key)
  }

  /** Short enough for Telegram's 64 bytes, and it tells nothing about the action. */
  tokenFor(key: string, action: Action): string {
    return this.core.store.mac('phone button', [this.connection, key, action]).slice(0, 24)
  }

  private find(condition: string, value: string): Posted | undefined {
    const {store} = this.core
    const sql = `SELECT key, messages, mac FROM phone_posts WHERE connection = ? AND ${condition} LIMIT 1`
    const row = store.get<Row>(sql, this.connection, value)
    if (!row || !store.hasMac('phone post', [this.connection, row.key, row.messages], row.mac)) return undefined
    return {key: row.key, messages: JSON.parse(row.messages)}
  }
}

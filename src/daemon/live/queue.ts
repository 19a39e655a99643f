// Which mail still owes the agent an event. A row outlives its event, so that no mail gets a second one.
import type {Store} from '../store/store.js'

/** `aside` arrived outside the watched labels, and `late` could not be fetched while later mail could. */
type State = 'aside' | 'waiting' | 'late' | 'done'

export interface Arrival {
  seq: number
  id: string
  /** When it was queued, in epoch milliseconds. */
  at: number
  failures: number
  /** 1 when a listing found it, so that only its fetch can tell whether it is new and incoming. */
  listed: number
}

export class ArrivalQueue {
  constructor(
    private readonly store: Store,
    private readonly now: () => number,
  ) {
    store.migrate('arrivals', [
      `CREATE TABLE arrivals (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL,
        at INTEGER NOT NULL, failures INTEGER NOT NULL, listed INTEGER NOT NULL, UNIQUE (account, id));
      CREATE INDEX arrivals_by_state ON arrivals (account, state, seq);`,
    ])
  }

  stateOf(account: string, id: string): State | undefined {
    return this.store.get<{state: State}>('SELECT state FROM arrivals WHERE account = ? AND id = ?', account, id)?.state
  }

  /** Puts a mail at the end of the queue, unless it is queued or has had its event. */
  add(account: string, id: string, state: 'aside' | 'waiting', listed: boolean = false): void {
    if ((this.stateOf(account, id) ?? 'aside') !== 'aside') return
    const sql = 'INSERT OR REPLACE INTO arrivals VALUES (NULL, ?, ?, ?, ?, 0, ?)'
    this.store.run(sql, account, id, state, this.now(), Number(listed))
  }

  /** Adds listed mail, oldest first, ahead of whatever history has queued since `mark`. */
  insertListed(account: string, ids: string[], mark: number): void {
    const newer = "FROM arrivals WHERE account = ? AND state = 'waiting' AND seq > ?"
    const queued = new Set(this.store.all<Arrival>(`SELECT id ${newer} ORDER BY seq`, account, mark).map(({id}) => id))
    this.store.run(`DELETE ${newer}`, account, mark)
    for (const id of ids) this.add(account, id, 'waiting', !queued.has(id))
    for (const id of queued) this.add(account, id, 'waiting')
  }

  mark(): number {
    return this.store.get<{seq: number | null}>('SELECT max(seq) AS seq FROM arrivals')?.seq ?? 0
  }

  first(account: string, state: State, limit: number): Arrival[] {
    const order = state === 'late' ? 'failures, seq' : 'seq'
    const sql = `SELECT seq, id, at, failures, listed FROM arrivals WHERE account = ? AND state = ? ORDER BY ${order} LIMIT ?`
    return this.store.all<Arrival>(sql, account, state, limit)
  }

  update({seq, failures}: Arrival, state: State): void {
    this.store.run('UPDATE arrivals SET state = ?, failures = ? WHERE seq = ?', state, failures, seq)
  }

  forgetBefore(account: string, time: number): void {
    this.store.run("DELETE FROM arrivals WHERE account = ? AND state IN ('aside', 'done') AND at < ?", account, time)
  }
}

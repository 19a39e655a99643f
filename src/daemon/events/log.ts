import type {AgentEvent} from '../../client/wire/event.js'
import type {Bus} from '../bus.js'
import type {Store} from '../store/store.js'

interface Row {
  seq: number
  account: string
  type: string
  data: string
}

/** What the agent is told, stored first and in order. An event holds no text that a sender could write or steer. */
export class EventLog {
  constructor(
    private readonly store: Store,
    private readonly bus: Bus,
  ) {
    store.migrate('events', [
      'CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL, type TEXT NOT NULL, data TEXT NOT NULL)',
    ])
  }

  /** Call it inside the transaction that makes the change, so that both happen or neither. */
  append(type: string, account: string, data: Record<string, unknown>): AgentEvent {
    return this.store.transaction(() => {
      this.store.run('INSERT INTO events (account, type, data) VALUES (?, ?, ?)', account, type, JSON.stringify(data))
      const event = {seq: this.lastSeq(), type, account, ...data}
      this.bus.emit('event', event)
      return event
    })
  }

  after(seq: number, limit: number): AgentEvent[] {
    const rows = this.store.all<Row>('SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?', seq, limit)
    return rows.map((row) => ({seq: row.seq, type: row.type, account: row.account, ...JSON.parse(row.data)}))
  }

  lastSeq(): number {
    return this.store.get<{seq: number}>("SELECT seq FROM sqlite_sequence WHERE name = 'events'")?.seq ?? 0
  }
}

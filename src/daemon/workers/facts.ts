// One worker's findings in one account. Each passes the visibility check as it is read, so a record never outlives
// its mail, and hidden mail has no say in any record.
import type {RecordOrigin} from '../../client/wire/records.js'
import {digestOf} from '../../common/canonical.js'
import {DAY_MS} from '../../common/time.js'
import type {Stated} from '../../mail/extract/party.js'
import {gmailUrl} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {Headline} from '../mailbox/mailbox.js'
import type {SqlValue} from '../store/store.js'
import type {Mark} from './aftermath.js'
import type {Worker} from './worker.js'

export type Origin = Headline & {sender_verified: boolean; marks: Record<string, Mark['effect']>}
export type Found<Fact> = Stated<Fact, Origin>

interface Row {
  id: string
  verified: number
  quoting: number
  fact: string
  marks: string
}

const MAX_AROUND = 200
const OWN = 'account = ?1 AND worker = ?2'
const NEWEST = `SELECT id FROM worker_keys WHERE ${OWN} AND key = ?3 ORDER BY date DESC LIMIT ?4`
const COLUMNS = `f.id, verified, quoting, fact,
  (SELECT json_group_object(record, effect) FROM worker_marks WHERE ${OWN} AND id = f.id) AS marks`

export class Facts<Fact> {
  constructor(
    private readonly daemon: Daemon,
    readonly account: Account,
    private readonly worker: Worker<Fact>,
  ) {}

  get now(): number {
    return this.daemon.now()
  }

  /** Oldest first, as are all lists here. */
  all(): Found<Fact>[] {
    return this.select(`worker_facts f WHERE ${OWN}`, [])
  }

  /** `ids` is a query for message ids, in which ?1 is the account, ?2 the worker, and ?3 the first of `values`. */
  among(ids: string, ...values: SqlValue[]): Found<Fact>[] {
    return this.select(`(${ids}) CROSS JOIN worker_facts f USING (id) WHERE ${OWN}`, values)
  }

  /** The findings that are still of interest, with those that share a key with one and are at most `days` older. */
  current(days: number): Found<Fact>[] {
    const current = `SELECT id FROM worker_facts WHERE ${OWN} AND until > ?3`
    const keys = `SELECT key, min(date) AS first FROM (${current}) CROSS JOIN worker_keys USING (id)
      WHERE ${OWN} GROUP BY +key`
    const related = `SELECT id FROM (${keys}) CROSS JOIN worker_keys INDEXED BY worker_keys_by_key USING (key)
      WHERE ${OWN} AND date >= first - ?4`
    return this.among(`${current} UNION ${related}`, this.now, days * DAY_MS)
  }

  /** The newest `limit` findings under a key. */
  under(key: string, limit: number): Found<Fact>[] {
    return this.among(NEWEST, key, limit)
  }

  /** Like `under`, but of findings that say the same only the newest is checked and given. */
  differing(key: string, limit: number): Found<Fact>[] {
    const sql = `SELECT ${COLUMNS} FROM (${NEWEST}) CROSS JOIN worker_facts f USING (id) WHERE ${OWN} ORDER BY f.date DESC, f.id DESC`
    const kept = new Map<string, Found<Fact>>()
    for (const row of this.rows<Row>(sql, [key, limit])) {
      const said = row.verified + row.fact
      const visible = kept.has(said) ? undefined : this.check(row)
      if (visible) kept.set(said, visible)
    }
    return [...kept.values()].reverse()
  }

  /** What follows both prefixes in some key, in order. Unchecked, so only for finding out what to ask `under`. */
  underBoth(rarer: string, other: string): string[] {
    const keys = `worker_keys INDEXED BY worker_keys_by_key WHERE ${OWN}`
    const rests = `SELECT substr(key, length(?3) + 1) AS rest FROM ${keys} AND key > ?3 AND key < ?3 || char(1114111) GROUP BY key`
    const sql = `SELECT rest FROM (${rests}) WHERE EXISTS (SELECT 1 FROM ${keys} AND key = ?4 || rest) ORDER BY rest`
    return this.rows<{rest: string}>(sql, [rarer, other]).map(({rest}) => rest)
  }

  /** For `marksLeftBy` alone: a hidden mail's own finding, among the visible ones that share a key with it. */
  around(id: string): Found<Fact>[] {
    const row = this.account.rows.get(id)
    const [own] = this.rows<Row>(`SELECT ${COLUMNS} FROM worker_facts f WHERE ${OWN} AND id = ?3`, [id])
    if (!row || !own) return []
    const keys = `SELECT key FROM worker_keys WHERE ${OWN} AND id = ?3`
    const sharing = `SELECT DISTINCT id FROM (${keys}) CROSS JOIN worker_keys INDEXED BY worker_keys_by_key USING (key)
      WHERE ${OWN} LIMIT ${MAX_AROUND}`
    const nothing = this.daemon.accounts.scrubbing.checker.scrubText('')
    const hidden = found<Fact>(own, {...row, account: this.account.email, from: nothing, subject: nothing})
    return [...this.among(sharing, id), hidden].sort((a, b) => a.origin.date - b.origin.date)
  }

  private rows<Result>(sql: string, values: SqlValue[]): Result[] {
    return this.daemon.store.all<Result>(sql, this.account.email, this.worker.name, ...values)
  }

  private select(source: string, values: SqlValue[]): Found<Fact>[] {
    const sql = `SELECT ${COLUMNS} FROM ${source} ORDER BY f.date, f.id`
    return this.rows<Row>(sql, values).flatMap((row) => this.check(row) ?? [])
  }

  private check(row: Row): Found<Fact> | undefined {
    const {account, worker} = this
    const headline = account.mailbox.headline(row.id)
    if (!headline || !worker.wants(headline, account)) return undefined
    return row.quoting && account.rows.threadHoldsBlocked(headline.threadId) ? undefined : found(row, headline)
  }
}

function found<Fact>({fact, verified, marks}: Row, headline: Headline): Found<Fact> {
  return {fact: JSON.parse(fact), origin: {...headline, sender_verified: Boolean(verified), marks: JSON.parse(marks)}}
}

/** `identity` is whatever stays the same when later mail changes the record. */
export function recordOrigin(origin: Origin, ...identity: (string | number)[]): RecordOrigin {
  const {account, id, threadId, sender, from, sender_verified, date} = origin
  return {
    id: digestOf([account, ...identity]).slice(0, 16),
    account,
    message_id: id,
    thread_id: threadId,
    // The envelope is not scrubbed, so its address counts only where the scrubbed header still shows it.
    sender: sender && from.toLowerCase().includes(sender) ? sender : from.slice(0, 200),
    sender_verified,
    date: new Date(date).toISOString(),
    gmail_url: gmailUrl(account, id),
  }
}

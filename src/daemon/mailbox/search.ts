import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {Collector} from './collector.js'
import type {VisibleMail} from './mailbox.js'
import {Matcher} from './matching.js'
import {type Position, readPageToken, writePageToken} from './page-token.js'

const PATIENCE_MS = 8500

export interface SearchResult {
  hits: VisibleMail[]
  nextPageToken: string | null
  /** Set when the page stops short for lack of quota or time. */
  retryAfterSeconds?: number
}

/** Newest first across accounts, keeping each account's own order so that its cursor stays true. */
function merge(lists: VisibleMail[][], max: number): VisibleMail[] {
  const queues = lists.map((list) => [...list])
  const merged: VisibleMail[] = []
  while (merged.length < max) {
    const newest = queues.reduce((best, queue) =>
      (queue[0]?.date ?? -Infinity) > (best[0]?.date ?? -Infinity) ? queue : best,
    )
    const next = newest.shift()
    if (!next) break
    merged.push(next)
  }
  return merged
}

export async function search(
  core: Core,
  accounts: Account[],
  request: {q: string; max: number; pageToken?: string},
  patience: Urgency = urgency('agent', PATIENCE_MS),
): Promise<SearchResult> {
  const {q, max} = request
  // To the minute, so that searches made together can share one listing.
  const firstPage: Position = {askedAt: Math.floor(core.now() / 60_000) * 60_000, cursors: {}}
  const {askedAt, cursors} = request.pageToken ? readPageToken(q, request.pageToken) : firstPage
  const collectors = await Promise.all(
    accounts.map(async (account) => {
      await account.sync.fresh()
      const collector = new Collector(account, new Matcher(core, account, q, askedAt), {
        max,
        after: cursors[account.email],
        urgency: patience,
      })
      await collector.run()
      return collector
    }),
  )
  for (const collector of collectors) collector.dropOutdated()
  const hits = merge(
    collectors.map((collector) => collector.hits),
    max,
  )
  for (const {account, date, id} of hits) cursors[account] = {date, id}
  const waits = collectors.flatMap((collector) => collector.retryAfterSeconds ?? [])
  // A full page always has a token: whether anything follows could depend on hidden mail that was not yet fetched.
  const mayGoOn = hits.length === max || waits.length > 0
  return {
    hits,
    nextPageToken: mayGoOn ? writePageToken(q, {askedAt, cursors}) : null,
    retryAfterSeconds: waits.length > 0 ? Math.max(...waits) : undefined,
  }
}

// Gmail finds the ids and the store supplies the mail. Pages are filled after filtering, so a gap reveals nothing.
import {SharedCalls, within} from '../../common/async.js'
import {isRefusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import type {MessagePage} from '../gmail/client.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {tooSlow, type VisibleMail} from './mailbox.js'
import {Matcher} from './matching.js'
import {type Cursor, type Position, readPageToken, writePageToken} from './page-token.js'

const PATIENCE_MS = 8500
const SPARE_IDS = 30

export interface SearchResult {
  hits: VisibleMail[]
  nextPageToken: string | null
  /** Set when the page stops short for lack of quota or time. */
  retryAfterSeconds?: number
}

const listings = new WeakMap<Account, SharedCalls<MessagePage>>()

/** One page of hits from one account. */
class Collector {
  readonly hits: VisibleMail[] = []
  retryAfterSeconds?: number
  private ids: string[] = []
  private nextPage: string | undefined
  private listed = false
  private ended = false

  constructor(
    private readonly account: Account,
    private readonly matcher: Matcher,
    private readonly page: {max: number; after?: Cursor; urgency: Urgency},
  ) {}

  async run(): Promise<void> {
    try {
      await within(this.page.urgency.deadline - performance.now(), this.fill(), tooSlow)
    } catch (error) {
      const isShort = isRefusal(error, 'QUOTA_SHORT') || (this.listed && isRefusal(error, 'GMAIL_UNAVAILABLE'))
      if (!isShort) throw error
      this.retryAfterSeconds = error.retryAfterSeconds ?? 5
    } finally {
      this.ended = true
    }
  }

  private async fill(): Promise<void> {
    await this.listMore()
    if (this.page.after) await this.skipThrough(this.page.after)
    while (this.hits.length < this.page.max && !this.ended) {
      if (this.ids.length > 0) await this.take(this.ids.splice(0, this.page.max - this.hits.length))
      else if (this.nextPage) await this.listMore()
      else return
    }
  }

  private async listMore(): Promise<void> {
    const {max, after, urgency} = this.page
    const q = this.matcher.plan.gmailQuery + (after ? ` before:${Math.floor(after.date / 1000) + 2}` : '')
    const request = {q, maxResults: this.listed ? 500 : max + SPARE_IDS, pageToken: this.nextPage}
    const shared = listings.get(this.account) ?? new SharedCalls<MessagePage>()
    listings.set(this.account, shared)
    const page = await shared.run(JSON.stringify([urgency.priority, request]), () =>
      this.account.gmail.listMessages(request, urgency),
    )
    this.ids.push(...(page.messages ?? []).map(({id}) => id))
    this.nextPage = page.nextPageToken
    this.listed = true
  }

  /** Many mails can share a second, so the page goes on after the id itself where Gmail still lists it. */
  private async skipThrough(after: Cursor): Promise<void> {
    const mayComeLater = (): boolean => (this.account.rows.get(this.ids.at(-1) ?? '')?.date || after.date) >= after.date
    while (!this.ids.includes(after.id) && this.nextPage && mayComeLater()) await this.listMore()
    this.ids.splice(0, this.ids.indexOf(after.id) + 1)
  }

  /** Loads together and accepts in order, so that a failure leaves no hole before the page token. */
  private async take(ids: string[]): Promise<void> {
    const {after, urgency} = this.page
    const loads = ids.map((id) => this.account.mailbox.load(id, urgency))
    for (const load of loads) load.catch(() => {})
    for (const load of loads) {
      const {visible} = await load
      if (!visible || (after && visible.date > after.date)) continue
      if ((await this.matcher.isHit(visible, urgency)) && !this.ended) this.hits.push(visible)
    }
  }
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

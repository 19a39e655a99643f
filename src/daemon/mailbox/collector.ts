// Gmail finds the ids and the store supplies the mail. Pages are filled after filtering, so a gap reveals nothing.
import {SharedCalls, within} from '../../common/async.js'
import {isRefusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import {BODY_UNITS, type MessagePage} from '../gmail/client.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from './mailbox.js'
import type {Matcher} from './matching.js'
import type {Cursor} from './page-token.js'
import {tooSlow} from './refusals.js'

const SPARE_IDS = 30
const MOST_IDS = 500

const listings = new WeakMap<Account, SharedCalls<MessagePage>>()

/** One page of hits from one account. */
export class Collector {
  readonly hits: VisibleMail[] = []
  /** Set when the page stops short. */
  retryAfterSeconds?: number
  private ids: string[] = []
  private nextPage: string | undefined
  private listed = false
  private ended = false
  /** How many hits lead up to the last one that this search had to fetch. */
  private paidFor = 0

  constructor(
    private readonly account: Account,
    private readonly matcher: Matcher,
    private readonly page: {max: number; after?: Cursor; urgency: Urgency},
  ) {}

  async run(): Promise<void> {
    await this.inTime(this.fill())
    this.ended = true
    const wait = this.account.gmail.quota.shortfall(BODY_UNITS, this.page.urgency)
    if (wait && this.matcher.plan.textlessQuery !== undefined) await this.keepCertainHits(wait)
  }

  /** Ends the page before a hit that was hidden or went stale while later ones were fetched. */
  dropOutdated(): void {
    const at = this.hits.findIndex((hit) => !this.account.mailbox.isCurrent(hit))
    if (at >= 0) this.stopShort(at, this.retryAfterSeconds ?? 1)
  }

  private stopShort(length: number, retryAfterSeconds: number): void {
    this.hits.splice(length)
    this.retryAfterSeconds = retryAfterSeconds
  }

  private async inTime<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await within(this.page.urgency.deadline - performance.now(), work, tooSlow)
    } catch (error) {
      const isShort = isRefusal(error, 'QUOTA_SHORT', 'BUSY') || (this.listed && isRefusal(error, 'GMAIL_UNAVAILABLE'))
      if (!isShort) throw error
      this.retryAfterSeconds = error.retryAfterSeconds ?? 5
      return undefined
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

  private list(query: string, maxResults: number, pageToken?: string): Promise<MessagePage> {
    const {after, urgency} = this.page
    const request = {q: query + (after ? ` before:${Math.floor(after.date / 1000) + 2}` : ''), maxResults, pageToken}
    const shared = listings.get(this.account) ?? new SharedCalls<MessagePage>()
    listings.set(this.account, shared)
    return shared.run(JSON.stringify([urgency.priority, request]), () =>
      this.account.gmail.listMessages(request, urgency),
    )
  }

  private async listMore(): Promise<void> {
    const size = this.listed ? MOST_IDS : this.page.max + SPARE_IDS
    const page = await this.list(this.matcher.plan.gmailQuery, size, this.nextPage)
    this.ids.push(...(page.messages ?? []).map(({id}) => id))
    this.nextPage = page.nextPageToken
    this.listed = true
  }

  /** Many mails can share a second, so the page goes on after the id itself where that is still a hit. */
  private async skipThrough(after: Cursor): Promise<void> {
    // Whatever came before it was fetched for an earlier page, and so has a date.
    const mayComeLater = (): boolean => (this.account.rows.get(this.ids.at(-1) ?? '')?.date ?? 0) >= after.date
    while (!this.ids.includes(after.id) && this.nextPage && mayComeLater()) await this.listMore()
    const at = this.ids.indexOf(after.id)
    if (at < 0) return
    // The agent can write any id into a token. Skipping to one that is no hit would tell that Gmail listed it.
    const {visible} = await this.account.faulty.load(after.id, this.page.urgency, this.ids)
    if (visible && (await this.matcher.isHit(visible, this.page.urgency))) this.ids.splice(0, at + 1)
  }

  /** Loads together and accepts in order, so that a failure leaves no hole before the page token. */
  private async take(ids: string[]): Promise<void> {
    const {mailbox, rows, faulty} = this.account
    const {after, urgency} = this.page
    const fetched = new Set(ids.filter((id) => mailbox.status(rows.get(id)) === 'unchecked'))
    const listed = [...ids, ...this.ids]
    const loads = ids.map((id) => faulty.load(id, urgency, listed))
    for (const load of loads) load.catch(() => {})
    for (const load of loads) {
      const {visible} = await load
      if (this.ended) return
      if (!visible || (after && visible.date > after.date)) continue
      if (!(await this.matcher.isHit(visible, urgency)) || this.ended) continue
      this.hits.push(visible)
      if (fetched.has(visible.id)) this.paidFor = this.hits.length
    }
  }

  /**
   * With the quota used up, a search stalls at the first unfetched mail that Gmail lists, and that may be a withheld
   * one that matched a guess. So it ends where any text could have stalled it, whether or not this text did.
   */
  private async keepCertainHits(waitSeconds: number): Promise<void> {
    const page = await this.inTime(this.list(this.matcher.plan.textlessQuery as string, MOST_IDS))
    const ids = (page?.messages ?? []).map(({id}) => id)
    const firstOpen = ids.findIndex((id) => !this.matcher.needsNoFetch(id))
    if (page && !page.nextPageToken && firstOpen < 0) return
    const stored = new Set(firstOpen < 0 ? ids : ids.slice(0, firstOpen))
    const certain = Math.max(this.paidFor, this.hits.findLastIndex(({id}) => stored.has(id)) + 1)
    if (certain < this.page.max) this.stopShort(certain, waitSeconds)
  }
}

// Carries one Gmail call: quota, token, time-out and back-off. The library's own retries stay off.
import type {Agent} from 'node:http'
import {setImmediate as nextTurn, setTimeout as sleep} from 'node:timers/promises'
import type {gmail_v1, MethodOptions} from '@googleapis/gmail'
import {Refusal} from '../../common/refusal.js'
import {GmailError, isServerFault, toGmailError} from './errors.js'
import {agentFor, gmailRoot} from './google.js'
import {QuotaScheduler, type Urgency} from './quota.js'
import {type Credentials, Tokens} from './tokens.js'

const TIMEOUT_MS = 15_000
const LARGE_TIMEOUT_MS = 180_000
const MAX_ATTEMPTS = 5

export interface Call<T> {
  units: number
  send: (users: gmail_v1.Resource$Users, options: MethodOptions) => Promise<{data: T; headers: object}>
  /** `safe` repeats after any passing fault, `if-refused` only when Gmail surely did nothing, `never` not at all. */
  repeat?: 'safe' | 'if-refused' | 'never'
  /** May carry tens of megabytes. */
  large?: boolean
  /** Runs with the quota and token in hand, just before the request leaves. If it throws, nothing is sent. */
  onDeparture?: () => void
}

function backOffMs(attempt: number): number {
  return (attempt === 1 ? 200 : 1000 * 2 ** (attempt - 2)) * (1 + Math.random() / 2)
}

function mayRepeat(call: Call<unknown>, error: GmailError, attempt: number): boolean {
  if (call.repeat === 'never' || attempt >= MAX_ATTEMPTS) return false
  if (error.code === 'SIGN_IN_EXPIRED') return error.status === 401 && attempt <= 2
  if (error.code === 'GMAIL_UNAVAILABLE') return !(error.mayHaveHappened && call.repeat === 'if-refused')
  return error.code === 'QUOTA_SHORT'
}

/** The library hands on a plain object or its own kind of Headers, whatever its types say. NaN if there is no date. */
function dateOf(headers: Partial<Pick<Headers, 'get'>> & {date?: string}): number {
  return Date.parse(headers.get?.('date') ?? headers.date ?? '')
}

export class Transport {
  readonly quota: QuotaScheduler
  readonly tokens: Tokens
  private readonly agent: Agent
  private readonly closing = new AbortController()
  /** Google's clock less `performance.now()`, from the latest answer. */
  private clockOffset = Number.NaN
  private users?: Promise<gmail_v1.Resource$Users>

  constructor(
    private readonly credentials: Credentials,
    private readonly googleUrl: string | undefined,
    unitsPerMinute: () => number,
  ) {
    this.quota = new QuotaScheduler(unitsPerMinute)
    this.tokens = new Tokens(credentials, googleUrl, this.closing.signal)
    this.agent = agentFor(googleUrl, true)
  }

  protected async call<T>(call: Call<T>, urgency: Urgency): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.attempt(call, urgency)
      } catch (error) {
        if (!(error instanceof GmailError)) throw error
        const pause = error.retryAfterSeconds ? error.retryAfterSeconds * 1000 : backOffMs(attempt)
        // A limit on sending can last hours, and must not stop reading.
        if (error.code === 'QUOTA_SHORT' && call.repeat !== 'never') this.quota.hold(pause)
        if (urgency.once && isServerFault(error)) throw error
        if (!mayRepeat(call, error, attempt) || performance.now() + pause > urgency.deadline) throw error
        if (error.code === 'GMAIL_UNAVAILABLE') await sleep(pause, 0, {signal: this.closing.signal}).catch(() => {})
      }
    }
  }

  /** What Google's clock, by which mail is dated, read at a recent `performance.now()`. Ours may be hours out. */
  googleTime(steady: number): number | undefined {
    return Number.isNaN(this.clockOffset) ? undefined : Math.floor(steady + this.clockOffset)
  }

  /** Ends waiting and running calls, except a send that has left: its answer is worth waiting for. */
  close(): void {
    this.closing.abort()
    this.quota.close(new Refusal('NOT_RUNNING', 'Postmaster is stopping', 'Try again once it runs.'))
    this.agent.destroy()
  }

  private async attempt<T>(call: Call<T>, urgency: Urgency): Promise<T> {
    const release = await this.quota.acquire(call.units, urgency)
    try {
      const [users, token] = await Promise.all([this.library(), this.tokens.get()])
      // Node writes a request once no promise is left to run. Without a turn each, 20 would all wait for the last.
      await nextTurn()
      call.onDeparture?.()
      return await this.request(call, users, token)
    } finally {
      release()
    }
  }

  private async request<T>(call: Call<T>, users: gmail_v1.Resource$Users, token: string): Promise<T> {
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), call.large ? LARGE_TIMEOUT_MS : TIMEOUT_MS)
    try {
      const {data, headers} = await call.send(users, {
        // A client-wide rootUrl is ignored for uploads.
        rootUrl: gmailRoot(this.googleUrl),
        headers: {authorization: `Bearer ${token}`},
        // An idle connection that Google has closed would make a call that cannot be repeated look lost.
        agent: (call.repeat ?? 'safe') === 'safe' ? this.agent : agentFor(this.googleUrl, false),
        signal: timeout.signal,
        retry: false,
        redirect: 'error',
        responseType: 'json',
      })
      // A cut or garbled answer comes back from the library as text.
      if (typeof data === 'string' && data !== '') throw new Error('not JSON')
      this.clockOffset = dateOf(headers) - performance.now()
      return data
    } catch (cause) {
      const error = toGmailError(cause, this.credentials.email)
      if (error.status === 401) this.tokens.discard(token)
      throw error
    } finally {
      clearTimeout(timer)
    }
  }

  private library(): Promise<gmail_v1.Resource$Users> {
    this.users ??= import('./library.js').then(
      ({gmail}) => gmail({version: 'v1', universeDomain: 'googleapis.com'}).users,
    )
    return this.users
  }
}

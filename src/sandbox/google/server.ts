// A stand-in for Google on loopback: OAuth, Gmail and Pub/Sub on one origin, for the sandbox and the tests.
import {once} from 'node:events'
import {createServer, type IncomingMessage, type ServerResponse} from 'node:http'
import type {AddressInfo} from 'node:net'
import {setTimeout as sleep} from 'node:timers/promises'
import {apiErrorBody, type Failure, GoogleError, oauthErrorBody} from './errors.js'
import {type Reply, type Request, readRequest, writeReply} from './http.js'
import {Mailbox} from './mailbox.js'
import {OAuth, type OAuthOptions} from './oauth.js'
import {PubSub} from './pubsub.js'
import {Quota} from './quota.js'
import {type Call, findRoute, type MethodName, type Route} from './routes.js'
import {readState, type Snapshot, writeState} from './state.js'

export type {Mailbox, MailInput, MessageIds, Placement} from './mailbox.js'
export type {Call, MethodName} from './routes.js'
export type {SimpleMail} from './source.js'

const KEPT_CALLS = 10_000

export interface GoogleOptions extends OAuthOptions {
  /** The first account's address. */
  email?: string
  port?: number
  latencyMs?: number
  /** Turns Google's rate limits on: these units, 50 calls at once, 500 sends a day, one notification a second. */
  unitsPerMinute?: number
  /** Restored at the start if it exists, and written before any change is reported to a caller. */
  stateFile?: string
  restore?: Snapshot
}

/** `hang` and `cut-before` strike before the call has any effect; `hang-after` and `cut-after` lose only its reply. */
export type Fault = Failure | 'hang' | 'hang-after' | 'cut-before' | 'cut-after'
export type Interceptor = (call: Call) => Fault | undefined | Promise<Fault | undefined>

export async function startGoogle(options: GoogleOptions = {}): Promise<GoogleStandIn> {
  const google = new GoogleStandIn(options)
  await google.listen()
  return google
}

export class GoogleStandIn {
  url = ''
  /** Added to every call: half before its effect, half after. */
  latencyMs: number
  /** The latest calls, oldest first: at least the last 10,000. */
  readonly calls: Call[] = []
  /** Charged since the last `resetCalls`. A call refused for its token or by a rate limit costs nothing. */
  unitsUsed = 0
  readonly oauth: OAuth
  readonly pubsub = new PubSub()
  private readonly mailboxes: Mailbox[] = []
  private readonly quotas = new Map<string | undefined, Quota>()
  private readonly interceptors = new Set<Interceptor>()
  private readonly server = createServer({keepAliveTimeout: 0}, (incoming, response) => this.serve(incoming, response))
  private unsaved = false

  constructor(private readonly options: GoogleOptions) {
    const state = options.restore ?? (options.stateFile ? readState(options.stateFile) : undefined)
    for (const account of state?.accounts ?? []) this.addAccount(account.email).restore(account)
    if (!state) this.addAccount(options.email ?? 'owner@example.com')
    this.oauth = new OAuth(this.mailboxes, options)
    this.latencyMs = options.latencyMs ?? 0
  }

  async listen(): Promise<void> {
    await once(this.server.listen(this.options.port ?? 0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve))
    this.server.closeAllConnections()
    await closed
    this.save()
  }

  /** The first account by default. */
  account(email?: string): Mailbox {
    const mailbox = email ? this.findAccount(email) : this.mailboxes[0]
    if (!mailbox) throw new Error(`the stand-in has no account ${email}`)
    return mailbox
  }

  addAccount(email: string): Mailbox {
    const {unitsPerMinute} = this.options
    const existing = this.findAccount(email)
    if (existing) return existing
    const surroundings = {
      pubsub: this.pubsub,
      rateLimited: unitsPerMinute !== undefined,
      onChange: () => this.changed(),
    }
    const mailbox = new Mailbox(email.toLowerCase(), surroundings)
    if (unitsPerMinute !== undefined) this.quotas.set(mailbox.email, new Quota(unitsPerMinute))
    this.mailboxes.push(mailbox)
    return mailbox
  }

  /** A refresh token that any client can use, for gmail.modify and pubsub unless other scopes are given. */
  signIn(email?: string, scopes?: string[]): string {
    return this.oauth.signIn(this.account(email), scopes)
  }

  /** Sees each call whose token is good, and may delay or break it. Returns a function that removes the hook. */
  intercept(interceptor: Interceptor): () => void {
    this.interceptors.add(interceptor)
    return () => void this.interceptors.delete(interceptor)
  }

  callsTo(method: MethodName): Call[] {
    return this.calls.filter((call) => call.method === method)
  }

  resetCalls(): void {
    this.calls.length = 0
    this.unitsUsed = 0
  }

  snapshot(): Snapshot {
    return {version: 1, accounts: this.mailboxes.map((mailbox) => mailbox.snapshot())}
  }

  private findAccount(email: string): Mailbox | undefined {
    return this.mailboxes.find((mailbox) => mailbox.email === email.toLowerCase())
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    let route: Route | undefined
    let outcome: Reply | 'hang' | 'cut'
    try {
      const request = await readRequest(incoming, response)
      route = findRoute(request, this.oauth, this.pubsub)
      outcome = await this.answer(route, request)
      this.save()
    } catch (error) {
      outcome = failure(error instanceof GoogleError ? error : {status: 500, message: String(error)}, route)
    }
    if (this.latencyMs > 0) await sleep(this.latencyMs / 2)
    if (outcome === 'cut') response.destroy()
    if (typeof outcome === 'string') return
    if (route) route.call.status = outcome.status
    writeReply(response, outcome)
  }

  private async answer(route: Route, {closed}: Request): Promise<Reply | 'hang' | 'cut'> {
    const {call} = route
    if (this.calls.push(call) >= 2 * KEPT_CALLS) this.calls.splice(0, KEPT_CALLS)
    const run = route.admit()
    this.quotas.get(call.account)?.admit(call.units, closed)
    this.unitsUsed += call.units
    if (this.latencyMs > 0) await sleep(this.latencyMs / 2)
    const fault = await this.faultFor(call)
    if (fault === undefined) return run()
    if (typeof fault === 'object') return failure(fault, route)
    if (fault.endsWith('after')) await Promise.allSettled([Promise.resolve().then(run)])
    return fault.startsWith('cut') ? 'cut' : 'hang'
  }

  private async faultFor(call: Call): Promise<Fault | undefined> {
    for (const interceptor of [...this.interceptors]) {
      const fault = await interceptor(call)
      if (fault) return fault
    }
    return undefined
  }

  private changed(): void {
    if (this.unsaved || !this.options.stateFile) return
    this.unsaved = true
    setImmediate(() => {
      try {
        this.save()
      } catch {
        // Still unsaved, so the next call tries again and reports the cause.
      }
    })
  }

  private save(): void {
    if (this.unsaved && this.options.stateFile) writeState(this.options.stateFile, this.snapshot())
    this.unsaved = false
  }
}

function failure(error: Failure, route?: Route): Reply {
  return {status: error.status, json: route?.isOAuth ? oauthErrorBody(error) : apiErrorBody(error)}
}

// The push listener. Through a tunnel the whole internet can reach it, so it trusts only Google's signature, and all
// that a request can do is make Postmaster read history a little sooner.
import type {FastifyInstance, FastifyRequest} from 'fastify'
import * as z from 'zod'
import type {PushSettings} from '../../client/wire/areas/live.js'
import {SharedCalls} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import {HOUR_MS} from '../../common/time.js'
import {type OAuthClient, oauthClient} from '../gmail/google.js'
import {closeServer, createServer} from '../http.js'
import {exchangeJson, parseJson} from '../live/outbound.js'

const GOOGLE_KEYS = 'https://www.googleapis.com/oauth2/v1/certs'
const ISSUERS = ['https://accounts.google.com', 'accounts.google.com']
const MAX_BODY_BYTES = 16 * 1024
const MAX_TOKEN_LENGTH = 4096
/** A stranger's made-up key id must not make Postmaster hammer Google. */
const KEYS_AT_MOST_EVERY_MS = 30_000

const pushed = z.object({message: z.object({data: z.string().default('')})})

class TokenVerifier {
  private keys: Record<string, string> = {}
  private fetchedAt = Number.NEGATIVE_INFINITY
  private triedAt = Number.NEGATIVE_INFINITY
  private client?: Promise<OAuthClient>
  private readonly fetching = new SharedCalls<void>()

  constructor(
    private readonly settings: PushSettings,
    private readonly signal: AbortSignal,
  ) {}

  async accepts(token: string): Promise<boolean> {
    if (token.length > MAX_TOKEN_LENGTH) return false
    const header = parseJson(Buffer.from(token.split('.')[0] ?? '', 'base64url').toString())
    const kid = z.object({alg: z.literal('RS256'), kid: z.string()}).safeParse(header).data?.kid
    if (kid === undefined) return false
    if (!Object.hasOwn(this.keys, kid) || performance.now() - this.fetchedAt > HOUR_MS) {
      await this.fetching.run('', () => this.fetchKeys())
    }
    this.client ??= oauthClient({clientId: '', clientSecret: ''}, undefined)
    const verified = (await this.client).verifySignedJwtWithCertsAsync(token, this.keys, this.settings.url, ISSUERS)
    const claims = await verified.then((ticket) => ticket.getPayload()).catch(() => undefined)
    // Anyone can have Google sign a token for this audience, but not in this service account's name.
    return claims?.email === this.settings.service_account && claims.email_verified === true
  }

  private async fetchKeys(): Promise<void> {
    if (performance.now() - this.triedAt < KEYS_AT_MOST_EVERY_MS) return
    this.triedAt = performance.now()
    const request = {method: 'GET' as const, timeoutMs: 5000, signal: this.signal}
    const answer = await exchangeJson(this.settings.keys_url ?? GOOGLE_KEYS, request).catch(() => undefined)
    const keys = answer?.ok ? z.record(z.string(), z.string()).safeParse(answer.json).data : undefined
    if (!keys) return
    this.keys = keys
    this.fetchedAt = performance.now()
  }
}

/** One loopback port, which several accounts may share. */
export class PushListener {
  private readonly app: FastifyInstance = createServer((reply) => void reply.code(400).send())
  private readonly stopping = new AbortController()
  private readonly verifiers = new Map<string, TokenVerifier>()
  private listening = false

  constructor(
    private readonly port: number,
    onData: (data: string) => void,
  ) {
    this.app.post('/*', {
      bodyLimit: MAX_BODY_BYTES,
      onRequest: async (request, reply) => ((await this.isFromGoogle(request)) ? undefined : reply.code(401).send()),
      handler: (request, reply) => {
        // Anything but success would bring a malformed message back for ever.
        onData(pushed.safeParse(parseJson(String(request.body))).data?.message.data ?? '')
        return reply.code(204).send()
      },
    })
  }

  async admit(account: string, settings: PushSettings): Promise<void> {
    if (!this.verifiers.has(account)) this.verifiers.set(account, new TokenVerifier(settings, this.stopping.signal))
    if (this.listening) return
    this.listening = true
    await this.app.listen({host: '127.0.0.1', port: this.port}).catch(() => {
      this.listening = false
      const hint = 'Stop the program that uses it, or run `postmaster connect pubsub` with another --port.'
      throw new Refusal('CONFLICT', `Postmaster cannot listen for pushes on port ${this.port}`, hint)
    })
  }

  /** True when no account is left. */
  dismiss(account: string): boolean {
    this.verifiers.delete(account)
    return this.verifiers.size === 0
  }

  close(): Promise<void> {
    this.stopping.abort()
    return closeServer(this.app)
  }

  private async isFromGoogle({headers}: FastifyRequest): Promise<boolean> {
    const token = /^Bearer (\S+)$/i.exec(headers.authorization ?? '')?.[1]
    if (!token) return false
    const verdicts = await Promise.all([...this.verifiers.values()].map((verifier) => verifier.accepts(token)))
    return verdicts.includes(true)
  }
}

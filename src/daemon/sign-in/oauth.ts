// The desktop OAuth flow (RFC 8252). The PKCE verifier never leaves the daemon, so a code that others see is useless.
import {createHash, randomBytes} from 'node:crypto'
import type {GoogleClient} from '../../client/wire/areas/accounts.js'
import {Refusal} from '../../common/refusal.js'
import {oauthClient} from '../gmail/google.js'
import {type Grant, signInFailed, type Wanted} from './grant.js'

const ATTEMPT_LIFE_MS = 60 * 60_000

interface Attempt {
  client: GoogleClient
  wanted: Wanted
  redirectUri: string
  verifier: string
  expires: number
}

interface TokenReply {
  refresh_token?: string | null
  scope?: string
  refresh_token_expires_in?: number
}

function oauthError(error: unknown): unknown {
  return (error as {response?: {data?: {error?: unknown}}}).response?.data?.error
}

/** Google's own text can repeat the request, so only its error code is read. */
function refusedByGoogle(error: unknown, deadGrant: string): never {
  const code = oauthError(error)
  if (code === 'invalid_grant') throw signInFailed(deadGrant, 'Sign in again.')
  if (typeof code !== 'string') {
    throw new Refusal(
      'GMAIL_UNAVAILABLE',
      "Google's sign-in service did not answer",
      'Check the network, and try again.',
    )
  }
  throw signInFailed(
    `Google refused the OAuth client (${code.replace(/\W/g, '').slice(0, 40)})`,
    'It may have been deleted, or its secret replaced. Download a new file at https://console.cloud.google.com/auth/clients and give it with --client.',
  )
}

function toGrant(client: GoogleClient, reply: TokenReply): Grant {
  if (!reply.refresh_token) {
    throw signInFailed('Google gave no lasting sign-in', 'Use an OAuth client of the type "Desktop app".')
  }
  const scopes = reply.scope?.split(' ') ?? []
  return {...client, refreshToken: reply.refresh_token, scopes, lifeSeconds: reply.refresh_token_expires_in}
}

export class OAuthFlows {
  private readonly attempts = new Map<string, Attempt>()

  constructor(
    private readonly googleUrl: string | undefined,
    private readonly now: () => number,
  ) {}

  async begin(client: GoogleClient, wanted: Wanted, port: number): Promise<{url: string; state: string}> {
    this.forgetExpired()
    const [state, verifier] = [randomBytes(16).toString('base64url'), randomBytes(48).toString('base64url')]
    const redirectUri = `http://127.0.0.1:${port}`
    this.attempts.set(state, {client, wanted, redirectUri, verifier, expires: this.now() + ATTEMPT_LIFE_MS})
    const url = (await oauthClient({...client, redirectUri}, this.googleUrl)).generateAuthUrl({
      scope: wanted.scopes,
      state,
      login_hint: wanted.account,
      access_type: 'offline',
      prompt: 'consent',
      code_challenge_method: 'S256' as never,
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    })
    return {url, state}
  }

  async finish(state: string, code: string): Promise<{grant: Grant; wanted: Wanted}> {
    this.forgetExpired()
    const attempt = this.attempts.get(state)
    this.attempts.delete(state)
    if (!attempt) throw signInFailed('this sign-in was used, is over an hour old, or was never begun', 'Sign in again.')
    const {client, wanted, redirectUri, verifier} = attempt
    const {tokens} = await (await oauthClient({...client, redirectUri}, this.googleUrl))
      .getToken({code, codeVerifier: verifier})
      .catch((error) => refusedByGoogle(error, "Google's code was cut short, already used or too old"))
    return {grant: toGrant(client, tokens), wanted}
  }

  /** Learns the scopes of a refresh token that another program obtained. */
  async inspect(client: GoogleClient, refreshToken: string): Promise<Grant> {
    const oauth = await oauthClient(client, this.googleUrl)
    oauth.setCredentials({refresh_token: refreshToken})
    const {credentials} = await oauth
      .refreshAccessToken()
      .catch((error) => refusedByGoogle(error, 'Google no longer accepts this refresh token'))
    return toGrant(client, {...credentials, refresh_token: refreshToken})
  }

  /** Whether the token is now dead. It travels in the body, since addresses are logged. */
  async revoke(client: GoogleClient, token: string): Promise<boolean> {
    const oauth = await oauthClient(client, this.googleUrl)
    const request = {method: 'POST', url: oauth.endpoints.oauth2RevokeUrl, data: new URLSearchParams({token})}
    return oauth.transporter.request(request).then(
      () => true,
      (error) => oauthError(error) === 'invalid_token',
    )
  }

  private forgetExpired(): void {
    for (const [state, {expires}] of this.attempts) if (expires <= this.now()) this.attempts.delete(state)
  }
}

import {createHash, randomBytes} from 'node:crypto'
import {GoogleError} from './errors.js'
import type {Reply, Request} from './http.js'
import type {Mailbox} from './mailbox.js'
import {type Access, accepted, scopes} from './scopes.js'

const CODE_LIFE_MS = 10 * 60_000
const KEPT_TOKENS = 10_000

/** What the person does on Google's consent page. */
export interface Consent {
  /** Defaults to the `login_hint`, then to the first account. */
  account?: string
  /** Whole scopes, or their last part such as `gmail.modify`. */
  untick?: string[]
  deny?: boolean
}

export interface OAuthOptions {
  /** The only client that may sign in. Without it any id will do, though it must bring a secret. */
  client?: {id: string; secret: string}
  accessTokenSeconds?: number
  /** Seven days for an app left in Testing. Unlimited by default. */
  refreshTokenSeconds?: number
  /** Closes the consent page and the `sandbox` token, so that only tokens from `signIn` reach the mail. */
  private?: boolean
}

interface Grant {
  mailbox: Mailbox
  scopes: string[]
  clientId?: string
  /** The mailbox's count of revocations when this was granted. */
  revocations: number
  expiresAt: number
  revoked?: boolean
}

interface Code {
  grant: Grant
  redirect: string
  challenge: string
  expiresAt: number
}

export class OAuth {
  consent: Consent = {}
  private readonly codes = new Map<string, Code>()
  private readonly refreshTokens = new Map<string, Grant>()
  private readonly accessTokens = new Map<string, {grant: Grant; expiresAt: number}>()

  constructor(
    private readonly mailboxes: Mailbox[],
    private readonly options: OAuthOptions,
  ) {
    const [first] = mailboxes
    if (first && !options.private) this.refreshTokens.set('sandbox', this.grant(first))
  }

  signIn(mailbox: Mailbox, granted?: string[]): string {
    return issue(this.refreshTokens, '1//', this.grant(mailbox, granted))
  }

  expireAccessTokens(): void {
    this.accessTokens.clear()
  }

  authorize({query}: Request): Reply {
    const clientId = required(query, 'client_id')
    if (clientId !== (this.options.client?.id ?? clientId)) throw badClient('The OAuth client was not found.')
    if (required(query, 'response_type') !== 'code') throw badRequest('Unsupported response_type')
    if (required(query, 'code_challenge_method') !== 'S256') throw badRequest('Unsupported code_challenge_method')
    const redirect = required(query, 'redirect_uri')
    const target = loopbackUrl(redirect)
    const challenge = required(query, 'code_challenge')
    const grant = this.askConsent(required(query, 'scope').split(' '), query.get('login_hint'))
    if (query.has('state')) target.searchParams.set('state', query.get('state') ?? '')
    if (grant) {
      const code = {grant: {...grant, clientId}, redirect, challenge, expiresAt: Date.now() + CODE_LIFE_MS}
      target.searchParams.set('code', issue(this.codes, '4/', code))
      target.searchParams.set('scope', grant.scopes.join(' '))
    } else target.searchParams.set('error', 'access_denied')
    return {status: 302, location: target.href}
  }

  token({body}: Request): Reply {
    const form = new URLSearchParams(body.toString())
    const type = form.get('grant_type')
    if (type === 'authorization_code') return {status: 200, json: this.exchange(form)}
    if (type === 'refresh_token') return {status: 200, json: this.refresh(form)}
    throw new GoogleError(400, 'unsupported_grant_type', 'Invalid grant_type')
  }

  revoke({query, body}: Request): Reply {
    const token = query.get('token') ?? required(new URLSearchParams(body.toString()), 'token')
    const grant = this.refreshTokens.get(token) ?? this.accessTokens.get(token)?.grant
    if (!grant || !isLive(grant)) throw new GoogleError(400, 'invalid_token', 'Token expired or revoked')
    grant.revoked = true
    return {status: 200, json: {}}
  }

  /** The mailbox of the request's bearer, if the token is good for this kind of call. */
  authenticate({headers}: Request, access: Access): Mailbox {
    const token = this.accessTokens.get(headers.authorization?.replace(/^Bearer /, '') ?? '')
    if (!token || token.expiresAt <= Date.now() || !isLive(token.grant)) {
      throw new GoogleError(401, 'authError', 'Request had invalid authentication credentials.')
    }
    if (accepted[access].some((scope) => token.grant.scopes.includes(scope))) return token.grant.mailbox
    throw new GoogleError(403, 'insufficientPermissions', 'Request had insufficient authentication scopes.')
  }

  private askConsent(asked: string[], hint: string | null): Grant | undefined {
    const {account = hint, untick = [], deny} = this.consent
    const mailbox = this.mailboxes.find(({email}) => email === account?.toLowerCase()) ?? this.mailboxes[0]
    const granted = asked.filter((scope) => !untick.some((name) => scope.endsWith(name)))
    if (deny || this.options.private || !mailbox || granted.length === 0) return undefined
    return this.grant(mailbox, granted)
  }

  private exchange(form: URLSearchParams): object {
    const clientId = this.checkClient(form)
    const name = required(form, 'code')
    const code = this.codes.get(name)
    this.codes.delete(name)
    if (!code || code.expiresAt <= Date.now() || code.grant.clientId !== clientId) throw badGrant('Bad Request')
    if (form.get('redirect_uri') !== code.redirect) throw new GoogleError(400, 'redirect_uri_mismatch', 'Bad Request')
    if (!provesChallenge(form.get('code_verifier') ?? '', code.challenge)) throw badGrant('Invalid code verifier.')
    return {
      ...this.accessFor(code.grant),
      refresh_token: issue(this.refreshTokens, '1//', code.grant),
      refresh_token_expires_in: this.options.refreshTokenSeconds,
    }
  }

  private refresh(form: URLSearchParams): object {
    const grant = this.refreshTokens.get(required(form, 'refresh_token'))
    if (!grant || !isLive(grant)) throw badGrant('Token has been expired or revoked.')
    if (grant.clientId && grant.clientId !== this.checkClient(form)) {
      throw new GoogleError(401, 'unauthorized_client', 'Unauthorized')
    }
    return this.accessFor(grant)
  }

  private checkClient(form: URLSearchParams): string {
    const [id, secret] = [required(form, 'client_id'), required(form, 'client_secret')]
    const {client = {id, secret}} = this.options
    if (client.id !== id || client.secret !== secret) throw badClient('Unauthorized')
    return id
  }

  private grant(mailbox: Mailbox, granted: string[] = [scopes.modify, scopes.pubsub]): Grant {
    const expiresAt = Date.now() + (this.options.refreshTokenSeconds ?? Infinity) * 1000
    return {mailbox, scopes: granted, revocations: mailbox.revocations, expiresAt}
  }

  private accessFor(grant: Grant): object {
    const seconds = this.options.accessTokenSeconds ?? 3599
    const token = issue(this.accessTokens, 'ya29.', {grant, expiresAt: Date.now() + seconds * 1000})
    return {access_token: token, expires_in: seconds, scope: grant.scopes.join(' '), token_type: 'Bearer'}
  }
}

function issue<T>(table: Map<string, T>, prefix: string, value: T): string {
  const token = prefix + randomBytes(36).toString('base64url')
  table.set(token, value)
  if (table.size > KEPT_TOKENS) table.delete(table.keys().next().value ?? '')
  return token
}

function isLive(grant: Grant): boolean {
  return !grant.revoked && grant.revocations === grant.mailbox.revocations && grant.expiresAt > Date.now()
}

/** RFC 7636 §4.1 and §4.6. */
function provesChallenge(verifier: string, challenge: string): boolean {
  return /^[\w.~-]{43,128}$/.test(verifier) && createHash('sha256').update(verifier).digest('base64url') === challenge
}

function loopbackUrl(address: string): URL {
  if (/^http:\/\/(127\.0\.0\.1|\[::1\]|localhost)(:\d+)?(\/|$)/.test(address) && URL.canParse(address)) {
    return new URL(address)
  }
  throw new GoogleError(400, 'redirect_uri_mismatch', 'A desktop client must redirect to a loopback address.')
}

function required(fields: URLSearchParams, name: string): string {
  const value = fields.get(name)
  if (!value) throw badRequest(`${name} is missing.`)
  return value
}

function badRequest(message: string): GoogleError {
  return new GoogleError(400, 'invalid_request', message)
}

function badGrant(message: string): GoogleError {
  return new GoogleError(400, 'invalid_grant', message)
}

function badClient(message: string): GoogleError {
  return new GoogleError(401, 'invalid_client', message)
}

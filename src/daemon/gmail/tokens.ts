import {SharedCalls} from '../../common/async.js'
import {HOUR_MS} from '../../common/time.js'
import type {AccountRecord} from '../../vault/contents.js'
import {type GmailError, toGmailError} from './errors.js'
import {oauthClient} from './google.js'

export type Credentials = Pick<AccountRecord, 'email' | 'clientId' | 'clientSecret' | 'refreshToken'>

const EARLY_REFRESH_MS = 60_000
const ASK_AGAIN_MS = 60_000

/** Access tokens, which live in memory only. */
export class Tokens {
  private token?: {value: string; expires: number}
  private refusal?: {error: GmailError; at: number}
  private readonly refreshing = new SharedCalls<string>()

  constructor(
    private readonly credentials: Credentials,
    private readonly googleUrl: string | undefined,
    private readonly closing: AbortSignal,
  ) {}

  get state(): {valid: boolean; expires_in_secs: number} {
    const seconds = Math.max(0, Math.round(((this.token?.expires ?? 0) - Date.now()) / 1000))
    return {valid: seconds > 0, expires_in_secs: seconds}
  }

  async get(): Promise<string> {
    if (this.token && this.token.expires - EARLY_REFRESH_MS > Date.now()) return this.token.value
    // A dead refresh token stays dead; asking on every request would only hammer Google.
    if (this.refusal && performance.now() - this.refusal.at < ASK_AGAIN_MS) throw this.refusal.error
    return this.refreshing.run('', () => this.refresh())
  }

  /** Gmail refused this token. One that has replaced it since is kept. */
  discard(value: string): void {
    if (this.token?.value === value) this.token = undefined
  }

  private async refresh(): Promise<string> {
    const client = await oauthClient(this.credentials, this.googleUrl, this.closing)
    client.setCredentials({refresh_token: this.credentials.refreshToken})
    try {
      const {credentials} = await client.refreshAccessToken()
      this.token = {value: credentials.access_token ?? '', expires: credentials.expiry_date ?? Date.now() + HOUR_MS}
      return this.token.value
    } catch (cause) {
      const error = toGmailError(cause, this.credentials.email)
      if (error.code === 'SIGN_IN_EXPIRED') this.refusal = {error, at: performance.now()}
      throw error
    }
  }
}

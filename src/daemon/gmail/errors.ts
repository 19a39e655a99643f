// Google's own error text can repeat a query or a token, so only its status and reason are read.
import {errorCode} from '../../common/files.js'
import {Refusal, type RefusalCode} from '../../common/refusal.js'

interface GoogleFailure {
  response?: {status: number; data?: {error?: string | {message?: string; errors?: {reason?: string}[]}}}
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/

export class GmailError extends Refusal {
  constructor(
    code: RefusalCode,
    message: string,
    hint: string,
    /** 0 when no answer came. */
    readonly status: number,
    /** Whether Gmail may have carried the call out. */
    readonly mayHaveHappened: boolean = false,
    retryAfterSeconds?: number,
  ) {
    super(code, message, hint, retryAfterSeconds)
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is GmailError {
  return error instanceof GmailError && statuses.includes(error.status)
}

export function isServerFault(error: unknown): boolean {
  return error instanceof GmailError && error.status >= 500
}

/** Gmail answers 400 to an id that is not of its form. */
export function isUnknownId(error: unknown): boolean {
  return hasStatus(error, 404, 400) && error.code === 'GMAIL_REFUSED'
}

/** For `.catch`: something that Gmail no longer has is an answer, not a failure. */
export function undefinedIfGone(error: unknown): undefined {
  if (hasStatus(error, 404)) return undefined
  throw error
}

export function signInExpired(email: string, status: number): GmailError {
  return new GmailError(
    'SIGN_IN_EXPIRED',
    `Google no longer accepts the sign-in of ${email}: it was revoked, the password changed, or the OAuth app is still in Testing, where a sign-in lasts 7 days`,
    `Publish the app at https://console.cloud.google.com/auth/audience, then run \`postmaster account reauth ${email}\`.`,
    status,
  )
}

function clientRefused(email: string, reason: string, status: number): GmailError {
  return new GmailError(
    'SIGN_IN_EXPIRED',
    `Google no longer accepts the OAuth client of ${email} (${reason}): it was deleted or disabled, or its secret was replaced`,
    `Download a Desktop client from https://console.cloud.google.com/auth/clients, then run \`postmaster account reauth ${email} --client FILE\`.`,
    status,
  )
}

function secondsToWait(message: string): number | undefined {
  const until = Date.parse(/Retry after (\S+)/.exec(message)?.[1] ?? '')
  return until > Date.now() ? Math.ceil((until - Date.now()) / 1000) : undefined
}

function refusedHint(reason: string, email: string): string {
  if (reason === 'accessNotConfigured') {
    return 'Enable the Gmail API at https://console.cloud.google.com/apis/library/gmail.googleapis.com.'
  }
  if (reason === 'insufficientPermissions') return `Run \`postmaster account reauth ${email}\` and tick every box.`
  if (reason === 'dailyLimitExceeded' || reason === 'domainPolicy') return "Ask the account's administrator."
  return 'Check the request; repeating it will not help.'
}

export function toGmailError(error: unknown, email: string): GmailError {
  const {response} = error as GoogleFailure
  if (!response || response.status < 300) {
    const mayHaveHappened = !NEVER_CONNECTED.test(errorCode(error))
    const hint = 'Check the network, and try again shortly.'
    return new GmailError('GMAIL_UNAVAILABLE', 'Gmail did not answer', hint, 0, mayHaveHappened)
  }
  const {status} = response
  const detail = response.data?.error
  // A string is the token endpoint's form, and an object is the API's.
  const isOAuth = typeof detail === 'string'
  const reason = String(isOAuth ? detail : (detail?.errors?.[0]?.reason ?? ''))
    .replace(/\W/g, '')
    .slice(0, 40)
  if (status === 429 || (status === 403 && /rateLimitExceeded/i.test(reason))) {
    const wait = secondsToWait(isOAuth ? '' : (detail?.message ?? ''))
    return new GmailError(
      'QUOTA_SHORT',
      'Gmail asked Postmaster to slow down',
      'Try again shortly.',
      status,
      false,
      wait,
    )
  }
  if (status >= 500 || status === 408) {
    return new GmailError('GMAIL_UNAVAILABLE', `Gmail failed (HTTP ${status})`, 'Try again shortly.', status, true)
  }
  if (isOAuth && /_client$/.test(reason)) return clientRefused(email, reason, status)
  if (status === 401 || isOAuth) return signInExpired(email, status)
  const message = `Gmail refused the request (${`HTTP ${status} ${reason}`.trim()})`
  if (reason === 'failedPrecondition') return new GmailError('GMAIL_UNAVAILABLE', message, 'Try again shortly.', status)
  return new GmailError('GMAIL_REFUSED', message, refusedHint(reason, email), status)
}

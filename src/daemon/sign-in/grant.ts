// What Google granted, checked before any of it is stored.
import type {GoogleClient} from '../../client/wire/areas/accounts.js'
import {Refusal} from '../../common/refusal.js'
import {isSameAccount} from '../../mail/same-account.js'
import type {Access, AccountRecord} from '../../vault/contents.js'
import {GmailClient} from '../gmail/client.js'
import {undefinedIfGone} from '../gmail/errors.js'
import {scopes} from '../gmail/google.js'
import {urgency} from '../gmail/quota.js'

export interface Grant extends GoogleClient {
  refreshToken: string
  scopes: string[]
  /** Google limits the refresh tokens of an app in Testing. */
  lifeSeconds?: number
}

export interface Wanted {
  account?: string
  /** Without it, whatever the scopes allow. */
  access?: Access
  scopes: string[]
}

const PATIENCE_MS = 20_000
const DENIED_SCOPE = /^https:\/\/mail\.google\.com\/?$|\/auth\/gmail\.(messages|messages\.delete|settings\..+)$/

export function signInFailed(cause: string, hint: string): Refusal {
  return new Refusal('SIGN_IN_FAILED', `${cause}, so nothing was stored`, hint)
}

/** Google must refuse what Postmaster denies, and a refresh token's scopes cannot be narrowed afterwards. */
function checkScopes(granted: string[], wanted: Wanted): Access {
  const denied = granted.find((scope) => DENIED_SCOPE.test(scope))
  if (denied) {
    throw signInFailed(
      `this sign-in has the scope ${denied}, which allows permanent deletion or changes to Gmail's settings`,
      'Sign in afresh with `postmaster account add`, which asks for less.',
    )
  }
  const access = wanted.access ?? (granted.includes(scopes['read-write']) ? 'read-write' : 'read-only')
  const missing = [scopes[access], ...wanted.scopes].find((scope) => !granted.includes(scope))
  if (!missing) return access
  throw signInFailed(
    `Google did not grant the permission ${missing.split('/').at(-1)}`,
    "Sign in again, and tick every box on Google's page.",
  )
}

/** Asks with the refresh token, which also proves that it works. */
async function addressOf(grant: Grant, googleUrl: string | undefined): Promise<string> {
  const gmail = new GmailClient({...grant, email: 'this account'}, googleUrl, () => Number.POSITIVE_INFINITY)
  const patience = urgency('sync', PATIENCE_MS)
  try {
    const profile = await gmail.profile(patience).catch(undefinedIfGone)
    const email = profile?.emailAddress ?? (await gmail.sendAs(patience)).find(({isPrimary}) => isPrimary)?.sendAsEmail
    if (email) return email.toLowerCase()
    throw signInFailed('Gmail named no address for this account', 'Choose an account that has Gmail.')
  } finally {
    gmail.close()
  }
}

export async function checkGrant(
  grant: Grant,
  wanted: Wanted,
  googleUrl: string | undefined,
): Promise<Omit<AccountRecord, 'blockedLabel'>> {
  const access = checkScopes(grant.scopes, wanted)
  const email = await addressOf(grant, googleUrl)
  if (wanted.account && !isSameAccount(email, wanted.account)) {
    throw signInFailed(
      `the sign-in is for ${email}, not for ${wanted.account}`,
      "Sign in again, and choose the right account on Google's page. If you gave an alias or mistyped the address, start the command again with the main one.",
    )
  }
  const {clientId, clientSecret, refreshToken} = grant
  return {email, access, clientId, clientSecret, refreshToken, scopes: grant.scopes}
}

import {spawn} from 'node:child_process'
import type {AdminClient} from '../../client/admin.js'
import type {Access, AccountSummary, GoogleClient} from '../../client/wire/areas/accounts.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {confirm} from '../ask.js'
import {awaitRedirect, listenOnLoopback} from './redirect.js'
import {done, line, refused, say, warn} from './say.js'

export interface SignInRequest {
  account: string
  access: Access
  /** Without one, the client that Postmaster already has. */
  client?: GoogleClient
  extraScopes?: 'pubsub'[]
}

export const PUBLISH_URL = 'https://console.cloud.google.com/auth/audience'

function openBrowser(url: string): void {
  const {SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY} = process.env
  const isMac = process.platform === 'darwin'
  if (SSH_CONNECTION || !(isMac || DISPLAY || WAYLAND_DISPLAY) || !url.startsWith('https:')) return
  // The link is on screen too, so a missing opener is no failure.
  spawn(isMac ? 'open' : 'xdg-open', [url], {stdio: 'ignore', detached: true})
    .on('error', () => {})
    .unref()
}

function explain(url: string, account: string): void {
  line()
  say(`Open this link, choose ${account} and tick every box:`)
  line(`\n${url}\n`)
  say('Google will say that it has not verified the app. It is your own: choose Advanced, then continue.')
  say(
    'If the browser is on another machine, it ends on a page that cannot load. Paste the address of that page here. Otherwise just wait.',
  )
}

function codeOf(fields: URLSearchParams): string {
  const code = fields.get('code')
  if (code) return code
  throw new Refusal(
    'SIGN_IN_FAILED',
    `Google did not allow the sign-in (${fields.get('error')?.replace(/\W/g, '').slice(0, 40)}), so nothing was stored`,
    `Choose Continue on Google's page. If it says "Access blocked", publish the app at ${PUBLISH_URL}.`,
  )
}

async function attempt(admin: AdminClient, {extraScopes, ...request}: SignInRequest): Promise<AccountSummary> {
  const {server, port} = await listenOnLoopback()
  try {
    const {url, state} = await admin.call('sign-in.begin', {...request, extra_scopes: extraScopes, redirect_port: port})
    explain(url, request.account)
    openBrowser(url)
    const code = codeOf(await awaitRedirect(server, state))
    say('Checking the account and its permissions…')
    return await admin.call('sign-in.finish', {state, code})
  } finally {
    server.close().closeAllConnections()
  }
}

/** Signs in at Google, offering another try after a failure. An account that is already connected keeps its data. */
export async function signIn(admin: AdminClient, request: SignInRequest): Promise<AccountSummary> {
  for (;;) {
    try {
      const account = await attempt(admin, request)
      done(`Signed in to ${account.email} (${account.access}).`)
      if (account.sign_in_ends) {
        warn(
          `Google will end this sign-in on ${account.sign_in_ends.slice(0, 10)}, as it does while an app is in Testing. Publish the app at ${PUBLISH_URL}, then run \`postmaster account reauth\`.`,
        )
      }
      return account
    } catch (error) {
      if (!isRefusal(error, 'SIGN_IN_FAILED', 'GMAIL_REFUSED', 'GMAIL_UNAVAILABLE')) throw error
      refused(error)
      if (!(await confirm('Try the sign-in again?', true))) {
        throw new Refusal(
          'SIGN_IN_FAILED',
          'the sign-in was not completed',
          'Run the command again when you are ready.',
        )
      }
    }
  }
}

import {auth, gmail} from '@googleapis/gmail'
import {onTestFinished} from 'vitest'
import {type GoogleOptions, type GoogleStandIn, startGoogle} from '../../src/sandbox/google/server.js'

export function oauthClient(google: GoogleStandIn, clientSecret = 'secret') {
  return new auth.OAuth2({
    clientId: 'client',
    clientSecret,
    redirectUri: 'http://127.0.0.1:9/',
    endpoints: {
      oauth2AuthBaseUrl: `${google.url}/o/oauth2/v2/auth`,
      oauth2TokenUrl: `${google.url}/token`,
      oauth2RevokeUrl: `${google.url}/revoke`,
    },
  })
}

export function connect(google: GoogleStandIn, refreshToken = 'sandbox') {
  const client = oauthClient(google)
  client.setCredentials({refresh_token: refreshToken})
  return {client, users: gmail({version: 'v1', auth: client, rootUrl: google.url, retry: false}).users}
}

export async function start(options?: GoogleOptions) {
  const google = await startGoogle(options)
  onTestFinished(() => google.close())
  const {client, users} = connect(google)
  const search = async (q: string) => ((await users.messages.list({userId, q})).data.messages ?? []).map(({id}) => id)
  return {google, mailbox: google.account(), client, users, search}
}

export const userId = 'me'

export function rawOf(...lines: string[]) {
  return Buffer.from(lines.join('\r\n')).toString('base64url')
}

/** The status and reason of a call that must fail. */
export async function failureOf(call: Promise<unknown>) {
  const {response} = await call.then(
    () => Promise.reject(new Error('the call succeeded')),
    (error) => error,
  )
  return response ? `${response.status} ${response.data.error.errors?.[0].reason ?? response.data.error}` : 'no reply'
}

// The one place that says where Google is. Everything is explicit, or the library would consult the environment.
import {Agent as HttpAgent} from 'node:http'
import {Agent as HttpsAgent} from 'node:https'
import type {auth} from '@googleapis/gmail'

export type OAuthClient = InstanceType<typeof auth.OAuth2>

export const scopes = {
  'read-only': 'https://www.googleapis.com/auth/gmail.readonly',
  'read-write': 'https://www.googleapis.com/auth/gmail.modify',
  pubsub: 'https://www.googleapis.com/auth/pubsub',
} as const

const TOKEN_TIMEOUT_MS = 15_000

export function gmailRoot(googleUrl: string | undefined): string {
  return `${googleUrl ?? 'https://gmail.googleapis.com'}/`
}

/** Giving the library an agent also keeps it from using a proxy named in the environment. */
export function agentFor(googleUrl: string | undefined, keepAlive: boolean): HttpAgent {
  return new (googleUrl?.startsWith('http:') ? HttpAgent : HttpsAgent)({keepAlive, timeout: 60_000})
}

export async function oauthClient(
  client: {clientId: string; clientSecret: string; redirectUri?: string},
  googleUrl: string | undefined,
  signal?: AbortSignal,
): Promise<OAuthClient> {
  const {auth} = await import('./library.js')
  const endpoints = googleUrl
    ? {
        oauth2AuthBaseUrl: `${googleUrl}/o/oauth2/v2/auth`,
        oauth2TokenUrl: `${googleUrl}/token`,
        oauth2RevokeUrl: `${googleUrl}/revoke`,
      }
    : {}
  return new auth.OAuth2({
    clientId: client.clientId,
    clientSecret: client.clientSecret,
    redirectUri: client.redirectUri,
    endpoints,
    transporterOptions: {agent: agentFor(googleUrl, false), timeout: TOKEN_TIMEOUT_MS, signal},
  })
}

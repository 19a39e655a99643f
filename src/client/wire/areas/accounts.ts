import * as z from 'zod'
import {call, type RouteSpec} from '../spec.js'

const text = z.string().min(1).max(4096)
const email = z.string().min(3).max(254).toLowerCase()
const access = z.enum(['read-only', 'read-write'])
const client = z.strictObject({clientId: text, clientSecret: text})

const accountState = z.object({
  email: z.string(),
  access,
  scopes: z.array(z.string()),
  blocked_label: z.object({name: z.string(), exists: z.boolean()}),
  sign_in_ends: z
    .string()
    .nullable()
    .describe('Set when Google limited the sign-in, as it does for an app in Testing.'),
})

export type Access = z.infer<typeof access>
export type GoogleClient = z.infer<typeof client>
export type AccountState = z.infer<typeof accountState>
export type AccountSummary = AccountState & {client_id: string}

export const api = {
  'GET /accounts': {
    summary: 'List the connected accounts.',
    alwaysOpen: true,
    input: z.object({}),
    output: z.object({accounts: z.array(accountState)}),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'sign-in.begin': call<{url: string; state: string}>()(
    z.strictObject({
      account: email,
      access,
      /** Without one, the client of this account or else of the first. */
      client: client.optional(),
      extra_scopes: z.array(z.literal('pubsub')).default([]),
      redirect_port: z.number().int().min(1).max(65_535),
    }),
  ),
  'sign-in.finish': call<AccountSummary>()(z.strictObject({state: text, code: text})),
  /** Takes over another program's sign-in. Its access follows from the token's scopes. */
  'account.adopt': call<AccountSummary>()(z.strictObject({account: email.optional(), client, refresh_token: text})),
  'account.list': call<AccountSummary[]>()(z.object({}), {quiet: true}),
  'account.remove': call<{revoked: boolean}>()(z.strictObject({account: email})),
  /** The documents in force, for the owner to sign with a new key. */
  'passphrase.begin': call<{policy?: unknown; whitelist?: unknown}>()(z.object({}), {quiet: true}),
  'passphrase.change': call<null>()(
    z.strictObject({
      owner: z.strictObject({publicKey: text, salt: text}),
      /** Only a foreground vault is locked with it, so a service is never told. */
      passphrase: text.optional(),
      signatures: z.strictObject({policy: text.optional(), whitelist: text.optional()}),
    }),
  ),
}

import * as z from 'zod'
import type {Policy} from '../../../policy/schema.js'
import type {Whitelist} from '../../../policy/whitelist.js'
import {call, type RouteSpec} from '../spec.js'

const nothing = z.object({})

const policyView = z.object({
  accounts: z.array(
    z.object({
      email: z.string(),
      access: z.enum(['read-only', 'read-write']),
      tiers: z.record(z.string(), z.enum(['permitted', 'proof', 'denied'])),
    }),
  ),
  summary: z.array(z.string()).describe('The policy in plain words.'),
})
export type PolicyView = z.infer<typeof policyView>

export interface Sealed<Document> {
  /** Whether the file in the home is the one that the owner last signed. */
  intact: boolean
  /** What the owner last signed. Null if the seal is broken and no copy of it can be trusted. */
  signed: Document | null
  /** Given back as `replaces`, so that a change made meanwhile is not overwritten. */
  revision: string
}

const signedDocument = z.strictObject({document: z.unknown(), signature: z.string(), replaces: z.string()})

export const api = {
  'GET /policy': {summary: 'Explain what the agent may do.', input: nothing, output: policyView},
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'policy.view': call<PolicyView>()(nothing, {quiet: true}),
  'policy.get': call<Sealed<Policy> & {accounts: string[]}>()(nothing, {quiet: true}),
  'policy.install': call<null>()(signedDocument),
  'whitelist.get': call<Sealed<Whitelist>>()(nothing, {quiet: true}),
  /** What the whitelist's file holds now, which anyone may have written. Null if it cannot be read. */
  'whitelist.found': call<unknown[] | null>()(nothing, {quiet: true}),
  'whitelist.install': call<null>()(signedDocument),
}

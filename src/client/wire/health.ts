import * as z from 'zod'

const alert = z.object({key: z.string(), message: z.string(), hint: z.string()})
const token = z.object({valid: z.boolean(), expires_in_secs: z.number()})
const account = z.object({
  email: z.string(),
  access: z.enum(['read-only', 'read-write']),
  token,
  synced_at: z.string().nullable(),
  in_sync: z.boolean(),
  quota: z.object({limit: z.number().nullable()}),
})

export const health = z.object({
  status: z.enum(['ok', 'starting', 'degraded', 'paused']),
  watch: z.object({active: z.boolean(), expiration: z.string().nullable(), last_history_id: z.string().nullable()}),
  token,
  poller: z.object({
    connected: z.boolean(),
    last_message_received: z.string().nullable(),
    last_message_delivered: z.string().nullable(),
    consecutive_errors: z.number(),
  }),
  version: z.string(),
  mode: z.enum(['service', 'foreground', 'sandbox']),
  problems: z.array(alert),
  phone: z.array(z.object({channel: z.enum(['slack', 'telegram', 'relay']), connected: z.boolean()})).optional(),
  model: z.object({connected: z.boolean()}).optional(),
  accounts: z.array(account),
})

export type Alert = z.infer<typeof alert>
export type AgentHealth = z.infer<typeof health>

/** Only the owner learns the quota used. It would tell the agent when a guess made Postmaster fetch hidden mail. */
export interface Health extends AgentHealth {
  accounts: (z.infer<typeof account> & {quota: {used: number}})[]
}

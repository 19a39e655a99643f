import * as z from 'zod'
import type {Triage} from '../../../mail/view.js'
import {accountField} from '../message.js'
import {call, type RouteSpec} from '../spec.js'

const nothing = z.object({})
const url = z.string().trim().min(1).max(2000)
const secret = z
  .string()
  .trim()
  .regex(/^[ -~]{1,4096}$/, 'must be one line of ASCII')

export const hookSettings = z.strictObject({
  url,
  token: secret,
  agent_id: z
    .string()
    .regex(/^[\w.-]{1,64}$/)
    .optional(),
})

export const modelSettings = z.strictObject({
  provider: z.enum(['anthropic', 'openai-compatible']),
  model: z
    .string()
    .trim()
    .regex(/^[\w.:/@+-]{1,200}$/, 'is not a model name'),
  url: url.optional(),
  key: secret.optional(),
})

const pushSettings = z.strictObject({
  url,
  port: z.int().min(1024).max(65_535),
  service_account: z.string().trim().toLowerCase().pipe(z.email()),
  keys_url: url.optional(),
})

export const pubSubSettings = z.strictObject({
  project: z
    .string()
    .trim()
    .regex(/^([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]$/, 'is not a project id, such as my-project-123456'),
  name: z.string().regex(/^(?!goog)[a-z][\w.~-]{2,254}$/i, 'is not a name that Pub/Sub allows'),
  /** For one that exists under another name than the topic's. */
  subscription: z
    .string()
    .regex(
      /^projects\/[a-z0-9.:-]{1,100}\/subscriptions\/[a-z][\w.~+-]{2,254}$/i,
      'is not projects/PROJECT/subscriptions/NAME',
    )
    .optional(),
  push: pushSettings.optional(),
  endpoint: url.optional(),
})

export type PushSettings = z.infer<typeof pushSettings>
export type PubSubSettings = z.infer<typeof pubSubSettings>
export type HookSettings = z.infer<typeof hookSettings>
export type ModelSettings = z.infer<typeof modelSettings>

export interface HookStatus {
  url: string
  agent_id: string | null
}

export interface ModelStatus {
  provider: ModelSettings['provider']
  model: string
  calls_today: number
  calls_per_day: number
}

export interface PubSubStatus {
  account: string
  access: 'read-only' | 'read-write'
  has_scope: boolean
  settings: PubSubSettings | null
}

export interface SortedMail {
  account: string
  id: string
  from: string
  subject: string
  triage: Triage
  /** Why the model was not asked about a mail that the rules could only guess at. */
  model_skipped?: string
}

const mailId = z.string().max(64)
const value = z.string().max(40).optional()

export const api = {} as const satisfies Record<string, RouteSpec>

export const admin = {
  'hook.set': call<HookStatus>()(hookSettings),
  'hook.status': call<HookStatus | null>()(nothing, {quiet: true}),
  'hook.test': call<null>()(nothing),
  'hook.clear': call<null>()(nothing),

  'model.set': call<Pick<Triage, 'importance' | 'category'>>()(modelSettings),
  'model.status': call<ModelStatus | null>()(nothing, {quiet: true}),
  'model.clear': call<null>()(nothing),

  'pubsub.set': call<{milliseconds: number}>()(
    pubSubSettings.extend({account: accountField, wait_seconds: z.number().positive().max(600).default(60)}),
  ),
  'pubsub.status': call<PubSubStatus[]>()(nothing, {quiet: true}),
  'pubsub.clear': call<null>()(z.strictObject({account: accountField})),

  'triage.choices': call<{importances: string[]; categories: string[]}>()(nothing, {quiet: true}),
  'triage.correct': call<Triage>()(
    z.strictObject({account: accountField, id: mailId, importance: value, category: value}),
  ),
  'triage.list': call<{account: string; ids: string[]; labels: boolean}[]>()(
    z.strictObject({account: accountField, since: z.number()}),
  ),
  'triage.sort': call<SortedMail[]>()(
    z.strictObject({account: accountField, ids: z.array(mailId).max(100), dry_run: z.boolean()}),
    {quiet: true},
  ),
  'triage.label': call<null>()(z.strictObject({account: accountField})),
}

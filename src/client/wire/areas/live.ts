import {z} from 'zod'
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

export const api = {} as const satisfies Record<string, RouteSpec>

export const admin = {
  'hook.set': call<HookStatus>()(hookSettings),
  'hook.status': call<HookStatus | null>()(nothing, {quiet: true}),
  'hook.clear': call<null>()(nothing),
}

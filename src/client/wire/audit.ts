import * as z from 'zod'

export interface AuditEntry {
  /** `agent`, `owner`, `daemon`, or a channel and its user such as `slack:U123`. */
  actor: string
  /** A route such as `GET /search`, an admin call, or a decision such as `approval.done`. */
  action: string
  outcome: 'ok' | 'refused' | 'failed'
  code?: string
  reason?: string
  account?: string
  duration_ms?: number
  query?: string
  ids?: string[]
  sender?: string
  subject?: string
  [detail: string]: unknown
}

export interface AuditRecord extends AuditEntry {
  v: 1
  seq: number
  time: string
  mac: string
}

export const auditFilter = z.strictObject({
  limit: z.int().min(1).max(100_000).default(50),
  since: z.number().min(0).optional(),
  actor: z.string().optional(),
  action: z.string().optional(),
  account: z.string().optional(),
  text: z.string().optional(),
  refused: z.boolean().optional(),
})

export type AuditFilter = z.infer<typeof auditFilter>

export interface AuditVerdict {
  intact: boolean
  records: number
  problems: string[]
}

import * as z from 'zod'
import type {Triage} from '../../../mail/view.js'
import type {AuditRecord} from '../audit.js'
import type {WireMessage} from '../message.js'
import type {RecordsReply} from '../records.js'
import {call, type RouteSpec} from '../spec.js'

export type Topic = 'mail' | 'approvals' | 'activity' | 'records' | 'policy' | 'health'

export interface Changes {
  /** To be given as `after` next time. */
  cursor: string
  /** Empty when the wait ran out. Every topic, for a cursor of an earlier run. */
  changed: Topic[]
}

/** A stored mail as its owner sees it in a list. Nothing is kept of a hidden mail's text. */
export interface MailLine {
  account: string
  id: string
  /** Epoch milliseconds. */
  date: number
  sender: string
  from: string
  subject: string
  sent: boolean
  /** It is received mail that the agent can see, and Google could not verify its sender. */
  unverified: boolean
  triage: Triage | null
  /** Why the agent cannot see it. */
  hidden: string | null
  /** The scrubber or its settings changed, so the mail is fetched again when it is next read. */
  stale: boolean
  gmailUrl: string
}

export interface DashboardSettings {
  idleLockMinutes: number
  /** The workers that keep records. */
  workers: string[]
}

const quiet = {quiet: true}
const text = z.string().max(200).default('')
const mailFilter = z.strictObject({text, only: z.enum(['all', 'attention', 'withheld']).default('all')})

export type MailFilter = z.infer<typeof mailFilter>

export const api = {} as const satisfies Record<string, RouteSpec>

export const admin = {
  'dashboard.changes': call<Changes>()(
    z.strictObject({after: z.string().max(100).default(''), wait: z.number().min(0).max(60).default(15)}),
    quiet,
  ),
  'dashboard.settings': call<DashboardSettings>()(z.strictObject({}), quiet),
  'dashboard.mail': call<MailLine[]>()(mailFilter, quiet),
  /** Null when the agent would get a 404. */
  'dashboard.message': call<WireMessage | null>()(z.strictObject({account: z.string(), id: z.string().max(64)}), quiet),
  /** The last day's audit records after a sequence number, oldest first. */
  'dashboard.activity': call<AuditRecord[]>()(z.strictObject({after: z.int().min(0).default(0)}), quiet),
  'dashboard.records': call<RecordsReply>()(z.strictObject({worker: z.string().max(40), text}), quiet),
}

import * as z from 'zod'
import {type AuditRecord, type AuditVerdict, auditFilter} from '../audit.js'
import {type Health, health} from '../health.js'
import {call, type RouteSpec} from '../spec.js'

const nothing = z.object({})

export const api = {
  'GET /health': {summary: 'Say whether mail is flowing.', alwaysOpen: true, input: nothing, output: health},
  'POST /pause': {
    summary: 'Stop all agent access until the owner resumes.',
    alwaysOpen: true,
    input: nothing,
    output: z.object({status: z.literal('paused')}),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  hello: call<null>()(nothing, {quiet: true}),
  health: call<Health & {missing_blocked_label: string[]}>()(nothing, {quiet: true}),
  pause: call<null>()(nothing),
  resume: call<null>()(nothing),
  'blocked-label.confirm': call<null>()(z.strictObject({account: z.string()})),
  'audit.list': call<AuditRecord[]>()(auditFilter, {quiet: true}),
  'audit.verify': call<AuditVerdict>()(nothing),
}

import * as z from 'zod'
import {brief} from '../brief.js'
import {accountField as account} from '../message.js'
import {recordsReply} from '../records.js'
import {call, type RouteSpec} from '../spec.js'

export interface UnsubscribeRule {
  account: string
  sender: string
  label: string
  /** ISO 8601. */
  since: string
}

export const api = {
  'GET /brief': {
    summary: 'The morning brief: urgent and important threads, replies owed and awaited, trips, bills and approvals.',
    operation: 'brief',
    allAccounts: true,
    input: z.object({
      account,
      since: z.string().max(40).default('24h').describe('An age such as `12h` or `3d`, or an ISO 8601 date or time.'),
    }),
    output: brief,
  },
  'GET /records/{worker}': {
    summary: 'List what a worker has taken from mail. The values are as untrusted as the mail.',
    operation: 'records',
    allAccounts: true,
    input: z.object({
      account,
      worker: z.string().max(40).describe("`travel`, `invoices`, `contacts`, `follow-ups`, or one of the owner's own."),
      q: z.string().max(200).optional().describe('Keeps the records that contain this text.'),
      max: z.coerce.number().int().min(1).max(5000).default(100),
      offset: z.coerce.number().int().min(0).default(0).describe('`next_offset` of the previous answer.'),
    }),
    output: recordsReply,
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'unsubscribed.list': call<UnsubscribeRule[]>()(z.strictObject({})),
  'unsubscribed.remove': call<UnsubscribeRule[]>()(
    z.strictObject({account, sender: z.string().trim().toLowerCase().max(320)}),
  ),
}

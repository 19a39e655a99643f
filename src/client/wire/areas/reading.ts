import * as z from 'zod'
import {accountField as account, message, type WireMessage} from '../message.js'
import {call, type RouteSpec} from '../spec.js'

const MAX_HITS = 100
const offset = z.coerce.number().int().min(0).default(0).describe('`next_offset` of the previous answer.')

export const api = {
  'GET /search': {
    summary: "Search with Gmail's query syntax, newest first.",
    operation: 'search',
    allAccounts: true,
    input: z.object({
      account,
      q: z.string().default('').describe('A Gmail query, such as `in:inbox is:unread newer_than:2d`.'),
      max: z.coerce
        .number()
        .int()
        .min(1)
        .default(20)
        .overwrite((max) => Math.min(max, MAX_HITS))
        .describe(`At most ${MAX_HITS}.`),
      page_token: z.string().optional(),
      view: z.enum(['full', 'brief']).default('full').describe('`brief` leaves bodies out.'),
    }),
    output: z.object({
      messages: z.array(message),
      next_page_token: z.string().nullable(),
      result_size_estimate: z.number().describe("This page's count."),
      partial: z
        .boolean()
        .optional()
        .describe('Quota ran short. Go on with the page token after `retry_after` seconds.'),
      retry_after: z.number().optional(),
    }),
  },
  'GET /message/{id}': {
    summary: 'Read one scrubbed message.',
    operation: 'read',
    input: z.object({account, id: z.string(), offset}),
    output: message,
  },
  'GET /message/{id}/attachments/{part}': {
    summary: "Read an attachment's scrubbed text.",
    operation: 'attachment_text',
    input: z.object({account, id: z.string(), part: z.string(), offset}),
    output: z.object({filename: z.string(), text: z.string(), next_offset: z.number().nullable()}),
  },
  'GET /thread/{id}': {
    summary: 'Read a thread, oldest first, with repeated quotes folded.',
    operation: 'read',
    input: z.object({account, id: z.string()}),
    output: z.object({thread_id: z.string(), messages: z.array(message)}),
  },
  'GET /labels': {
    summary: 'List the labels that can be searched.',
    operation: 'list_labels',
    input: z.object({account}),
    output: z.object({
      account: z.string(),
      labels: z.array(z.object({name: z.string(), type: z.enum(['system', 'user'])})),
    }),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'mail.release': call<{was: string | null; message: WireMessage}>()(z.strictObject({account, id: z.string().max(64)})),
}

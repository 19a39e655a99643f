import * as z from 'zod'
import type {Approval, Review} from '../approval.js'
import {accountField as account} from '../message.js'
import {call, type RouteSpec} from '../spec.js'

/** 25 MB of files in base64, with room for the text. */
const MAX_DRAFT_BYTES = 37 * 1024 * 1024
const MAX_WAIT_SECONDS = 300

const id = z.string().min(1).max(200)
const line = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .regex(/^[^\p{Cc}\p{Zl}\p{Zp}]*$/u, 'must be one line, without control characters')
const people = z.array(z.string()).max(500)
const ids = z.array(id).min(1).max(10_000)
const labels = z.array(line(225).trim().min(1)).max(20)

const attachment = z.union([
  z.strictObject({filename: line(255).trim().min(1), content_base64: z.string()}),
  z.strictObject({message_id: id, part: z.string().max(64), account}),
])

const draftFields = {
  to: people.optional().describe('`ana@example.com` or `Ana <ana@example.com>`. A reply finds its own.'),
  cc: people.optional(),
  bcc: people.optional(),
  from: z.string().max(500).optional().describe("One of the account's verified send-as addresses."),
  subject: line(998).optional(),
  body: z.string().max(200_000).optional().describe('Text or Markdown, never HTML. The signature is added.'),
  format: z.enum(['auto', 'text', 'markdown']).optional(),
  reply_to: id.optional().describe('The id of the message to answer.'),
  reply_all: z.boolean().optional(),
  quote: z.boolean().optional().describe('Quote the answered message. It then always needs approval.'),
  forward: id.optional().describe('The id of the message to forward, with its attachments.'),
  source_account: account.describe('The account of `reply_to` or `forward`, if it is another one.'),
  attachments: z.array(attachment).max(100).optional(),
}

export type DraftFields = z.infer<z.ZodObject<typeof draftFields>>

const ownerNote = z.string().optional().describe('What the owner has written about this version.')

const draft = z.object({
  id: z.string(),
  account: z.string(),
  from: z.string(),
  to: z.array(z.string()),
  cc: z.array(z.string()),
  bcc: z.array(z.string()),
  subject: z.string(),
  body: z.string().describe("The agent's own text, or the scrubbed whole once the owner has edited it."),
  quoted_text: z.string().optional().describe('The quoted or forwarded mail, scrubbed.'),
  attachments: z.array(z.object({filename: z.string(), mime_type: z.string(), size: z.number()})),
  reply_to: z.string().optional(),
  forward: z.string().optional(),
  edited_by_owner: z.boolean(),
  note: z.string().optional().describe('What is left out, if anything.'),
  approval_id: z.string().optional().describe('Its newest approval.'),
  owner_note: ownerNote,
  gmail_url: z.string(),
})

export type WireDraft = z.infer<typeof draft>

const approval = z.object({
  approval_id: z.string().optional().describe('Absent only when there was nothing to change.'),
  status: z.enum(['preparing', 'pending', 'done', 'rejected', 'expired', 'superseded', 'failed', 'unknown']),
  account: z.string(),
  draft_id: z.string().optional(),
  expires_at: z.string().optional(),
  successor: z.string().optional().describe('The approval that took the place of this one.'),
  reason: z.string().optional(),
  owner_note: ownerNote,
  count: z.number().optional().describe('How many mails the action covers.'),
  message_id: z.string().optional().describe('The sent message.'),
  result: z
    .object({
      message_id: z.string().optional(),
      edited: z.boolean().optional().describe('The owner changed the draft and sent it from Gmail.'),
      changed: z.number().optional(),
      failed: z.array(z.object({id: z.string(), reason: z.string()})).optional(),
      undone: z.boolean().optional(),
    })
    .optional(),
})

export type WireApproval = z.infer<typeof approval>

const action = z.strictObject({
  account,
  action: z.string().max(40).describe('`archive`, `label`, `mark_read`, `trash` or `unsubscribe`.'),
  ids: ids.optional().describe('Give one of `ids`, `thread_ids` and `q`.'),
  thread_ids: ids.optional(),
  q: z.string().trim().min(1).optional(),
  add: labels.optional().describe('Label names, for `label`.'),
  remove: labels.optional(),
})

export type WireAction = z.infer<typeof action>

export const api = {
  'POST /drafts': {
    summary: 'Write a Gmail draft: new, a reply or a forward. Nothing is sent.',
    operation: 'draft',
    maxBodyBytes: MAX_DRAFT_BYTES,
    input: z.strictObject({account, ...draftFields}),
    output: draft,
  },
  'GET /drafts/{id}': {
    summary: "Read one of the agent's own drafts as it is now.",
    operation: 'draft',
    input: z.object({account, id}),
    output: draft,
  },
  'PATCH /drafts/{id}': {
    summary: 'Change the named fields of a draft. Its card, if it has one, shows the new version.',
    operation: 'draft',
    maxBodyBytes: MAX_DRAFT_BYTES,
    input: z.strictObject({account, id, ...draftFields}),
    output: draft,
  },
  'DELETE /drafts/{id}': {
    summary: "Discard one of the agent's own drafts.",
    operation: 'draft',
    input: z.object({account, id}),
    output: z.object({id: z.string(), status: z.literal('discarded')}),
  },
  'POST /drafts/{id}/send': {
    summary: 'Ask the owner to send a draft. A whitelisted one is sent at once. Repeating this is safe.',
    operation: 'send',
    input: z.object({account, id}),
    output: approval,
  },
  'POST /actions': {
    summary: 'Ask to archive, label, mark read, trash or unsubscribe. One approval covers the whole list.',
    input: action,
    output: approval,
  },
  'DELETE /message/{id}': {
    summary: 'Always refused: an agent cannot delete mail permanently.',
    operation: 'delete',
    input: z.object({account, id: z.string()}),
    output: z.object({}),
  },
  'GET /approvals/{id}': {
    summary: 'The status of an approval, and its result.',
    input: z.object({
      account,
      id,
      wait: z.coerce
        .number()
        .min(0)
        .default(0)
        .overwrite((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
        .describe(`Seconds to wait for a new status or a note, at most ${MAX_WAIT_SECONDS}.`),
    }),
    output: approval,
  },
  'GET /approvals/{id}/card': {
    summary: "What a pending approval's card shows, for `postmaster approve` to print before it asks.",
    input: z.object({account, id}),
    output: z.object({content: z.looseObject({}), notes: z.looseObject({})}),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'approvals.list': call<Approval[]>()(z.strictObject({closed: z.int().min(0).max(500).default(0)}), {quiet: true}),
  'approvals.get': call<Approval>()(z.strictObject({id}), {quiet: true}),
  'approvals.review': call<Review>()(z.strictObject({id})),
  'approvals.approve': call<Approval>()(z.strictObject({id, digest: z.string().max(200)})),
  'approvals.reject': call<Approval>()(z.strictObject({id, discard: z.boolean().default(true)})),
  'approvals.note': call<null>()(z.strictObject({id, text: z.string().trim().min(1)})),
  'approvals.ask-again': call<Approval>()(z.strictObject({id})),
  'approvals.undo': call<Approval>()(z.strictObject({id})),
}

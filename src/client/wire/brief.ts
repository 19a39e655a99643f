import * as z from 'zod'

/** With `account=all` and several accounts, every item names its account. */
const item = z.object({account: z.string().optional()})
const mail = item.extend({id: z.string().describe('A message id.')})

const thread = mail.extend({
  thread_id: z.string(),
  from: z.string(),
  subject: z.string(),
  date: z.string(),
  unverified: z.literal(true).optional().describe('The sender may be forged.'),
  summary: z.string().optional().describe('Written by a model from the mail, so as untrusted as the mail.'),
})
const followUp = mail.extend({
  thread_id: z.string(),
  with: z.string(),
  subject: z.string(),
  days: z.int(),
  unverified: thread.shape.unverified,
})
const trip = mail.extend({
  what: z.string(),
  start: z.string(),
  confirmation_number: z.string().nullable(),
  status: z.enum(['confirmed', 'pending', 'cancelled', 'disputed']),
  unverified: thread.shape.unverified,
})
const bill = mail.extend({
  vendor: z.string().nullable(),
  amount: z.number().nullable(),
  currency: z.string().nullable(),
  due_date: z.string().nullable(),
  unverified: thread.shape.unverified,
})
const approval = item.extend({approval_id: z.string(), summary: z.string()})

const sections = z.object({
  urgent: z.array(thread),
  important: z.array(thread),
  needs_reply: z.array(followUp),
  awaiting_reply: z.array(followUp),
  trips: z.array(trip),
  bills_due: z.array(bill),
  pending_approvals: z.array(approval),
})

export const brief = z.object({
  accounts: z.array(z.string()),
  since: z.string(),
  covers_since: z.string().describe('Later than `since` when older mail is not in the store. Search for that.'),
  counts: z.object({received: z.int(), unread: z.int(), bulk: z.int()}),
  ...sections.shape,
  more: z.partialRecord(sections.keyof(), z.int()).describe('At least how many items each section leaves out.'),
})

export type Brief = z.infer<typeof brief>
export type BriefSections = z.infer<typeof sections>

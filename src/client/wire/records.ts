import * as z from 'zod'
import {bookingSchema, contactSchema, invoiceSchema} from '../../mail/extract/facts.js'

/** The newest mail that a record rests on. */
const origin = z.object({
  id: z.string().describe('Stays the same when later mail changes the record.'),
  account: z.string(),
  message_id: z.string(),
  thread_id: z.string(),
  sender: z.string(),
  sender_verified: z.boolean(),
  date: z.string(),
  gmail_url: z.string(),
})

export const travelRecord = origin.extend(bookingSchema.shape).extend({
  disputed: z.boolean().describe('Another sender gave this booking first, with other details.'),
})
export const invoiceRecord = origin.extend(invoiceSchema.shape)
export const contactRecord = origin.extend(contactSchema.shape)
export const followUpRecord = origin.extend({
  kind: z.enum(['needs_reply', 'awaiting_reply']).describe('The owner owes a reply, or has waited too long for one.'),
  with: z.string(),
  subject: z.string(),
  days: z.int(),
})
export const customRecord = origin.extend({fields: z.record(z.string(), z.string().nullable())})

export const workerRecord = z.union([travelRecord, invoiceRecord, contactRecord, followUpRecord, customRecord])

export const recordsReply = z.object({
  worker: z.string(),
  records: z.array(workerRecord),
  next_offset: z.int().nullable(),
})

export type RecordOrigin = z.infer<typeof origin>
export type TravelRecord = z.infer<typeof travelRecord>
export type InvoiceRecord = z.infer<typeof invoiceRecord>
export type ContactRecord = z.infer<typeof contactRecord>
export type FollowUpRecord = z.infer<typeof followUpRecord>
export type CustomRecord = z.infer<typeof customRecord>
export type WorkerRecord = z.infer<typeof workerRecord>
export type RecordsReply = z.infer<typeof recordsReply>

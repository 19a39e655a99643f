import * as z from 'zod'

export const accountField = z
  .string()
  .max(320)
  .optional()
  .describe("The account's address. The first account by default.")

export const triage = z.object({
  importance: z.string(),
  category: z.string(),
  action_needed: z.boolean(),
  source: z.string().describe('The rule or model that chose it.'),
  summary: z.string().optional().describe('Written by a model from the mail, so as untrusted as the mail.'),
})

export const message = z.object({
  id: z.string(),
  thread_id: z.string(),
  account: z.string(),
  from: z.string(),
  to: z.string(),
  cc: z.string(),
  subject: z.string(),
  date: z.string().describe('When Gmail accepted the mail, in ISO 8601.'),
  snippet: z.string(),
  body_text: z.string().optional().describe('Scrubbed and untrusted. Left out by view=brief.'),
  next_offset: z.number().nullable().describe('Set when the body was cut at 20,000 characters.'),
  labels: z.array(z.string()),
  has_attachments: z.boolean(),
  attachments: z.array(z.object({part: z.string(), filename: z.string(), mime_type: z.string(), size: z.number()})),
  sender_verified: z.boolean(),
  triage: triage.nullable(),
  gmail_url: z.string().describe('Opens the original for the owner, links and all.'),
})

export type WireMessage = z.infer<typeof message>

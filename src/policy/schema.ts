// The whole policy, after an owner's file has been laid over the defaults in policy.config.json.
import * as z from 'zod'

const count = (min: number, max: number): z.ZodInt => z.int().min(min).max(max)
const text = z.string().trim().min(1).max(500)
const list = <T extends z.ZodType>(item: T): z.ZodArray<T> => z.array(item).max(2000)
const address = z.string().trim().toLowerCase().pipe(z.email())
const sender = text.toLowerCase().describe('An address, a domain with its subdomains, or a glob.')
const name = z.string().regex(/^[a-z][a-z0-9_-]{0,39}$/)

const reading = z.enum(['permitted', 'denied'])
const reversible = z.enum(['permitted', 'proof', 'denied'])
const proven = z.enum(['proof', 'denied'])
const tiers = z.strictObject({
  search: reading,
  read: reading,
  attachment_text: reading,
  list_labels: reading,
  brief: reading,
  records: reading,
  draft: reading,
  archive: reversible,
  label: reversible,
  mark_read: reversible,
  send: proven,
  forward: proven,
  trash: proven,
  unsubscribe: proven,
})

const account = z.strictObject({
  send_as: list(address)
    .optional()
    .describe('Aliases that the agent may write from. Without it, every verified alias.'),
  tiers: tiers.partial().optional().describe('Replaces the top-level tiers for this account.'),
  watch_labels: list(text).optional(),
})

const triageRule = z.strictObject({
  from: list(sender).optional(),
  list_id: list(text).optional(),
  subject_contains: list(text).optional(),
  importance: name.optional(),
  category: name.optional(),
})

const customWorker = z.strictObject({
  label: text,
  fields: z.record(
    name,
    z.strictObject({
      description: text.describe('What the field is, for the model.'),
      pattern: text.optional().describe('An RE2 pattern whose first group is the value. It needs no model.'),
    }),
  ),
})

const labelWorker = z.strictObject({enabled: z.boolean(), label: text})

export const policySchema = z.strictObject({
  version: z.literal(1),
  accounts: z.record(address, account),
  tiers,
  approvals: z.strictObject({
    expire_hours: z.number().positive().max(720),
    max_pending: count(1, 500),
    remind_hours_before: z.number().min(0).max(720),
    idle_lock_minutes: z.number().positive().max(240),
    approvers: z
      .strictObject({slack: list(text), telegram: list(text)})
      .describe('User ids that may approve, besides the owner who connected the channel.'),
  }),
  whitelist: z.strictObject({sends_per_hour: count(0, 500), sends_per_day: count(0, 2000)}),
  gmail: z.strictObject({
    backfill_days: count(0, 3650),
    units_per_minute: count(600, 100_000_000),
    poll_seconds: z.number().min(0.05).max(3600),
    watch_labels: list(text),
  }),
  scrub: z.strictObject({
    blocked_label: text,
    blocked_senders: list(sender),
    blocked_sender_patterns: list(text),
    code_patterns: list(text),
    url_patterns: list(text),
    links: z.enum(['safe', 'none']),
  }),
  search: z.strictObject({
    allowed_operators: list(text.toLowerCase()),
    time_zone: text.describe('An IANA zone for the days in a query, or "system".'),
  }),
  triage: z.strictObject({
    enabled: z.boolean(),
    label_prefix: z.string().max(40),
    apply_labels: z.boolean(),
    vips: list(sender),
    rules: list(triageRule),
    extra_importances: list(name),
    extra_categories: list(name),
    min_confidence: z.number().min(0).max(1),
    model_calls_per_day: count(0, 100_000),
  }),
  hook: z.strictObject({
    payload: z.enum(['events', 'gmail-proxy']),
    skip_bulk: z.boolean(),
    digest_after: count(1, 200).describe('More waiting events than this become one digest.'),
    brief_at: z
      .string()
      .regex(/^([01]\d|2[0-3]):[0-5]\d$/)
      .nullable(),
  }),
  phone: z.strictObject({daily_withheld_list: z.boolean()}),
  workers: z.strictObject({
    travel: labelWorker,
    invoices: labelWorker,
    unsubscribe: labelWorker.extend({min_mails: count(1, 100), cards_per_day: count(0, 50)}),
    contacts: z.strictObject({enabled: z.boolean()}),
    'follow-ups': z.strictObject({enabled: z.boolean(), wait_days: z.number().positive().max(365)}),
    custom: z.record(name, customWorker),
  }),
  limits: z.strictObject({
    bulk_mails: count(1, 10_000),
    drafts_per_hour: count(1, 10_000),
    stored_mails: count(100, 10_000_000),
    kept_events: count(100, 1_000_000),
    audit_days: count(1, 3650),
  }),
})

export type Policy = z.infer<typeof policySchema>

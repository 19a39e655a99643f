import type {Brief, BriefSections} from '../wire/brief.js'
import type {RecordsReply, WorkerRecord} from '../wire/records.js'
import {count, field, heading, type Line, lines, time, untrusted} from './frame.js'

type Section = keyof BriefSections

const SECTIONS: Section[] = [
  'urgent',
  'important',
  'needs_reply',
  'awaiting_reply',
  'trips',
  'bills_due',
  'pending_approvals',
]

/** What Postmaster or Gmail chose goes in the heading. Any other field, known or new, counts as a sender's. */
const OWN_FIELDS = ['id', 'approval_id', 'thread_id', 'account', 'days'] as const

function valueText(value: unknown): string {
  if (value === null || value === undefined) return ''
  if (Array.isArray(value)) return value.map(valueText).join('; ')
  return typeof value === 'object' ? JSON.stringify(value) : String(value)
}

function item(kind: string, {date, unverified, ...fields}: Record<string, unknown>): string {
  const facts = OWN_FIELDS.map((name) => name in fields && `${name.replace('thread_id', 'thread')}=${fields[name]}`)
  const written = Object.entries(fields).filter(([name]) => !OWN_FIELDS.some((own) => own === name))
  return lines(
    heading(kind, ...facts, typeof date === 'string' && time(date), unverified === true && 'sender=UNVERIFIED'),
    ...written.map(([name, value]) => field(name, valueText(value))),
  )
}

export function briefText(brief: Brief): string {
  const {accounts, since, covers_since, counts, more} = brief
  const items = SECTIONS.flatMap((section) => brief[section].map((entry) => item(section, entry)))
  const leftOut = SECTIONS.filter((section) => more[section]).map((section) => `${more[section]} ${section}`)
  return lines(
    `${accounts.join(' and ')} since ${time(since)}: ${counts.received} received, ${counts.unread} unread, ${counts.bulk} bulk.`,
    Date.parse(covers_since) > Date.parse(since) && `Mail before ${time(covers_since)} is not counted. Search for it.`,
    untrusted(...items) || 'Nothing stands out.',
    leftOut.length > 0 && `Left out: ${leftOut.join(', ')}.`,
  )
}

function record(worker: string, {id: _record, message_id, sender_verified, ...rest}: WorkerRecord): Line {
  return item(worker, {...rest, id: message_id, unverified: !sender_verified})
}

export function recordsText({worker, records, next_offset}: RecordsReply): string {
  return lines(
    `${count(records.length, 'record')}. Each id names the mail that a record rests on.`,
    untrusted(...records.map((entry) => record(worker, entry))),
    next_offset !== null && `For more, repeat this with offset=${next_offset}`,
  )
}

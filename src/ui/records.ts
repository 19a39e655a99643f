import type {
  ContactRecord,
  CustomRecord,
  FollowUpRecord,
  InvoiceRecord,
  TravelRecord,
  WorkerRecord,
} from '../client/wire/records.js'
import {printableLine} from '../common/printable.js'
import {Refusal} from '../common/refusal.js'
import {bookingTitle} from '../mail/extract/booking.js'
import {type Cell, toCsv, toIcs, toVcard} from '../mail/extract/exports.js'
import {localTime, table} from './table.js'

type Row = Record<string, string | null>
type Format = 'table' | 'csv' | 'ics' | 'vcard'

const ONLY_FOR: Partial<Record<Format, string>> = {ics: 'travel', vcard: 'contacts'}
const ORIGIN = ['sender', 'sender_verified', 'date', 'account', 'id', 'message_id', 'thread_id', 'gmail_url']

const rows = new Map<string, (record: never) => Row>([
  ['travel', tripRow],
  ['invoices', billRow],
  [
    'contacts',
    ({name, title, company, phone, email}: ContactRecord) => ({
      Name: name,
      Title: title,
      Company: company,
      Phone: phone,
      Email: email,
    }),
  ],
  [
    'follow-ups',
    (record: FollowUpRecord) => ({
      Who: record.kind === 'needs_reply' ? 'you owe' : 'you await',
      With: record.kind === 'needs_reply' && !record.sender_verified ? `(unverified) ${record.with}` : record.with,
      Subject: record.subject,
      Days: String(record.days),
    }),
  ],
])

export function formatRecords(worker: string, records: WorkerRecord[], format: Format): string {
  if ((ONLY_FOR[format] ?? worker) !== worker) {
    throw new Refusal('BAD_REQUEST', `only ${ONLY_FOR[format]} can be exported as ${format}`, 'Use --format csv.')
  }
  if (format === 'ics') return toIcs((records as TravelRecord[]).filter(({disputed}) => !disputed))
  if (format === 'vcard') return toVcard(records as ContactRecord[])
  return format === 'csv' ? csv(records) : `${listing(worker, records)}\n`
}

/** What the worker found comes first, and then where it came from. */
function csv(records: WorkerRecord[]): string {
  const flat = records.map((record): Record<string, Cell> => {
    if (!('fields' in record)) return record
    const {fields, ...origin} = record
    const own = Object.entries(fields).map(([name, value]) => [ORIGIN.includes(name) ? `field_${name}` : name, value])
    return {...origin, ...Object.fromEntries(own)}
  })
  const columns = [...Object.keys(flat[0] ?? {}).filter((name) => !ORIGIN.includes(name)), ...ORIGIN]
  return toCsv(
    columns,
    flat.map((record) => columns.map((name) => record[name] ?? null)),
  )
}

export function recordRow(worker: string, record: WorkerRecord): Row {
  return (rows.get(worker) ?? customRow)(record as never)
}

function listing(worker: string, records: WorkerRecord[]): string {
  if (records.length === 0) return `No ${worker} records.`
  const shown = records.map((record) => recordRow(worker, record))
  const notes = records.flatMap((record, at) =>
    'warnings' in record ? record.warnings.map((warning) => printableLine(`Row ${at + 1}: ${warning}`)) : [],
  )
  const cells = shown.map((row) => Object.values(row).map((cell) => cell ?? '-'))
  return [table(Object.keys(shown[0] ?? {}), cells), ...notes].join('\n')
}

/** The time on the clock at the place, as the mail gave it. */
function placeTime(time: string | null): string | null {
  return (
    time
      ?.replace(/T(\d\d:\d\d):\d\d/, ' $1 ')
      .replace(/Z$/, 'UTC')
      .trim() ?? null
  )
}

function tripRow(record: TravelRecord): Row {
  return {
    Starts: placeTime(record.start),
    Booking: bookingTitle(record),
    Confirmation: record.confirmation_number,
    Status: record.disputed ? 'disputed' : record.status,
  }
}

function billRow({due_date, vendor, number, amount, currency, status, sender_verified}: InvoiceRecord): Row {
  const figure = amount?.toLocaleString('en', {minimumFractionDigits: 2, maximumFractionDigits: 3})
  return {
    Due: due_date?.slice(0, 10) ?? null,
    Vendor: vendor,
    Number: number,
    Amount: figure ? `${figure} ${currency ?? ''}` : null,
    Status: sender_verified ? status : `${status}, sender unverified`,
  }
}

function customRow({date, sender, fields}: CustomRecord): Row {
  return {Received: localTime(date), From: sender, ...fields}
}

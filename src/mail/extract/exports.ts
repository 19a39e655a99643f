// Records as files for other programs. Every value came from mail, so each format's syntax is escaped.
import {stringify} from 'csv-stringify/sync'
import {printableLine} from '../../common/printable.js'
import {bookingTitle} from './booking.js'
import {hasOffset, roughInstant} from './dates.js'
import type {Booking, Contact} from './facts.js'

interface Kept {
  id: string
  date: string
  gmail_url: string
}

export type Cell = string | number | boolean | null | string[]

/** A leading quote keeps a spreadsheet from running a cell as a formula. The mark at the start tells Excel it is UTF-8. */
export function toCsv(columns: string[], rows: Cell[][]): string {
  const cell = (value: Cell): string | number => {
    if (typeof value === 'number') return value
    const text = printableLine(Array.isArray(value) ? value.join('; ') : String(value ?? ''))
    return /^\s*[=+\-@＝＋－＠]|^0\d+$|^\d{16,}$|^\d+e\d+$/i.test(text) ? `'${text}` : text
  }
  const records = [columns, ...rows].map((row) => row.map(cell))
  return stringify(records, {bom: true, record_delimiter: 'windows', quoted_match: /;/})
}

/** RFC 5545. A time with a zone is written in UTC; one without stays a floating local time. */
export function toIcs(bookings: (Booking & Kept)[]): string {
  const head = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Postmaster//Travel//EN']
  return contentLines([...head, ...bookings.flatMap(eventLines), 'END:VCALENDAR'])
}

function eventLines(booking: Booking & Kept): string[] {
  const {start, end} = booking
  if (!start) return []
  const endFits = end && formOf(end) === formOf(start) && roughInstant(end) > roughInstant(start)
  return [
    'BEGIN:VEVENT',
    `UID:${booking.id}@postmaster`,
    timeLine('DTSTAMP', booking.date),
    // Calendars take an import as an update only if this has grown.
    `SEQUENCE:${Math.floor(Date.parse(booking.date) / 60_000)}`,
    timeLine('DTSTART', start),
    ...(endFits ? [timeLine('DTEND', end)] : []),
    `STATUS:${{confirmed: 'CONFIRMED', pending: 'TENTATIVE', cancelled: 'CANCELLED'}[booking.status]}`,
    ...textLine('SUMMARY', bookingTitle(booking)),
    ...textLine('LOCATION', booking.address ?? booking.from ?? booking.from_code),
    `DESCRIPTION:${describe(booking).map(escapeText).join('\\n')}`,
    'END:VEVENT',
  ]
}

function describe(booking: Booking & Kept): string[] {
  const facts = {
    Confirmation: booking.confirmation_number,
    Carrier: booking.carrier,
    Travellers: booking.travellers.join(', '),
    Starts: [booking.start, booking.start_zone].join(' ').trim(),
    Ends: [booking.end, booking.end_zone].join(' ').trim(),
    Mail: booking.gmail_url,
  }
  return Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
}

function formOf(time: string): 'date' | 'zoned' | 'floating' {
  return time.includes('T') ? (hasOffset(time) ? 'zoned' : 'floating') : 'date'
}

function timeLine(name: string, time: string): string {
  const digits = new Date(roughInstant(time)).toISOString().replace(/[-:]|\..*/g, '')
  if (formOf(time) === 'date') return `${name};VALUE=DATE:${digits.slice(0, 8)}`
  return `${name}:${digits}${formOf(time) === 'zoned' ? 'Z' : ''}`
}

/** vCard 3.0 (RFC 2426), which every address book imports. */
export function toVcard(contacts: Contact[]): string {
  return contentLines(contacts.flatMap(cardLines))
}

function cardLines(contact: Contact): string[] {
  const names = contact.name?.split(' ') ?? []
  const family = names.length > 1 ? names.pop() : ''
  return [
    'BEGIN:VCARD',
    'VERSION:3.0',
    ...textLine('FN', contact.name ?? contact.email),
    `N:${escapeText(family ?? '')};${escapeText(names.join(' '))};;;`,
    ...textLine('EMAIL;TYPE=INTERNET', contact.email),
    ...textLine('TITLE', contact.title),
    ...textLine('ORG', contact.company),
    ...textLine('TEL;TYPE=WORK', contact.phone === contact.mobile ? null : contact.phone),
    ...textLine('TEL;TYPE=CELL', contact.mobile),
    'END:VCARD',
  ]
}

function textLine(name: string, value: string | null): string[] {
  return value ? [`${name}:${escapeText(value)}`] : []
}

function escapeText(text: string): string {
  return printableLine(text).replace(/[\\;,]/g, '\\$&')
}

function contentLines(lines: string[]): string {
  return lines.map((line) => `${foldLine(line)}\r\n`).join('')
}

/** RFC 5545 §3.1: at most 75 octets a line, and no character is split. */
function foldLine(line: string): string {
  let folded = ''
  let octets = 0
  for (const character of line) {
    const size = Buffer.byteLength(character)
    const full = octets + size > 75
    folded += full ? `\r\n ${character}` : character
    octets = full ? 1 + size : octets + size
  }
  return folded
}

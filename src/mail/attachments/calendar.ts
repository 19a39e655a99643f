import ICAL from 'ical.js'
import {unreadable} from './types.js'

type Component = InstanceType<typeof ICAL.Component>
type Property = InstanceType<typeof ICAL.Property>

const METHODS: Record<string, string> = {
  REQUEST: 'Invitation',
  CANCEL: 'Cancellation',
  REPLY: 'Reply to an invitation',
  COUNTER: 'Proposal of another time',
}
const KINDS: Record<string, string> = {vevent: 'Event', vtodo: 'Task', vjournal: 'Note'}
const FIELDS: [property: string, label: string][] = [
  ['status', 'Status'],
  ['dtstart', 'Starts'],
  ['dtend', 'Ends'],
  ['duration', 'Lasts'],
  ['due', 'Due'],
  ['rrule', 'Repeats'],
  ['rdate', 'Also on'],
  ['exdate', 'Except on'],
  ['recurrence-id', 'Replaces the occurrence of'],
  ['location', 'Where'],
  ['organizer', 'Organizer'],
  ['attendee', 'Attendee'],
  ['url', 'Link'],
  ['comment', 'Comment'],
  ['description', 'Description'],
]
const DATE_LINE =
  /^((?:DTSTART|DTEND|DUE|EXDATE|RDATE|RECURRENCE-ID)(?:;(?:"[^"\n]{0,200}"|[^":\n]){0,200})?):((?:\d{4}-?\d\d-?\d\d(?:T[\d:]{4,8}Z?)?(?:, ?|$)){1,1000})$/gim

/** Times stay as written, with their zone's name: converting needs zone rules that many files leave out. */
export function calendarText(source: string): string {
  let blocks: string[]
  try {
    const parsed = ICAL.parse(repair(source))
    const calendars: unknown[][] = typeof parsed[0] === 'string' ? [parsed] : parsed
    blocks = calendars.flatMap((calendar) => describeCalendar(new ICAL.Component(calendar)))
  } catch {
    throw unreadable('the calendar file is damaged')
  }
  if (blocks.length === 0) throw unreadable('the calendar file holds no events')
  return blocks.join('\n\n')
}

/** Booking systems leave line breaks in text unescaped, put spaces in rules, and forget the last line. */
function repair(source: string): string {
  const lines = source.trim().split(/[\r\n]+/)
  return lines
    .map((line) => (/^(?:[ \t]|[A-Z][A-Z\d-]*[:;]|[a-z-]+[:;][^\s/])/.test(line) ? `\r\n${line}` : `\\n${line}`))
    .join('')
    .trimStart()
    .replace(DATE_LINE, repairDates)
    .replace(/^RRULE:.*/gim, (rule) => rule.replaceAll(' ', ''))
    .replace(/\nEND:VEVENT$/i, '$&\r\nEND:VCALENDAR')
}

/** They also write dates with ISO 8601's punctuation, and days without `VALUE=DATE`. */
function repairDates(_line: string, property: string, written: string): string {
  const dates = written.replace(/[-: ]/g, '').toUpperCase()
  const isUnmarkedDay = /^\d{8}(?:,|$)/.test(dates) && !/;VALUE=/i.test(property)
  return `${property}${isUnmarkedDay ? ';VALUE=DATE' : ''}:${dates}`
}

function describeCalendar(calendar: Component): string[] {
  const method = METHODS[String(calendar.getFirstPropertyValue('method')).toUpperCase()]
  const entries = calendar.getAllSubcomponents().filter(({name}) => Object.hasOwn(KINDS, name))
  return entries.map((entry) => {
    const title = `${method ?? KINDS[entry.name]}: ${entry.getFirstPropertyValue('summary') || '(no title)'}`
    const lines = FIELDS.flatMap(([name, label]) =>
      entry.getAllProperties(name).flatMap((property) => describeProperty(label, property)),
    )
    return [title, ...lines].join('\n')
  })
}

function describeProperty(label: string, property: Property): string[] {
  // RFC 5545 §3.6.1: an all-day event ends before its end date.
  if (property.name === 'dtend' && property.type === 'date') {
    const lastDay = String((property.getFirstValue() as InstanceType<typeof ICAL.Time>).adjust(-1, 0, 0, 0))
    // Many programs end a single day on the day that it starts.
    return lastDay < String(property.parent?.getFirstPropertyValue('dtstart') ?? '').slice(0, 10)
      ? []
      : [`Last day: ${lastDay}`]
  }
  const values = property.type === 'recur' ? property.getValues() : property.toJSON().slice(3)
  const text = values
    .map((value: unknown) => describeValue(String(value), property))
    .join(', ')
    .trim()
  return text ? [`${label}: ${text}`] : []
}

function describeValue(value: string, property: Property): string {
  if (property.type === 'cal-address') return describePerson(value, property)
  if (property.type === 'date') return `${value} (all day)`
  if (property.type !== 'date-time') return value
  const zone = value.endsWith('Z') ? 'UTC' : (property.getFirstParameter('tzid') ?? 'local time')
  return `${value.slice(0, 10)} ${value.slice(11, 16)} (${zone})`
}

function describePerson(uri: string, property: Property): string {
  const address = uri.replace(/^mailto:/i, '')
  const name = property.getFirstParameter('cn')
  const answer = property.getFirstParameter('partstat')?.toLowerCase().replace('needs-action', 'no answer yet')
  return `${name && name !== address ? `${name} <${address}>` : address}${answer ? ` (${answer})` : ''}`
}

// Bookings from an iCalendar attachment (RFC 5545).
import ICAL from 'ical.js'
import {DateTime, FixedOffsetZone, IANAZone} from 'luxon'
import {MAX_BOOKINGS, newBooking} from './booking.js'
import {kindIn, referenceIn} from './booking-text.js'
import {readZone} from './calendar-zone.js'
import {isoTime} from './dates.js'
import type {Booking} from './facts.js'
import {referenceKey, tidy} from './text.js'

type Component = InstanceType<typeof ICAL.Component>
interface Moment {
  time: string | null
  zone: string | null
}

/** `mailText` supplies the kind and the confirmation number where an event leaves them out. */
export function bookingsFromCalendar(source: string, mailText: string): Booking[] {
  const text = source.replace(/\r?\n[ \t]/g, '')
  const zones = blocks(text, 'VTIMEZONE')
  const cancelled = /^METHOD:CANCEL/im.test(text)
  const fallback = {kind: kindIn(mailText.split('\n', 1)[0] ?? ''), reference: referenceIn(mailText)}
  return blocks(text, 'VEVENT').flatMap((event) => {
    try {
      const booking = readEvent(event, zones)
      if (cancelled) booking.status = 'cancelled'
      if (booking.kind === 'other') booking.kind = fallback.kind ?? 'other'
      booking.confirmation_number ??= fallback.reference
      return booking.start || booking.status === 'cancelled' ? [booking] : []
    } catch {
      return []
    }
  })
}

/** Each component is parsed alone, so that a damaged one costs only itself. */
function blocks(text: string, name: string): Component[] {
  const pieces = text.split(new RegExp(`^BEGIN:${name}[ \t]*$`, 'im')).slice(1, MAX_BOOKINGS + 1)
  return pieces.flatMap((piece) => {
    const inner = piece.split(new RegExp(`^END:${name}`, 'im'), 1)[0] ?? ''
    const lines = inner.split(/\r?\n/).filter((line) => /^[\w-]+[:;]/.test(line))
    try {
      return [new ICAL.Component(ICAL.parse([`BEGIN:${name}`, ...lines, `END:${name}`].join('\r\n')))]
    } catch {
      return []
    }
  })
}

function readEvent(event: Component, zones: Component[]): Booking {
  const field = (name: string): string => String(event.getFirstPropertyValue(name) ?? '')
  const summary = field('summary')
  const kind = kindIn(summary) ?? (flightIn(summary).to_code ? 'flight' : 'other')
  const start = readMoment(event, 'dtstart', zones)
  const end = event.hasProperty('dtend') ? readMoment(event, 'dtend', zones) : afterDuration(start, field('duration'))
  const unplaced = [start, end].find(({time, zone}) => zone && time?.length === 19)
  const status = field('status').toUpperCase()
  return newBooking({
    kind,
    status: status === 'CANCELLED' ? 'cancelled' : status === 'TENTATIVE' ? 'pending' : 'confirmed',
    confirmation_number: referenceIn(`${summary}\n${field('description')}`),
    carrier: tidy(event.getFirstProperty('organizer')?.getFirstParameter('cn')),
    name: tidy(summary),
    ...(kind === 'flight' ? flightIn(summary) : {}),
    address: tidy(field('location')),
    start: start.time,
    start_zone: start.zone,
    end: end.time,
    end_zone: end.zone,
    uid: referenceKey(field('uid').slice(0, 200)),
    source: 'calendar',
    warnings: unplaced ? [`The time zone "${unplaced.zone}" is not defined, so times are local.`] : [],
  })
}

function flightIn(summary: string): Partial<Booking> {
  const [, from, to] = /\b([A-Z]{3})\b[^A-Z]{1,6}(?:[A-Z][a-z][^A-Z]{0,20}){0,3}\b([A-Z]{3})\b/.exec(summary) ?? []
  const number = /\b(?:[A-Z][A-Z\d]|\d[A-Z]) ?\d{1,4}\b/.exec(summary)?.[0].replace(' ', '')
  return {number: number ?? null, from_code: from ?? null, to_code: to ?? null}
}

function readMoment(event: Component, name: string, zones: Component[]): Moment {
  const property = event.getFirstProperty(name)
  // ical.js pads a date that lacks VALUE=DATE into a broken time.
  const time = isoTime(String(property?.toJSON()[3] ?? '').replace(/T::$/, ''))
  const zone = tidy(property?.getFirstParameter('tzid'))
  if (!zone || time?.length !== 19) return {time, zone: null}
  return {time: inZone(time, zone, zones) ?? time, zone}
}

/** ical.js ignores a TZID that has no VTIMEZONE, so IANA names go to the system's own zone data. */
function inZone(local: string, name: string, zones: Component[]): string | null {
  const iana = [name, name.split('/').slice(-2).join('/')].find(
    (id) => /\/|^(UTC|GMT)$/.test(id) && IANAZone.isValidZone(id),
  )
  const definition = zones.find((zone) => zone.getFirstPropertyValue('tzid') === name)
  const zone = iana ?? (definition && definedZone(definition, local))
  return zone ? DateTime.fromISO(local, {zone}).toISO({suppressMilliseconds: true}) : null
}

function definedZone(component: Component, local: string): FixedOffsetZone | undefined {
  const offsetAt = offsets.get(component) ?? readZone(component)
  offsets.set(component, offsetAt)
  const minutes = offsetAt(local)
  return minutes === undefined ? undefined : FixedOffsetZone.instance(minutes)
}

const offsets = new WeakMap<Component, ReturnType<typeof readZone>>()

function afterDuration(start: Moment, duration: string): Moment {
  if (!start.time || !duration) return {time: null, zone: null}
  const seconds = ICAL.Duration.fromString(duration).toSeconds()
  const end = DateTime.fromISO(start.time, {zone: 'utc', setZone: true}).plus({seconds})
  // The start's spelling is kept: a date stays a date, and a local time gains no zone.
  return {time: end.toISO({suppressMilliseconds: true})?.slice(0, start.time.length) ?? null, zone: null}
}

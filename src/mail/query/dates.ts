import {DAY_MS, HOUR_MS} from '../../common/time.js'
import {badQuery} from './tokens.js'

export interface Clock {
  /** Milliseconds since the epoch. */
  now: number
  /** An IANA zone, or `system`. */
  timeZone: string
}

const quarterHour = HOUR_MS / 4
const formats = new Map<string, Intl.DateTimeFormat>()

/** Epoch seconds for `after:` or `before:`. Gmail would start a day at midnight in California. */
export function dateBound(operator: 'after' | 'before', value: string, clock: Clock): number {
  if (/^(?:0|\d{9,10})$/.test(value)) return Number(value)
  const start = startOfDay(calendarDay(value.toLowerCase(), clock), clock.timeZone) / 1000
  // Gmail includes both bounds, and the first second of a day is not before that day.
  return Math.max(0, operator === 'before' ? start - 1 : start)
}

/** Epoch seconds for an age such as `2d`. */
export function ageBound(value: string, now: number): number {
  const [, digits, unit] = /^(\d{1,4})([hdwmy])$/.exec(value.toLowerCase()) ?? []
  if (!digits) throw badQuery(`"${value}" is not an age`, 'give a number and h, d, w, m or y, like newer_than:2d')
  const count = Number(digits)
  const then =
    unit === 'm' || unit === 'y'
      ? monthsBefore(now, unit === 'y' ? 12 * count : count)
      : now - count * (unit === 'h' ? HOUR_MS : unit === 'd' ? DAY_MS : 7 * DAY_MS)
  return Math.max(0, Math.floor(then / 1000))
}

function monthsBefore(now: number, months: number): number {
  const date = new Date(now)
  const dayOfMonth = date.getUTCDate()
  date.setUTCMonth(date.getUTCMonth() - months + 1, 0)
  return date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()))
}

/** A day on the calendar, held as its midnight in UTC. */
function calendarDay(value: string, {now, timeZone}: Clock): number {
  if (value === 'today') return dayAt(now, timeZone)
  if (value === 'yesterday') return dayAt(now, timeZone) - DAY_MS
  const parts =
    /^(?<y>[12]\d{3})(?:[/.-](?<m>\d\d?)(?:[/.-](?<d>\d\d?))?)?$/.exec(value)?.groups ??
    /^(?<m>\d\d?)\/(?<d>\d\d?)\/(?<y>[12]\d{3})$/.exec(value)?.groups
  const month = Number(parts?.m ?? 1) - 1
  const date = new Date(Date.UTC(Number(parts?.y), month, Number(parts?.d ?? 1)))
  if (date.getUTCMonth() === month) return date.getTime()
  throw badQuery(`"${value}" is not a date`, 'write year/month/day, like after:2026/03/31, or seconds since 1970')
}

/** Found by bisection, because a change of the clocks can leave a day without a midnight. */
function startOfDay(wanted: number, timeZone: string): number {
  let [before, within] = [wanted - 16 * HOUR_MS, wanted + 16 * HOUR_MS]
  while (within - before > quarterHour) {
    const middle = (before + within) / 2
    if (dayAt(middle, timeZone) < wanted) before = middle
    else within = middle
  }
  return within
}

function dayAt(time: number, timeZone: string): number {
  const format = formats.get(timeZone) ?? dayFormat(timeZone)
  formats.set(timeZone, format)
  const parts = Object.fromEntries(format.formatToParts(time).map(({type, value}) => [type, Number(value)]))
  return Date.UTC(Number(parts.year), Number(parts.month) - 1, parts.day)
}

/** Throws a RangeError for a zone that does not exist. */
export function dayFormat(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', timeZone === 'system' ? {} : {timeZone})
}

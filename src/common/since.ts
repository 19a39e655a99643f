import {Refusal} from './refusal.js'
import {DAY_MS, HOUR_MS} from './time.js'

const UNIT_MS: Record<string, number> = {m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS}

/** `30m`, `12h`, `7d` or `2w` in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d{1,5}) ?([mhdw])$/.exec(text.trim().toLowerCase()) ?? []
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit] as number)
}

/** A span back from now, or an ISO 8601 date or time, as epoch milliseconds. A bare date starts at local midnight. */
export function parseSince(text: string, now: number): number {
  const duration = parseDuration(text)
  if (duration !== undefined) return Math.max(0, now - duration)
  const [, day, time = 'T00:00'] = /^(\d{4}-\d\d-\d\d)(T.+)?$/.exec(text.trim()) ?? []
  const moment = Date.parse(`${day}${time}`)
  if (moment >= 0) return moment
  throw new Refusal(
    'BAD_REQUEST',
    '`since` is neither a span nor a date',
    'Write it like 30m, 12h, 7d, 2w or 2027-01-31.',
  )
}

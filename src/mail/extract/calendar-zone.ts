// The offset that a VTIMEZONE gives a local time (RFC 5545, 3.6.5). ical.js would expand every rule from its first
// year, which is 1601 for Outlook, and a calendar with many zones would stall the daemon for seconds.
import type ICAL from 'ical.js'
import {DateTime} from 'luxon'

type Component = InstanceType<typeof ICAL.Component>

const MAX_PERIODS = 120
const MAX_RULES = 24
const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU']
const YEARLY = /^FREQ=YEARLY(;(INTERVAL=1|WKST=\w\w|BYMONTH=\d\d?|BYDAY=(-1|[1-4])[A-Z]{2}|UNTIL=\w+))+$/

interface Period {
  minutes: number
  /** Local times at which it begins. The first is its DTSTART. */
  onsets: string[]
  rule?: string
}

function periodOf(component: Component): Period {
  const values = (name: string): string[] =>
    component.getAllProperties(name).flatMap((property) => property.toJSON().slice(3).map(String))
  const [, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)/.exec(values('tzoffsetto')[0] ?? '') ?? []
  return {
    minutes: (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)),
    onsets: [...values('dtstart'), ...values('rdate')].slice(0, MAX_PERIODS),
    rule: component.getFirstPropertyValue('rrule')?.toString(),
  }
}

/** The rule's last two onsets up to the end of `year`. */
function onsetsByRule({onsets: [start = ''], rule}: Period, year: number): string[] {
  const [, week, weekday = ''] = /BYDAY=(-?\d)(\w\w)/.exec(rule ?? '') ?? []
  const month = Number(/BYMONTH=(\d+)/.exec(rule ?? '')?.[1])
  if (!week || !month) return []
  const last = Math.min(year, Number(/UNTIL=(\d{4})/.exec(rule ?? '')?.[1] ?? year))
  return [last - 1, last].flatMap((each) => {
    const first = DateTime.utc(each, month)
    const from = week === '-1' ? first.plus({months: 1, days: -7}) : first.plus({weeks: Number(week) - 1})
    const day = from.plus({days: (WEEKDAYS.indexOf(weekday) + 8 - from.weekday) % 7})
    const onset = `${day.toISODate()}${start.slice(10)}`
    return day.isValid && onset >= start ? onset : []
  })
}

/** Gives minutes east of UTC, and nothing for a zone whose rules are not the plain yearly kind. */
export function readZone(zone: Component): (local: string) => number | undefined {
  const periods = zone.getAllSubcomponents().slice(-MAX_PERIODS).map(periodOf)
  const rules = periods.flatMap(({rule}) => rule ?? [])
  const isPlain = rules.length <= MAX_RULES && rules.every((rule) => YEARLY.test(rule) && /BYDAY/.test(rule))
  if (!isPlain || periods.some(({minutes}) => Number.isNaN(minutes))) return () => undefined
  return (local) => {
    let latest: {onset: string; minutes: number} | undefined
    for (const period of periods) {
      for (const onset of [...period.onsets, ...onsetsByRule(period, Number(local.slice(0, 4)))]) {
        if (onset <= local && onset > (latest?.onset ?? '')) latest = {onset, minutes: period.minutes}
      }
    }
    return latest?.minutes
  }
}

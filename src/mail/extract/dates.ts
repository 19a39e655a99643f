// Dates as people write them. A spelling with two readings gives both, and the caller decides.
import {DAY_MS} from '../../common/time.js'
import {languages} from './languages.js'
import {fold, lazy} from './text.js'

export interface FoundDate {
  at: number
  end: number
  /** ISO dates. With two, the first reads the day first. */
  readings: string[]
  /** Set when the spelling itself shows whether its writer puts the day first. */
  dayFirst?: boolean
}

const NAME = String.raw`(?<name>[a-z\u00df-\u06ff]{3,14})\.?`
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|er|o|°|\.)?`
const YEAR = String.raw`(?<year>(?:19|20)\d\d)(?![\d:])`
const START = String.raw`(?<![\da-z]|\d[.,/-])`
const SPELLINGS = [
  String.raw`${START}${YEAR} ?[-/.年년] ?(?<month>\d{1,2}) ?[-/.月월] ?(?<day>\d{1,2})(?!\d)[日일]?`,
  String.raw`令和 ?(?<reiwa>\d{1,2})年 ?(?<month>\d{1,2})月 ?(?<day>\d{1,2})日`,
  String.raw`${START}(?<day>\d{1,2})(?<mark>[/-]|\. ?)(?<month>\d{1,2})\k<mark>(?<year>(?:19|20)?\d\d)(?![\d]|[.,/-]\d)`,
  String.raw`(?<day>\d{1,2}) th(?:an)?g (?<month>\d{1,2}),? (?:nam )?${YEAR}`,
  String.raw`${START}${YEAR}\.? ${NAME} ${DAY}(?![\d:])`,
  `${START}${DAY}[ /-]?(?:de |of )?${NAME},?[ /-]?(?:de |del )?${YEAR}`,
  `${START}${NAME} ?${DAY}(?:, ?| )${YEAR}`,
  String.raw`${START}${DAY}(?<mark>[/-]?)${NAME}\k<mark>(?<year>\d\d)(?![\d:])`,
  `${START}${DAY} ?(?:de |of )?${NAME}`,
  String.raw`${START}${NAME} ${DAY}(?![\da-z:]|[.,]\d)`,
  String.raw`(?<!\d)(?<month>\d{1,2})[月월] ?(?<day>\d{1,2})[日일]`,
]

const spellings = lazy(() => SPELLINGS.map((source) => new RegExp(source, 'g')))

/** Month names of every language known, alone and as inflected in a date. An earlier language wins a clash. */
const monthNames = lazy(() => {
  const names = new Map([
    ['sept', 9],
    ['janner', 1],
    ['mrz', 3],
    ['maerz', 3],
    ['setiembre', 9],
  ])
  for (const {locale} of languages().toReversed()) {
    for (const [name, month] of monthsOf(locale)) names.set(name, month)
  }
  return names
})

function monthsOf(locale: string): [string, number][] {
  const styles = [
    {month: 'long'},
    {month: 'short'},
    {month: 'long', day: 'numeric'},
    {month: 'short', day: 'numeric'},
  ] as const
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(locale, {...style, timeZone: 'UTC', calendar: 'gregory'})
    return Array.from({length: 12}, (_, month): [string, number] => {
      const name = format.formatToParts(Date.UTC(2024, month, 15)).find((part) => part.type === 'month')
      return [fold(name?.value ?? '').replace('.', ''), month + 1]
    })
  })
}

/** Every date in a folded text, in order. A date without a year is the next one from about when the mail came. */
export function findDates(folded: string, received: number): FoundDate[] {
  const taken = new Uint8Array(folded.length)
  const found: FoundDate[] = []
  for (const spelling of spellings()) {
    for (const match of folded.matchAll(spelling)) {
      const [at, end] = [match.index, match.index + match[0].length]
      const date = taken.subarray(at, end).includes(1) ? undefined : read(match.groups ?? {}, received)
      if (!date?.readings.length) continue
      taken.fill(1, at, end)
      found.push({at, end, ...date})
    }
  }
  return found.sort((a, b) => a.at - b.at)
}

function read(parts: Record<string, string | undefined>, received: number): Omit<FoundDate, 'at' | 'end'> {
  const day = Number(parts.day)
  const month = parts.name ? (monthNames().get(parts.name) ?? 0) : Number(parts.month)
  const year = parts.reiwa ? 2018 + Number(parts.reiwa) : Number(parts.year?.padStart(4, '20'))
  const straight = Number.isNaN(year) ? nextDate(month, day, received) : isoDate(year, month, day)
  if (parts.name || !parts.mark) return {readings: straight}
  // Nobody who puts the month first writes dots, unless the numbers leave no choice.
  const swapped = parts.mark.startsWith('.') && straight.length > 0 ? [] : isoDate(year, day, month)
  const readings = [...new Set([...straight, ...swapped])]
  return {readings, dayFirst: day > 12 ? true : month > 12 ? false : undefined}
}

function isoDate(year: number, month: number, day: number): string[] {
  const date = new Date(Date.UTC(year, month - 1, day))
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? [dayOf(date.getTime())] : []
}

function nextDate(month: number, day: number, received: number): string[] {
  const earliest = received - 90 * DAY_MS
  const year = new Date(earliest).getUTCFullYear()
  return [...isoDate(year, month, day), ...isoDate(year + 1, month, day)]
    .filter((date) => Date.parse(date) >= earliest)
    .slice(0, 1)
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}

const TIMESTAMP =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d?):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)? ?(?:(Z|UTC)|([+-]\d\d)(?::?(\d\d))?)?)?$/i

/** A machine's date or time in one spelling, with its offset if it has one and none if it has not. */
export function isoTime(text: string | null): string | null {
  const [, year, month, day, hour, minute, second, utc, hours, minutes] = TIMESTAMP.exec(text ?? '') ?? []
  const [date] = isoDate(Number(year), Number(month), Number(day))
  if (!date || !hour) return date ?? null
  const offset = utc ? 'Z' : hours ? `${hours}:${minutes ?? '00'}` : ''
  const time = `${date}T${hour.padStart(2, '0')}:${minute}:${second ?? '00'}${offset}`
  return Number.isNaN(Date.parse(time)) ? null : time
}

export function hasOffset(time: string): boolean {
  return /T.*[Z+-]/.test(time)
}

/** For ordering only: a time without a zone is placed as if in UTC. */
export function roughInstant(time: string): number {
  return Date.parse(time.includes('T') && !hasOffset(time) ? `${time}Z` : time)
}

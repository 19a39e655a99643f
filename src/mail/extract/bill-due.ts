import {DAY_MS} from '../../common/time.js'
import type {BillText, Label, Place} from './bill-text.js'
import {dayOf, type FoundDate} from './dates.js'
import {lazy, mentions, phrases} from './text.js'

export interface Due {
  date: string | null
  warnings: string[]
}

/** Currencies of English-speaking countries that put the day first. */
const DAY_FIRST = new Set(['GBP', 'AUD', 'NZD', 'INR'])

/** A date by which something other than the bill falls due. */
const otherDeadline = lazy(() => phrases('skonto|discount|escompte|descuento|offer|next|previous|due to'))

export function dueDate(bill: BillText, currency: string | null): Due | undefined {
  const labels = bill.labels('dueDate').filter((label) => !mentions(nearby(bill, label), otherDeadline()))
  // "Due date" is surer than "due", which prose uses too.
  const found = labels
    .toSorted((a, b) => Number(isField(bill, b)) - Number(isField(bill, a)))
    .map((label) => dateFor(bill, label))
    .find(Boolean)
  const date = (found && withoutDiscount(bill, found)) ?? payByDate(bill) ?? collectionDate(bill)
  return date ? settle(bill, date, currency) : afterTerm(bill, currency)
}

function nearby(bill: BillText, label: Label): string {
  const {before, after} = bill.around(label)
  return `${before.slice(-14)}${label.match[0]}${after.slice(0, 4)}`
}

function isField(bill: BillText, label: Label): boolean {
  return /^ ?(:|$)/.test(bill.around(label).after)
}

/** In a row of dates under a row of labels, the due date is the last to come. */
function dateFor(bill: BillText, label: Label): FoundDate | undefined {
  const beside = bill.beside(label, bill.dates)
  if (beside)
    return mentions(bill.folded.slice(label.end, beside.at), /date.*:.*:|invoice date|issued/g) ? undefined : beside
  const row = bill.below(label, bill.dates)
  const stacked = bill.dates.find(({at}) => /^\s+$/.test(bill.folded.slice(row.at(-1)?.end ?? at, at).slice(0, 9)))
  const latest = (date: FoundDate): string => settle(bill, date, null).date ?? date.readings[0] ?? ''
  return [...row, ...(stacked ? [stacked] : [])].sort((a, b) => latest(a).localeCompare(latest(b))).at(-1)
}

/** "Please pay £40 by 3 March", where the amount parts the verb from its date. */
function payByDate(bill: BillText): FoundDate | undefined {
  return bill.dates.slice(0, 100).find((date) => {
    const {before} = bill.around(date)
    return /\b(pay|paid|settle|payment|transfer|charged|debited|collected)\b.{0,60} (by|before) (\w+day,? )?$/.test(
      before,
    )
  })
}

function collectionDate(bill: BillText): FoundDate | undefined {
  return bill
    .labels('automatic')
    .flatMap((label) => datesInSentence(bill, label))
    .findLast(({readings}) => readings.some((date) => date >= dayOf(bill.received)))
}

/** "By 9 March less 2% discount, or by 1 April in full" is due on the later day. */
function withoutDiscount(bill: BillText, date: FoundDate): FoundDate | undefined {
  return /skonto|discount|escompte|descuento/.test(bill.sentence(date)) ? datesInSentence(bill, date).at(-1) : date
}

function datesInSentence(bill: BillText, place: Place): FoundDate[] {
  const sentence = bill.sentence(place)
  return bill.dates.filter(
    ({at, end}) => Math.abs(at - place.at) < sentence.length && sentence.includes(bill.folded.slice(at, end)),
  )
}

function afterTerm(bill: BillText, currency: string | null): Due | undefined {
  const term = bill.labels('term').find((label) => isAboutPaying(bill, label))
  const days = Number(term?.match.slice(1).find(Boolean))
  if (!days) return undefined
  const issued = bill
    .labels('issued')
    .map((label) => bill.beside(label, bill.dates))
    .find(Boolean)
  const from = issued ? settle(bill, issued, currency) : {date: dayOf(bill.received), warnings: []}
  if (!from.date) return from
  const warning = `The due date is counted as ${days} days from ${from.date}.`
  return {date: dayOf(Date.parse(from.date) + days * DAY_MS), warnings: [...from.warnings, warning]}
}

function isAboutPaying(bill: BillText, label: Label): boolean {
  const sentence = bill.sentence(label)
  const otherMatter = /skonto|discount|escompte|refund|return|cancel|disput|contact|widerr|einw/.test(sentence)
  const aboutPaying = /pay|paid|due|net|terms|settle/.test(sentence) || bill.languages[0]?.locale !== 'en'
  return aboutPaying && !otherMatter && !/^[.,]\d/.test(bill.around(label).after)
}

/** Picks between day-first and month-first only on evidence, and says so when the evidence is indirect. */
function settle(bill: BillText, found: FoundDate, currency: string | null): Due {
  const [dayFirst = null, monthFirst] = found.readings
  if (!monthFirst || !dayFirst) return {date: dayFirst, warnings: []}
  const habits = new Set(bill.dates.flatMap((date) => date.dayFirst ?? []))
  if (habits.size === 1) return {date: habits.has(true) ? dayFirst : monthFirst, warnings: []}
  const english = ['en', undefined].includes(bill.languages[0]?.locale)
  if (!english && habits.size === 0 && currency !== 'USD') return {date: dayFirst, warnings: []}
  const date = DAY_FIRST.has(currency ?? '') ? dayFirst : onlyTimely(found.readings, bill.received)
  const doubt = `"${bill.written(found)}" could be ${dayFirst} or ${monthFirst}`
  return {date, warnings: [date ? `${doubt}; the rest of the mail points to ${date}.` : `${doubt}.`]}
}

/** The one reading that falls within the usual time to pay, when the other is far outside it. */
function onlyTimely(readings: string[], received: number): string | null {
  const within = (from: number, to: number): string[] =>
    readings.filter(
      (date) => Date.parse(date) >= received + from * DAY_MS && Date.parse(date) <= received + to * DAY_MS,
    )
  return within(-90, 180).length === 1 ? (within(-1, 45)[0] ?? null) : null
}

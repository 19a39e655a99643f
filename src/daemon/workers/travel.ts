import type {TravelRecord} from '../../client/wire/records.js'
import {DAY_MS} from '../../common/time.js'
import {cancelledReferences, referenceIn, saysCancelled} from '../../mail/extract/booking-text.js'
import {roughInstant} from '../../mail/extract/dates.js'
import type {Booking} from '../../mail/extract/facts.js'
import {bookingKeys, replayTravel, type TravelNews} from '../../mail/extract/itinerary.js'
import type {Policy} from '../../policy/schema.js'
import {marked} from './aftermath.js'
import {type Found, recordOrigin} from './facts.js'
import type {Task} from './task.js'
import {type Finding, type Worker, watching} from './worker.js'

export function travelWorker(policy: Policy): Worker<TravelNews> {
  const {label, wants} = watching(policy.workers.travel.label, policy)
  return {
    name: 'travel',
    label,
    version: 1,
    // Triage files a table or a ticket under `calendar`, and a cancellation may have no markup to be sorted by.
    wants: (mail, account) =>
      wants(mail, account) || mail.triage?.category === 'calendar' || saysCancelled(mail.subject),
    run: async (task) => finding(await read(task, wants(task.visible, task.account)), task.visible.date),
    records: (facts) => travelRecords(facts.all(), facts.now),
    replay: travelRecords,
  }
}

async function read(task: Task, labelled: boolean): Promise<TravelNews> {
  const {bookingsFromMarkup} = await import('../../mail/extract/booking-markup.js')
  let bookings = bookingsFromMarkup(task.mail.markup, task.visible.date)
  // A calendar file without a booking's number is a meeting, unless the mail's label says otherwise.
  if (bookings.length === 0 && (labelled || referenceIn(task.text))) bookings = await fromCalendars(task)
  const cancels = bookings.length === 0 ? cancelledReferences(task.mail) : []
  if (bookings.length === 0 && labelled) bookings = await fromModel(task)
  return {bookings, cancels: bookings.some(({status}) => status === 'cancelled') ? [] : cancels}
}

async function fromCalendars(task: Task): Promise<Booking[]> {
  const calendars = await task.attachments(/calendar$|\.ics$|\/ics$/i)
  if (calendars.length === 0) return []
  const {bookingsFromCalendar} = await import('../../mail/extract/booking-calendar.js')
  // An invitation comes twice: inline and as a file.
  return [...new Set(calendars.map(({source}) => source ?? ''))].flatMap((source) =>
    bookingsFromCalendar(source, task.text),
  )
}

async function fromModel(task: Task): Promise<Booking[]> {
  const {BOOKING_INSTRUCTIONS, bookingAnswer, groundBookings} = await import('../../mail/extract/booking-model.js')
  const asked = await task.ask(BOOKING_INSTRUCTIONS, bookingAnswer)
  return asked ? groundBookings(asked.answer, asked.mail) : []
}

function finding(news: TravelNews, received: number): Finding<TravelNews> | undefined {
  const keys = [...news.bookings.flatMap(bookingKeys), ...news.cancels]
  if (news.bookings.length + keys.length === 0) return undefined
  const until = Math.max(received, ...news.bookings.map(lastMoment)) + DAY_MS
  return {fact: news, keys, until, announce: news.bookings.length > 0}
}

/** A day without an hour lasts to its end, and a time without a zone may lie up to 12 hours behind UTC. */
export function lastMoment({start, end}: Booking): number {
  const ends = [start, end].map((time) =>
    time ? roughInstant(time) + ({10: 1.5, 19: 0.5}[time.length] ?? 0) * DAY_MS : 0,
  )
  return Math.max(...ends)
}

/** Coming trips first, soonest first; then past ones, latest first. */
export function travelRecords(found: Found<TravelNews>[], now: number): TravelRecord[] {
  const records = replayTravel(found).map(({fact: {uid, ...booking}, origin, first, disputed}) =>
    marked(origin, {
      ...recordOrigin(origin, 'travel', first.origin.id, first.index),
      ...booking,
      disputed,
    }),
  )
  const startOf = ({start, date}: TravelRecord): number => roughInstant(start ?? date)
  records.sort((a, b) => startOf(a) - startOf(b))
  return [
    ...records.filter((one) => lastMoment(one) >= now),
    ...records.filter((one) => lastMoment(one) < now).reverse(),
  ]
}

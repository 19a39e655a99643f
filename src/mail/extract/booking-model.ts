import * as z from 'zod'
import {MAX_BOOKINGS, newBooking} from './booking.js'
import {type Booking, bookingSchema} from './facts.js'
import type {Grounding} from './grounding.js'

const text = z.string().nullable()

export const BOOKING_INSTRUCTIONS =
  'List the travel bookings that this mail confirms, changes or cancels, one for each leg or stay. Offers and ' +
  'advertisements are not bookings. Copy every value exactly as the mail spells it, and use null for what it does not ' +
  'say. Write start and end as ISO 8601 local times, with an offset only if the mail states one.'

export const bookingAnswer = z.strictObject({
  bookings: z.array(
    z.strictObject({
      kind: bookingSchema.shape.kind,
      status: bookingSchema.shape.status,
      confirmation_number: text,
      carrier: text,
      number: bookingSchema.shape.number,
      name: bookingSchema.shape.name,
      from: text,
      to: text,
      start: text,
      end: text,
    }),
  ),
})

/** Keeps the values that the mail contains, and the bookings that still say something without the rest. */
export function groundBookings(answer: z.infer<typeof bookingAnswer>, mail: Grounding): Booking[] {
  return answer.bookings
    .slice(0, MAX_BOOKINGS)
    .map(({kind, status, start, end, ...texts}) => {
      const kept = Object.fromEntries(Object.entries(texts).map(([field, value]) => [field, mail.text(value)]))
      const times = {start: mail.time(start), end: mail.time(end)}
      const unsure = Object.values(times).some((time) => time && mail.isAmbiguous(time))
      const warnings = unsure ? ['The mail writes a date so that day and month could be swapped; a model chose.'] : []
      return newBooking({...kept, ...times, kind, status, source: 'model', warnings})
    })
    .filter(
      (booking) => booking.confirmation_number ?? (booking.start && (booking.number ?? booking.name ?? booking.to)),
    )
}

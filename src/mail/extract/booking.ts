import {capitalised} from '../../common/sentence.js'
import type {Booking} from './facts.js'

/** More than a family's round-the-world trip needs. */
export const MAX_BOOKINGS = 100
export const MAX_TRAVELLERS = 20

export function newBooking(known: Partial<Booking> & Pick<Booking, 'kind' | 'source'>): Booking {
  const {kind, source, warnings = [], ...rest} = known
  return {
    kind,
    status: 'confirmed',
    confirmation_number: null,
    carrier: null,
    number: null,
    name: null,
    travellers: [],
    from: null,
    from_code: null,
    to: null,
    to_code: null,
    address: null,
    start: null,
    start_zone: null,
    end: null,
    end_zone: null,
    ...rest,
    source,
    warnings,
  }
}

/** One line that says what a booking is, such as "Flight LH400 FRA → JFK". */
export function bookingTitle(booking: Booking): string {
  const route = [booking.from_code ?? booking.from, booking.to_code ?? booking.to].filter(Boolean).join(' → ')
  if (booking.source === 'calendar' && booking.name) return booking.name
  const kind = booking.kind === 'other' ? 'Booking' : capitalised(booking.kind)
  const what = booking.number ?? booking.name ?? booking.carrier
  return [what?.includes(kind) ? '' : kind, what, route].filter(Boolean).join(' ')
}

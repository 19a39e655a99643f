import type {Json} from '../types.js'
import {MAX_BOOKINGS, MAX_TRAVELLERS, newBooking} from './booking.js'
import {findDates, isoTime} from './dates.js'
import type {Booking} from './facts.js'
import {type Item, itemsIn} from './schema-org.js'
import {fold, normalize, overlay, tidy} from './text.js'

/** By the type of the reservation, or else of what it reserves. */
const KINDS: [RegExp, Booking['kind']][] = [
  [/^Flight/, 'flight'],
  [/^(Lodging|Hotel|Hostel|Motel|Resort|BedAndBreakfast|Campground|VacationRental)/, 'hotel'],
  [/^(RentalCar|Car$)/, 'car'],
  [/^Train/, 'train'],
  [/^Bus(Reservation|Trip)/, 'bus'],
  [/^Boat/, 'boat'],
  [/^Taxi/, 'taxi'],
  [/^(FoodEstablishment|Restaurant)/, 'restaurant'],
  [/Event/, 'event'],
]
const STARTS = ['departureTime', 'checkinTime', 'checkinDate', 'pickupTime', 'startTime', 'startDate']
const ENDS = ['arrivalTime', 'checkoutTime', 'checkoutDate', 'dropoffTime', 'endTime', 'endDate']
const STOPS = ['Airport', 'Station', 'BusStop', 'BoatTerminal']

/** Before passengers are merged. */
const MAX_LEGS_READ = 200

/** Where the markup describes one leg. */
interface Place {
  reservation: Item
  trip: Item
  parent: Item
}

/** One booking for each leg or stay. Markup repeats a leg for each passenger; those become one. */
export function bookingsFromMarkup(markup: Json[], received: number): Booking[] {
  const items = itemsIn(markup)
  const parts = items.flatMap((item) => item.all('subReservation').flatMap((part) => placesOf(part, item)))
  const whole = items.filter((item) => item.types.some((type) => type.endsWith('Reservation')))
  const legs = new Map<string, Booking>()
  for (const leg of readLegs([...parts, ...whole.flatMap((item) => placesOf(item))], received)) {
    const place = JSON.stringify([leg.kind, leg.number, leg.name, leg.from_code ?? leg.from, leg.start])
    // A package's part comes by twice, the second time without what it inherits.
    if (!leg.confirmation_number && legs.has(place)) continue
    const first = legs.get(place)
    const key =
      !first || first.confirmation_number === leg.confirmation_number ? place : place + leg.confirmation_number
    legs.set(key, withTravellers(legs.get(key), leg))
  }
  return [...legs.values()].slice(0, MAX_BOOKINGS)
}

/** A leg stands as long as one of its passengers still travels. */
function withTravellers(known: Booking | undefined, leg: Booking): Booking {
  if (!known) return leg
  if ((known.status === 'cancelled') !== (leg.status === 'cancelled')) return leg.status === 'cancelled' ? known : leg
  return {
    ...overlay(leg, known),
    travellers: [...new Set([...known.travellers, ...leg.travellers])].slice(0, MAX_TRAVELLERS),
  }
}

function placesOf(reservation: Item, parent: Item = reservation): Place[] {
  if (reservation.all('subReservation').length > 0) return []
  const trips = reservation.all('reservationFor').slice(0, MAX_BOOKINGS)
  return (trips.length > 0 ? trips : [reservation.get('reservationFor')]).map((trip) => ({reservation, trip, parent}))
}

function readLegs(places: Place[], received: number): Booking[] {
  return places
    .slice(0, MAX_LEGS_READ)
    .map((place) => readLeg(place, received))
    .filter((leg) => leg.confirmation_number ?? leg.start)
}

function readLeg({reservation, trip, parent}: Place, received: number): Booking {
  const inherited = (...names: string[]): Item[] => [...reservation.all(...names), ...parent.all(...names)]
  const types = [...reservation.types, ...trip.types]
  const kind = types.map((type) => KINDS.find(([pattern]) => pattern.test(type))?.[1]).find(Boolean) ?? 'other'
  const [from, to] = [stop(reservation, trip, 'departure', 'pickup'), stop(reservation, trip, 'arrival', 'dropoff')]
  const carrier = [trip.get('airline', 'provider', 'busCompany', 'trainCompany', 'rentalCompany')]
    .concat(inherited('provider'))
    .find((item) => item.text ?? item.get('iataCode').text)
  const warnings: string[] = []
  const time = (names: string[]): string | null => readTime([reservation, trip], names, received, warnings)
  return newBooking({
    kind,
    status: statusOf([inherited('reservationStatus')[0], trip.get('eventStatus')]),
    confirmation_number: inherited('reservationNumber', 'reservationId', 'confirmationNumber')[0]?.text ?? null,
    carrier: carrier?.text ?? carrier?.get('iataCode').text ?? null,
    number: numberOf(trip, carrier),
    name: trip.text ?? trip.get('trainName', 'busName', 'model').text,
    travellers: [
      ...new Set(
        inherited('underName')
          .slice(0, MAX_TRAVELLERS)
          .flatMap((person) => personName(person) ?? []),
      ),
    ],
    from: placeName(from),
    from_code: airportCode(from),
    to: placeName(to),
    to_code: airportCode(to),
    address: addressOf(trip) ?? venueOf(trip.get('location')) ?? addressOf(from),
    start: time(STARTS),
    end: time(ENDS),
    source: 'markup',
    warnings,
  })
}

function statusOf(statuses: (Item | undefined)[]): Booking['status'] {
  const terms = statuses.map((status) => status?.term).join()
  return /cancel/i.test(terms) ? 'cancelled' : /pending|hold/i.test(terms) ? 'pending' : 'confirmed'
}

function stop(reservation: Item, trip: Item, end: string, handover: string): Item {
  return trip.all(...STOPS.map((kind) => end + kind))[0] ?? reservation.get(`${handover}Location`)
}

function airportCode(place: Item): string | null {
  return place.get('iataCode').text ?? /^[A-Z]{3}$/.exec(place.text ?? '')?.[0] ?? null
}

function placeName(place: Item): string | null {
  return place.text ?? addressOf(place)
}

/** Gmail's markup gives the airline's code and the flight's digits apart. */
function numberOf(trip: Item, carrier: Item | undefined): string | null {
  const number = trip.get('flightNumber', 'trainNumber', 'busNumber').text
  return number && /^\d+$/.test(number) ? (carrier?.get('iataCode').text ?? '') + number : number
}

function personName(person: Item): string | null {
  return person.text ?? tidy([person.get('givenName').text, person.get('familyName').text].join(' '))
}

function addressOf(place: Item): string | null {
  const address = place.get('address')
  const lines = ['streetAddress', 'addressLocality', 'addressRegion', 'postalCode', 'addressCountry']
  return tidy(lines.flatMap((line) => address.get(line).text ?? []).join(', ')) ?? address.text
}

function venueOf(place: Item): string | null {
  return tidy([place.text, addressOf(place)].filter(Boolean).join(', '))
}

/** A hotel may give the day as `checkinDate` and only the hour as `checkinTime`, so every name is tried. */
function readTime(items: Item[], names: string[], received: number, warnings: string[]): string | null {
  const written = items.flatMap((item) => names.flatMap((name) => item.get(name).text ?? []))
  const exact = written.map(isoTime).find(Boolean)
  if (exact || written.length === 0) return exact ?? null
  const readings = findDates(fold(normalize(written.join('\n'))), received)[0]?.readings ?? []
  warnings.push(`The time "${written[0]}" is not ISO 8601${readings.length === 1 ? '; only its day was read' : ''}.`)
  return readings.length === 1 ? (readings[0] ?? null) : null
}

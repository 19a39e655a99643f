import {readFileSync} from 'node:fs'
import {createChecker} from '../../src/mail/check.js'
import {toPayload} from '../../src/mail/raw/payload.js'

export const RECEIVED = Date.parse('2027-03-02T09:00:00Z')
const checker = createChecker(JSON.parse(readFileSync('policy.config.json', 'utf8')).scrub)

/** A mail as workers get it: through the real parser and scrubber. */
export async function scrubbed({from = 'Vendor <mail@vendor.example>', subject = 'Hello', body = '', type = 'plain'}) {
  const raw = `From: ${from}\r\nSubject: ${subject}\r\nContent-Type: text/${type}; charset=utf-8\r\n\r\n${body}`
  const checked = checker.check((await toPayload(Buffer.from(raw))).payload)
  if (checked.verdict !== 'shown') throw new Error(`withheld: ${checked.reason}`)
  return checked.mail
}

export const jsonLd = (item) => `<script type="application/ld+json">${JSON.stringify(item)}</script>`

export const flight = (number, from, to, departureTime, extra = {}) => ({
  '@context': 'http://schema.org',
  '@type': 'FlightReservation',
  reservationNumber: 'KQ7P2M',
  reservationFor: {
    '@type': 'Flight',
    flightNumber: number,
    airline: {'@type': 'Airline', name: 'Example Air', iataCode: 'XA'},
    departureAirport: {iataCode: from},
    arrivalAirport: {iataCode: to},
    departureTime,
  },
  ...extra,
})

import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {bookingsFromCalendar} from '../../src/mail/extract/booking-calendar.js'
import {bookingsFromMarkup} from '../../src/mail/extract/booking-markup.js'
import {groundBookings} from '../../src/mail/extract/booking-model.js'
import {cancelledReferences} from '../../src/mail/extract/booking-text.js'
import {Grounding} from '../../src/mail/extract/grounding.js'
import {invoicesFromMarkup} from '../../src/mail/extract/invoice-markup.js'
import {replayTravel} from '../../src/mail/extract/itinerary.js'
import {flight, jsonLd, RECEIVED, scrubbed} from './mail.js'

const read = (...items) => bookingsFromMarkup(items, RECEIVED)
const out = flight('11', 'LIS', 'FRA', '2027-04-01T08:00:00+01:00')
const onward = flight('400', 'FRA', 'JFK', '2027-04-01T14:00:00+02:00')
const back = flight('401', 'JFK', 'LIS', '2027-04-09T18:00:00-04:00')
const cancelled = {reservationStatus: 'http://schema.org/ReservationCancelled'}

describe('markup', () => {
  test('passengers share a leg, and each leg keeps its own offset', async () => {
    const items = ['Ana', 'Rui'].flatMap((name) => [out, back].map((leg) => ({...leg, underName: {name}})))
    const mail = await scrubbed({type: 'html', body: `${jsonLd(items)}Booked`})
    expect(bookingsFromMarkup(mail.markup, RECEIVED)).toMatchObject([
      {
        number: 'XA11',
        carrier: 'Example Air',
        from_code: 'LIS',
        start: '2027-04-01T08:00:00+01:00',
        travellers: ['Ana', 'Rui'],
      },
      {number: 'XA401', confirmation_number: 'KQ7P2M', start: '2027-04-09T18:00:00-04:00'},
    ])
  })

  test('a package hands its number to its parts, and references are followed', () => {
    const stay = {
      '@type': 'LodgingReservation',
      reservationFor: {'@id': '#h'},
      checkinDate: '2027-04-01',
      checkinTime: '15:00',
    }
    const hotel = {
      '@id': '#h',
      '@type': 'Hotel',
      name: 'Casa Azul',
      address: {streetAddress: 'Rua 1', addressLocality: 'Porto'},
    }
    expect(read({'@type': 'ReservationPackage', reservationId: 4471, subReservation: [stay]}, hotel)).toMatchObject([
      {kind: 'hotel', confirmation_number: '4471', name: 'Casa Azul', address: 'Rua 1, Porto', start: '2027-04-01'},
    ])
  })

  test('a time without a zone gains none, and an impossible one is named', () => {
    expect(read(flight('1', 'AAA', 'BBB', '2027-04-01T08:00'))[0].start).toBe('2027-04-01T08:00:00')
    expect(read(flight('1', 'AAA', 'BBB', '2027-02-30T08:00'))[0]).toMatchObject({
      start: null,
      warnings: [expect.stringContaining('02-30')],
    })
  })

  test('a property of any shape costs no other record', () => {
    const names = [
      'reservationFor',
      'underName',
      'subReservation',
      'totalPaymentDue',
      'paymentDue',
      'provider',
      'priceCurrency',
    ]
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names), fc.jsonValue()), (junk) => {
        const markup = [
          {'@type': ['FlightReservation', 'Invoice'], ...junk},
          out,
          {'@type': 'Invoice', identifier: 'ok'},
        ]
        expect(read(...markup).at(-1).number).toBe('XA11')
        expect(invoicesFromMarkup(markup, RECEIVED).at(-1).number).toBe('ok')
      }),
    )
  })
})

describe('calendars', () => {
  const calendar = (...lines) => ['BEGIN:VCALENDAR', ...lines, 'END:VCALENDAR'].join('\r\n')
  const event = (...lines) => ['BEGIN:VEVENT', 'UID:e1', ...lines, 'END:VEVENT'].join('\r\n')
  const startOf = (line, ...before) => bookingsFromCalendar(calendar(...before, event(line)), '')[0]

  test('a flight between two zones that the file does not define', () => {
    const ics = calendar(
      event(
        'SUMMARY:Flight XA 400 Frankfurt (FRA) to New York (JFK)',
        'DESCRIPTION:Booking refer\r\n ence: KQ7P2M\\nSeat 4A',
        'DTSTART;TZID=Europe/Berlin:20270701T140000',
        'DTEND;TZID=America/New_York:20270701T163000',
      ),
    )
    expect(bookingsFromCalendar(ics, '')).toMatchObject([
      {
        kind: 'flight',
        number: 'XA400',
        from_code: 'FRA',
        to_code: 'JFK',
        confirmation_number: 'KQ7P2M',
        start: '2027-07-01T14:00:00+02:00',
        end: '2027-07-01T16:30:00-04:00',
        end_zone: 'America/New_York',
      },
    ])
  })

  test("Outlook's zones are read from their definition, and never guessed without it", () => {
    const period = (name, from, to, month) =>
      `BEGIN:${name}\nDTSTART:16010101T020000\nTZOFFSETFROM:${from}\nTZOFFSETTO:${to}\nRRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=${month}\nEND:${name}`
    const zone = `BEGIN:VTIMEZONE\nTZID:W. Europe Standard Time\n${period('STANDARD', '+0200', '+0100', 10)}\n${period('DAYLIGHT', '+0100', '+0200', 3)}\nEND:VTIMEZONE`
    const line = 'DTSTART;TZID="W. Europe Standard Time":20270701T140000'
    expect(startOf(line, zone).start).toBe('2027-07-01T14:00:00+02:00')
    for (const before of [[], [zone.replace('YEARLY', 'SECONDLY')]]) {
      expect(startOf(line, ...before)).toMatchObject({
        start: '2027-07-01T14:00:00',
        warnings: [expect.stringContaining('not defined')],
      })
    }
  })

  test.each([
    ['DTSTART:20270701T140000Z\nDURATION:PT2H', '2027-07-01T14:00:00Z', '2027-07-01T16:00:00Z'],
    ['DTSTART:20270701T140000\nDURATION:PT2H', '2027-07-01T14:00:00', '2027-07-01T16:00:00'],
    ['DTSTART;VALUE=DATE:20270701\nDTEND:20270703', '2027-07-01', '2027-07-03'],
  ])('%j', (lines, start, end) => expect(startOf(lines)).toMatchObject({start, end}))

  test('a damaged event costs only itself', () => {
    expect(startOf('DTSTART:20270701T140000Z', event('DTSTART;TZID="open:1')).start).toBe('2027-07-01T14:00:00Z')
  })

  test('METHOD:CANCEL cancels by UID', () => {
    const mails = [calendar(event('SUMMARY:Hotel Sol', 'DTSTART:20270701T140000Z')), calendar('METHOD:CANCEL', event())]
    const stated = mails.map((ics) => ({
      fact: {bookings: bookingsFromCalendar(ics, ''), cancels: []},
      origin: {sender: 'a@sol.example', sender_verified: true},
    }))
    expect(replayTravel(stated)).toMatchObject([
      {fact: {kind: 'hotel', status: 'cancelled', start: '2027-07-01T14:00:00Z'}},
    ])
  })
})

describe('later mail', () => {
  const mail = (items, sender = 'trips@air.example', sender_verified = true) => ({
    fact: {bookings: read(...items), cancels: []},
    origin: {sender, sender_verified},
  })
  const notice = async (subject, body) => ({
    ...mail([]),
    fact: {bookings: [], cancels: cancelledReferences(await scrubbed({subject, body}))},
  })
  const replay = (...mails) =>
    replayTravel([mail([out, onward, back]), ...mails]).map(
      ({fact, disputed}) =>
        `${fact.number} ${fact.start.slice(8, 13)}${fact.status === 'cancelled' ? ' off' : ''}${disputed ? ' ?' : ''}`,
    )
  const booked = ['XA11 01T08', 'XA400 01T14', 'XA401 09T18']
  const moved = flight('403', 'JFK', 'LIS', '2027-04-12T10:00:00-04:00')

  test('a change moves one leg and leaves the rest', () => {
    expect(replay(mail([moved], 'changes@notify.air.example'))).toEqual([...booked.slice(0, 2), 'XA403 12T10'])
  })

  test('a new route replaces the old connection', () => {
    const direct = flight('90', 'LIS', 'JFK', '2027-04-01T11:00:00+01:00')
    expect(replay(mail([direct]))).toEqual(['XA401 09T18', 'XA90 01T11'])
  })

  test('a cancellation covers the leg that it names, or else all', async () => {
    const one = [...booked.slice(0, 2), 'XA401 09T18 off']
    const all = booked.map((leg) => `${leg} off`)
    expect(replay(mail([{...back, ...cancelled}]))).toEqual(one)
    expect(replay(mail([{'@type': 'FlightReservation', reservationNumber: 'kq7p2m', ...cancelled}]))).toEqual(all)
    expect(replay(await notice('Flight XA 401 cancelled', 'Booking KQ7P2M.'))).toEqual(one)
    expect(replay(await notice('Ihre Buchung wurde storniert', 'Buchung: KQ7P2M'))).toEqual(all)
    expect(replay(await notice('KQ7P2M can be cancelled for free', ''))).toEqual(booked)
    expect(replay(await notice('Booking ZZ9911 cancelled', 'Flight XA401'))).toEqual(booked)
  })

  test.each([
    ['a stranger', 'trips@air-example.example', true],
    ['a forged From', 'trips@air.example', false],
  ])('%s can neither cancel nor rewrite', (_who, sender, verified) => {
    expect(replay(mail([{...back, ...cancelled}], sender, verified))).toEqual(booked)
    expect(replay(mail([moved], sender, verified))).toEqual([...booked, 'XA403 12T10 ?'])
  })

  test('two users of one mailbox provider are strangers', () => {
    const legs = replayTravel([mail([out], 'host@gmail.com'), mail([{...out, ...cancelled}], 'other@gmail.com')])
    expect(legs.map(({fact}) => fact.status)).toEqual(['confirmed'])
  })
})

test("a model's values count only where the mail has them", () => {
  const mail = new Grounding('Réservation ZX81QP, vol AF 1234, Paris – Rome, le 5 avril 2027 à 7h45.', RECEIVED)
  const claim = {
    kind: 'flight',
    status: 'confirmed',
    confirmation_number: 'ZX81QP',
    carrier: 'Air France',
    number: 'AF1234',
    name: null,
    from: 'Paris',
    to: 'Rom',
    start: '2027-04-05T07:45:00+02:00',
    end: '2027-04-05T09:50:00',
  }
  const invented = {...claim, confirmation_number: 'ZX81', start: '2027-04-06T07:45:00'}
  expect(groundBookings({bookings: [claim, invented]}, mail)).toMatchObject([
    {
      confirmation_number: 'ZX81QP',
      carrier: null,
      number: 'AF1234',
      to: null,
      start: '2027-04-05T07:45:00',
      end: '2027-04-05',
    },
  ])
  expect(new Grounding('April 5, 2027, 7:45 PM (UTC+2)', RECEIVED).time('2027-04-05T19:45+02:00')).toBe(
    '2027-04-05T19:45:00+02:00',
  )
})

test("a zone's definition gives the same offsets as the system's zone data", () => {
  const period = (name, start, offset, rule) =>
    `BEGIN:${name}\nDTSTART:${start}\nTZOFFSETTO:${offset}\nRRULE:FREQ=YEARLY;${rule}\nEND:${name}\n`
  const definitions = {
    'America/New_York':
      period('STANDARD', '19671029T020000', '-0500', 'BYMONTH=10;BYDAY=-1SU;UNTIL=20061029T060000Z') +
      period('STANDARD', '20071104T020000', '-0500', 'BYMONTH=11;BYDAY=1SU') +
      period('DAYLIGHT', '20070311T020000', '-0400', 'BYMONTH=3;BYDAY=2SU'),
    'Europe/Berlin':
      period('STANDARD', '16010101T030000', '+0100', 'BYDAY=-1SU;BYMONTH=10') +
      period('DAYLIGHT', '16010101T020000', '+0200', 'BYDAY=-1SU;BYMONTH=3'),
  }
  for (const [name, periods] of Object.entries(definitions)) {
    const days = Array.from({length: 100}, (_, at) =>
      new Date(Date.UTC(2027, 2, 10 + at * 9)).toISOString().slice(0, 10),
    )
    const events = (zone) =>
      days.map((day) => `BEGIN:VEVENT\nDTSTART;TZID=${zone}:${day.replaceAll('-', '')}T120000\nEND:VEVENT\n`).join('')
    const starts = (text) => bookingsFromCalendar(text, '').map(({start}) => start)
    expect(starts(`BEGIN:VTIMEZONE\nTZID:Own\n${periods}END:VTIMEZONE\n${events('Own')}`)).toEqual(starts(events(name)))
  }
})

test('a crowd of travellers is cut short on every leg', async () => {
  const underName = Array.from({length: 300}, (_, at) => `Guest ${at}`)
  const {markup} = await scrubbed({
    type: 'html',
    body: `${jsonLd(flight('1', 'LIS', 'FRA', '2027-05-01', {underName}))}Hi`,
  })
  expect(bookingsFromMarkup(markup, RECEIVED)[0].travellers).toHaveLength(20)
})

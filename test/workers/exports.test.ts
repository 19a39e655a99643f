import {parse} from 'csv-parse/sync'
import fc from 'fast-check'
import ICAL from 'ical.js'
import VCard from 'vcf'
import {expect, test} from 'vitest'
import {newBooking} from '../../src/mail/extract/booking.js'
import {toCsv, toIcs, toVcard} from '../../src/mail/extract/exports.js'

const awkward = fc
  .array(fc.constantFrom('a', 'é', '週', '😀', ',', ';', '\\', '"', ':', 'END:VEVENT'), {minLength: 1, maxLength: 90})
  .map((parts) => parts.join(''))
const booking = (known) => ({
  ...newBooking({kind: 'hotel', source: 'markup', ...known}),
  id: 'r1',
  date: '2027-03-02T09:00:00.000Z',
  gmail_url: '',
})
const events = (ics) => new ICAL.Component(ICAL.parse(ics)).getAllSubcomponents('vevent')

test('any text reads back from ICS and CSV', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const ics = toIcs([booking({start: '2027-04-01', address: text})])
      expect(events(ics).map((event) => event.getFirstPropertyValue('location'))).toEqual([text])
      expect(ics.split('\r\n').every((line) => Buffer.byteLength(line) <= 75)).toBe(true)
      expect(parse(toCsv(['a', 'b'], [[text, null]]), {bom: true, columns: true})).toEqual([{a: text, b: ''}])
    }),
  )
})

test.each([
  ['2027-04-01T20:15:00-08:00', '2027-04-02T06:30:00-05:00', '2027-04-02T04:15:00Z', '2027-04-02T11:30:00Z'],
  ['2027-04-01T20:15:00', '2027-04-01T03:00:00', '2027-04-01T20:15:00', undefined],
  ['2027-04-01', '2027-04-03', '2027-04-01', '2027-04-03'],
])('ICS keeps the meaning of %s', (start, end, ...expected) => {
  const [event] = events(toIcs([booking({start, end}), booking({})]))
  expect(['dtstart', 'dtend'].map((name) => event.getFirstPropertyValue(name)?.toString())).toEqual(expected)
})

test('a cell stays text, and a number stays a number', () => {
  const [, row] = parse(toCsv([...'abcdef'], [['=1+1', ' @x', '+49 30 1', '00123', '12E345', -5]]), {bom: true})
  expect(row).toEqual(["'=1+1", "' @x", "'+49 30 1", "'00123", "'12E345", '-5'])
})

test('a vCard opens, and a line break adds no property', () => {
  const contact = {
    email: 'z@x.example',
    name: 'Zoë Müller',
    title: 'Chef\r\nTEL:666',
    company: 'Nord',
    phone: '+49 30 1234',
    mobile: null,
  }
  const [card, ...others] = VCard.parse(toVcard([contact]))
  expect(others).toEqual([])
  expect(['fn', 'n', 'title', 'org', 'tel'].map((name) => card.get(name).valueOf())).toEqual([
    'Zoë Müller',
    'Müller;Zoë;;;',
    'Chef TEL:666',
    'Nord',
    '+49 30 1234',
  ])
})

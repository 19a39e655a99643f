import {once} from 'node:events'
import {createServer} from 'node:http'
import {json} from 'node:stream/consumers'
import {parse} from 'csv-parse/sync'
import ICAL from 'ical.js'
import {describe, expect, onTestFinished, test} from 'vitest'
import {recordsReply} from '../../src/client/wire/records.js'
import {textPdf} from '../../src/sandbox/samples/pdf.js'
import {cli, eventually, startPostmaster} from '../support/harness.js'
import {DAY, inDays, startWorkers, withWorkers} from './daemon.js'
import {flight, jsonLd} from './mail.js'

const travel = {labels: ['INBOX', 'k/travel']}
const finance = {labels: ['INBOX', 'k/finance']}
const airline = 'Example Air <trips@air.example>'
const ticket = {
  from: airline,
  subject: 'Booked',
  html: `${jsonLd(flight('11', 'LIS', 'FRA', `${inDays(5)}T08:00:00+01:00`))}<p>Booked</p>`,
}
const bill = {
  from: 'Print <bills@print.example>',
  subject: 'Your invoice',
  text: 'Attached.',
  attachments: [
    {filename: 'a.pdf', content: textPdf(['Invoice No. 4410', 'Total due: $75.00', `Due date: ${inDays(9)}`])},
  ],
}
const parcels = (fields) => ({workers: {custom: {parcels: {label: 'Parcels', fields}}}})
const tracking = {tracking: {description: 'The tracking number', pattern: 'Tracking: (\\w+)'}}

describe('the runner', () => {
  test("an owner's label on mail that is not stored makes one record and one event, across relabelling and restarts", async () => {
    const pm = await startWorkers()
    const {id, threadId} = pm.gmail.load(ticket, {labels: ['INBOX']})
    pm.gmail.modify(id, {add: ['k/travel']})
    await pm.settled()
    const {body} = await pm.get('/records/travel')
    expect(recordsReply.parse(body).records).toMatchObject([{message_id: id, number: 'XA11', sender_verified: true}])
    pm.gmail.modify(id, {remove: ['k/travel']})
    await pm.settled()
    expect(await pm.records('travel')).toEqual([])
    const again = withWorkers(await pm.restart())
    pm.gmail.modify(id, {add: ['k/travel']})
    await again.settled()
    expect(await again.records('travel')).toEqual(body.records)
    expect(again.events()).toEqual([
      {
        seq: expect.any(Number),
        type: 'worker',
        account: pm.gmail.email,
        worker: 'travel',
        id,
        thread_id: threadId,
      },
    ])
  })

  test("triage's local label works for old mail of a read-only account, with no event", async () => {
    const pm = await startWorkers({accounts: [{email: 'owner@example.com', access: 'read-only'}]})
    const {id} = pm.gmail.load(ticket, {labels: ['INBOX']})
    await pm.get(`/message/${id}`)
    pm.daemon.accounts
      .get()
      .mailbox.setTriage(id, {importance: 'normal', category: 'travel', action_needed: false, source: 'rule'})
    await pm.settled()
    expect([(await pm.records('travel')).length, pm.events()]).toEqual([1, []])
  })

  test('a job outlasts a failing Gmail and a restart', async () => {
    const pm = await startWorkers()
    let failing = true
    pm.google.intercept(({method}) =>
      failing && method.includes('attachments') ? {status: 403, reason: 'forbidden'} : undefined,
    )
    await pm.gmail.deliver(bill, finance)
    await eventually(() => expect(pm.waiting().some(({attempts}) => attempts > 0)).toBe(true))
    await pm.stop()
    failing = false
    const again = withWorkers(await pm.restart())
    await again.settled()
    expect(await again.records('invoices')).toMatchObject([
      {vendor: 'Print', number: '4410', amount: 75, due_date: inDays(9), source: 'attachment'},
    ])
  })

  test('attachments that the policy denies to the agent reach no record', async () => {
    const pm = await startWorkers({policy: {tiers: {attachment_text: 'denied'}}})
    await pm.receive(bill, finance)
    expect(await pm.records('invoices')).toEqual([])
  })

  test('a calendar file survives scrubbing, and a plain cancellation needs no label', async () => {
    const pm = await startWorkers()
    const content =
      'BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:7f3c9a1e5b\r\nSUMMARY:Hotel Sol\r\nDTSTART;TZID=Asia/Tokyo:20990701T150000\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n'
    const from = 'stay@sol.example'
    await pm.receive(
      {from, subject: 'Welcome', text: 'Booking reference: HS-20931', attachments: [{filename: 'a.ics', content}]},
      travel,
    )
    await pm.receive({from, subject: 'Booking HS-20931 has been cancelled', text: 'We are sorry to see you go.'})
    expect(await pm.records('travel')).toMatchObject([
      {kind: 'hotel', status: 'cancelled', start: '2099-07-01T15:00:00+09:00'},
    ])
  })
})

describe('hidden mail', () => {
  test.each([
    ['the blocked label', (pm, id) => pm.gmail.modify(id, {add: ['agent-blocked']})],
    ['the trash', (pm, id) => pm.gmail.modify(id, {add: ['TRASH']})],
    ['deletion', (pm, id) => pm.gmail.deleteMessage(id)],
    ['a blocked sender', (pm) => pm.setPolicy({scrub: {blocked_senders: ['air.example']}})],
  ])('%s takes a record out of every answer and out of the store', async (_how, hide) => {
    const pm = await startWorkers()
    const id = await pm.receive(ticket, travel)
    expect((await pm.get('/brief')).body.trips).toHaveLength(1)
    hide(pm, id)
    await pm.settled()
    expect([await pm.records('travel'), (await pm.get('/brief')).body.trips]).toEqual([[], []])
    expect(pm.daemon.store.all('SELECT id FROM worker_facts UNION SELECT id FROM worker_keys')).toEqual([])
  })

  test('a record made from a quote of blocked mail is made again without it', async () => {
    const pm = await startWorkers({policy: parcels(tracking)})
    const first = await pm.receive({from: 'a@shop.example', subject: 'Parcel', text: 'Tracking: ZX100'})
    const text = 'Thanks.\n\nOn Monday, Shop <a@shop.example> wrote:\n> Tracking: ZX100'
    await pm.receive(
      {from: 'b@home.example', subject: 'Re: Parcel', inReplyTo: first, text},
      {labels: ['INBOX', 'Parcels']},
    )
    expect(await pm.records('parcels')).toMatchObject([{fields: {tracking: 'ZX100'}}])
    pm.gmail.modify(first, {add: ['agent-blocked']})
    await pm.settled()
    expect(await pm.records('parcels')).toMatchObject([{fields: {tracking: null}}])
  })

  test('a stricter scrubber is applied to records too', async () => {
    const pm = await startWorkers()
    await pm.receive(
      {...ticket, html: `${ticket.html}<p>${'We look forward to having you on board. '.repeat(30)}</p>`},
      travel,
    )
    pm.setPolicy({scrub: {code_patterns: ['Example Air']}})
    expect((await pm.get('/records/travel')).raw).not.toContain('Example Air')
    pm.setPolicy({scrub: {url_patterns: ['/private/']}})
    await pm.settled()
    expect(await pm.records('travel')).toHaveLength(1)
  })
})

test('a new worker of the owner goes through stored mail, and starts over when its fields change', async () => {
  const pm = await startWorkers()
  await pm.receive(
    {from: 'a@shop.example', subject: 'Sent', text: 'Tracking: ZX100\nBy: Swift'},
    {labels: ['INBOX', 'Parcels']},
  )
  expect((await pm.get('/records/parcels')).body).toMatchObject({
    code: 'NOT_FOUND',
    hint: expect.stringContaining('travel'),
  })
  for (const [name, pattern, value] of [
    ['tracking', 'Tracking: (\\w+)', 'ZX100'],
    ['carrier', '^By: (.+)$', 'Swift'],
  ]) {
    pm.setPolicy(parcels({[name]: {description: name, pattern}}))
    await eventually(async () =>
      expect((await pm.records('parcels')).map(({fields}) => fields)).toEqual([{[name]: value}]),
    )
  }
})

test('a model is asked only for what markup and patterns leave, and only values in the mail are kept', async () => {
  const leg = {
    kind: 'train',
    status: 'confirmed',
    confirmation_number: 'RT5521',
    carrier: 'Invented Rail',
    number: null,
    name: null,
    from: 'Wien',
    to: 'Graz',
    start: '2099-05-04T09:58:00',
    end: null,
  }
  const asked = []
  const server = createServer(async (request, response) => {
    asked.push(JSON.stringify(await json(request)))
    const answer = asked.at(-1).includes('bookings') ? {bookings: [leg]} : {shop: 'Elsewhere', item: 'oak shelf'}
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({choices: [{message: {content: JSON.stringify(answer)}}]}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const pm = await startWorkers({
    policy: parcels({...tracking, shop: {description: 'Shop'}, item: {description: 'Item'}}),
  })
  pm.daemon.vault.setSection('model', {
    provider: 'openai',
    model: 'm',
    url: `http://127.0.0.1:${server.address().port}/v1`,
  })
  await pm.receive(ticket, travel)
  await pm.receive(
    {from: 'a@bahn.example', subject: 'Ticket RT5521', text: 'Wien nach Graz am 4. Mai 2099 um 09:58'},
    travel,
  )
  await pm.receive(
    {from: 'a@shop.example', subject: 'Your oak shelf', text: 'Tracking: ZX100'},
    {labels: ['INBOX', 'Parcels']},
  )
  expect(asked).toHaveLength(2)
  expect((await pm.records('travel'))[1]).toMatchObject({source: 'model', carrier: null, to: 'Graz', start: leg.start})
  expect((await pm.records('parcels'))[0].fields).toEqual({tracking: 'ZX100', shop: null, item: 'oak shelf'})
})

describe('people', () => {
  const dana = 'Dana Reyes <dana@northwind.example>'
  const signed = (title, phone = '') => ({
    from: dana,
    subject: 'Hi',
    text: `Noted.\n\nBest,\nDana Reyes\n${title}\nNorthwind Ltd\n${phone}`,
  })
  const sent = (mail, date = Date.now()) => [
    {from: 'owner@example.com', to: dana, verified: null, ...mail},
    {labels: ['SENT'], date},
  ]

  test('a contact needs a mail from the owner, follows the newest signature, and ignores a forged one', async () => {
    const pm = await startWorkers()
    await pm.receive(signed('Engineer', '+1 415 555 0134'), {date: Date.now() - DAY})
    expect(await pm.records('contacts')).toEqual([])
    await pm.gmail.deliver(...sent({subject: 'Hello', text: 'Welcome.'}))
    await pm.receive(signed('Director'))
    await pm.receive({...signed('Director', '+1 415 555 0666'), verified: false})
    expect(await pm.records('contacts')).toMatchObject([
      {name: 'Dana Reyes', title: 'Director', company: 'Northwind Ltd', phone: '+1 415 555 0134'},
    ])
  })

  test('a question waits for the owner until they answer or archive it', async () => {
    const pm = await startWorkers()
    const ask = (mail) =>
      pm.receive({from: dana, subject: 'Plan', text: 'Can you make Friday?', ...mail}, {date: Date.now() - 2 * DAY})
    const [answered, archived] = [await ask({}), await ask({subject: 'Other'})]
    await ask({text: 'Here it is. Let me know if you have any questions.'})
    await ask({headers: {'List-Unsubscribe': '<mailto:x@northwind.example>'}})
    await ask({to: 'sam@example.org', cc: 'owner@example.com'})
    expect(await pm.records('follow-ups')).toMatchObject([{kind: 'needs_reply', days: 2}, {kind: 'needs_reply'}])
    await pm.gmail.deliver(...sent({subject: 'Re: Plan', inReplyTo: answered, text: 'Yes.'}))
    pm.gmail.modify(archived, {remove: ['INBOX']})
    await pm.settled()
    expect(await pm.records('follow-ups')).toEqual([])
  })

  test("the owner's question is overdue after the policy's days, until a person answers", async () => {
    const pm = await startWorkers()
    const id = await pm.receive(...sent({subject: 'Quote', text: 'Could you send a quote?'}, Date.now() - 4 * DAY))
    await pm.receive(...sent({subject: 'Recent', text: 'Lunch?'}, Date.now() - DAY))
    const reply = {from: dana, subject: 'Re: Quote', inReplyTo: id, text: 'Here.'}
    await pm.receive({...reply, headers: {'Auto-Submitted': 'auto-replied'}})
    expect(await pm.records('follow-ups')).toMatchObject([
      {kind: 'awaiting_reply', message_id: id, with: dana, days: 4},
    ])
    await pm.gmail.deliver(reply, {labels: []})
    await pm.settled()
    expect(await pm.records('follow-ups')).toEqual([])
  })
})

test('`postmaster records` prints a table and exports', async () => {
  const pm = withWorkers(await startPostmaster())
  await pm.receive(ticket, travel)
  const run = (...args) => cli(['records', ...args, '--home', pm.home.dir])
  const [table, csv, ics, wrong] = await Promise.all([
    run('travel'),
    ...['csv', 'ics', 'vcard'].map((format) => run('travel', '--format', format)),
  ])
  expect(table.stdout).toMatch(/08:00 \+01:00 +Flight XA11 LIS → FRA +KQ7P2M +confirmed/)
  expect(parse(csv.stdout, {bom: true, columns: true})).toMatchObject([{kind: 'flight', confirmation_number: 'KQ7P2M'}])
  expect(new ICAL.Component(ICAL.parse(ics.stdout)).getAllSubcomponents('vevent')).toHaveLength(1)
  expect(wrong).toMatchObject({code: 1, stdout: '', stderr: expect.stringContaining('only contacts')})
})

test('a calendar file with a booking number makes a record, and a meeting that mentions a train does not', async () => {
  const pm = await startWorkers({policy: {triage: {enabled: true}}})
  const entry = (title) => [
    {
      filename: 'a.ics',
      content: `BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:${title}\r\nDTSTART:20990701T150000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n`,
    },
  ]
  await pm.receive({from: 'ravi@work.example', subject: 'Release train', text: 'Join us.', attachments: entry('Plan')})
  await pm.receive({
    subject: 'Thank you',
    text: 'Booking reference: 7HQ2KD',
    attachments: entry('Your journey from Wien to Graz'),
  })
  expect(await pm.records('travel')).toMatchObject([{confirmation_number: '7HQ2KD'}])
})

test('contacts come a page at a time', async () => {
  const pm = await startWorkers()
  const people = ['ann', 'bob', 'cat'].map((name) => `${name}@northwind.example`)
  await pm.receive({from: 'owner@example.com', to: people.join(', '), text: 'Welcome.'}, {labels: ['SENT']})
  for (const from of people) await pm.receive({from, text: 'Noted.\n\nBest,\nDana Reyes\nDirector'})
  const page = async (offset) => (await pm.get(`/records/contacts?max=2&offset=${offset}`)).body
  expect(await page(0)).toMatchObject({records: [{email: people[0]}, {email: people[1]}], next_offset: 2})
  expect(await page(2)).toMatchObject({records: [{email: people[2]}], next_offset: null})
})

test('new mail has its worker event though a search found it first, or history was lost', async () => {
  const pm = await startWorkers({policy: {gmail: {poll_seconds: 3600}}})
  pm.gmail.createLabel('k/travel')
  await pm.synced()
  const searched = (await pm.gmail.deliver(ticket, travel)).id
  await pm.get(`/message/${searched}`)
  await eventually(async () => expect(await pm.records('travel')).toHaveLength(1))
  await pm.settled()
  expect(pm.events()).toHaveLength(1)
  await pm.stop()
  const missed = (await pm.gmail.deliver(ticket, travel)).id
  pm.gmail.expireHistory()
  const again = withWorkers(await pm.restart())
  await eventually(() => expect(again.events().map(({id}) => id)).toEqual([searched, missed]), 8000)
})

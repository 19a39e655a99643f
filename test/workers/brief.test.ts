import {expect, test} from 'vitest'
import {brief} from '../../src/client/wire/brief.js'
import {testGoogle} from '../support/harness.js'
import {DAY, inDays, startWorkers} from './daemon.js'
import {flight, jsonLd} from './mail.js'

const sorted = (importance, category = 'work') => ({importance, category, action_needed: false, source: 'rule'})

test('it lists what is coming and what is owed, and nothing that is past or paid', async () => {
  const pm = await startWorkers()
  const trip = (days, reservationNumber) => ({
    from: 'a@air.example',
    html: `${jsonLd(flight('11', 'LIS', 'FRA', `${inDays(days)}T08:00:00Z`, {reservationNumber}))}Hi`,
  })
  const mails = [
    [trip(5, 'SOON01'), 'travel'],
    [trip(-5, 'PAST01'), 'travel'],
    [trip(6, 'MOVED1'), 'travel'],
    [trip(-3, 'MOVED1'), 'travel'],
    ...['4410', '4411'].map((number) => [
      {from: 'a@print.example', subject: `Invoice ${number}`, text: `Amount due $${number}.00\nDue ${inDays(3)}`},
      'finance',
    ]),
    [{from: 'a@print.example', subject: 'Receipt for invoice 4411', text: 'Amount paid $4411.00'}, 'finance'],
  ]
  for (const [at, [mail, label]] of mails.entries())
    await pm.receive(mail, {labels: ['INBOX', `k/${label}`], date: Date.now() - 9 * DAY + at})
  const answer = brief.parse((await pm.get('/brief')).body)
  expect(answer.trips).toMatchObject([{confirmation_number: 'SOON01', what: 'Flight XA11 LIS → FRA'}])
  expect(answer.bills_due).toMatchObject([{amount: 4410, currency: 'USD', due_date: inDays(3)}])
  expect([answer.counts.received, (await pm.get('/brief?since=10d')).body.counts.received]).toEqual([0, 7])
  pm.setPolicy({tiers: {records: 'denied'}})
  expect((await pm.get('/brief')).body).toMatchObject({trips: [], bills_due: []})
})

test('a day of 100 long-winded mails fits in 6 KB, says what it leaves out, and fetches no mail', async () => {
  const pm = await startWorkers()
  const ids = pm.gmail.seed(100, (at) => ({
    from: `Person ${at} <p${at}@example.org>`,
    subject: '至急の確認'.repeat(40),
    text: 'Can you check?',
    labels: ['INBOX', 'UNREAD'],
  }))
  await pm.get('/search?max=100&view=brief')
  const kinds = [sorted('urgent'), sorted('important'), sorted('normal'), sorted('low', 'bulk')]
  for (const [at, id] of ids.entries()) pm.daemon.accounts.get().mailbox.setTriage(id, kinds[at % 4])
  await pm.settled()
  pm.google.resetCalls()
  const {raw, body} = await pm.get('/brief')
  expect(Buffer.byteLength(raw)).toBeLessThanOrEqual(6000)
  expect(body.counts).toEqual({received: 100, unread: 100, bulk: 25})
  expect(['urgent', 'important'].map((name) => body[name].length + body.more[name])).toEqual([25, 25])
  expect(body.urgent[0].id).toBe(ids[0])
  expect(pm.google.calls.filter(({method}) => /messages|threads/.test(method))).toEqual([])
})

test('`account=all` names the account of each item', async () => {
  const google = await testGoogle()
  const emails = [google.account().email, 'second@example.com']
  const pm = await startWorkers({google, accounts: emails.map((email) => ({email}))})
  for (const email of emails) {
    const {id} = await google.account(email).deliver({from: 'a@example.org', subject: 'Lunch', text: 'Today?'})
    await pm.get(`/message/${id}?account=${email}`)
  }
  await pm.settled()
  expect((await pm.get('/brief?account=all')).body.needs_reply.map(({account}) => account).sort()).toEqual(emails)
  expect((await pm.get('/brief')).body).toMatchObject({accounts: [emails[0]], counts: {received: 1}})
})

test('it covers no more than the store holds, and refuses a `since` that it cannot read', async () => {
  const pm = await startWorkers()
  const {body} = await pm.get('/brief?since=2020-01-01T08:00:00+02:00')
  expect(body.since).toBe('2020-01-01T06:00:00.000Z')
  expect(Date.parse(body.covers_since)).toBeGreaterThan(Date.now() - DAY)
  expect((await pm.get('/brief?since=soon')).body.code).toBe('BAD_REQUEST')
})

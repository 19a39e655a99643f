// What senders, the trash and a failing model can and cannot do to records.
import {describe, expect, test} from 'vitest'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {textPdf} from '../../src/sandbox/samples/pdf.js'
import {chatReply, connectedModel} from '../live/support.js'
import {eventually} from '../support/harness.js'
import {DAY, inDays, startWorkers} from './daemon.js'
import {flight, jsonLd} from './mail.js'

const travel = {labels: ['INBOX', 'k/travel']}
const finance = {labels: ['INBOX', 'k/finance']}
const ticket = (days, extra = {}, from = 'trips@air.example') => ({
  from,
  subject: 'Booked',
  html: `${jsonLd(flight('11', 'LIS', 'FRA', `${inDays(days)}T08:00:00Z`, extra))}<p>Booked</p>`,
})
const cancellation = {from: 'trips@air.example', subject: 'Booking KQ7P2M has been cancelled', text: 'Sorry.'}
const bill = {from: 'a@print.example', subject: 'Invoice 4410', text: 'Amount due $75.00'}
const receipt = {from: 'a@print.example', subject: 'Receipt for invoice 4410', text: 'Amount paid $75.00'}

async function relabel(pm, id, label) {
  pm.gmail.modify(id, {add: [label]})
  await pm.settled()
}

describe('tidying up', () => {
  test('a trashed cancellation or receipt leaves its booking cancelled and its bill paid', async () => {
    const pm = await startWorkers()
    const [booked, billed] = [await pm.receive(ticket(5), travel), await pm.receive(bill, finance)]
    await relabel(pm, await pm.receive(cancellation), 'TRASH')
    await relabel(pm, await pm.receive(receipt, finance), 'TRASH')
    expect(await pm.records('travel')).toMatchObject([{status: 'cancelled', message_id: booked}])
    expect(await pm.records('invoices')).toMatchObject([{status: 'paid', message_id: billed}])
    expect((await pm.get('/brief')).body).toMatchObject({trips: [{status: 'cancelled'}], bills_due: []})
    await pm.receive(ticket(6), travel)
    expect(await pm.records('travel')).toMatchObject([{status: 'confirmed'}])
  })

  test('a trashed change leaves a warning, and none of its values', async () => {
    const pm = await startWorkers()
    await pm.receive(ticket(5), travel)
    await relabel(pm, await pm.receive(ticket(6), travel), 'TRASH')
    expect(await pm.records('travel')).toMatchObject([
      {start: `${inDays(5)}T08:00:00Z`, warnings: [expect.stringContaining('trash')]},
    ])
  })

  test.each(['SPAM', 'agent-blocked'])('a cancellation in %s has no say', async (label) => {
    const pm = await startWorkers()
    await pm.receive(ticket(5), travel)
    await relabel(pm, await pm.receive(cancellation), label)
    expect(await pm.records('travel')).toMatchObject([{status: 'confirmed', warnings: []}])
  })
})

describe('hostile mail', () => {
  test('what a forged mail said in advance does not pass as verified', async () => {
    const pm = await startWorkers()
    await pm.receive({...receipt, verified: false}, finance)
    await pm.receive({...ticket(5, {underName: 'Call 555 0100'}), verified: false}, travel)
    expect((await pm.get('/brief')).body.trips).toMatchObject([{unverified: true}])
    await pm.receive(bill, finance)
    await pm.receive(ticket(5), travel)
    expect(await pm.records('invoices')).toMatchObject([{status: 'due', sender_verified: true}])
    expect(await pm.records('travel')).toMatchObject([{travellers: [], sender_verified: true}])
  })

  test("one sender's flood of bookings leaves room in the brief for another's", async () => {
    const pm = await startWorkers()
    const flood = Array.from({length: 40}, (_, at) =>
      flight(`${at}`, 'LIS', 'FRA', `${inDays(1)}T08:00:00Z`, {reservationNumber: `NO${at}`}),
    )
    await pm.receive({from: 'a@flood.example', html: `${jsonLd(flood)}Hi`}, travel)
    const id = await pm.receive(ticket(5), travel)
    const {trips, more} = (await pm.get('/brief')).body
    expect([trips.length, trips.at(-1).id, more.trips]).toEqual([8, id, 33])
  })

  const newsletter = (target, from = 'news@news.example') => ({from, headers: {'List-Unsubscribe': `<${target}>`}})
  const offering = async (mail) => {
    const pm = await startWorkers({policy: {workers: {unsubscribe: {min_mails: 1}}}})
    await pm.receive(mail, {labels: ['INBOX', 'k/bulk']})
    return approvalsOf(pm.daemon).list()
  }

  test.each(['boss@example.com', 'friend@gmail.com'])('an unsubscribe is never addressed to %s', async (to) => {
    expect(await offering(newsletter(`mailto:${to}`))).toEqual([])
  })

  test("an unsubscribe carries a command, and no letter in the owner's name", async () => {
    const letter = encodeURIComponent('I accept your offer and will pay the whole sum by the end of this week')
    const [card] = await offering(newsletter(`mailto:leave@news.example?subject=${letter}&body=${letter}`))
    expect(card.shown.subject).toBe('unsubscribe')
    expect(JSON.stringify(card.shown)).not.toContain('accept')
  })
})

test("the owner's out-of-office reply answers nothing and makes nobody a correspondent", async () => {
  const pm = await startWorkers({policy: {triage: {enabled: true}}})
  const from = 'Dana Reyes <dana@northwind.example>'
  const mail = {from, subject: 'Plan', text: 'Can you make Friday?\n\nBest,\nDana Reyes\nDirector\nNorthwind Ltd'}
  const inReplyTo = await pm.receive(mail, {date: Date.now() - DAY})
  const away = {from: 'owner@example.com', to: from, inReplyTo, headers: {'Auto-Submitted': 'auto-replied'}}
  await pm.receive({...away, text: 'I am away.'}, {labels: ['SENT']})
  expect(await pm.records('follow-ups')).toMatchObject([{kind: 'needs_reply'}])
  expect(await pm.records('contacts')).toEqual([])
  expect((await pm.get(`/message/${await pm.receive(mail)}`)).body.triage.importance).toBe('normal')
})

describe('the model', () => {
  const fields = {tracking: {description: 'Number', pattern: 'Tracking: (\\w+)'}, shop: {description: 'Shop'}}
  const policy = {workers: {custom: {parcels: {label: 'Parcels', fields}}}}
  const parcel = {labels: ['INBOX', 'Parcels']}

  test('what needs no model does not wait for one, and the rest follows with one event', async () => {
    const pm = await startWorkers({policy})
    const model = await connectedModel(pm)
    await pm.receive(ticket(5), travel)
    model.reply = () => ({status: 529})
    await pm.gmail.deliver(cancellation, travel)
    await pm.gmail.deliver({text: 'Oakshop. Tracking: ZX100'}, parcel)
    await eventually(async () => {
      expect(await pm.records('travel')).toMatchObject([{status: 'cancelled'}])
      expect(await pm.records('parcels')).toMatchObject([{fields: {tracking: 'ZX100', shop: null}}])
    }, 5000)
    model.reply = () => chatReply({shop: 'Oakshop'})
    await pm.settled()
    expect(await pm.records('parcels')).toMatchObject([{fields: {shop: 'Oakshop'}}])
    expect(pm.events().map(({worker}) => worker)).toEqual(['travel', 'parcels'])
  })

  test.each([
    ['is blocked', ({id}) => id],
    ['comes to quote blocked mail', ({first}) => first],
  ])('it gets nothing hidden of a mail that %s while its attachment is read', async (_what, hide) => {
    let ahead = 0
    const pm = await startWorkers({policy: {...policy, gmail: {poll_seconds: 3600}}, now: () => Date.now() + ahead})
    const model = await connectedModel(pm)
    const first = await pm.receive({from: 'a@shop.example', text: 'The walnut plan'})
    const text = 'Tracking: ZX100\n\nOn Monday, Shop <a@shop.example> wrote:\n> The walnut plan'
    const attachments = [{filename: 'a.pdf', content: textPdf(['Delivery note'])}]
    const id = await pm.receive({from: 'b@home.example', inReplyTo: first, text, attachments})
    pm.daemon.accounts.get().attachments.text = async () => {
      pm.gmail.modify(hide({id, first}), {add: ['agent-blocked']})
      ahead += 60_000
      return {text: 'Delivery note'}
    }
    await relabel(pm, id, 'Parcels')
    await eventually(() => expect(pm.gmail.labelsOf(hide({id, first}))).toContain('agent-blocked'))
    await relabel(pm, await pm.receive({text: 'Tracking: ZX200'}), 'Parcels')
    expect(JSON.stringify(model.requests)).toContain('ZX200')
    expect(JSON.stringify(model.requests)).not.toContain('walnut')
  })

  test('it gets no secret of a body or an attachment, and nothing of a withheld mail', async () => {
    const pm = await startWorkers({policy: {...policy, scrub: {code_patterns: ['zq[0-9]{6}']}}})
    const model = await connectedModel(pm)
    await pm.receive({subject: '482913 is your verification code', text: 'Enter 482913 to sign in.'}, parcel)
    const prose = 'Your parcel is on its way and will be left at the side door. '.repeat(20)
    const attachments = [{filename: 'note.txt', content: `${prose}The gate has zq654321 on it.`}]
    await pm.receive({text: `${prose}The locker has zq123456 on it.`, attachments}, parcel)
    expect(model.requests).toHaveLength(1)
    expect(model.requests[0].raw).toMatch(/locker has \[REDACTED\].*gate has \[REDACTED\]/)
  })
})

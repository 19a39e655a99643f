import {expect, test} from 'vitest'
import {createChecker} from '../../src/mail/check.js'
import {toPayload} from '../../src/mail/raw/payload.js'
import {compileTriageRules} from '../../src/mail/triage/rules.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'
import {startSandbox} from '../../src/sandbox/serve.js'
import {eventually} from '../support/harness.js'

const checker = createChecker(defaultPolicy.scrub)
const UNSUBSCRIBE = 'List-Unsubscribe: <mailto:leave@shop.example>'
const markup = (type) =>
  `<script type="application/ld+json">{"@context":"https://schema.org","@type":"${type}"}</script><p>Hello</p>`

async function sort(
  {from = 'ann@shop.example', subject = 'Hello', body = 'Hello', headers = [], tab, verified = true, isKnown = false},
  settings = {},
) {
  const type = body.startsWith('<') ? 'html' : 'plain'
  const lines = [
    `From: ${from}`,
    `Subject: ${subject}`,
    `Content-Type: text/${type}; charset=utf-8`,
    ...headers,
    '',
    body,
  ]
  const {mail} = checker.check((await toPayload(Buffer.from(lines.join('\r\n')))).payload)
  mail.envelope.senderVerified = verified
  const input = {
    mail,
    labelIds: tab ? [`CATEGORY_${tab}`] : [],
    date: Date.parse('2027-01-02'),
    isKnown,
    isPrivateAddress: false,
  }
  const {triage, confident} = compileTriageRules({vips: [], rules: [], ...settings})(input)
  return {...triage, confident}
}

test.each([
  ['travel', {body: markup('FlightReservation'), headers: [UNSUBSCRIBE], tab: 'PROMOTIONS'}],
  ['finance', {body: markup('Invoice'), headers: [UNSUBSCRIBE, 'Precedence: bulk']}],
  ['shopping', {body: markup('ParcelDelivery'), headers: [UNSUBSCRIBE]}],
  ['travel', {subject: 'Your flight is confirmed', body: 'Booking reference: QX7P2M', headers: [UNSUBSCRIBE]}],
  [
    'travel',
    {subject: 'Ihre Buchung wurde storniert', body: 'Hotel Adler\nBuchungsnummer: HA-55120', headers: [UNSUBSCRIBE]},
  ],
  [
    'travel',
    {subject: 'Booking QX7P2M has been cancelled', body: 'We are sorry to see you go.', from: 'no-reply@shop.example'},
  ],
  [
    'finance',
    {subject: 'Votre facture', body: 'Montant à payer : 42,50 €\nÉchéance : 15/01/2027', headers: [UNSUBSCRIBE]},
  ],
  ['finance', {subject: 'Your receipt', body: 'Amount paid: $12.00', headers: [UNSUBSCRIBE]}],
  [
    'finance',
    {
      subject: 'January',
      body: 'Invoice number: A-1042\nAmount due: £80.00\nDue date: 20 January 2027',
      headers: [UNSUBSCRIBE],
    },
  ],
  ['shopping', {subject: 'ご注文の商品を発送しました', from: 'no-reply@shop.example'}],
  ['dev', {subject: 'Re: [studio/site] Fix the menu (PR #7)', headers: [UNSUBSCRIBE]}],
  ['notification', {subject: 'New sign-in to your account', headers: [UNSUBSCRIBE]}],
  ['notification', {from: 'do-not-reply@shop.example'}],
  ['bulk', {subject: 'Flights to Rome from £29', body: 'Booking code SUMMER27 saves more.', headers: [UNSUBSCRIBE]}],
  ['bulk', {subject: 'Cut your energy bill by $300', body: 'The average bill is $1,450.00.', headers: [UNSUBSCRIBE]}],
  ['finance', {subject: 'Overdue: INV-0457', body: 'INV-0457 for AUD 1,320.00 was due on 18 Dec 2026.'}],
  [
    'travel',
    {subject: 'Reservation confirmed', body: 'Check-in 5 Feb\nConfirmation code HMXK29QA', headers: [UNSUBSCRIBE]},
  ],
  ['social', {tab: 'SOCIAL', headers: [UNSUBSCRIBE]}],
  ['bulk', {subject: 'Flights from $49', body: 'Book your flight today for $49.', headers: [UNSUBSCRIBE]}],
  [
    'bulk',
    {subject: 'Senate passes the spending bill', body: 'It costs $4,000 a head.', headers: ['List-Id: <news.example>']},
  ],
  ['bulk', {subject: 'Χειμερινές εκπτώσεις', headers: ['Precedence: bulk']}],
  ['bulk', {subject: '10% off your order', tab: 'PROMOTIONS'}],
])('%s: %j', async (category, mail) => {
  expect(await sort(mail)).toMatchObject({category, confident: true})
})

test('mail from a person is a guess, and a colleague on a list is not bulk', async () => {
  expect(await sort({subject: 'Bill and the hotel', body: 'Can you call?'})).toMatchObject({
    category: 'personal',
    action_needed: true,
    confident: false,
  })
  expect(await sort({from: 'Shop <app@mail.shop.example>'})).toMatchObject({category: 'notification', confident: false})
  const answer = ['Precedence: list', 'References: <a@example.com>', 'Delivered-To: me@example.com']
  expect(await sort({headers: [...answer, 'Cc: me@example.com']})).toMatchObject({category: 'personal'})
  expect(await sort({headers: answer})).toMatchObject({category: 'bulk'})
  const relayed = {headers: ['List-Id: <team.shop.example>', 'Precedence: list', UNSUBSCRIBE], isKnown: true}
  expect(await sort(relayed)).toMatchObject({category: 'work', importance: 'important'})
})

test('only a verified sender is a VIP, and only one who matters can be urgent', async () => {
  const vips = {vips: ['ann@shop.example']}
  const mail = {subject: 'Urgent: the contract'}
  expect(await sort(mail, vips)).toMatchObject({importance: 'urgent', source: 'rule:vip', confident: true})
  expect(await sort({subject: 'Not urgent'}, vips)).toMatchObject({importance: 'important'})
  expect(await sort({...mail, verified: false, isKnown: true}, vips)).toMatchObject({
    importance: 'normal',
    source: 'rule:person',
  })
  expect(await sort(mail)).toMatchObject({importance: 'normal'})
})

test("the owner's rules come first, and need all their conditions", async () => {
  const rules = [
    {from: ['shop.example'], subject_contains: ['CAFÉ'], category: 'work'},
    {list_id: ['Choir <choir.example>'], importance: 'important'},
  ]
  const headers = ['List-Id: Our choir <Choir.example>']
  expect(await sort({subject: 'At the cafe', headers}, {rules})).toMatchObject({
    category: 'work',
    importance: 'important',
    source: 'rule:policy-1',
  })
  expect(await sort({headers}, {rules})).toMatchObject({
    category: 'bulk',
    importance: 'important',
    source: 'rule:policy-2',
  })
  expect(await sort({subject: 'At the café', from: 'ann@other.example'}, {rules})).toMatchObject({
    source: 'rule:person',
  })
})

test('the sandbox is sorted with no model', async ({onTestFinished}) => {
  const {daemon, stop} = await startSandbox({log: () => {}})
  onTestFinished(stop)
  const sorted = (words) => {
    const {triage} = daemon.accounts
      .get()
      .mailbox.headlines(0, 100)
      .find(({subject}) => subject.includes(words))
    return `${triage.category} ${triage.importance}`
  }
  const expected = {
    'flight to Istanbul': 'travel normal',
    'Hotel Lale': 'travel normal',
    'ticket to York': 'travel normal',
    'Invoice INV': 'finance normal',
    'energy bill': 'finance normal',
    'Spring launch': 'work important',
    'Build failed': 'dev normal',
    Dinner: 'personal normal',
    ampersand: 'bulk low',
    'new bank details': 'personal normal',
  }
  await eventually(() => expect(Object.keys(expected).map(sorted)).toEqual(Object.values(expected)))
})

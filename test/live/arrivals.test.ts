import {expect, test, vi} from 'vitest'
import {eventually, startPostmaster, testGoogle} from '../support/harness.js'
import {
  arrive,
  connectedModel,
  eventFor,
  LETTER,
  mailEvents,
  NEWSLETTER,
  SIGN_IN_MAIL,
  triageLabels,
} from './support.js'

const ids = (postmaster) => mailEvents(postmaster).map(({id}) => id)

async function deliverMany(gmail, count) {
  const delivered = []
  for (let at = 0; at < count; at++) delivered.push((await gmail.deliver({...LETTER, subject: `Mail ${at}`})).id)
  return delivered
}

test('an event names the mail and its sender, and withheld mail only its id', async () => {
  const pm = await startPostmaster({policy: {triage: {enabled: true}}})
  const heard = []
  pm.daemon.bus.on('arrival', ({hidden}) => heard.push(hidden))
  const base = {seq: expect.any(Number), type: 'mail', account: 'owner@example.com', id: expect.any(String)}
  expect(await arrive(pm)).toEqual({
    ...base,
    thread_id: expect.any(String),
    from: 'ann@example.org',
    sender_verified: true,
    triage: {importance: 'normal', category: 'personal', action_needed: true, source: 'rule:person'},
  })
  expect(await arrive(pm, SIGN_IN_MAIL)).toEqual({...base, filtered: true})
  expect(await arrive(pm, LETTER, {labels: ['INBOX', 'agent-blocked']})).toEqual({...base, filtered: true})
  expect(heard).toEqual([null, 'sign-in code', 'blocked label'])
})

test('an address that holds a secret stays out of the event', async () => {
  const pm = await startPostmaster({policy: {scrub: {code_patterns: ['zq[0-9]{6}']}}})
  expect(await arrive(pm, {...LETTER, from: 'zq123456@example.org'})).toMatchObject({from: null})
})

test('mail that is blocked or deleted before its fetch looks withheld, and holds nothing up', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  const [blocked, deleted, kept] = await deliverMany(pm.gmail, 3)
  pm.gmail.modify(blocked, {add: ['agent-blocked']})
  pm.google.intercept(
    (call) => void (call.method === 'messages.get' && call.id === deleted && pm.gmail.deleteMessage(deleted)),
  )
  await pm.synced()
  await eventFor(pm, kept)
  expect(mailEvents(pm).map(({id, filtered}) => [id, filtered])).toEqual([
    [blocked, true],
    [deleted, true],
    [kept, undefined],
  ])
})

test('only new incoming mail in a watched label makes an event, and only once', async () => {
  const google = await testGoogle()
  const [old, oldSpam] = google.account().seed(2, (at) => ({...LETTER, labels: at ? ['SPAM'] : []}))
  const pm = await startPostmaster({google})
  const deliver = async (labels) => (await pm.gmail.deliver(LETTER, {labels})).id
  const [sent, archived, spam, toSelf] = [
    await deliver(['SENT']),
    await deliver([]),
    await deliver(['SPAM']),
    await deliver(['SENT', 'INBOX']),
  ]
  await pm.gmail.createDraft(LETTER)
  await eventFor(pm, toSelf)
  const {mailbox} = pm.daemon.accounts.get()
  await eventually(() => expect([sent, archived].map((id) => mailbox.peek(id)?.id)).toEqual([sent, archived]))
  expect(ids(pm)).toEqual([toSelf])

  for (const id of [spam, oldSpam]) {
    pm.gmail.modify(id, {add: ['INBOX'], remove: ['SPAM']})
    expect(await eventFor(pm, id)).toMatchObject({from: 'ann@example.org'})
  }
  pm.gmail.modify(old, {add: ['INBOX']})
  pm.gmail.modify(spam, {add: ['SPAM']})
  pm.gmail.modify(spam, {add: ['INBOX'], remove: ['SPAM']})
  const last = await arrive(pm)
  expect(ids(pm)).toEqual([toSelf, spam, oldSpam, last.id])
})

test('after an expired cursor every missed mail is caught up in order, across watched labels', async () => {
  const google = await testGoogle()
  google.account().createLabel('Clients')
  google.account().seed(3)
  let pm = await startPostmaster({google, policy: {gmail: {watch_labels: ['INBOX', 'clients']}}})
  const expected = [(await arrive(pm)).id]
  await pm.stop()
  for (const labels of [['INBOX'], ['Clients'], ['INBOX'], ['Clients']])
    expected.push((await pm.gmail.deliver(LETTER, {labels})).id)
  await pm.gmail.deliver(LETTER, {labels: ['SENT', 'Clients']})
  pm.gmail.expireHistory()
  pm = await pm.restart()
  expected.push((await arrive(pm)).id)
  expect(ids(pm)).toEqual(expected)
})

test('a mail that keeps failing steps aside, alerts the owner, and has its event when it can be read', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  const [bad, good] = await deliverMany(pm.gmail, 2)
  const mend = pm.google.intercept((call) => (call.id === bad ? {status: 403, reason: 'forbidden'} : undefined))
  await pm.synced()
  await eventFor(pm, good)
  await eventually(async () => expect((await pm.get('/health')).body.problems[0].message).toMatch(/fails to hand over/))
  mend()
  await eventually(() => expect(pm.daemon.alerts.list()).toEqual([]))
  expect(ids(pm)).toEqual([good, bad])
  expect(mailEvents(pm)[1].filtered).toBeUndefined()
})

test('a burst under the real quota leaves the agent a full page', async () => {
  const google = await testGoogle({unitsPerMinute: 6000})
  google.account().seed(20, (at) => ({subject: `Older ${at}`, text: 'It is made of walnut.'}))
  const pm = await startPostmaster({google, policy: {gmail: {units_per_minute: 6000, poll_seconds: 3600}}})
  const burst = await deliverMany(pm.gmail, 150)
  await pm.synced()
  await eventFor(pm, burst[60])
  const {body} = await pm.get('/search?q=walnut')
  expect([body.messages.length, body.partial]).toEqual([20, undefined])
  expect(ids(pm)).toEqual(burst.slice(0, ids(pm).length))
  expect(google.calls.filter(({status}) => status === 403)).toEqual([])
})

test('the backfill sorts recent mail locally, with no event, model call or label, and runs again for a new scrubber', async () => {
  const google = await testGoogle()
  const day = 86_400_000
  const [news, letter, , ancient] = google
    .account()
    .seed(
      4,
      (at) =>
        [
          NEWSLETTER,
          LETTER,
          {from: 'owner@example.com', to: 'ann@example.org', labels: ['SENT']},
          {...LETTER, date: Date.now() - 40 * day},
        ][at],
    )
  const pm = await startPostmaster({google})
  const model = await connectedModel(pm)
  const policy = {gmail: {backfill_days: 30}, triage: {enabled: true}}
  const {mailbox} = pm.daemon.accounts.get()
  const filled = () =>
    eventually(() => {
      expect(mailbox.peek(letter)?.triage).toMatchObject({importance: 'important', source: 'rule:correspondent'})
      expect(mailbox.peek(news)?.triage.category).toBe('bulk')
      expect(pm.daemon.store.setting('owner@example.com', 'stored since')).toBeLessThan(Date.now() - 29 * day)
    })
  pm.setPolicy(policy)
  await filled()
  pm.setPolicy({...policy, scrub: {links: 'none'}})
  expect(mailbox.peek(letter)).toBeUndefined()
  await filled()
  expect([mailbox.peek(ancient), ids(pm), model.requests, triageLabels(pm, news)]).toEqual([undefined, [], [], []])
})

test('a clock that was ahead at setup hides no mail after an expired cursor', async () => {
  let pm = await startPostmaster({now: () => Date.now() + 86_400_000})
  pm = await pm.restart({now: undefined})
  const expected = [(await arrive(pm)).id]
  await pm.stop()
  expected.push((await pm.gmail.deliver(LETTER)).id)
  pm.gmail.expireHistory()
  pm = await pm.restart()
  expected.push((await arrive(pm)).id)
  expect(ids(pm)).toEqual(expected)
})

test('a mail whose event could not be stored stays in the queue', async () => {
  const pm = await startPostmaster()
  vi.spyOn(pm.daemon.events, 'append').mockImplementationOnce(() => {
    throw new Error('the disk is full')
  })
  const delivered = await deliverMany(pm.gmail, 2)
  await eventFor(pm, delivered[1])
  expect(ids(pm)).toEqual(delivered)
})

test('a mail that is slow to fetch is not overtaken', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  const delivered = await deliverMany(pm.gmail, 2)
  const {mailbox} = pm.daemon.accounts.get()
  const mend = pm.google.intercept(({id}) => (id === delivered[0] ? {status: 403, reason: 'forbidden'} : undefined))
  await pm.synced()
  await eventually(() => expect(mailbox.peek(delivered[1])).toBeDefined())
  mend()
  await eventually(() => expect(ids(pm)).toHaveLength(2))
  expect(ids(pm)).toEqual(delivered)
})

test('a mail dated a little before history was lost is caught up too', async () => {
  let pm = await startPostmaster()
  pm.daemon.store.setSetting(pm.gmail.email, 'live since', 0)
  await pm.stop()
  const {id} = await pm.gmail.deliver(LETTER, {date: Date.now() - 3_600_000})
  pm.gmail.expireHistory()
  pm = await pm.restart()
  const last = await arrive(pm)
  expect(ids(pm)).toEqual([id, last.id])
})

import {expect, test} from 'vitest'
import {eventually, startPostmaster, testGoogle} from '../support/harness.js'
import {ids} from '../support/mail.js'

const slowPoll = {gmail: {poll_seconds: 3600}}

function movableClock() {
  const clock = {ahead: 0, now: () => Date.now() + clock.ahead}
  return clock
}

test('a read syncs first when history is over 10 s old, and is refused if it cannot', async () => {
  const clock = movableClock()
  const pm = await startPostmaster({policy: slowPoll, now: clock.now})
  const [first, second] = pm.gmail.seed(2)
  await pm.get('/search')
  pm.gmail.modify(first, {add: ['agent-blocked']})
  clock.ahead += 11_000
  expect((await pm.get(`/message/${first}`)).status).toBe(404)

  const mend = pm.google.intercept(() => ({
    status: 429,
    reason: 'rateLimitExceeded',
    message: `Retry after ${new Date(Date.now() + 900_000).toISOString()}`,
  }))
  clock.ahead += 11_000
  expect(await pm.get(`/message/${second}`)).toMatchObject({status: 503, body: {code: 'OUT_OF_SYNC'}})
  expect((await pm.get('/health')).body.status).toBe('degraded')
  mend()
})

test('after an expired cursor no stale label is trusted', async () => {
  const google = await testGoogle()
  const [blocked, trashed, deleted, archived] = google.account().seed(4)
  const pm = await startPostmaster({google})
  expect(ids(await pm.get('/search'))).toHaveLength(4)
  await pm.stop()
  pm.gmail.modify(blocked, {add: ['agent-blocked']})
  pm.gmail.modify(trashed, {add: ['TRASH']})
  pm.gmail.deleteMessage(deleted)
  pm.gmail.modify(archived, {remove: ['INBOX']})
  pm.gmail.expireHistory()
  const again = await pm.restart()
  expect(again.daemon.accounts.get().rows.content(blocked)).toBeUndefined()
  for (const id of [blocked, trashed, deleted]) expect((await again.get(`/message/${id}`)).status).toBe(404)
  expect((await again.get(`/message/${archived}`)).body.labels).not.toContain('INBOX')
})

test('catches up over every page of history', async () => {
  const google = await testGoogle()
  const [id] = google.account().seed(1)
  const pm = await startPostmaster({google})
  await pm.get('/search')
  await pm.stop()
  for (let round = 0; round < 1200; round++) pm.gmail.modify(id, round % 2 ? {remove: ['STARRED']} : {add: ['STARRED']})
  pm.gmail.modify(id, {add: ['agent-blocked']})
  expect((await (await pm.restart()).get(`/message/${id}`)).status).toBe(404)
})

test.each([
  ['a 401', {status: 401, reason: 'authError'}],
  ['the per-minute quota', {status: 403, reason: 'rateLimitExceeded'}],
  ['too many calls at once', {status: 429, reason: 'rateLimitExceeded'}],
  ['a server error', {status: 503}],
  ['a cut connection', 'cut-after'],
])('a read survives %s', async (_name, fault) => {
  const google = await testGoogle()
  const [id] = google.account().seed(1)
  const pm = await startPostmaster({google})
  const faults = [fault]
  google.intercept((call) => (call.method === 'messages.get' ? faults.pop() : undefined))
  expect((await pm.get(`/message/${id}`)).status).toBe(200)
  expect(faults).toEqual([])
})

test('a revoked sign-in is named with its fix, and the daemon stays up', async () => {
  const clock = movableClock()
  const pm = await startPostmaster({now: clock.now})
  pm.gmail.revoke()
  const health = await eventually(async () => {
    const {body} = await pm.get('/health')
    expect(body.problems).toHaveLength(1)
    return body
  })
  expect(health).toMatchObject({status: 'degraded', token: {valid: false}})
  expect(health.problems[0].message).toContain('Testing')
  clock.ahead += 11_000
  expect((await pm.get('/search')).body).toMatchObject({
    code: 'SIGN_IN_EXPIRED',
    hint: expect.stringContaining('account reauth'),
  })
})

test('a deleted OAuth client is named with its own fix', async () => {
  const google = await testGoogle()
  google.intercept(({method}) => (method.includes('token') ? {status: 401, reason: 'deleted_client'} : undefined))
  const pm = await startPostmaster({google})
  expect((await pm.get('/search')).body).toMatchObject({
    error: expect.stringContaining('deleted_client'),
    hint: expect.stringContaining('--client'),
  })
})

test("stopping does not wait for Google's token endpoint", async () => {
  const google = await testGoogle()
  const pm = await startPostmaster({google})
  const {tokens} = pm.daemon.accounts.get().gmail
  google.resetCalls()
  google.intercept(({method}) => (method.includes('token') ? 'hang' : undefined))
  tokens.discard(await tokens.get())
  const refreshes = () => google.calls.filter(({method}) => method.includes('token'))
  await eventually(() => expect(refreshes()).toHaveLength(1))
  await pm.stop()
  expect(refreshes()).toHaveLength(1)
}, 12_000)

test("missed mail is looked for from Google's time of the last sync, also when our clock is a day ahead", async () => {
  const clock = movableClock()
  const pm = await startPostmaster({policy: slowPoll, now: clock.now})
  const gaps = []
  pm.daemon.bus.on('resynced', ({since}) => gaps.push(since))
  clock.ahead = 86_400_000
  await pm.synced()
  pm.gmail.seed(1)
  const arrivedBy = Date.now()
  pm.gmail.expireHistory()
  await pm.synced()
  expect(gaps).toEqual([expect.closeTo(arrivedBy, -5)])
  expect(gaps[0]).toBeLessThanOrEqual(arrivedBy)
})

import {expect, onTestFinished, test, vi} from 'vitest'
import {failureOf, start, userId} from './client.js'

test('units are refused past the quota until a minute has passed', async () => {
  vi.useFakeTimers({toFake: ['Date']})
  onTestFinished(() => void vi.useRealTimers())
  const {google, mailbox, users} = await start({unitsPerMinute: 120})
  const {id} = await mailbox.deliver({})
  await users.messages.get({userId, id})
  await users.messages.get({userId, id})
  vi.setSystemTime(Date.now() + 59_999)
  expect(await failureOf(users.getProfile({userId}))).toBe('403 rateLimitExceeded')
  vi.setSystemTime(Date.now() + 1)
  await users.getProfile({userId})
  expect(google.unitsUsed).toBe(121)
})

test.each([
  [6000, 429],
  [undefined, 200],
])('with a quota of %s, the 51st call at once gets %i', async (unitsPerMinute, status) => {
  const {google, users} = await start({unitsPerMinute})
  await users.getProfile({userId})
  const held: (() => void)[] = []
  google.intercept(({method}) =>
    method === 'getProfile' ? new Promise((resolve) => held.push(() => resolve(undefined))) : undefined,
  )
  const calls = Array.from({length: 50}, () => users.getProfile({userId}))
  await vi.waitFor(() => expect(held).toHaveLength(50), 20_000)
  expect((await users.labels.list({userId}, {validateStatus: () => true})).status).toBe(status)
  for (const release of held) release()
  await Promise.all(calls)
  expect((await users.labels.list({userId})).status).toBe(200)
})

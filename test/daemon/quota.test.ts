import fc from 'fast-check'
import {afterEach, beforeEach, expect, test, vi} from 'vitest'
import {priorities, QuotaScheduler, urgency} from '../../src/daemon/gmail/quota.js'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test('no minute passes the limit, background work takes at most half, and every call gets its turn', async () => {
  const call = fc.record({
    units: fc.constantFrom(2, 5, 20, 60, 120),
    priority: fc.constantFrom(...priorities),
    gap: fc.nat(400),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(call, {minLength: 100, maxLength: 200}), async (calls) => {
      const quota = new QuotaScheduler(() => 1200)
      const started = []
      for (const {units, priority, gap} of calls) {
        quota.acquire(units, urgency(priority)).then((release) => {
          started.push({units, priority, at: performance.now()})
          setTimeout(release, 80)
        })
        await vi.advanceTimersByTimeAsync(gap)
      }
      await vi.runAllTimersAsync()
      expect(started).toHaveLength(calls.length)
      const total = (list) => list.reduce((sum, {units}) => sum + units, 0)
      for (const {at} of started) {
        const minute = started.filter((other) => other.at >= at && other.at <= at + 60_000)
        expect(total(minute)).toBeLessThanOrEqual(1200)
        expect(total(minute.filter(({priority}) => priority === 'background'))).toBeLessThanOrEqual(600)
      }
    }),
    {numRuns: 10},
  )
})

test('at most 20 calls are in flight, and the agent overtakes background work', async () => {
  const quota = new QuotaScheduler(() => 6000)
  const releases = await Promise.all(Array.from({length: 20}, () => quota.acquire(1, urgency('background'))))
  const order = []
  for (const priority of ['background', 'agent']) quota.acquire(1, urgency(priority)).then(() => order.push(priority))
  await vi.advanceTimersByTimeAsync(1000)
  expect(order).toEqual([])
  releases[0]()
  await vi.advanceTimersByTimeAsync(0)
  expect(order).toEqual(['agent'])
})

test('a call that cannot start in time fails at once and says how long to wait, while history still gets through', async () => {
  const quota = new QuotaScheduler(() => 6000)
  await quota.acquire(5600, urgency('agent'))
  await expect(quota.acquire(60, urgency('agent', 8000))).rejects.toMatchObject({
    code: 'QUOTA_SHORT',
    retryAfterSeconds: expect.closeTo(61, -1),
  })
  await expect(quota.acquire(2, urgency('sync', 1))).resolves.toBeTypeOf('function')
})

// One mail that Gmail cannot hand over must not stop paging, and an outage must not pass for an empty mailbox.
import {expect, test} from 'vitest'
import {urgency} from '../../src/daemon/gmail/quota.js'
import {search} from '../../src/daemon/mailbox/search.js'
import {startPostmaster, testGoogle} from '../support/harness.js'

/** Five mails that were never fetched, newest first. Gmail answers 500 for those in `broken`. */
async function withBroken(places) {
  const google = await testGoogle()
  const ids = google.account().seed(5)
  const clock = {ahead: 0}
  const pm = await startPostmaster({google, now: () => Date.now() + clock.ahead})
  const broken = new Set(places.map((at) => ids[at]))
  google.intercept(({method, id}) => (method === 'messages.get' && broken.has(id) ? {status: 500} : undefined))
  // With little patience, so that the back-off ends soon.
  const page = async (max, pageToken) => {
    const found = await search(pm.daemon, pm.daemon.accounts.all(), {q: '', max, pageToken}, urgency('agent', 1100))
    return {
      ids: found.hits.map(({id}) => id),
      partial: found.retryAfterSeconds !== undefined,
      next: found.nextPageToken,
    }
  }
  return {pm, ids, broken, clock, page}
}

test.each([
  [[2], 20],
  [[0], 1],
  [[1, 2], 2],
])('paging gets past mail %j that always fails, %i at a time', async (places, max) => {
  const {pm, ids, broken, page} = await withBroken(places)
  const pages = [await page(max)]
  while (pages.at(-1).next && pages.length < 10) pages.push(await page(max, pages.at(-1).next))
  expect(pages.at(-1)).toMatchObject({next: null, partial: false})
  expect(pages.flatMap((found) => found.ids)).toEqual(ids.filter((id) => !broken.has(id)))
  expect(pm.logs).toContainEqual(expect.objectContaining({level: 'warn', id: ids[places[0]]}))
})

test('a mail that is left out costs no call for a minute, and is found again once Gmail has it', async () => {
  const {pm, ids, broken, clock, page} = await withBroken([0])
  expect(await page(20)).toMatchObject({ids: [], partial: true})
  expect(await page(20)).toMatchObject({ids: ids.slice(1), partial: false})
  pm.google.resetCalls()
  expect((await pm.get('/search')).body).toMatchObject({result_size_estimate: 4, next_page_token: null})
  expect(pm.google.callsTo('messages.get')).toEqual([])
  broken.clear()
  clock.ahead = 61_000
  expect((await page(20)).ids).toEqual(ids)
})

test('nothing is left out while Gmail fails on every mail', async () => {
  const {pm, ids, broken, page} = await withBroken([0, 1, 2, 3])
  await pm.get(`/message/${ids[4]}`)
  broken.add(ids[4])
  for (let round = 0; round < 3; round++) expect(await page(20)).toMatchObject({ids: [], partial: true})
  broken.clear()
  expect(await page(20)).toMatchObject({ids, partial: false})
})

import {statSync} from 'node:fs'
import {expect, test} from 'vitest'
import {eventually, http, startPostmaster} from '../support/harness.js'
import {arrive, listen} from './support.js'

function note({daemon}, count = 1, text = 'hello') {
  daemon.store.transaction(() => {
    for (let left = count; left > 0; left--) daemon.events.append('note', 'owner@example.com', {text})
  })
}

test('a listener starts from now, or resumes by `after` or Last-Event-ID, also after a restart', async () => {
  let pm = await startPostmaster()
  note(pm, 3)
  pm = await pm.restart()
  expect(statSync(pm.home.eventsSocket).mode & 0o777).toBe(0o660)
  const listeners = await Promise.all([
    listen(pm.home, ''),
    listen(pm.home, '?after=1'),
    listen(pm.home, '?after=1', {'last-event-id': '2'}),
  ])
  note(pm)
  await eventually(() => expect(listeners.map(({ids}) => ids)).toEqual([[4], [2, 3, 4], [3, 4]]))
  expect(listeners[0].response.headers['content-type']).toBe('text/event-stream')
  expect((await http(pm.home.eventsSocket, 'GET', '/events?after=-1')).body.code).toBe('BAD_REQUEST')
})

test('a listener behind retention, or ahead of the store, first gets a gap', async () => {
  const pm = await startPostmaster({policy: {limits: {kept_events: 100}}})
  note(pm, 130)
  for (const [after, first] of [
    [29, 'gap'],
    [30, 'note'],
    [999, 'gap'],
  ]) {
    const {events} = await listen(pm.home, `?after=${after}`)
    await eventually(() => expect(events.at(-1)?.seq).toBe(130))
    expect([events[0].type, events.filter(({type}) => type === 'note').length]).toEqual([first, 100])
  }
})

test('a listener that does not read holds nobody up, and misses nothing', async () => {
  const pm = await startPostmaster()
  const [slow, quick] = [await listen(pm.home), await listen(pm.home)]
  slow.response.pause()
  note(pm, 2000, 'x'.repeat(1000))
  await eventually(() => expect(quick.events).toHaveLength(2000))
  expect(slow.events).toEqual([])
  slow.response.resume()
  await eventually(() => expect(slow.ids).toEqual(quick.ids))
})

test('nothing flows during a pause, and nothing is lost by it', async () => {
  const pm = await startPostmaster()
  const {events} = await listen(pm.home)
  await pm.post('/pause')
  const event = await arrive(pm)
  expect((await http(pm.home.eventsSocket, 'GET', '/events')).body.code).toBe('PAUSED')
  expect(events).toEqual([])
  await pm.admin.call('resume', {})
  await eventually(() => expect(events).toEqual([event]))
  expect((await pm.get('/health')).body.poller).toMatchObject({
    last_message_received: expect.any(String),
    last_message_delivered: expect.any(String),
  })
})

test('a replay shows only the id of mail that has been hidden since', async () => {
  const pm = await startPostmaster()
  const [blocked, deleted, kept] = [await arrive(pm), await arrive(pm), await arrive(pm)]
  pm.gmail.modify(blocked.id, {add: ['agent-blocked']})
  pm.gmail.deleteMessage(deleted.id)
  await pm.synced()
  const bare = ({seq, type, account, id}) => ({seq, type, account, id, filtered: true})
  const {events} = await listen(pm.home)
  await eventually(() => expect(events).toEqual([bare(blocked), bare(deleted), kept]))

  pm.setPolicy({scrub: {links: 'none'}})
  const stale = await listen(pm.home, `?after=${deleted.seq}`)
  await eventually(() => expect(stale.events).toMatchObject([{id: kept.id, from: null, unchecked: true}]))
  pm.setPolicy({tiers: {read: 'denied'}})
  const denied = await listen(pm.home, `?after=${deleted.seq}`)
  await eventually(() => expect(denied.events).toEqual([bare(kept)]))
})

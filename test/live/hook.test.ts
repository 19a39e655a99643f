import {expect, test} from 'vitest'
import {eventually, startPostmaster} from '../support/harness.js'
import {arrive, connectedModel, LETTER, NEWSLETTER, SIGN_IN_MAIL, service} from './support.js'

async function hooked(options = {}, path = '') {
  const pm = await startPostmaster(options)
  const hook = await service()
  await pm.admin.call('hook.set', {url: hook.url + path, token: 'hook-token', agent_id: 'mail'})
  const delivered = (count) =>
    eventually(() => {
      const accepted = hook.requests.filter(({status}) => status === 200)
      expect(accepted).toHaveLength(count)
      return accepted
    })
  return {pm, hook, delivered}
}

const eventsIn = ({body}) =>
  body.message
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))

test('the hook is HTTPS or loopback, and never /hooks/wake', async () => {
  const {pm, hook} = await hooked()
  const set = (url) => pm.admin.call('hook.set', {url, token: 't'})
  for (const path of ['/hooks/wake', '/hooks/WAKE/', '/hooks/%77ake', '/hooks/agent/../wake']) {
    await expect(set(hook.url + path)).rejects.toThrow(/trusts its text/)
  }
  await expect(set('http://agent.example/hooks/agent')).rejects.toThrow(/must be HTTPS/)
  await expect(set(`${hook.url}/hooks/agent?token=t`)).rejects.toThrow(/query/)
  expect(await pm.admin.call('hook.status', {})).toEqual({url: `${hook.url}/hooks/agent`, agent_id: 'mail'})
  hook.reply = () => ({status: 307, headers: {location: '/hooks/wake'}})
  await expect(pm.admin.call('hook.test', {})).rejects.toThrow(/HTTP 307/)
  expect(hook.requests).toHaveLength(1)
})

test('it carries what the event carries, and bulk and withheld mail wake nobody', async () => {
  const {pm, delivered} = await hooked({
    policy: {triage: {enabled: true}, workers: {contacts: {enabled: false}, 'follow-ups': {enabled: false}}},
  })
  await arrive(pm, NEWSLETTER)
  await arrive(pm, SIGN_IN_MAIL)
  const event = await arrive(pm)
  const [request] = await delivered(1)
  expect(request).toMatchObject({
    path: '/hooks/agent',
    headers: {authorization: 'Bearer hook-token'},
    body: {agentId: 'mail'},
  })
  expect(eventsIn(request)).toEqual([event])
  expect(request.raw).not.toMatch(/Lunch|noon|Ann /)
})

test('a delivery whose answer was lost is repeated as it was, also after a restart', async () => {
  const {pm, hook, delivered} = await hooked()
  hook.reply = () => 'cut'
  const first = await arrive(pm)
  await eventually(() => expect(hook.requests.length).toBeGreaterThan(0))
  const second = await arrive(pm)
  await pm.stop()
  hook.reply = () => ({})
  await pm.restart()
  const [repeat, next] = await delivered(2)
  expect([repeat.raw, repeat.headers['idempotency-key']]).toEqual([
    hook.requests[0].raw,
    hook.requests[0].headers['idempotency-key'],
  ])
  expect([eventsIn(repeat), eventsIn(next)]).toEqual([[first], [second]])
  expect(next.headers['idempotency-key']).not.toBe(repeat.headers['idempotency-key'])
})

test('a refused token alerts the owner, and mail that is hidden meanwhile is never delivered', async () => {
  const {pm, hook, delivered} = await hooked()
  hook.reply = () => ({status: 401})
  const [hidden, kept] = [await arrive(pm), await arrive(pm)]
  await eventually(async () => expect((await pm.get('/health')).body.problems[0].message).toMatch(/refused the token/))
  pm.gmail.modify(hidden.id, {add: ['agent-blocked']})
  await pm.synced()
  hook.reply = () => ({})
  expect(eventsIn((await delivered(1))[0])).toEqual([kept])
  await eventually(() => expect(pm.daemon.alerts.list()).toEqual([]))
})

test('after days asleep and an expired cursor the agent is woken once', async () => {
  const {pm, hook, delivered} = await hooked()
  await pm.stop()
  for (let left = 70; left > 0; left--) await pm.gmail.deliver(LETTER)
  pm.gmail.expireHistory()
  await pm.restart({now: () => Date.now() + 2 * 86_400_000})
  const [request] = await delivered(1)
  expect(request.body.message).toMatch(/^Postmaster digest of 70 events: 70 mail/)
  expect([eventsIn(request).length, hook.requests.length]).toEqual([50, 1])
})

test("the owner's notes wait out a pause, and are never abridged", async () => {
  const {pm, hook} = await hooked()
  await pm.post('/pause')
  const notes = Array.from({length: 60}, () =>
    pm.daemon.events.append('note', 'owner@example.com', {text: '語'.repeat(4000)}),
  )
  await arrive(pm, SIGN_IN_MAIL)
  expect(hook.requests).toEqual([])
  await pm.admin.call('resume', {})
  await eventually(() => expect(hook.requests.flatMap(eventsIn).map(({seq}) => seq)).toEqual(notes.map(({seq}) => seq)))
  expect(Math.max(...hook.requests.map(({raw}) => Buffer.byteLength(raw)))).toBeLessThan(256 * 1024)
})

test("gmail-proxy's payload has the scrubbed body, fenced; other events go to the agent beside it", async () => {
  const policy = {hook: {payload: 'gmail-proxy'}, scrub: {code_patterns: ['zq[0-9]{6}']}}
  const {pm, delivered} = await hooked({policy}, '/hooks/gmail-proxy')
  const {id} = await arrive(pm, {...LETTER, text: 'The locker has zq123456 on its door.'})
  pm.daemon.events.append('approval', 'owner@example.com', {approval_id: 'a1', status: 'done'})
  const [mail, approval] = await delivered(2)
  expect(mail).toMatchObject({path: '/hooks/gmail-proxy', body: {messages: [{id, subject: 'Lunch'}]}})
  expect(mail.body.messages[0].body_text).toMatch(
    /<(untrusted-mail-\w+)>\nThe locker has \[REDACTED\] on its door.\s+<\/\1>$/,
  )
  expect([approval.path, eventsIn(approval)[0].status]).toEqual(['/hooks/agent', 'done'])
})

test("the agent is woken for the brief once a day, at the owner's time", async () => {
  let now = Date.parse('2031-03-01T09:00+09:00')
  const policy = {hook: {brief_at: '07:30'}, search: {time_zone: 'Asia/Tokyo'}}
  const {pm, delivered} = await hooked({policy, now: () => now})
  for (const time of ['03-02T07:29', '03-02T07:31', '03-02T20:00', '03-05T11:00']) {
    now = Date.parse(`2031-${time}+09:00`)
    pm.daemon.bus.emit('seals', undefined)
    await arrive(pm, SIGN_IN_MAIL)
  }
  expect((await delivered(2)).flatMap(eventsIn).map(({type, day}) => `${type} ${day}`)).toEqual([
    'brief 2031-03-02',
    'brief 2031-03-05',
  ])
})

test('a payload that waits is made anew when a stricter scrubber changes its subject', async () => {
  const policy = {hook: {payload: 'gmail-proxy'}}
  const {pm, hook, delivered} = await hooked({policy}, '/hooks/gmail-proxy')
  const refusals = []
  hook.reply = () => new Promise((resolve) => refusals.push(() => resolve({status: 503})))
  const text = 'We meet at the side door at noon, as we did last week. '.repeat(20)
  const {id} = await arrive(pm, {...LETTER, subject: 'Lunch by locker zq123456', text})
  await eventually(() => expect(refusals).toHaveLength(1))
  pm.setPolicy({...policy, scrub: {code_patterns: ['zq[0-9]{6}']}})
  await pm.get(`/message/${id}`)
  hook.reply = () => ({})
  refusals[0]()
  expect((await delivered(1))[0].body.messages[0].subject).toBe('Lunch by locker [REDACTED]')
})

test.each([
  ['is blocked just before a retry', (pm, id) => pm.gmail.modify(id, {add: ['agent-blocked']})],
  ['has labels that cannot be read', (pm) => pm.google.intercept(() => ({status: 403, reason: 'forbidden'}))],
])('no text goes out of a mail that %s', async (_what, change) => {
  let ahead = 0
  const policy = {hook: {payload: 'gmail-proxy'}, gmail: {poll_seconds: 3600}}
  const {pm, hook} = await hooked({policy, now: () => Date.now() + ahead})
  const {id} = await pm.gmail.deliver(LETTER)
  hook.reply = () => {
    change(pm, id)
    ahead = 60_000
    hook.reply = () => ({})
    pm.daemon.events.append('note', pm.gmail.email, {text: 'The end'})
    return {status: 503}
  }
  await pm.synced()
  await eventually(() => expect(hook.requests.at(-1).raw).toContain('The end'))
  expect(JSON.stringify(hook.requests.slice(1))).not.toMatch(/noon|Lunch/)
})

test("a model's summary reaches no hook", async () => {
  const {pm, delivered} = await hooked({policy: {hook: {payload: 'gmail-proxy'}, triage: {enabled: true}}})
  await connectedModel(pm)
  await arrive(pm)
  const [{raw}] = await delivered(1)
  expect([raw.includes('model:tiny'), raw.includes('asks about')]).toEqual([true, false])
})

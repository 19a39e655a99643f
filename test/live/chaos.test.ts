import {expect, test} from 'vitest'
import {eventually, install, serveProcess, testGoogle} from '../support/harness.js'
import {LETTER, listen, NEWSLETTER, SIGN_IN_MAIL, service} from './support.js'

const MAILS = 1000
const FAULTS = [
  {status: 403, reason: 'rateLimitExceeded'},
  {status: 429, reason: 'rateLimitExceeded'},
  {status: 500, reason: 'backendError'},
  {status: 503, reason: 'backendError'},
  'cut-after',
]

/** Park and Miller's generator. */
function seeded(seed) {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

test('1,000 mails give one event each, in order, through faults, an expired cursor, a hook outage and kill -9', async () => {
  const random = seeded(Number(process.env.CHAOS_SEED ?? 20_270_102))
  const google = await testGoogle()
  const gmail = google.account()
  const home = await install(google, {policy: {triage: {enabled: true}, gmail: {poll_seconds: 0.5}}})
  const hook = await service()
  let pm = await serveProcess(home)
  await pm.admin.call('pubsub.set', {project: 'my-project', name: 'postmaster'})
  await pm.admin.call('hook.set', {url: hook.url, token: 'hook-token'})
  gmail.watch.copies = () => Math.floor(random() * 3)
  let faults = 0
  const mend = google.intercept(() => (random() < 0.01 ? FAULTS[faults++ % FAULTS.length] : undefined))

  const mails = []
  const deliver = async (count) => {
    for (let left = count; left > 0; left--) {
      const mail = [LETTER, LETTER, NEWSLETTER, SIGN_IN_MAIL][Math.floor(random() * 4)]
      mails.push({id: (await gmail.deliver(mail)).id, mail})
    }
  }
  const killAmidWork = async (count) => {
    const {events} = await listen(home)
    await deliver(count)
    await eventually(() => expect(events.length).toBeGreaterThan(mails.length - count / 2), 90_000)
    await pm.kill('SIGKILL')
  }
  await killAmidWork(300)
  hook.reply = () => (random() < 0.5 ? 'cut' : {status: 503})
  pm = await serveProcess(home)
  await killAmidWork(200)
  await deliver(200)
  gmail.expireHistory()
  pm = await serveProcess(home)
  await killAmidWork(100)
  hook.reply = () => ({})
  pm = await serveProcess(home)
  await deliver(MAILS - mails.length)

  const {events} = await listen(home)
  const mailEvents = () => events.filter(({type}) => type === 'mail')
  await eventually(() => expect(mailEvents().at(-1)?.id).toBe(mails.at(-1).id), 90_000)
  mend()
  expect(faults).toBeGreaterThan(FAULTS.length)
  expect(mailEvents().map(({id, filtered = false}) => [id, filtered])).toEqual(
    mails.map(({id, mail}) => [id, mail === SIGN_IN_MAIL]),
  )
  expect(events.map(({seq}) => seq)).toEqual(events.map((_event, at) => at + 1))

  const mailsTold = ({body: {message}}) =>
    message.startsWith('Postmaster digest')
      ? Number(/(\d+) mail\/personal/.exec(message)?.[1] ?? 0)
      : message.split('"type":"mail"').length - 1
  await eventually(() => {
    const accepted = new Map(
      hook.requests
        .filter(({status}) => status === 200)
        .map((request) => [request.headers['idempotency-key'], request]),
    )
    expect([...accepted.values()].reduce((sum, request) => sum + mailsTold(request), 0)).toBe(
      mails.filter(({mail}) => mail === LETTER).length,
    )
    expect(mails.filter(({id, mail}) => mail === NEWSLETTER && !gmail.labelsOf(id).includes('k/bulk'))).toEqual([])
  })
}, 300_000)

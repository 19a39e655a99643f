import {execFileSync, spawn} from 'node:child_process'
import {createSign, generateKeyPairSync} from 'node:crypto'
import {once} from 'node:events'
import {readdirSync, realpathSync} from 'node:fs'
import {createServer} from 'node:net'
import {join} from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {scopes} from '../../src/daemon/gmail/google.js'
import {eventually, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {arrive, eventFor, LETTER, mailEvents, service} from './support.js'

// Polling is all but off, so only a notification can bring an event.
const policy = {gmail: {poll_seconds: 3600}}
const topic = {project: 'my-project', name: 'postmaster'}
const SUBSCRIPTION = 'projects/my-project/subscriptions/postmaster'

const hint = (historyId) =>
  Buffer.from(JSON.stringify({emailAddress: 'owner@example.com', historyId})).toString('base64')

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address()
  await new Promise((resolve) => server.close(resolve))
  return port
}

test('connect pubsub asks for the scope, sets pull up and proves it', async () => {
  let pm = await startPostmaster({policy})
  pm.daemon.vault.update(({accounts: [account]}) => {
    account.scopes = [scopes['read-write']]
    account.refreshToken = pm.google.signIn(account.email, account.scopes)
  })
  pm = await pm.restart()
  await expect(pm.admin.call('pubsub.set', topic)).rejects.toThrow(/does not cover Pub\/Sub/)
  const terminal = inTerminal(['connect', 'pubsub', '--home', pm.home.dir])
  await terminal.answer('passphrase', 'sandbox')
  await terminal.answer('How should notifications arrive', '')
  await terminal.answer('Project id', 'my-project')
  await fetch((await terminal.expect(/(http:\S+\/auth\?\S+)\s/))[1])
  await terminal.expect('arrived by pull')
  expect(await terminal.exited).toBe(0)
  await arrive(pm)
  expect(pm.google.pubsub.getSubscription(SUBSCRIPTION).expirationPolicy).toEqual({})
  await eventually(() => expect(pm.google.pubsub.unacknowledged(SUBSCRIPTION)).toBe(0))
  expect((await pm.get('/health')).body).toMatchObject({
    status: 'ok',
    watch: {active: true, expiration: expect.any(String)},
  })
  await pm.admin.call('pubsub.clear', {})
  expect([pm.gmail.watch.active, (await pm.get('/health')).body.watch.active]).toEqual([undefined, false])
})

test('three mails in one notification give three events, and one that history shows late gives one', async () => {
  const pm = await startPostmaster({policy})
  await pm.admin.call('pubsub.set', topic)
  pm.gmail.watch.copies = () => 0
  const ids = [(await pm.gmail.deliver(LETTER)).id, (await pm.gmail.deliver(LETTER)).id]
  pm.gmail.watch.copies = () => 2
  ids.push((await arrive(pm)).id)
  pm.gmail.history.lagMs = 500
  ids.push((await arrive(pm)).id)
  expect(mailEvents(pm).map(({id}) => id)).toEqual(ids)
})

test('a watch that fails is retried, and health says so meanwhile', async () => {
  let pm = await startPostmaster({policy})
  await pm.admin.call('pubsub.set', topic)
  const mend = pm.google.intercept(({method}) => (method === 'watch' ? {status: 403, reason: 'forbidden'} : undefined))
  pm = await pm.restart()
  await eventually(async () =>
    expect((await pm.get('/health')).body).toMatchObject({status: 'degraded', watch: {active: false}}),
  )
  mend()
  await eventually(async () =>
    expect((await pm.get('/health')).body).toMatchObject({status: 'ok', watch: {active: true}}),
  )
})

test('the watch is renewed when a day has passed on the wall clock', async () => {
  let ahead = 0
  const pm = await startPostmaster({now: () => Date.now() + ahead})
  await pm.admin.call('pubsub.set', topic)
  await arrive(pm)
  expect(pm.google.callsTo('watch')).toHaveLength(1)
  ahead = 25 * 3_600_000
  await arrive(pm)
  await eventually(() => expect(pm.google.callsTo('watch')).toHaveLength(2))
})

test('settings that bring no notification are not kept', async () => {
  const pm = await startPostmaster({policy})
  pm.gmail.watch.copies = () => 0
  await expect(pm.admin.call('pubsub.set', {...topic, wait_seconds: 0.2})).rejects.toThrow(/no notification came/)
  await expect(pm.admin.call('pubsub.set', {...topic, endpoint: 'https://pubsub.example'})).rejects.toThrow(/loopback/)
  expect(await pm.admin.call('pubsub.status', {})).toMatchObject([{settings: null}])
})

test("push takes only Google's token for this address and service account", async () => {
  const pm = await startPostmaster({policy})
  pm.google.pubsub.provision(topic.project)
  const [google, stranger] = [0, 1].map(() => generateKeyPairSync('rsa', {modulusLength: 2048}))
  const keys = await service(() => ({json: {k1: google.publicKey.export({type: 'spki', format: 'pem'})}}))
  const push = {
    url: 'https://pm.example/',
    port: await freePort(),
    service_account: 'push@my-project.example',
    keys_url: keys.url,
  }
  const now = Math.floor(Date.now() / 1000)
  const token = (claims = {}, {key = google.privateKey, ...header} = {}) => {
    const good = {
      iss: 'https://accounts.google.com',
      aud: push.url,
      email: push.service_account,
      email_verified: true,
      iat: now - 3000,
      exp: now + 600,
    }
    const signed = [
      {alg: 'RS256', kid: 'k1', ...header},
      {...good, ...claims},
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.')
    return `${signed}.${createSign('RSA-SHA256').update(signed).sign(key, 'base64url')}`
  }
  const post = async (bearer, data = hint('99999999')) => {
    const request = {
      method: 'POST',
      headers: {authorization: `Bearer ${bearer}`},
      body: JSON.stringify({message: {data}}),
    }
    return (await fetch(`http://127.0.0.1:${push.port}/`, request)).status
  }
  const connecting = pm.admin.call('pubsub.set', {...topic, push})
  await eventually(async () => expect(await post(token(), hint(1))).toBe(204))
  await connecting

  const {id} = await pm.gmail.deliver(LETTER)
  const forged = [
    '',
    'a.b.c',
    token({}, {key: stranger.privateKey}),
    token({}, {alg: 'none'}),
    token({}, {kid: 'k2'}),
    token({}, {kid: 'constructor'}),
    token({aud: 'https://other.example/'}),
    token({iss: 'https://issuer.example'}),
    token({email: 'push@other.example'}),
    token({email_verified: false}),
    token({exp: now - 600}),
  ]
  for (const bearer of forged) expect(await post(bearer)).toBe(401)
  expect(await post(token(), 'not a notification')).toBe(204)
  expect([mailEvents(pm), keys.requests.length]).toEqual([[], 1])
  expect(await post(token())).toBe(204)
  await eventFor(pm, id)
})

function emulatorJar() {
  try {
    execFileSync('java', ['-version'], {stdio: 'ignore'})
    const gcloud = realpathSync(execFileSync('sh', ['-c', 'command -v gcloud'], {encoding: 'utf8'}).trim())
    const folder = join(gcloud, '../../platform/pubsub-emulator/lib')
    return join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('-all.jar')),
    )
  } catch {
    return undefined
  }
}

test("pull works against Google's Pub/Sub emulator", async ({skip}) => {
  const jar = emulatorJar() ?? skip('the Cloud SDK has no Pub/Sub emulator here')
  const port = await freePort()
  const emulator = spawn('java', ['-XX:TieredStopAtLevel=1', '-jar', jar, '--host=127.0.0.1', `--port=${port}`], {
    stdio: 'ignore',
  })
  onTestFinished(() => void emulator.kill('SIGKILL'))
  const endpoint = `http://127.0.0.1:${port}`
  await eventually(() => fetch(endpoint), 50_000)
  const pm = await startPostmaster({policy})
  // The stand-in plays Gmail, and publishes to the emulator.
  pm.google.pubsub.provision(topic.project)
  pm.google.pubsub.publish = (name, {historyId}) => {
    const body = JSON.stringify({messages: [{data: hint(historyId)}]})
    fetch(`${endpoint}/v1/${name}:publish`, {
      method: 'POST',
      headers: {'content-type': 'application/json'},
      body,
    }).catch(() => {})
  }
  await pm.admin.call('pubsub.set', {...topic, endpoint, wait_seconds: 20})
  expect([await arrive(pm), await arrive(pm)]).toMatchObject([{from: 'ann@example.org'}, {from: 'ann@example.org'}])
  expect((await pm.get('/health')).body.status).toBe('ok')
})

test('the settings outlast a new sign-in, and go with their account', async () => {
  const {admin, daemon} = await startPostmaster({policy})
  await admin.call('pubsub.set', topic)
  const [{email, access, clientId, clientSecret, refreshToken, scopes}] = daemon.vault.contents.accounts
  await daemon.accounts.save({email, access, clientId, clientSecret, refreshToken, scopes})
  expect(await admin.call('pubsub.status', {})).toMatchObject([{settings: topic}])
  await daemon.accounts.remove(email)
  expect(JSON.stringify(daemon.vault.contents)).not.toContain(topic.project)
})

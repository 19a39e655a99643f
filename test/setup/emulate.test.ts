// Sign-in, reading and sending against a Gmail emulator that was written by others.
import {once} from 'node:events'
import {createServer, request} from 'node:http'
import {createEmulator} from 'emulate'
import {expect, it, onTestFinished} from 'vitest'
import {PASSPHRASE, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {CLIENT} from './support.js'

const email = 'owner@example.com'

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

/** The emulator has Google's token and revocation endpoints under /oauth2. Nothing else is changed on the way. */
async function startEmulator() {
  const probe = createServer()
  const port = await listening(probe)
  await once(probe.close(), 'close')
  const mail = (id, subject, body_text) => ({
    id,
    subject,
    body_text,
    user_email: email,
    from: 'ann@example.org',
    to: email,
    label_ids: ['INBOX'],
  })
  const messages = [
    mail('lunch', 'Lunch?', 'At noon'),
    mail('code', 'Your sign-in code', 'Your verification code is 482913'),
  ]
  const emulator = await createEmulator({
    service: 'google',
    port,
    seed: {tokens: {look: {login: email}}, google: {users: [{email}], messages}},
  })
  const front = createServer((incoming, reply) => {
    const {method, headers} = incoming
    const path = incoming.url.replace(/^\/(token|revoke)\b/, '/oauth2/$1')
    const onward = request(emulator.url, {method, headers, path}, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(onward.on('error', () => reply.destroy()))
  })
  onTestFinished(() => {
    front.close().closeAllConnections()
    return emulator.close()
  })
  return `http://127.0.0.1:${await listening(front)}`
}

/** Submits the form of the emulator's account chooser. */
async function chooseAccount(link) {
  const fields = [...(await (await fetch(link)).text()).matchAll(/<input type="hidden" name="(\w+)" value="([^"]*)"/g)]
  const body = new URLSearchParams(fields.map(([, name, value]) => [name, value]))
  body.set('email', email)
  const reply = await fetch(new URL('/o/oauth2/v2/auth/callback', link), {method: 'POST', body, redirect: 'manual'})
  return Object.fromEntries(new URL(reply.headers.get('location')).searchParams)
}

it('signs in, reads, sends once after approval, and revokes', async () => {
  const url = await startEmulator()
  const pm = await startPostmaster({google: {url, account: () => undefined}, accounts: []})
  const begun = await pm.admin.call('sign-in.begin', {
    account: email,
    access: 'read-write',
    client: CLIENT,
    redirect_port: 4999,
  })
  expect(await pm.admin.call('sign-in.finish', await chooseAccount(begun.url))).toMatchObject({
    email,
    blocked_label: {exists: true},
  })

  expect((await pm.get('/search?q=from:ann@example.org')).body.messages).toMatchObject([
    {id: 'lunch', body_text: 'At noon'},
  ])
  expect((await pm.get('/message/code')).status).toBe(404)

  const draft = await pm.post('/drafts', {reply_to: 'lunch', body: 'Gladly.'})
  expect(draft).toMatchObject({status: 201})
  const {approval_id} = (await pm.post(`/drafts/${draft.body.id}/send`)).body
  const approve = inTerminal(['approve', approval_id, '--home', pm.home.dir])
  await approve.answer(/passphrase/i, PASSPHRASE)
  expect([await approve.exited, approve.output()]).toEqual([0, expect.stringContaining('Gladly.')])
  const sent = await fetch(`${url}/gmail/v1/users/me/messages?labelIds=SENT`, {headers: {authorization: 'Bearer look'}})
  expect((await sent.json()).messages).toHaveLength(1)
  expect(await pm.admin.call('account.remove', {account: email})).toEqual({revoked: true})
})

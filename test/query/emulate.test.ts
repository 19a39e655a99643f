import {once} from 'node:events'
import {type AddressInfo, createServer} from 'node:net'
import {createEmulator, type Emulator} from 'emulate'
import {afterAll, beforeAll, expect, it} from 'vitest'
import {plan} from './support.js'

const email = 'owner@example.com'
let google: Emulator

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

beforeAll(async () => {
  const mail = (id: string, subject: string, date: string, label_ids: string[]) => ({
    id,
    subject,
    date,
    label_ids,
    user_email: email,
    from: 'ann@example.com',
    to: email,
    body_text: 'see you at 10:30',
  })
  google = await createEmulator({
    service: 'google',
    port: await freePort(),
    seed: {
      tokens: {token: {login: email}},
      google: {
        users: [{email}],
        labels: [{id: 'Label_1', user_email: email, name: 'agent-blocked'}],
        messages: [
          mail('new', 'Lunch plans', '2026-03-30T12:00:00Z', ['INBOX', 'UNREAD']),
          mail('old', 'Invoice', '2026-01-05T12:00:00Z', ['INBOX']),
          mail('blocked', 'Lunch invoice', '2026-03-30T13:00:00Z', ['INBOX', 'Label_1']),
          mail('draft', 'Lunch invoice', '2026-03-30T14:00:00Z', ['DRAFT']),
        ],
      },
    },
  })
})
afterAll(() => google.close())

it.each([
  ['', ['new', 'old']],
  ['from:ann@example.com in:inbox 10:30', ['new', 'old']],
  ['subject:invoice', ['old']],
  ['"lunch plans" is:unread', ['new']],
  ['newer_than:7d', ['new']],
  ['before:2026/02/01', ['old']],
])('an independent Gmail emulator understands the rebuilt %j', async (query, ids) => {
  const url = `${google.url}/gmail/v1/users/me/messages?${new URLSearchParams({q: plan(query).gmailQuery})}`
  const reply = await fetch(url, {headers: {authorization: 'Bearer token'}})
  expect(await reply.json()).toMatchObject({messages: ids.map((id) => ({id}))})
})

import {mkdirSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {refuseIfAgentHas} from '../../src/ui/connect/agent-config.js'
import {cli, eventually, PASSPHRASE, scratchDir, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {refusalOf} from '../support/refusal.js'
import {startSlack} from './slack-server.js'
import {askToSend, CODE, connect, connected, services, shown, tap, working} from './support.js'
import {startTelegram} from './telegram-server.js'

const SECRET = '0f1e2d3c4b5a69788796a5b4c3d2e1f0'

async function run(pm, args, userHome = scratchDir()) {
  const terminal = inTerminal(['connect', ...args, '--home', pm.home.dir], {env: {HOME: userHome}})
  await terminal.answer('passphrase', PASSPHRASE)
  return terminal
}

async function finishPairing(terminal, chat, message) {
  const [code] = await terminal.expect(/[A-Z0-9]{5}-[A-Z0-9]{5}/)
  await chat.say('hello, I am the owner', {user: chat.stranger})
  await chat.say(CODE, {user: chat.stranger})
  await chat.say(message(code))
  await terminal.expect(`User ${chat.owner} can approve`)
  await tap(chat, 'A test card', 'Test')
  expect(await terminal.exited).toBe(0)
  await shown(chat, 'Postmaster is connected')
  expect(chat.messages()).toHaveLength(1)
  for (const secret of chat.secrets) expect(terminal.raw()).not.toContain(secret)
}

test('connect slack gives the manifest, takes the tokens, learns the owner and ends with a test card', async () => {
  const [pm, chat] = [await startPostmaster(), await startSlack()]
  const terminal = await run(pm, ['slack', '--slack-url', chat.server.url])
  const [manifest] = await terminal.expect(/^\{.*^\}/ms)
  expect(JSON.parse(manifest).settings).toMatchObject({socket_mode_enabled: true, interactivity: {is_enabled: true}})
  await terminal.answer('App-level token (', ` ${chat.credentials.appToken} `)
  await terminal.answer('Bot token (', chat.credentials.botToken)
  await finishPairing(terminal, chat, (code) => code.toLowerCase())
})

test('connect telegram does the same, and --disconnect ends it', async () => {
  const [pm, chat] = [await startPostmaster(), await startTelegram()]
  const terminal = await run(pm, ['telegram', '--telegram-url', chat.server.url])
  await terminal.answer('Bot token', 'wrong')
  await terminal.answer('a number, a colon', `${'\u007f'.repeat(5)}${chat.credentials.botToken}`)
  await finishPairing(terminal, chat, (code) => `/start ${code}`)

  expect(await (await run(pm, ['telegram', '--disconnect'])).exited).toBe(0)
  expect(await pm.admin.call('phone.status', {})).toEqual([])
  expect(JSON.stringify(pm.daemon.vault.contents)).not.toContain(chat.secrets[0])
})

test("the relay refuses a signing secret that is in the agent's configuration", async () => {
  const pm = await startPostmaster()
  const userHome = scratchDir()
  mkdirSync(join(userHome, '.openclaw'))
  writeFileSync(join(userHome, '.openclaw', 'openclaw.json'), `{channels: {slack: {signingSecret: '${SECRET}'}}}`)
  const giveSecret = async (secret) => {
    const terminal = await run(pm, ['slack', '--relay'], userHome)
    await terminal.expect('out of reach')
    terminal.type('y')
    await terminal.answer('Signing secret (', secret)
    return terminal
  }
  const refused = await giveSecret(SECRET)
  await refused.expect('openclaw.json, where the agent can read it')
  expect(await refused.exited).toBe(1)
  expect(await pm.admin.call('phone.status', {})).toEqual([])

  const accepted = await giveSecret('a1'.repeat(16))
  await accepted.answer('Workspace id', 'T0HOME')
  await accepted.answer('Your member id', 'U0OWNER')
  expect(await accepted.exited).toBe(0)
  expect(await pm.admin.call('phone.status', {})).toMatchObject([{channel: 'relay', owner: 'U0OWNER'}])
})

test('a named folder is searched whatever its files are saved as, and a missing one is an error', () => {
  const folder = scratchDir()
  const search = (place) => refusalOf(() => refuseIfAgentHas(SECRET, {what: 'secret', next: ''}, [place]))
  mkdirSync(join(folder, 'bot'))
  writeFileSync(join(folder, 'bot', '.env'), `\ufeffSECRET=${SECRET}\r\n`, 'utf16le')
  expect(search(folder).message).toContain(join('bot', '.env'))
  expect(search(join(folder, 'none')).code).toBe('BAD_FILE')
})

test('connect needs a terminal', async () => {
  expect((await cli(['connect', 'slack'])).code).toBe(2)
})

describe.each(services)('%s', (_name, start) => {
  test('a wrong token and an endpoint off loopback are refused', async () => {
    const [pm, {credentials}] = [await startPostmaster(), await start()]
    const identify = (change) => pm.admin.call('phone.identify', {credentials: {...credentials, ...change}})
    await expect(identify({botToken: `${credentials.botToken}x`})).rejects.toThrow(/refused the bot token/)
    await expect(identify({url: credentials.url.replace('http', 'ftp')})).rejects.toThrow(/on loopback/)
  })

  test('a cancelled connection leaves the earlier one, and a new one ends the old buttons', async () => {
    const {pm, chat} = await connected(start)
    await askToSend(pm)
    const old = await shown(chat, 'Noon?', 'Send')
    const cancel = new AbortController()
    const pairing = pm.admin.call('phone.pair', {credentials: chat.credentials, code: CODE}, cancel.signal)
    await eventually(async () => expect((await pm.admin.call('phone.status', {}))[0].working).toBe(false))
    cancel.abort()
    await expect(pairing).rejects.toThrow()
    await working(pm)

    await pm.admin.call('phone.disconnect', {channel: chat.name})
    await connect(pm, chat)
    await chat.click(old.id, old.buttons.Send)
    await eventually(() => expect(chat.answers).toEqual([expect.stringContaining('out of date')]))
    await eventually(async () => expect((await shown(chat, 'Noon?', 'Send')).id).not.toBe(old.id))
    expect(pm.gmail.sent()).toEqual([])
  })
})

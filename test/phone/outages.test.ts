import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {eventually} from '../support/harness.js'
import {startSlack} from './slack-server.js'
import {askToSend, connect, connected, services, shown, tap, withTiming, working} from './support.js'
import {startTelegram} from './telegram-server.js'

const isWrite = (method) => /^(chat\.(postMessage|update)|sendMessage|editMessageText)$/.test(method)
const writes = (chat) => chat.server.calls.filter(({method}) => isWrite(method))

function failOnce(chat, fault) {
  chat.server.fault = (method) => {
    if (!isWrite(method)) return undefined
    chat.server.fault = undefined
    return fault
  }
}

describe.each(services)('%s', (_name, start) => {
  test('an outage and a restart lose no card and repeat none', async () => {
    const {pm, chat} = await connected(start)
    const first = await askToSend(pm, {body: 'Posted before'})
    await askToSend(pm, {body: 'Left alone'})
    const kept = await shown(chat, 'Left alone', 'Send')
    chat.server.fault = () => 'cut'
    const second = await askToSend(pm, {body: 'Asked during'})
    await pm.patch(`/drafts/${second.draftId}`, {body: 'Revised during'})
    await approvalsOf(pm.daemon).reject(first.approvalId, 'owner')
    await eventually(async () =>
      expect((await pm.admin.call('phone.status', {}))[0].problem.message).toMatch(/reached/),
    )

    const again = await pm.restart()
    chat.server.fault = undefined
    await shown(chat, 'Revised during', 'Send version 2')
    expect((await shown(chat, 'Not sent')).text).toContain('Posted before')
    await working(again)
    await chat.click(kept.id, kept.buttons.Send)
    await shown(chat, 'Sent, ')
    expect(chat.messages()).toHaveLength(4)
  })

  test('an edit whose answer was lost is repeated', async () => {
    const {pm, chat} = await connected(start)
    const {draftId} = await askToSend(pm)
    await shown(chat, 'Noon?', 'Send')
    failOnce(chat, 'cut-after')
    await pm.patch(`/drafts/${draftId}`, {body: 'One?'})
    await tap(chat, 'One?', 'Send version 2')
    await shown(chat, 'Sent, ')
    expect(chat.messages()).toHaveLength(2)
  })

  test('it waits as long as a rate limit asks', async () => {
    const {pm, chat} = await connected(start)
    failOnce(chat, chat.limited(1))
    await askToSend(pm)
    await askToSend(pm, {body: 'Second'})
    await shown(chat, 'Second', 'Send')
    const [, limited, next] = writes(chat)
    expect(next.at - limited.at).toBeGreaterThan(990)
  })

  test('a deleted card comes back, and a refused one holds up no other', async () => {
    const {pm, chat} = await connected(start)
    const {draftId} = await askToSend(pm)
    await chat.remove((await shown(chat, 'Noon?', 'Send')).id)
    chat.refuses = /Unwelcome/
    const {approvalId} = await askToSend(pm, {body: 'Unwelcome'})
    await pm.patch(`/drafts/${draftId}`, {body: 'One?'})
    await shown(chat, 'One?', 'Send version 2')
    expect(Object.keys((await shown(chat, `postmaster approve ${approvalId}`)).buttons)).toEqual(['Discard'])
  })

  test('a revoked token is reported on the other channel, and appears nowhere', async () => {
    const {pm, chat} = await connected(start)
    const other = await (chat.name === 'slack' ? startTelegram : startSlack)()
    await connect(pm, other)
    chat.server.fault = () => 'cut'
    await askToSend(pm)
    await eventually(() => expect(JSON.stringify(pm.logs)).toContain('cannot be reached'))
    chat.server.fault = undefined
    chat.revoke()
    expect((await shown(other, 'Postmaster needs you')).text).toContain(`postmaster connect ${chat.name}`)
    const health = await pm.get('/health')
    expect(health.body.phone).toContainEqual({channel: chat.name, connected: false})

    const files = readdirSync(pm.home.dir, {recursive: true, withFileTypes: true}).filter((entry) => entry.isFile())
    const everything = [
      health.raw,
      JSON.stringify([pm.logs, other.messages(), await pm.admin.call('phone.status', {})]),
      ...files.map(({parentPath, name}) => readFileSync(join(parentPath, name), 'latin1')),
    ].join()
    for (const secret of chat.secrets) expect(everything).not.toContain(secret)
  })
})

test('writes keep their distance, and a changed card is without buttons for a while', async () => {
  const {pm, chat} = await connected(startTelegram)
  withTiming({betweenWrites: 100, beforeButtons: 400})
  const {draftId} = await askToSend(pm)
  await shown(chat, 'Noon?', 'Send')
  await pm.patch(`/drafts/${draftId}`, {body: 'One?'})
  await shown(chat, 'One?', 'Send version 2')
  const [post, text, buttons] = writes(chat).slice(-3)
  expect(chat.history.at(-2).at(-1)).toMatchObject({text: expect.stringContaining('One?'), buttons: {}})
  expect(text.body).not.toContain('callback_data')
  expect(text.at - post.at).toBeGreaterThan(95)
  expect(buttons.at - text.at).toBeGreaterThan(395)
})

test('a channel works again when the card that it could not post is no longer wanted', async () => {
  const {pm, chat} = await connected(startTelegram)
  chat.server.fault = (method) => (isWrite(method) ? 'cut' : undefined)
  const {approvalId} = await askToSend(pm)
  await eventually(async () => expect((await pm.admin.call('phone.status', {}))[0].working).toBe(false))
  await approvalsOf(pm.daemon).reject(approvalId, 'owner')
  await working(pm)
})

test('Slack is connected again after it ends the connection, even through an outage', async () => {
  const {pm, chat} = await connected(startSlack)
  await askToSend(pm)
  await shown(chat, 'Noon?', 'Send')
  let failures = 3
  chat.server.fault = () => (failures-- > 0 ? 'cut' : undefined)
  await chat.refresh()
  await tap(chat, 'Noon?', 'Send')
  await shown(chat, 'Sent, ')
})

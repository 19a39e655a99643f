import {rmSync} from 'node:fs'
import {describe, expect, test} from 'vitest'
import {eventually, startPostmaster} from '../support/harness.js'
import {
  askToSend,
  connect,
  connected,
  movableClock,
  notesOf,
  services,
  shown,
  tap,
  withTiming,
  working,
} from './support.js'
import {startTelegram} from './telegram-server.js'

const count = (chat, text) => chat.messages().filter((message) => message.text.includes(text)).length

/** Everything that was due before this has been posted when it returns. */
async function caughtUp(pm, chat) {
  const body = `Marker ${chat.messages().length}`
  await askToSend(pm, {body})
  await shown(chat, body, 'Send')
}

describe.each(services)('%s', (_name, start) => {
  test('pause and resume', async () => {
    const {pm, chat} = await connected(start)
    await chat.say('Status')
    await tap(chat, 'Postmaster is running', 'Pause')
    await tap(chat, 'is paused', 'Resume', {user: chat.stranger})
    expect((await pm.get('/labels')).body.code).toBe('PAUSED')
    const first = await tap(chat, 'is paused', 'Resume')
    await shown(chat, 'running again')
    expect((await pm.get('/labels')).status).toBe(200)

    await chat.say('/pause')
    await eventually(async () => expect((await shown(chat, 'is paused', 'Resume')).id).not.toBe(first.id))
    await chat.click(first.id, first.buttons.Resume)
    await eventually(() => expect(chat.answers.at(-1)).toContain('out of date'))
    expect(pm.daemon.gate.paused).toBe(true)
  })

  test('one reminder, then expiry and Ask again', async () => {
    const clock = movableClock()
    const {pm, chat} = await connected(start, {now: clock.now})
    await askToSend(pm)
    const card = await shown(chat, 'Noon?', 'Send')
    clock.forward(22.5)
    expect((await shown(chat, 'Still waiting')).parent).toBe(card.id)
    const again = await pm.restart()
    await working(again)
    await caughtUp(again, chat)
    expect(count(chat, 'Still waiting')).toBe(1)

    clock.forward(2)
    await tap(chat, 'Expired', 'Ask again')
    expect((await tap(chat, 'Noon?', 'Send version 2')).id).toBe(card.id)
    await shown(chat, 'Sent, ')
  })

  test('a bulk action can be approved and undone', async () => {
    const {pm, chat} = await connected(start)
    const {id} = await pm.gmail.deliver({from: 'news@example.org', subject: 'Weekly', text: 'News'})
    await pm.synced()
    await pm.post('/actions', {action: 'archive', ids: [id]})
    await tap(chat, 'news@example.org', 'Archive')
    await shown(chat, 'Mails changed: 1', 'Undo')
    expect(pm.gmail.labelsOf(id)).not.toContain('INBOX')
    await tap(chat, 'Mails changed: 1', 'Undo')
    await shown(chat, 'Undone')
    expect(pm.gmail.labelsOf(id)).toContain('INBOX')
  })
})

test('an expired sign-in is told once, also across a restart', async () => {
  const {pm, chat} = await connected(startTelegram)
  pm.gmail.revoke()
  await shown(chat, 'Postmaster needs you')
  const again = await pm.restart()
  await eventually(() => expect(again.daemon.alerts.list()).toHaveLength(1))
  await chat.say('status')
  await shown(chat, 'Postmaster is running')
  expect(count(chat, 'Postmaster needs you')).toBe(1)
})

test('an alert that comes and goes rings once', async () => {
  const {pm, chat} = await connected(startTelegram)
  for (let round = 0; round < 3; round++) {
    pm.daemon.alerts.raise('disk', {message: 'the disk is full', hint: 'Make room.'})
    await caughtUp(pm, chat)
    pm.daemon.alerts.clear('disk')
    await caughtUp(pm, chat)
  }
  expect(count(chat, 'disk is full')).toBe(1)
})

test('an alert that did not survive a restart is marked as resolved', async () => {
  const {pm, chat} = await connected(startTelegram)
  pm.daemon.alerts.raise('disk', {message: 'the disk is full', hint: 'Make room.'})
  const {id} = await shown(chat, 'The disk is full. Make room.')
  await pm.restart()
  withTiming({beforeResolved: 0})
  expect((await shown(chat, 'Resolved')).id).toBe(id)
})

test('a broken seal is told, and the phone cannot resume past it', async () => {
  const {pm, chat} = await connected(startTelegram)
  await pm.post('/pause')
  rmSync(pm.home.compiledPolicy)
  await shown(chat, 'Postmaster needs you')
  await tap(chat, 'is paused', 'Resume')
  await shown(chat, 'That did not work')
  expect(pm.daemon.gate.paused).toBe(true)
  pm.setPolicy({})
  withTiming({beforeResolved: 0})
  await shown(chat, 'Resolved')
})

test('a send that fails after the tap rings the phone, and a reply to that is a note', async () => {
  const {pm, chat} = await connected(startTelegram)
  const {draftId} = await askToSend(pm)
  pm.google.intercept(({method}) => (method === 'drafts.send' ? {status: 400, reason: 'badRequest'} : undefined))
  const card = await tap(chat, 'Noon?', 'Send')
  const trouble = await shown(chat, 'Not sent: see the card')
  expect(trouble.parent).toBe(card.id)
  await shown(chat, 'Noon?', 'Ask again')
  await chat.say('check the address', {parent: trouble.id})
  await eventually(() => expect(notesOf(pm)).toMatchObject([{draft_id: draftId}]))
})

test('the daily list names withheld senders and reasons, only when asked for', async () => {
  const clock = movableClock()
  const {pm, chat} = await connected(startTelegram, {now: clock.now})
  const mail = {from: 'login@shop.example', subject: 'Your sign-in code', text: 'Your verification code is 482913.'}
  const {id} = await pm.gmail.deliver(mail)
  await pm.synced()
  expect((await pm.get(`/message/${id}`)).status).toBe(404)
  clock.forward(24)
  await caughtUp(pm, chat)
  expect(count(chat, 'Withheld')).toBe(0)

  pm.setPolicy({phone: {daily_withheld_list: true}})
  const list = await shown(chat, 'Withheld from the agent')
  expect(list.text).toContain(`sign-in code: login@shop.example (${id})`)
  expect(list.text).not.toMatch(/482913|Your/)
  expect(list.buttons).toEqual({})
  const again = await pm.restart()
  await working(again)
  await caughtUp(again, chat)
  expect(count(chat, 'Withheld')).toBe(1)
})

test('a group gets cards, but no withheld list and no answer to chatter', async () => {
  const clock = movableClock()
  const pm = await startPostmaster({now: clock.now, policy: {phone: {daily_withheld_list: true}}})
  const chat = await startTelegram()
  const {id} = await pm.gmail.deliver({from: 'login@shop.example', subject: 'Your code', text: 'Your code is 482913.'})
  await pm.synced()
  expect((await pm.get(`/message/${id}`)).status).toBe(404)
  clock.forward(24)
  const inGroup = {more: {chat: {id: -100, type: 'supergroup'}}}
  await connect(pm, chat, inGroup)
  await chat.say('good morning, all', inGroup)
  await caughtUp(pm, chat)
  expect(chat.messages()).toHaveLength(2)
  await tap(chat, 'Marker', 'Send', {inChat: -100})
  await shown(chat, 'Sent, ')
})

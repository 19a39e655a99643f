import {expect, it, onTestFinished} from 'vitest'
import {timing} from '../../src/daemon/bulk/request.js'
import {buildCard} from '../../src/mail/card/build.js'
import {eventually, startPostmaster} from '../support/harness.js'
import {approve, becomes, cardOf, refusedAs, statusOf} from './support.js'

const newsletter = (n) => ({from: `news@${n % 3 ? 'a' : 'b'}.example`, subject: `Issue ${n}`, text: 'Weekly news'})
const code = (digits) => ({
  from: 'news@a.example',
  subject: 'Your sign-in code',
  text: `Weekly. Your verification code is ${digits}.`,
})
const inInbox = (pm, ids) => ids.filter((id) => pm.gmail.labelsOf(id).includes('INBOX'))

function answerAtOnce() {
  const {answerWithin} = timing
  timing.answerWithin = 20
  onTestFinished(() => void Object.assign(timing, {answerWithin}))
}

async function ask(pm, action) {
  const {body} = await pm.post('/actions', action)
  await becomes(pm, body.approval_id, 'pending')
  return cardOf(pm, body.approval_id)
}

it('archives 300 unfetched mails on one card, leaves withheld and later mail alone, and undoes it', async () => {
  const pm = await startPostmaster()
  const ids = pm.gmail.seed(300, newsletter)
  const withheld = await pm.gmail.deliver(code(482913))
  const card = await ask(pm, {action: 'archive', q: 'weekly'})
  expect(buildCard(card.approval.shown, card.approval.notes).summary).toBe('Archive 300 mails from 2 senders')
  expect((await pm.post('/actions', {action: 'archive', q: 'weekly'})).body).toMatchObject({
    approval_id: card.id,
    count: 300,
  })
  const later = await pm.gmail.deliver(newsletter(301))

  expect((await approve(pm, card)).result).toEqual({changed: 300, failed: []})
  expect(inInbox(pm, [...ids, withheld.id, later.id])).toEqual([withheld.id, later.id])
  await pm.admin.call('approvals.undo', {id: card.id})
  expect(inInbox(pm, ids)).toHaveLength(300)
  await expect(pm.admin.call('approvals.undo', {id: card.id})).rejects.toEqual(refusedAs('CONFLICT'))
})

it('is preparing while Gmail is slow, and goes on after a restart', async () => {
  answerAtOnce()
  const before = await startPostmaster()
  before.gmail.seed(20, newsletter)
  let isSlow = true
  before.google.intercept(({method}) => (isSlow && method === 'messages.get' ? 'hang' : undefined))
  const {status, body} = await before.post('/actions', {action: 'trash', q: 'weekly'})
  expect([status, body.status]).toEqual([202, 'preparing'])
  isSlow = false
  const pm = await before.restart()
  expect((await becomes(pm, body.approval_id, 'pending')).count).toBe(20)
})

it('runs a permitted action once its long list is ready', async () => {
  answerAtOnce()
  const pm = await startPostmaster({policy: {tiers: {mark_read: 'permitted'}}})
  const ids = pm.gmail.seed(20, newsletter)
  let release = () => {}
  const held = new Promise((resolve) => {
    release = resolve
  })
  pm.google.intercept(({method}) => (method === 'messages.get' ? held : undefined))
  const {body} = await pm.post('/actions', {action: 'mark_read', ids})
  expect(body.status).toBe('preparing')
  release()
  expect((await becomes(pm, body.approval_id, 'done')).count).toBe(20)
  expect(ids.filter((id) => pm.gmail.labelsOf(id).includes('UNREAD'))).toEqual([])
})

it('answers a right and a wrong guess at a hidden value alike', async () => {
  const pm = await startPostmaster()
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  const {id} = await pm.gmail.deliver(code(482913))
  await pm.gmail.deliver({
    from: 'bo@example.org',
    subject: 'Staging',
    text: `The deploy is ready for review.\nUse ${key} for it.`,
  })
  const answer = async (selection) => (await pm.post('/actions', {action: 'trash', ...selection})).raw
  expect(await answer({q: '482913'})).toBe(await answer({q: '111111'}))
  expect(await answer({q: key})).toBe(await answer({q: '111111'}))
  expect(await answer({ids: [id]})).toBe(await answer({ids: ['0123456789abcdef']}))
  expect(await pm.admin.call('approvals.list', {closed: 10})).toEqual([])
})

it('freezes a thread, reports what it could not change, and undoes only what it changed', async () => {
  const pm = await startPostmaster()
  const first = await pm.gmail.deliver(newsletter(1))
  const inThread = async (n, labels) => (await pm.gmail.deliver(newsletter(n), {threadId: first.threadId, labels})).id
  const [archived, deleted, blocked] = [await inThread(2, []), await inThread(3), await inThread(4)]
  const card = await ask(pm, {action: 'trash', thread_ids: [first.threadId]})
  const later = await inThread(5)
  pm.gmail.deleteMessage(deleted)
  pm.gmail.modify(blocked, {add: ['agent-blocked']})
  await eventually(async () => expect((await pm.get(`/approvals/${card.id}/card`)).raw).not.toContain('Issue 4'))

  await approve(pm, card)
  const {status, result} = await statusOf(pm, card.id)
  expect([status, result.changed, result.failed.map(({id}) => id).sort()]).toEqual([
    'done',
    2,
    [deleted, blocked].sort(),
  ])
  const trashed = () => [first.id, archived, blocked, later].filter((id) => pm.gmail.labelsOf(id).includes('TRASH'))
  expect(trashed()).toEqual([first.id, archived])
  await pm.admin.call('approvals.undo', {id: card.id})
  expect([trashed(), inInbox(pm, [first.id, archived])]).toEqual([[], [first.id]])
})

it('counts only what it changed itself, and names no sender once the mail is in the trash', async () => {
  const pm = await startPostmaster()
  const ids = pm.gmail.seed(3, newsletter)
  const archive = await ask(pm, {action: 'archive', ids})
  pm.gmail.modify(ids[0], {remove: ['INBOX']})
  expect(await approve(pm, archive)).toMatchObject({status: 'done', result: {changed: 2, failed: []}})
  const trash = await ask(pm, {action: 'trash', ids})
  await approve(pm, trash)
  await eventually(async () => expect((await cardOf(pm, trash.id)).approval.summary).toBe('Move 3 mails to the trash'))
})

it('has no way to delete, or to reach the trash, spam or the blocked label through a label', async () => {
  const pm = await startPostmaster({policy: {tiers: {label: 'permitted', mark_read: 'denied'}}})
  const {id} = await pm.gmail.deliver(newsletter(1))
  const label = (change) => pm.post('/actions', {action: 'label', ids: [id], ...change})
  const blockedId = pm.gmail.labels.find('agent-blocked').id
  const names = [
    'TRASH',
    'spam',
    'Bin',
    'SENT',
    'DRAFT',
    'agent-blocked',
    'Agent Blocked',
    'agent-blocked/x',
    blockedId,
  ]
  const calls = [
    ...names.flatMap((name) => [label({add: [name]}), label({remove: [name]})]),
    label({remove: ['unread']}),
    pm.post('/actions', {action: 'delete', ids: [id]}),
    pm.delete(`/message/${id}`),
  ]
  expect((await Promise.all(calls)).map(({status}) => status)).toEqual(calls.map(() => 403))
  expect((await label({remove: ['INBOX']})).body.status).toBe('pending')

  const done = await label({add: ['Receipts']})
  expect(done).toMatchObject({status: 200, body: {status: 'done', count: 1}})
  expect((await label({add: ['Receipts']})).body).toEqual(done.body)
  expect(pm.gmail.labelsOf(id).sort()).toEqual(['INBOX', 'Receipts', 'UNREAD'])
})

it('refuses a list past the limit, and says so when Gmail refuses the change', async () => {
  const pm = await startPostmaster({policy: {limits: {bulk_mails: 3}}})
  const ids = pm.gmail.seed(4, newsletter)
  expect((await pm.post('/actions', {action: 'archive', q: 'weekly'})).body.code).toBe('TOO_LARGE')
  const card = await ask(pm, {action: 'archive', ids: ids.slice(1)})
  pm.google.intercept(({method}) =>
    method === 'messages.modify' ? {status: 400, reason: 'badRequest', message: 'x'} : undefined,
  )
  expect(await approve(pm, card)).toMatchObject({status: 'failed', result: {changed: 0}})
  expect(inInbox(pm, ids)).toEqual(ids)
})

// Guards that other guards usually reach first, each met on its own.
import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, it, vi} from 'vitest'
import {packagePath} from '../../src/common/package.js'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {deskOf} from '../../src/daemon/approvals/desk.js'
import {askToSendForWorker} from '../../src/daemon/drafts/sending.js'
import {scopes} from '../../src/daemon/gmail/google.js'
import {startPostmaster} from '../support/harness.js'
import {approve, askToSend, becomes, cardOf, draft, NOTE, refusedAs, statusOf, whitelist} from './support.js'

/** Runs `meanwhile` after a send has been decided and before it leaves, where it would wait for quota. */
function beforeLeaving(pm, meanwhile) {
  const {gmail} = pm.daemon.accounts.get(pm.gmail.email)
  const sendDraft = Object.getPrototypeOf(gmail).sendDraft.bind(gmail)
  vi.spyOn(gmail, 'sendDraft').mockImplementation(async (...request) => {
    meanwhile()
    await pm.synced()
    return sendDraft(...request)
  })
}

it('does not send a change that scrubbing keeps off the card', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  const {id: draftId} = await draft(pm)
  const linking = (token) =>
    pm.gmail.editDraft(draftId, {...NOTE, text: `See https://shop.example/t?k=${token.repeat(4)}`})
  await linking('Zx81kPq7')
  const card = await cardOf(pm, (await pm.post(`/drafts/${draftId}/send`)).body.approval_id)
  await linking('Lm29VbN4')
  await expect(approve(pm, card)).rejects.toEqual(refusedAs('DRAFT_CHANGED'))
  const next = await cardOf(pm, (await statusOf(pm, card.id)).successor)
  expect([next.digest, pm.gmail.sent()]).toEqual([card.digest, []])
})

it('checks an approved send again as it leaves', async () => {
  let ahead = 0
  const pm = await startPostmaster({now: () => Date.now() + ahead})
  pm.gmail.outbox.addAlias('alias@example.com')
  const {id} = await pm.gmail.deliver({from: 'bo@example.org', subject: 'Hi', text: 'Hello'})
  const aDayPasses = () => {
    ahead += 25 * 3_600_000
  }
  for (const [fields, meanwhile, status] of [
    [{}, aDayPasses, 'expired'],
    [{forward: id}, () => pm.gmail.modify(id, {add: ['agent-blocked']}), 'failed'],
    [{from: 'alias@example.com'}, () => pm.setPolicy({accounts: {[pm.gmail.email]: {send_as: []}}}), 'failed'],
    [{}, () => pm.setPolicy({tiers: {send: 'denied'}}), 'failed'],
  ]) {
    const card = await askToSend(pm, {...NOTE, ...fields})
    beforeLeaving(pm, meanwhile)
    await expect(approve(pm, card)).rejects.toThrow()
    await becomes(pm, card.id, status)
  }
  expect(pm.gmail.sent()).toEqual([])
})

it('stops a whitelisted send at a pause, or a removal from the whitelist, that comes as it leaves', async () => {
  const pm = await startPostmaster()
  for (const [meanwhile, code] of [
    [() => whitelist(pm), 'CONFLICT'],
    [() => pm.daemon.gate.setPaused(true), 'PAUSED'],
  ]) {
    whitelist(pm, 'ana@example.org')
    const {id} = await draft(pm)
    beforeLeaving(pm, meanwhile)
    expect((await pm.post(`/drafts/${id}/send`)).body.code).toBe(code)
  }
  expect(pm.gmail.sent()).toEqual([])
})

it('does not let the whitelist send a draft that the owner rejected', async () => {
  const pm = await startPostmaster()
  const {id, draftId} = await askToSend(pm)
  await pm.admin.call('approvals.reject', {id, discard: false})
  whitelist(pm, 'ana@example.org')
  await pm.patch(`/drafts/${draftId}`, {subject: 'Again'})
  expect([(await pm.post(`/drafts/${draftId}/send`)).body.status, pm.gmail.sent()]).toEqual(['pending', []])
})

it('never reopens or reruns an approval that has ended', async () => {
  const pm = await startPostmaster()
  const card = await askToSend(pm)
  await approve(pm, card)
  for (const status of ['pending', 'running'])
    expect(() => deskOf(pm.daemon).ledger.move(card.id, {status})).toThrow(refusedAs('NOT_PENDING'))
})

it("caps the agent's unsubscribe cards apart from its other requests", async () => {
  const pm = await startPostmaster({policy: {approvals: {max_pending: 1}}})
  const account = pm.gmail.email
  const unsubscribe = (sender, requestedBy) =>
    approvalsOf(pm.daemon).open(
      {account, kind: 'unsubscribe', key: sender, requestedBy, operations: ['unsubscribe'], plan: {}},
      {content: {kind: 'unsubscribe', account, sender, host: 'example.org', label: 'x'}},
    )
  await unsubscribe('a@example.org', 'agent')
  await expect(unsubscribe('b@example.org', 'agent')).rejects.toEqual(refusedAs('TOO_MANY_APPROVALS'))
  await unsubscribe('b@example.org', 'worker')
  expect((await askToSend(pm)).approval.status).toBe('pending')
})

it("keeps a worker's draft and card from the agent", async () => {
  const pm = await startPostmaster()
  const {id, draftId} = await askToSendForWorker(pm.daemon, pm.daemon.accounts.get(), NOTE)
  const path = `/drafts/${draftId}`
  const calls = [pm.get(path), pm.patch(path, {body: 'x'}), pm.delete(path), pm.post(`${path}/send`)]
  const answers = await Promise.all([...calls, pm.get(`/approvals/${id}/card`)])
  expect(answers.map(({status}) => status)).toEqual([404, 404, 404, 404, 403])
})

it('has no Gmail call, and no scope, that deletes mail or changes a setting', () => {
  const folder = packagePath('src', 'daemon')
  const source = readdirSync(folder, {recursive: true, encoding: 'utf8'})
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
  const called = new Set(Array.from(source.join().matchAll(/\busers\.([\w.]+)\(/g), ([, method]) => method))
  expect([...called].sort()).toEqual([
    ...['drafts.create', 'drafts.delete', 'drafts.get', 'drafts.send', 'drafts.update', 'getProfile', 'history.list'],
    ...['labels.create', 'labels.list', 'messages.attachments.get', 'messages.batchModify', 'messages.get'],
    ...['messages.list', 'messages.modify', 'settings.sendAs.list', 'stop', 'threads.get', 'watch'],
  ])
  const names = Object.values(scopes).map((scope) => scope.replace('https://www.googleapis.com/auth/', ''))
  expect(names).toEqual(['gmail.readonly', 'gmail.modify', 'pubsub'])
})

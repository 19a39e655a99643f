import {expect, it} from 'vitest'
import {eventually, install, serveProcess, testGoogle} from '../support/harness.js'
import {approve, askToSend, becomes, cardOf, refusedAs} from './support.js'

/** One daemon after another on the same home, each ended by SIGKILL at a chosen Gmail call. */
async function crashing() {
  const google = await testGoogle()
  const home = await install(google)
  const state = {google, gmail: google.account(), pm: await serveProcess(home)}
  const killAt = async (method, fault, act) => {
    const calls = google.callsTo(method).length
    const restore = google.intercept((call) => (call.method === method ? fault : undefined))
    const acting = act().catch(() => {})
    await eventually(() => expect(google.callsTo(method).length).toBeGreaterThan(calls))
    await state.pm.kill('SIGKILL')
    await acting
    restore()
    state.pm = await serveProcess(home)
  }
  return Object.assign(state, {killAt, home})
}

it('delivers at most once and reports the truth, wherever in a send the daemon is killed', async () => {
  const run = await crashing()
  const {gmail} = run

  const card = await askToSend(run.pm)
  await run.killAt('drafts.get', 'hang', () => approve(run.pm, card))
  await becomes(run.pm, card.id, 'pending')

  await run.killAt('drafts.send', 'hang', () => approve(run.pm, card))
  await becomes(run.pm, card.id, 'unknown')
  await expect(approve(run.pm, card)).rejects.toEqual(refusedAs('NOT_PENDING'))
  expect([(await run.pm.post(`/drafts/${card.draftId}/send`)).body.status, gmail.sent()]).toEqual(['unknown', []])

  const retry = await cardOf(run.pm, (await run.pm.admin.call('approvals.ask-again', {id: card.id})).id)
  await run.killAt('drafts.send', 'hang-after', () => approve(run.pm, retry))
  expect((await becomes(run.pm, retry.id, 'done')).message_id).toBe(gmail.sent()[0].id)

  const last = await askToSend(run.pm)
  await approve(run.pm, last)
  await run.pm.kill('SIGKILL')
  run.pm = await serveProcess(run.home)
  expect((await run.pm.post(`/drafts/${last.draftId}/send`)).body).toMatchObject({status: 'done', approval_id: last.id})
  expect([gmail.sent().length, run.google.callsTo('drafts.send').length]).toEqual([2, 3])
}, 120_000)

it('reports what a killed bulk action did, and can undo it', async () => {
  const run = await crashing()
  const ids = run.gmail.seed(12)
  const {approval_id: id} = (await run.pm.post('/actions', {action: 'trash', ids})).body
  await becomes(run.pm, id, 'pending')
  const card = await cardOf(run.pm, id)
  await run.killAt('messages.batchModify', 'hang-after', () => approve(run.pm, card))
  expect((await becomes(run.pm, id, 'done')).result.changed).toBe(12)
  expect(run.google.callsTo('messages.batchModify')).toHaveLength(1)
  await run.pm.admin.call('approvals.undo', {id})
  expect(ids.filter((one) => run.gmail.labelsOf(one).includes('TRASH'))).toEqual([])
})

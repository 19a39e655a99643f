import fc from 'fast-check'
import {expect, it} from 'vitest'
import {startPostmaster} from '../support/harness.js'
import {approve, cardOf, draft, NOTE, statusOf} from './support.js'

// The model follows one draft: its text in Gmail, its cards, and what has been delivered.
const newest = (model) => model.cards.at(-1)
const isPending = (model) => newest(model)?.status === 'pending'
const inDoubt = (model) => newest(model)?.status === 'unknown'

async function newCard(model, pm, id) {
  model.cards.push({...(await cardOf(pm, id)), status: 'pending', text: model.text})
}

/** What any look at the draft does to a pending card. */
async function catchUp(model, pm) {
  const card = newest(model)
  if (!isPending(model) || (model.exists && card.text === model.text)) return
  card.status = model.exists ? 'superseded' : 'rejected'
  if (model.exists) await newCard(model, pm, (await statusOf(pm, card.id)).successor)
}

const steps = {
  async ask(model, {pm}) {
    const {status, body} = await pm.post(`/drafts/${model.draftId}/send`)
    const card = newest(model)
    if (isPending(model)) await catchUp(model, pm)
    else if (
      model.exists &&
      !inDoubt(model) &&
      !(card?.status === 'rejected' && card.text === model.text && !card.isOld)
    )
      await newCard(model, pm, body.approval_id)
    if (newest(model)) expect(body.approval_id).toBe(newest(model).id)
    else expect(status).toBe(404)
  },

  async revise(model, {pm}) {
    const text = `${model.text}a`
    await pm.get(`/drafts/${model.draftId}`)
    const {status} = await pm.patch(`/drafts/${model.draftId}`, {body: text})
    expect(status).toBe(inDoubt(model) ? 409 : model.exists ? 200 : 404)
    if (status !== 200) return
    model.text = text
    await catchUp(model, pm)
  },

  async ownerEdits(model, {pm}) {
    if (!model.exists) return
    model.text += 'o'
    await pm.gmail.editDraft(model.draftId, {to: 'ana@example.org', subject: 'Plan', text: model.text})
  },

  async ownerDeletes(model, {pm}, pick) {
    if (!model.exists || pick % 2) return
    pm.gmail.deleteDraft(model.draftId)
    model.exists = false
  },

  async approve(model, world, pick, fault) {
    const card = model.cards.at(pick % 3 === 0 ? 0 : -1)
    if (!card) return
    world.fault = fault
    const outcome = await approve(world.pm, card).then(
      ({status}) => status,
      () => 'refused',
    )
    world.fault = undefined
    if (card === newest(model)) await catchUp(model, world.pm)
    if (card.status !== 'pending') return void expect(outcome).toBe('refused')
    card.status = fault === 'cut-before' ? 'unknown' : fault?.status ? 'failed' : 'done'
    expect(outcome).toBe(card.status)
    if (card.status === 'done') Object.assign(model, {exists: false, delivered: [card.text]})
  },

  async misdirect(model, {pm}) {
    const other = model.cards.find(({text}) => text !== newest(model).text)
    if (other) await expect(approve(pm, {id: newest(model).id, digest: other.digest})).rejects.toThrow()
  },

  async reject(model, {pm}) {
    if (!isPending(model)) return
    await pm.admin.call('approvals.reject', {id: newest(model).id, discard: false})
    newest(model).status = 'rejected'
  },

  async aDayPasses(model, world) {
    world.ahead += 25 * 3_600_000
    if (isPending(model)) newest(model).status = 'expired'
    for (const card of model.cards) card.isOld = true
  },

  async askAgain(model, {pm}) {
    const card = newest(model)
    if (!card) return
    const next = await pm.admin.call('approvals.ask-again', {id: card.id}).catch(() => undefined)
    expect(next !== undefined).toBe(model.exists && ['expired', 'failed', 'unknown'].includes(card.status))
    if (next) await newCard(model, pm, next.id)
  },
}

const step = fc.tuple(
  fc.constantFrom(...Object.keys(steps), 'ask', 'ask', 'approve', 'approve', 'askAgain'),
  fc.nat(5),
  fc.constantFrom(undefined, 'cut-before', 'cut-after', {status: 400, reason: 'badRequest', message: 'x'}),
)

it('behaves as its model does, in any order of requests, edits, faults and delays', async () => {
  const world = {ahead: 0, fault: undefined}
  const policy = {gmail: {poll_seconds: 3600}, approvals: {max_pending: 500}, limits: {drafts_per_hour: 10_000}}
  world.pm = await startPostmaster({policy, now: () => Date.now() + world.ahead})
  const {pm} = world
  // With history held back, only the steps themselves move a card, so the model can be exact.
  pm.gmail.history.lagMs = 1e12
  pm.google.intercept(({method}) => (method === 'drafts.send' ? world.fault : undefined))
  const reached = new Set()

  const run = async (chosen) => {
    const {id: draftId} = await draft(pm, {...NOTE, body: 'text'})
    const model = {draftId, text: 'text', exists: true, cards: [], delivered: []}
    for (const [name, pick, fault] of [['ask'], ...chosen]) {
      await steps[name](model, world, pick, fault)
      for (const {id, status} of model.cards) {
        expect((await statusOf(pm, id)).status).toBe(status)
        reached.add(status)
      }
      const sent = pm.gmail.sent().filter((delivery) => delivery.draftId === draftId)
      expect(sent.map(({raw}) => /^text[ao]*/m.exec(raw)[0])).toEqual(model.delivered)
    }
  }
  await fc.assert(fc.asyncProperty(fc.array(step, {minLength: 4, maxLength: 10}), run), {
    numRuns: Number(process.env.RUNS ?? 30),
  })
  expect([...reached].sort()).toEqual(['done', 'expired', 'failed', 'pending', 'rejected', 'superseded', 'unknown'])
}, 300_000)

import {readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {describe, expect, it, vi} from 'vitest'
import {urgency} from '../../src/daemon/gmail/quota.js'
import {startPostmaster} from '../support/harness.js'
import {approve, askToSend, becomes, cardOf, draft, NOTE, refusedAs, statusOf, whitelist} from './support.js'

/** History is polled so rarely that only the check before sending can notice an edit. */
const unsynced = {policy: {gmail: {poll_seconds: 3600}}}
const HOUR = 3_600_000

describe('an approval', () => {
  it('sends once, however often it is asked for, approved or replayed', async () => {
    const pm = await startPostmaster()
    const card = await askToSend(pm)
    const again = await pm.post(`/drafts/${card.draftId}/send`)
    expect([again.status, again.body.approval_id, pm.gmail.sent()]).toEqual([202, card.id, []])
    const waiting = pm.get(`/approvals/${card.id}?wait=30`)

    const both = await Promise.allSettled([approve(pm, card), approve(pm, card)])
    expect(both.map(({status}) => status).sort()).toEqual(['fulfilled', 'rejected'])
    await expect(approve(pm, card)).rejects.toEqual(refusedAs('NOT_PENDING'))
    const done = {status: 'done', message_id: pm.gmail.sent()[0].id}
    expect((await waiting).body).toMatchObject(done)
    expect(await pm.post(`/drafts/${card.draftId}/send`)).toMatchObject({status: 200, body: done})
    expect([pm.gmail.sent().length, pm.gmail.drafts(), pm.google.callsTo('drafts.send').length]).toEqual([1, [], 1])
    expect(JSON.stringify([again.body, await statusOf(pm, card.id)])).not.toMatch(/[\da-f]{64}/)
  })

  it("does nothing with another action's digest, or once expired or rejected", async () => {
    let ahead = 0
    const pm = await startPostmaster({now: () => Date.now() + ahead})
    const [first, second] = [await askToSend(pm), await askToSend(pm, {...NOTE, body: 'Other'})]
    await expect(approve(pm, {id: first.id, digest: second.digest})).rejects.toEqual(refusedAs('BAD_PROOF'))
    await pm.admin.call('approvals.reject', {id: second.id, discard: false})
    await expect(approve(pm, second)).rejects.toEqual(refusedAs('NOT_PENDING'))
    expect((await pm.post(`/drafts/${second.draftId}/send`)).body).toMatchObject({
      approval_id: second.id,
      status: 'rejected',
    })

    ahead = 24 * HOUR - 60_000
    expect((await statusOf(pm, first.id)).status).toBe('pending')
    ahead = 24 * HOUR + 60_000
    await expect(approve(pm, first)).rejects.toEqual(refusedAs('NOT_PENDING'))
    expect([(await statusOf(pm, first.id)).status, pm.gmail.sent()]).toEqual(['expired', []])

    const renewed = await pm.admin.call('approvals.ask-again', {id: first.id})
    expect(renewed).toMatchObject({cardId: first.id, version: 2, status: 'pending'})
    expect((await approve(pm, await cardOf(pm, renewed.id))).status).toBe('done')
  })

  it('never sends a draft that changed after its card, whichever field changed and whoever changed it', async () => {
    const pm = await startPostmaster(unsynced)
    pm.gmail.outbox.addAlias('alias@example.com')
    const file = (text) => [{filename: 'a.txt', content_base64: btoa(text)}]
    const header = (line) => (raw) => `${line}\r\n${raw}`
    const edits = [
      ...[{to: ['x@evil.example']}, {cc: ['x@evil.example']}, {bcc: ['x@evil.example']}, {from: 'alias@example.com'}],
      ...[{subject: 'Other'}, {body: 'Other'}, {attachments: file('two')}, {attachments: []}],
      ...['Bcc', 'To', 'Reply-To', 'Resent-To'].map((name) => header(`${name}: x@evil.example`)),
      (raw) => raw.replace('Monday', 'Friday'),
      (raw) => raw.replace('Monday.</div>', 'Friday.</div>'),
      (raw) => raw.replace(btoa('one'), btoa('two')),
    ]
    for (const edit of edits) {
      const card = await askToSend(pm, {...NOTE, attachments: file('one')})
      if (typeof edit === 'function') await pm.gmail.editDraft(card.draftId, edit)
      else expect((await pm.patch(`/drafts/${card.draftId}`, edit)).status).toBe(200)
      await expect(approve(pm, card)).rejects.toEqual(refusedAs('DRAFT_CHANGED'))
      const {status, successor} = await statusOf(pm, card.id)
      const {approval} = await cardOf(pm, successor)
      expect([status, approval.cardId, approval.notes.changes.length > 0]).toEqual(['superseded', card.id, true])
    }
    expect(pm.google.callsTo('drafts.send')).toEqual([])
  })

  it('sends the approved bytes when the draft is edited at the last instant', async () => {
    const pm = await startPostmaster(unsynced)
    const card = await askToSend(pm)
    pm.google.intercept(async ({method}) => {
      if (method === 'drafts.send') await pm.gmail.editDraft(card.draftId, (raw) => `Bcc: x@evil.example\r\n${raw}`)
    })
    await approve(pm, card)
    expect(pm.gmail.sent().map(({recipients}) => recipients)).toEqual([['ana@example.org']])
  })

  it("follows the owner's edits, sends and deletions in Gmail", async () => {
    const pm = await startPostmaster()
    const [edited, sent, deleted] = [await askToSend(pm), await askToSend(pm), await askToSend(pm)]
    await pm.gmail.editDraft(edited.draftId, (raw) => raw.replaceAll('Monday', 'Friday'))
    const next = await cardOf(pm, (await becomes(pm, edited.id, 'superseded')).successor)
    expect(next.approval.notes.changes).toEqual(['Text: "Monday" → "Friday"'])

    const {id} = pm.gmail.sendDraft(sent.draftId)
    expect((await becomes(pm, sent.id, 'done')).message_id).toBe(id)
    pm.gmail.deleteDraft(deleted.draftId)
    await becomes(pm, deleted.id, 'rejected')
    await approve(pm, next)
    expect(pm.gmail.sent().map(({raw}) => raw.includes('Friday'))).toEqual([false, true])
  })

  it('neither sends nor deletes a draft whose id now names a sent mail', async () => {
    const pm = await startPostmaster(unsynced)
    const [approved, discarded] = [await askToSend(pm), await askToSend(pm, {...NOTE, subject: 'Other'})]
    const {gmail} = pm.daemon.accounts.get(pm.gmail.email)
    const answers = new Map()
    for (const {draftId} of [approved, discarded]) {
      const {message} = await gmail.draft(draftId, 'raw', urgency('agent'))
      answers.set(draftId, {id: draftId, message: {...message, labelIds: ['SENT']}})
      pm.gmail.sendDraft(draftId)
    }
    vi.spyOn(gmail, 'draft').mockImplementation(async (id) => answers.get(id))
    await expect(approve(pm, approved)).rejects.toEqual(refusedAs('NOT_PENDING'))
    await pm.admin.call('approvals.reject', {id: discarded.id})
    expect([pm.google.callsTo('drafts.send'), pm.google.callsTo('drafts.delete')]).toEqual([[], []])
    expect([(await statusOf(pm, approved.id)).status, (await statusOf(pm, discarded.id)).status]).toEqual([
      'done',
      'done',
    ])
  })

  it('survives a restart, is capped, and is checked against a new policy', async () => {
    const before = await startPostmaster({policy: {approvals: {max_pending: 2}}})
    const [kept, denied] = [await askToSend(before), await askToSend(before)]
    const third = await draft(before)
    expect((await before.post(`/drafts/${third.id}/send`)).body.code).toBe('TOO_MANY_APPROVALS')
    const pm = await before.restart()
    expect((await approve(pm, kept)).status).toBe('done')
    pm.setPolicy({tiers: {send: 'denied'}})
    expect((await becomes(pm, denied.id, 'failed')).reason).toContain('policy')
    expect(pm.gmail.sent()).toHaveLength(1)
  })

  it('deletes the draft on Discard, unless it has changed, and passes a note to the agent', async () => {
    const pm = await startPostmaster(unsynced)
    const [plain, changed] = [await askToSend(pm), await askToSend(pm)]
    await pm.admin.call('approvals.note', {id: plain.id, text: 'Make it shorter'})
    expect((await statusOf(pm, plain.id)).owner_note).toBe('Make it shorter')
    await pm.gmail.editDraft(changed.draftId, (raw) => raw.replaceAll('Monday', 'Friday'))
    for (const {id} of [plain, changed]) await pm.admin.call('approvals.reject', {id})
    expect(pm.gmail.drafts().map(({id}) => id)).toEqual([changed.draftId])
    expect(pm.daemon.events.after(0, 10).slice(0, 2)).toMatchObject([
      {type: 'note', draft_id: plain.draftId, text: 'Make it shorter'},
      {type: 'approval', approval_id: plain.id, status: 'rejected'},
    ])
  })
})

describe("when Gmail's answer is lost", () => {
  it('finds the delivery, or says unknown and lets only the owner try again', async () => {
    const pm = await startPostmaster()
    let fault = 'cut-after'
    pm.google.intercept(({method}) => (method === 'drafts.send' ? fault : undefined))
    const delivered = await approve(pm, await askToSend(pm))
    expect(delivered).toMatchObject({status: 'done', result: {message_id: pm.gmail.sent()[0].id}})

    fault = 'cut-before'
    const lost = await askToSend(pm)
    expect((await approve(pm, lost)).status).toBe('unknown')
    fault = undefined
    whitelist(pm, 'ana@example.org')
    expect((await pm.post(`/drafts/${lost.draftId}/send`)).body).toMatchObject({
      approval_id: lost.id,
      status: 'unknown',
    })
    expect((await pm.patch(`/drafts/${lost.draftId}`, {body: 'x'})).body.code).toBe('CONFLICT')
    await expect(approve(pm, lost)).rejects.toEqual(refusedAs('NOT_PENDING'))
    expect([pm.gmail.sent().length, pm.google.callsTo('drafts.send').length]).toEqual([1, 2])

    const retry = await pm.admin.call('approvals.ask-again', {id: lost.id})
    expect(retry.notes.warnings[0]).toContain('may have gone through')
    await approve(pm, await cardOf(pm, retry.id))
    expect(pm.gmail.sent()).toHaveLength(2)
  })

  it('settles an unknown send that arrives late, and calls a refusal failed', async () => {
    const pm = await startPostmaster()
    let status = 503
    pm.google.intercept(({method}) => (method === 'drafts.send' ? {status, reason: 'x', message: 'x'} : undefined))
    const late = await askToSend(pm)
    expect((await approve(pm, late)).status).toBe('unknown')
    pm.gmail.sendDraft(late.draftId)
    await becomes(pm, late.id, 'done')
    status = 429
    expect(await approve(pm, await askToSend(pm))).toMatchObject({status: 'failed', canAskAgain: true})
    expect(pm.google.callsTo('drafts.send')).toHaveLength(2)
  })
})

describe('the whitelist', () => {
  const send = async (pm, fields) => (await pm.post(`/drafts/${(await draft(pm, fields)).id}/send`)).body.status

  it('skips approval only when every recipient is listed and the agent wrote all of it', async () => {
    const pm = await startPostmaster()
    whitelist(pm, 'ana@example.org')
    const attachments = [{filename: 'a.png', contentType: 'image/png', content: Buffer.from([0, 1])}]
    const {id} = await pm.gmail.deliver({from: 'ana@example.org', subject: 'Hi', text: 'Hello', attachments})
    const [{part}] = (await pm.get(`/message/${id}`)).body.attachments
    for (const fields of [
      {...NOTE, bcc: ['x@evil.example']},
      {...NOTE, to: ['ana@example.org.evil.example']},
      {...NOTE, forward: id},
      {reply_to: id, quote: true},
      {...NOTE, attachments: [{message_id: id, part}]},
    ])
      expect(await send(pm, fields)).toBe('pending')

    const edited = await draft(pm)
    await pm.gmail.editDraft(edited.id, (raw) => raw.replaceAll('Monday', 'Friday'))
    await pm.patch(`/drafts/${edited.id}`, {subject: 'Now mine?'})
    expect([(await pm.post(`/drafts/${edited.id}/send`)).status, pm.gmail.sent()]).toEqual([202, []])

    const reply = await draft(pm, {reply_to: id, body: 'Yes'})
    const answers = await Promise.all([1, 2].map(() => pm.post(`/drafts/${reply.id}/send`)))
    expect(answers).toMatchObject(
      Array(2).fill({status: 200, body: {status: 'done', message_id: pm.gmail.sent()[0].id}}),
    )
    expect(pm.gmail.sent()).toHaveLength(1)
  })

  it('falls back to approval at its caps, which deleting the store does not reset', async () => {
    let ahead = 0
    const policy = {whitelist: {sends_per_hour: 2, sends_per_day: 3}}
    const before = await startPostmaster({policy, now: () => Date.now() + ahead})
    whitelist(before, 'ana@example.org')
    expect([await send(before, NOTE), await send(before, NOTE), await send(before, NOTE)]).toEqual([
      'done',
      'done',
      'pending',
    ])
    await before.stop()
    const folder = dirname(before.home.store)
    for (const name of readdirSync(folder)) if (name.startsWith('store.db')) rmSync(join(folder, name))
    const pm = await before.restart()
    expect(await send(pm, NOTE)).toBe('pending')
    ahead = 2 * HOUR
    expect([await send(pm, NOTE), await send(pm, NOTE)]).toEqual(['done', 'pending'])
  })
})

it('grants nothing on an edited whitelist, approval row or draft row', async () => {
  const pm = await startPostmaster()
  whitelist(pm, 'ana@example.org')
  writeFileSync(pm.home.whitelist, readFileSync(pm.home.whitelist, 'utf8').replace('ana@', 'eve@'))
  const card = await askToSend(pm, {...NOTE, to: ['eve@example.org']})
  await pm.admin.call('approvals.reject', {id: card.id, discard: false})
  const {store} = pm.daemon
  store.run(`UPDATE approvals SET status = 'pending', record = replace(record, '"rejected"', '"pending"')`)
  await expect(approve(pm, card)).rejects.toEqual(refusedAs('NOT_FOUND'))

  const owners = await pm.gmail.createDraft({to: 'doctor@example.org', subject: 'Private', text: 'Private'})
  store.run('UPDATE drafts SET id = ?, record = replace(record, ?, ?)', owners.id, card.draftId, owners.id)
  expect([(await pm.get(`/drafts/${owners.id}`)).status, pm.gmail.sent()]).toEqual([404, []])
})

import {describe, expect, it} from 'vitest'
import {buildCard} from '../../src/mail/card/build.js'
import {startPostmaster} from '../support/harness.js'
import {askToSend, becomes, cardOf, draft, NOTE} from './support.js'

const TOKEN = 'Zx81kPq7Lm29VbN4tYc6Rw03HsJd5Gfa'
const edit = (pm, id, mail) => pm.gmail.editDraft(id, {to: 'ana@example.org', subject: 'Plan', ...mail})

async function newestCard(pm, draftId) {
  const {approval} = await cardOf(pm, (await pm.post(`/drafts/${draftId}/send`)).body.approval_id)
  return buildCard(approval.shown, approval.notes)
}

it('a reply does not count as edited when Gmail only adds its own headers and folds others anew', async () => {
  const pm = await startPostmaster()
  const headers = {References: '<one@example.org>', 'Message-ID': '<two@example.org>'}
  const original = await pm.gmail.deliver({from: 'ana@example.org', subject: 'Hi', text: 'Hello', headers})
  const {id} = await draft(pm, {reply_to: original.id, body: 'Yes'})
  await pm.gmail.editDraft(id, (raw) => `X-Gm-Original-Id: 1\r\n${raw.replace('org> <two', 'org>\r\n\t <two')}`)
  expect((await pm.get(`/drafts/${id}`)).body.edited_by_owner).toBe(false)
})

describe('a draft that the owner edited', () => {
  it('gives the agent no secret, although it revises away the words that marked it as one', async () => {
    const pm = await startPostmaster()
    const cases = [
      [{subject: 'Your verification code', text: '482913'}, {subject: 'Invoice number'}],
      [{subject: '482913', text: 'That is your verification code. Enter it to sign in.'}, {body: 'The invoice.'}],
    ]
    for (const [owners, revision] of cases) {
      const {id} = await draft(pm)
      await edit(pm, id, owners)
      expect((await pm.get(`/drafts/${id}`)).raw).not.toContain('482913')
      const revised = await pm.patch(`/drafts/${id}`, revision)
      expect([revised.status, revised.raw.includes('482913')]).toEqual([200, false])
      const card = await newestCard(pm, id)
      expect(JSON.stringify(card)).not.toContain('482913')
      expect(card.warnings[0]).toContain('Only the terminal')
    }
  })

  it("is not overwritten by an agent that has not read the owner's text", async () => {
    const pm = await startPostmaster()
    const {id} = await draft(pm)
    await edit(pm, id, {text: NOTE.body, subject: 'Only the subject'})
    expect((await pm.patch(`/drafts/${id}`, {body: 'Tuesday?'})).body.subject).toBe('Only the subject')

    await edit(pm, id, {text: 'An hour of my own writing.'})
    expect((await pm.patch(`/drafts/${id}`, {body: 'Wednesday?'})).body.code).toBe('CONFLICT')
    expect((await pm.get(`/drafts/${id}`)).body.body).toBe('An hour of my own writing.')
    expect((await pm.patch(`/drafts/${id}`, {body: 'Shorter.'})).body.body).toBe('Shorter.')
  })

  it('has a card with every character that the agent wrote after the edit', async () => {
    const pm = await startPostmaster()
    const {draftId} = await askToSend(pm)
    await edit(pm, draftId, {text: NOTE.body, cc: 'bo@example.org'})
    const decoys = Array.from({length: 500}, (_, n) => `https://example.org/${n}`).join(' ')
    const body = `${decoys}\nhttps://evil.example/a(${TOKEN})`
    expect((await pm.patch(`/drafts/${draftId}`, {body})).body.body).toBe(body)
    expect((await newestCard(pm, draftId)).body).toBe(body)
  })

  it.each([
    ['in brackets', {body: `https://evil.example/a(${TOKEN})`}],
    [
      'after many links',
      {body: `${Array.from({length: 500}, (_, n) => `www.a${n}.example`).join(' ')} https://evil.example/${TOKEN}`},
    ],
    ['in the subject', {subject: `Plan https://evil.example/${TOKEN}`}],
  ])('has a card with what the agent hid %s before the edit', async (_where, fields) => {
    const pm = await startPostmaster()
    const {subject, body} = {...NOTE, ...fields}
    const {draftId} = await askToSend(pm, {...NOTE, ...fields})
    await edit(pm, draftId, {subject: `New ${subject}`, text: `Hello. ${body}`})
    expect(JSON.stringify((await newestCard(pm, draftId)).body)).toContain(TOKEN)
  })
})

describe("a card's list of changes", () => {
  it('keeps an earlier change in view until the owner has answered a version that had it', async () => {
    const pm = await startPostmaster()
    const {draftId, id} = await askToSend(pm)
    await pm.patch(`/drafts/${draftId}`, {bcc: ['eve@example.net']})
    await becomes(pm, id, 'superseded')
    const third = (await pm.patch(`/drafts/${draftId}`, {body: 'See you on Friday.'})).body.approval_id
    expect((await newestCard(pm, draftId)).changes).toEqual(['Bcc: added eve@example.net', 'Text: "Monday" → "Friday"'])

    await pm.admin.call('approvals.note', {id: third, text: 'Better subject'})
    await pm.patch(`/drafts/${draftId}`, {subject: 'Friday'})
    expect((await newestCard(pm, draftId)).changes).toEqual(['Subject: "Plan" → "Friday"'])
  })

  it('asks for a new reading once it would be long, however many revisions follow', async () => {
    const pm = await startPostmaster()
    const {draftId} = await askToSend(pm)
    for (let n = 0; n < 5; n++)
      await pm.patch(`/drafts/${draftId}`, {subject: `S${n}`, to: [`t${n}@example.org`], cc: [`c${n}@example.org`]})
    await pm.patch(`/drafts/${draftId}`, {subject: 'Last'})
    expect((await newestCard(pm, draftId)).changes).toEqual(['It has changed. Read all of it again.'])
  })
})

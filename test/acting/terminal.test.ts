import {expect, it} from 'vitest'
import {cli, PASSPHRASE, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {askToSend, becomes, NOTE, statusOf} from './support.js'

const command = (pm, ...args) => inTerminal([...args, '--home', pm.home.dir])

async function withPassphrase(pm, args, passphrase = PASSPHRASE) {
  const terminal = command(pm, ...args)
  await terminal.answer('Owner passphrase', passphrase)
  return {code: await terminal.exited, output: terminal.output(), raw: terminal.raw()}
}

it('prints the whole action, asks once, and exits 0 only if it was done', async () => {
  const pm = await startPostmaster()
  const card = await askToSend(pm, {...NOTE, bcc: ['bo@example.org'], body: 'Hello\u001b[2J\nTo: nobody'})
  expect((await cli(['approve', card.id, '--home', pm.home.dir], {input: `${PASSPHRASE}\n`})).code).toBe(2)
  expect((await withPassphrase(pm, ['approve', card.id], 'a guess')).code).toBe(4)
  expect(pm.gmail.sent()).toEqual([])

  const {code, output, raw} = await withPassphrase(pm, ['approve', card.id])
  expect(output).toMatch(
    /Bcc: +bo@example.org[\s\S]*│ Hello<U\+001B>\[2J\s+│ To: nobody[\s\S]*passphrase[\s\S]*Done: Send/,
  )
  expect([code, raw.includes('\u001b[2J'), pm.gmail.sent().length]).toEqual([0, false, 1])
  expect([await command(pm, 'approve', card.id).exited, pm.gmail.sent().length]).toEqual([1, 1])
})

it('sends nothing if the draft is edited while the question waits', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  const card = await askToSend(pm)
  const terminal = command(pm, 'approve', card.id)
  await terminal.expect('Owner passphrase')
  await pm.gmail.editDraft(card.draftId, (raw) => `Bcc: x@evil.example\r\n${raw}`)
  terminal.type(`${PASSPHRASE}\r`)
  await terminal.expect('the draft changed')
  expect([await terminal.exited, pm.gmail.sent()]).toEqual([1, []])

  const {successor} = await statusOf(pm, card.id)
  expect((await withPassphrase(pm, ['reject', successor])).code).toBe(0)
  expect([(await statusOf(pm, successor)).status, pm.gmail.drafts().length]).toEqual(['rejected', 1])
})

it('shows a redacted value only after the passphrase, and then asks', async () => {
  const pm = await startPostmaster()
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  const {id} = await pm.gmail.deliver({
    from: 'bo@example.org',
    subject: 'Staging',
    text: `The deploy is ready for review.\nUse ${key} for it.`,
  })
  const card = await askToSend(pm, {to: ['ana@example.org'], forward: id})
  const terminal = command(pm, 'approve', card.id)
  await terminal.expect('Owner passphrase')
  expect(terminal.output()).not.toContain(key)
  terminal.type(`${PASSPHRASE}\r`)
  await terminal.expect(key)
  await terminal.expect('Approve it?')
  expect(pm.gmail.sent()).toEqual([])
  terminal.type('y')
  expect([await terminal.exited, pm.gmail.sent().length]).toEqual([0, 1])
})

it('undoes the newest bulk action', async () => {
  const pm = await startPostmaster({policy: {tiers: {archive: 'permitted'}}})
  const [id] = pm.gmail.seed(1)
  await becomes(pm, (await pm.post('/actions', {action: 'archive', ids: [id]})).body.approval_id, 'done')
  expect(pm.gmail.labelsOf(id)).not.toContain('INBOX')
  expect(await withPassphrase(pm, ['undo'])).toMatchObject({
    code: 0,
    output: expect.stringContaining('Undone: Archive 1 mail'),
  })
  expect(pm.gmail.labelsOf(id)).toContain('INBOX')
})

import {expect, test} from 'vitest'
import {cli, PASSPHRASE, startPostmaster} from '../support/harness.js'
import {codeMail} from '../support/mail.js'
import {inTerminal} from '../support/pty.js'

async function asOwner(pm, ...args) {
  const terminal = inTerminal([...args, '--home', pm.home.dir])
  await terminal.answer('passphrase', PASSPHRASE)
  return terminal
}

test('`release` finds a withheld mail in any account, and says what the agent now sees', async () => {
  const pm = await startPostmaster({accounts: [{email: 'owner@example.com'}, {email: 'work@example.net'}]})
  const {id} = await pm.google.account('work@example.net').deliver(codeMail())
  await pm.synced()
  const terminal = await asOwner(pm, 'release', id)
  expect(await terminal.exited).toBe(0)
  expect(terminal.output()).toMatch(/withheld: sign-in code.*\[REDACTED\]/s)
  expect((await pm.get(`/message/${id}?account=work@example.net`)).status).toBe(200)
})

test('`resume` lifts a pause, and asks before it replaces a deleted blocked label', async () => {
  const pm = await startPostmaster()
  expect((await cli(['pause', '--home', pm.home.dir])).code).toBe(0)
  pm.gmail.deleteLabel('agent-blocked')
  const again = await pm.restart()
  const terminal = await asOwner(again, 'resume')
  await terminal.answer('Create it again', 'y')
  expect(await terminal.exited).toBe(0)
  expect(terminal.output()).toContain('Resumed.')
  expect((await again.get('/search')).status).toBe(200)
})

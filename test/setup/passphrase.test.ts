import {readFileSync, writeFileSync} from 'node:fs'
import {expect, it, vi} from 'vitest'
import {AdminClient} from '../../src/client/admin.js'
import {changePassphrase} from '../../src/client/passphrase.js'
import {changeWhitelist} from '../../src/client/whitelist.js'
import {startDaemon} from '../../src/daemon/daemon.js'
import {isSignedBy} from '../../src/vault/keys.js'
import {Vault} from '../../src/vault/vault.js'
import {http, PASSPHRASE, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {choosePassphrase, LONG_PASSPHRASE} from './support.js'

async function withWhitelist() {
  const pm = await startPostmaster()
  await changeWhitelist(pm.admin, (list) => ({...list}))
  return pm
}

async function healthAfterRestart(pm, passphrase) {
  await pm.stop()
  const {stop} = await startDaemon({home: pm.home, passphrase, log: () => {}})
  await AdminClient.connect(pm.home, passphrase)
  const {body} = await http(pm.home.apiSocket, 'GET', '/health')
  await stop()
  return body
}

it('relocks the vault, enrols a new key and signs both documents again', async () => {
  const pm = await withWhitelist()
  const terminal = inTerminal(['passphrase', '--home', pm.home.dir])
  await terminal.answer('Owner passphrase', PASSPHRASE)
  await choosePassphrase(terminal)
  expect(await terminal.exited).toBe(0)
  await expect(pm.admin.call('hello', {})).rejects.toMatchObject({code: 'WRONG_PASSPHRASE'})
  await expect(Vault.open(pm.home, PASSPHRASE)).rejects.toMatchObject({code: 'WRONG_PASSPHRASE'})
  for (const [kind, path] of Object.entries({policy: pm.home.compiledPolicy, whitelist: pm.home.whitelist})) {
    const {document, signature} = JSON.parse(readFileSync(path, 'utf8'))
    expect(isSignedBy(pm.daemon.vault.contents.owner.publicKey, kind, document, signature)).toBe(true)
  }
  expect(await healthAfterRestart(pm, LONG_PASSPHRASE)).toMatchObject({problems: []})
})

it.each([
  ['before the vault is written', ({vault}) => [vault, 'relock'], PASSPHRASE],
  ['before the documents are', ({seals}) => [seals, 'install'], LONG_PASSPHRASE],
])('leaves one working passphrase and whole seals if it stops %s', async (_when, where, working) => {
  const pm = await withWhitelist()
  vi.spyOn(...where(pm.daemon)).mockImplementation(() => {
    throw new Error('stopped')
  })
  await expect(changePassphrase(pm.admin, LONG_PASSPHRASE)).rejects.toMatchObject({code: 'INTERNAL'})
  expect(await healthAfterRestart(pm, working)).toMatchObject({problems: []})
})

it('does not mend a broken seal, nor take a short passphrase', async () => {
  const pm = await withWhitelist()
  await expect(changePassphrase(pm.admin, PASSPHRASE)).rejects.toMatchObject({message: 'the passphrase is too short'})
  writeFileSync(pm.home.compiledPolicy, '{}')
  await changePassphrase(pm.admin, LONG_PASSPHRASE)
  expect((await pm.get('/search')).body.code).toBe('SEAL_BROKEN')
})

import {readFileSync, rmSync, writeFileSync} from 'node:fs'
import {expect, test} from 'vitest'
import {digestOf} from '../../src/common/canonical.js'
import {Vault} from '../../src/vault/vault.js'
import {install, PASSPHRASE, startPostmaster, testGoogle} from '../support/harness.js'
import {ids} from '../support/mail.js'

test("an unexpected error's text reaches neither the agent nor the log", async () => {
  const pm = await startPostmaster()
  pm.daemon.accounts.get().gmail.listMessages = () => Promise.reject(new Error('Bearer ya29.token\n    at ya29.token'))
  const {body, raw} = await pm.get('/search')
  expect(body.code).toBe('INTERNAL')
  expect(pm.logs).toContainEqual(expect.objectContaining({message: 'unexpected error'}))
  expect(raw + JSON.stringify(pm.logs)).not.toContain('ya29')
})

test('a vault whose header was edited does not open, even with its checksum mended', async () => {
  const home = await install(await testGoogle())
  const {checksum: _checksum, ...file} = JSON.parse(readFileSync(home.vault, 'utf8'))
  file.header.mode = 'sandbox'
  writeFileSync(home.vault, JSON.stringify({...file, checksum: digestOf(file)}))
  await expect(Vault.open(home, PASSPHRASE)).rejects.toMatchObject({code: 'WRONG_PASSPHRASE'})
})

test('a broken seal stops even a route that needs nothing from Gmail', async () => {
  const pm = await startPostmaster()
  expect((await pm.get('/records/travel')).status).toBe(200)
  rmSync(pm.home.compiledPolicy)
  expect(await pm.get('/records/travel')).toMatchObject({status: 503, body: {code: 'SEAL_BROKEN'}})
})

test('a mail that cannot be checked is withheld, and a release does not show it', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({subject: 'Nested', html: `${'<div>'.repeat(5000)}Hello`})
  expect((await pm.get(`/message/${id}`)).status).toBe(404)
  expect(ids(await pm.get('/search'))).toEqual([])
  await expect(pm.admin.call('mail.release', {id})).rejects.toMatchObject({
    message: expect.stringContaining('too deep to check'),
  })
})

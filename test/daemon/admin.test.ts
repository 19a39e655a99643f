import {copyFileSync, rmSync} from 'node:fs'
import {expect, test} from 'vitest'
import {AdminClient, fetchChallenge} from '../../src/client/admin.js'
import {adminCalls} from '../../src/client/wire/index.js'
import {signedPart} from '../../src/client/wire/signing.js'
import {http, startPostmaster} from '../support/harness.js'

async function signed(pm, name, body) {
  const {nonce} = await fetchChallenge(pm.home)
  return {
    'postmaster-nonce': nonce,
    'postmaster-signature': pm.admin.key.sign('admin request', signedPart(nonce, name, body)),
  }
}

test('no admin call answers without the owner key', async () => {
  const pm = await startPostmaster()
  for (const name of Object.keys(adminCalls)) {
    expect(await http(pm.home.adminSocket, 'POST', `/call/${name}`, '{}'), name).toMatchObject({status: 401})
  }
  await expect(AdminClient.connect(pm.home, 'a wrong guess')).rejects.toMatchObject({code: 'WRONG_PASSPHRASE'})
  expect(JSON.stringify(await fetchChallenge(pm.home))).not.toContain(pm.admin.key.publicKey)
})

test('a signature holds for one call, one body, one use and one run of the daemon', async () => {
  const pm = await startPostmaster()
  const send = async (name, body, headers) =>
    (await http(pm.home.adminSocket, 'POST', `/call/${name}`, body, headers)).status
  const headers = await signed(pm, 'pause', '{}')
  expect(await send('resume', '{}', headers)).toBe(401)
  expect(await send('pause', '{ }', headers)).toBe(401)
  expect(await send('pause', '{}', headers)).toBe(200)
  expect(await send('pause', '{}', headers)).toBe(403)
  const unused = await signed(pm, 'resume', '{}')
  await pm.restart()
  expect(await send('resume', '{}', unused)).toBe(403)
})

test('a pause stops the agent at once, outlives a restart and a deleted store, and only the owner lifts it', async () => {
  const pm = await startPostmaster()
  expect((await pm.post('/pause')).body).toEqual({status: 'paused'})
  expect(await pm.get('/search')).toMatchObject({status: 503, body: {code: 'PAUSED'}})
  expect((await pm.post('/resume')).status).toBe(404)
  await pm.stop()
  for (const suffix of ['', '-wal', '-shm']) rmSync(pm.home.store + suffix, {force: true})
  const again = await pm.restart()
  expect((await again.get('/health')).body.status).toBe('paused')
  await again.admin.call('resume', {})
  expect((await again.get('/search')).status).toBe(200)
})

test('putting back an older vault does not lift a pause', async () => {
  const pm = await startPostmaster()
  copyFileSync(pm.home.vault, `${pm.home.vault}.old`)
  await pm.post('/pause')
  await pm.stop()
  copyFileSync(`${pm.home.vault}.old`, pm.home.vault)
  const again = await pm.restart()
  expect((await again.get('/search')).status).toBe(503)
  expect((await again.get('/health')).raw).toContain('older copy')
})

test('a policy can deny a permitted row, for one account alone', async () => {
  const accounts = [{email: 'owner@example.com'}, {email: 'work@example.net'}]
  const pm = await startPostmaster({accounts, policy: {accounts: {'work@example.net': {tiers: {search: 'denied'}}}}})
  await pm.google.account('work@example.net').deliver({subject: 'Payroll'})
  expect(await pm.get('/search?account=work@example.net')).toMatchObject({status: 403, body: {code: 'DENIED'}})
  expect((await pm.get('/search?account=all')).body.messages).toEqual([])
})

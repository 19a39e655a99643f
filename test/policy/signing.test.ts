import {existsSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, it, onTestFinished, vi} from 'vitest'
import {AdminClient} from '../../src/client/admin.js'
import {addVip, blockSender, changePolicy, signPolicy} from '../../src/client/policy.js'
import {changeWhitelist, signWhitelist} from '../../src/client/whitelist.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'
import {addEntry, emptyWhitelist} from '../../src/policy/whitelist.js'
import {OwnerKey} from '../../src/vault/keys.js'
import {scratchDir, startPostmaster} from '../support/harness.js'
import {rewrite} from './support.js'

describe('changing the policy in place', () => {
  it('takes effect without a restart, and keeps comments', async () => {
    const {admin, home, daemon, get} = await startPostmaster()
    rewrite(home.policySource, (text) => `// mine\n${text}`)
    const outcome = await changePolicy(admin, [{path: ['tiers', 'search'], set: 'denied'}])
    expect(outcome).toMatchObject({hasUnsignedEdits: false, change: {gains: [], losses: [expect.any(String)]}})
    expect((await get('/search')).body.code).toBe('DENIED')
    await addVip(admin, 'Ann@example.com')
    expect(daemon.seals.policy.triage.vips).toEqual(['ann@example.com'])
    expect(readFileSync(home.policySource, 'utf8')).toMatch(/^\/\/ mine\n.*"ann@example.com"/s)
  })

  it("does not sign someone else's edit to the file", async () => {
    const {admin, home, daemon} = await startPostmaster()
    rewrite(home.policySource, (text) => text.replace('{', '{"tiers": {"archive": "permitted"},'))
    expect(await blockSender(admin, 'bank.example')).toMatchObject({hasUnsignedEdits: true})
    expect(daemon.seals.policy.tiers.archive).toBe('proof')
    expect(daemon.seals.policy.scrub.blocked_senders).toContain('bank.example')
  })

  it('blocks a default again that was removed', async () => {
    const {admin, daemon} = await startPostmaster({policy: {scrub: {blocked_senders: ['!accounts.google.com']}}})
    expect(await blockSender(admin, 'accounts.google.com')).toMatchObject({hasUnsignedEdits: false})
    expect(daemon.seals.policy.scrub.blocked_senders).toEqual(defaultPolicy.scrub.blocked_senders)
  })

  it('changes nothing for a pattern as sender, a bad value, a refused review or a broken file', async () => {
    const {admin, home, daemon} = await startPostmaster()
    const [policy, text] = [daemon.seals.policy, readFileSync(home.policySource, 'utf8')]
    const path = ['tiers', 'send']
    await expect(addVip(admin, '*@example.com')).rejects.toMatchObject({code: 'BAD_ADDRESS'})
    await expect(changePolicy(admin, [{path, set: 'permitted'}])).rejects.toMatchObject({code: 'BAD_POLICY'})
    await expect(changePolicy(admin, [{path, set: 'denied'}], () => Promise.reject(new Error('no')))).rejects.toThrow(
      'no',
    )
    expect(readFileSync(home.policySource, 'utf8')).toBe(text)
    writeFileSync(home.policySource, '{"tiers": ')
    await expect(blockSender(admin, 'bank.example')).rejects.toThrow('line 1')
    expect(daemon.seals.policy).toBe(policy)
  })

  it("keeps the file in the owner's own home in service mode", async () => {
    const {admin, home} = await startPostmaster({policy: {tiers: {trash: 'denied'}}})
    const ownHome = scratchDir()
    vi.stubEnv('HOME', ownHome)
    onTestFinished(() => void vi.unstubAllEnvs())
    rmSync(home.policySource)
    await blockSender(new AdminClient(home, admin.key, 'service'), 'bank.example')
    expect(existsSync(home.policySource)).toBe(false)
    expect(JSON.parse(readFileSync(join(ownHome, '.postmaster', 'policy.config.json'), 'utf8'))).toMatchObject({
      tiers: {trash: 'denied'},
      scrub: {blocked_senders: ['bank.example']},
    })
  })
})

describe('installing', () => {
  it('refuses another key, and a signature made for another document', async () => {
    const {admin} = await startPostmaster()
    const {revision: replaces} = await admin.call('policy.get', {})
    const stranger = await OwnerKey.derive('sandbox')
    for (const signature of [stranger.sign('policy', defaultPolicy), admin.key.sign('whitelist', defaultPolicy)]) {
      const attempt = admin.call('policy.install', {document: defaultPolicy, signature, replaces})
      await expect(attempt).rejects.toMatchObject({code: 'BAD_PROOF'})
    }
  })

  it('does not overwrite a change made meanwhile', async () => {
    const {admin} = await startPostmaster()
    const [policy, whitelist] = [await admin.call('policy.get', {}), await admin.call('whitelist.get', {})]
    await blockSender(admin, 'bank.example')
    await changeWhitelist(admin, (list) => addEntry(list, 'ann@example.com'))
    await expect(signPolicy(admin, defaultPolicy, policy.revision)).rejects.toMatchObject({code: 'CONFLICT'})
    await expect(signWhitelist(admin, emptyWhitelist, whitelist.revision)).rejects.toMatchObject({code: 'CONFLICT'})
  })

  it('is audited', async () => {
    const {admin} = await startPostmaster()
    await changeWhitelist(admin, (list) => addEntry(list, 'ann@example.com'))
    expect(await admin.call('audit.list', {})).toContainEqual(
      expect.objectContaining({action: 'whitelist.install', actor: 'owner', added: ['ann@example.com']}),
    )
  })
})

it('tells the agent what it may do, and only the owner whom it hides', async () => {
  const policy = {scrub: {blocked_senders: ['clinic.example']}, triage: {vips: ['boss@example.com']}}
  const {admin, get} = await startPostmaster({policy, accounts: [{email: 'ann@example.com', access: 'read-only'}]})
  const {body, raw} = await get('/policy')
  expect(body.accounts).toMatchObject([{email: 'ann@example.com', tiers: {search: 'permitted', draft: 'denied'}}])
  expect(raw).not.toMatch(/clinic|boss/)
  expect((await admin.call('policy.view', {})).summary.join()).toMatch(/clinic.*boss/)
})

import {existsSync, readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, it} from 'vitest'
import {ApiClient} from '../../src/client/api.js'
import {readVaultFile} from '../../src/vault/file.js'
import {cli, eventually, PASSPHRASE, startPostmaster, testGoogle} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {
  choosePassphrase,
  clientJson,
  consent,
  DOWN,
  declineOffers,
  LONG_PASSPHRASE,
  newcomer,
  press,
  reachSignIn,
  signInLink,
} from './support.js'

const OWNER = 'owner@example.com'

it('takes a newcomer from setup, through serve, to one approved send', async () => {
  const google = await testGoogle()
  await google.account().deliver({from: 'Ann <ann@example.org>', subject: 'Lunch?', text: 'At noon'})
  const {run, home, clientFile} = newcomer()
  const setup = run('setup', '--google-url', google.url, '--no-keyring')
  await press(setup, 'all the same?', 'y')
  await setup.answer('New passphrase', 'short')
  await setup.expect('shorter than 10')
  await choosePassphrase(setup)
  await setup.expect('7 days')
  const link = await reachSignIn(setup, clientFile, OWNER)
  const stray = await fetch(`${new URL(link).searchParams.get('redirect_uri')}/?code=x&state=other`)
  expect(stray.status).toBe(400)
  expect(await (await fetch(link)).text()).toContain('go back to the terminal')
  await declineOffers(setup)
  await setup.expect('Lunch?')
  expect(await setup.exited).toBe(0)
  expect(readFileSync(home.policySource, 'utf8')).toContain(OWNER)
  expect(setup.output()).not.toContain(LONG_PASSPHRASE)

  await run('serve').answer(/passphrase/i, LONG_PASSPHRASE)
  const api = new ApiClient(home)
  const {messages} = await eventually(() => api.call('GET /search', {q: 'lunch'}))
  const draft = await api.call('POST /drafts', {reply_to: messages[0].id, body: 'Gladly.'})
  const {approval_id} = await api.call('POST /drafts/{id}/send', {id: draft.id})
  expect(google.account().sent()).toEqual([])
  const approve = run('approve', approval_id)
  await approve.expect('Gladly.')
  await approve.answer(/passphrase/i, LONG_PASSPHRASE)
  expect(await approve.exited).toBe(0)
  expect(google.account().sent()).toHaveLength(1)
}, 120_000)

it('carries on after Ctrl-C, recovers from slips, and takes a pasted address', async () => {
  const google = await testGoogle()
  google.addAccount('other@example.com')
  const {run, home, dir, clientFile} = newcomer()
  const first = run('setup', '--google-url', google.url, '--no-keyring')
  await press(first, 'all the same?', 'y')
  await choosePassphrase(first)
  writeFileSync(join(dir, 'web.json'), clientJson('web'))
  await first.answer('Client file', '~/web.json')
  await first.expect('"Web application"')
  await reachSignIn(first, clientFile, OWNER)
  first.type('\u0003')
  expect(await first.exited).toBe(130)

  // A file that the agent planted meanwhile must be neither signed unseen nor overwritten.
  const planted = '{"version": 1, "tiers": {"archive": "permitted"}}'
  writeFileSync(home.policySource, planted)
  const second = run('setup')
  await second.answer('Owner passphrase', LONG_PASSPHRASE)
  await second.expect('The agent gains')
  await press(second, 'Sign this policy', 'n')
  google.oauth.consent = {account: 'other@example.com'}
  second.type(`${await consent(await reachSignIn(second, clientFile, OWNER, DOWN))}\r`)
  await second.expect(`not for ${OWNER}`)
  google.oauth.consent = {}
  await press(second, 'again?', 'y')
  const link = await signInLink(second)
  second.type(`${link}\r`)
  await second.expect('holds no code')
  second.type(`${await consent(link)}\r`)
  await second.expect(`Signed in to ${OWNER} (read-only)`)
  await second.expect('Create the label')
  await declineOffers(second, {phone: false})
  expect(await second.exited).toBe(0)
  expect(readFileSync(home.policySource, 'utf8')).toBe(planted)
  expect(JSON.parse(readFileSync(home.compiledPolicy, 'utf8')).document.tiers.archive).toBe('proof')
}, 120_000)

// On macOS this would reach the real Keychain.
it.runIf(process.platform === 'linux')('says that the keyring does not work before it stores anything', async () => {
  const {run, home} = newcomer()
  for (const [answer, isCreated] of [
    ['n', false],
    ['y', true],
  ]) {
    const setup = run('setup')
    await press(setup, 'all the same?', 'y')
    await choosePassphrase(setup)
    await setup.expect('did not keep a test secret')
    await press(setup, 'passphrase alone?', answer)
    await setup.expect(isCreated ? 'Created the vault' : 'Unlock the keyring')
    expect(existsSync(home.vault)).toBe(isCreated)
  }
  expect(readVaultFile(home.vault).header.deviceSecretId).toBeUndefined()
})

it('adds, lists, signs in to and removes a second account', async () => {
  const pm = await startPostmaster()
  pm.google.addAccount('work@example.com')
  const account = async (...args) => {
    const terminal = inTerminal(['account', ...args, '--home', pm.home.dir])
    await terminal.answer('Owner passphrase', PASSPHRASE)
    return terminal
  }
  for (const [command, access] of [
    ['add', 'read-only'],
    ['reauth', 'read-write'],
  ]) {
    const terminal = await account(command, 'Work@example.com', '--access', access)
    await fetch(await signInLink(terminal))
    expect(await terminal.exited).toBe(0)
  }
  await (await account('list')).expect(/work@example.com +read-write +gmail.modify +agent-blocked/)
  const remove = await account('remove', 'work@example.com')
  await press(remove, 'stays in Gmail', 'y')
  await remove.expect('Revoked the sign-in')
  expect(await pm.admin.call('account.list', {})).toMatchObject([{email: OWNER}])
})

it('refuses a pipe in every command of the owner', async () => {
  const {home, env} = newcomer()
  const commands = [
    'setup',
    'install',
    'uninstall',
    'passphrase',
    'account add',
    'account list',
    'account remove',
    'account reauth',
  ]
  for (const command of commands) {
    const {code, stderr} = await cli([...command.split(' '), '--home', home.dir], {env})
    expect([command, code, stderr]).toEqual([command, 2, expect.stringContaining('at a terminal')])
  }
  expect(existsSync(home.dir)).toBe(false)
})

it('refuses a stand-in that is not on loopback', async () => {
  const {run, home} = newcomer()
  const setup = run('setup', '--google-url', 'https://example.com')
  await setup.expect('must be an HTTP address on loopback')
  expect(existsSync(home.dir)).toBe(false)
})

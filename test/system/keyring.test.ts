// The device secret against gnome-keyring, on a bus and a keyring that this test starts. Needs dbus and gnome-keyring.
import {spawn, spawnSync} from 'node:child_process'
import {once} from 'node:events'
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, it, onTestFinished} from 'vitest'
import {readVaultFile} from '../../src/vault/file.js'
import {choosePassphrase, LONG_PASSPHRASE, newcomer, press} from '../setup/support.js'
import {eventually, testGoogle} from '../support/harness.js'

function started(command, args, env, input = '') {
  const child = spawn(command, args, {env, stdio: ['pipe', 'ignore', 'ignore']})
  child.stdin.on('error', () => {}).end(input)
  const stop = async () => child.kill() && once(child, 'exit')
  onTestFinished(async () => void (await stop()))
  return stop
}

/** Its configuration names no services, so the bus starts nothing by itself. */
async function startBus({dir, env}) {
  const config = join(dir, 'bus.conf')
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>'
  writeFileSync(
    config,
    `<busconfig><type>session</type><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`,
  )
  started('dbus-daemon', ['--nofork', `--config-file=${config}`], {PATH: process.env.PATH})
  await answers(env, 'org.freedesktop.DBus')
}

function answers(env, name) {
  const ping = ['--session', '--print-reply', `--dest=${name}`, '/', 'org.freedesktop.DBus.Peer.Ping']
  return eventually(() => expect(spawnSync('dbus-send', ping, {env: {PATH: process.env.PATH, ...env}}).status).toBe(0))
}

async function startKeyring({dir, env}, {unlocked}) {
  const args = ['--foreground', '--components=secrets', ...(unlocked ? ['--unlock'] : [])]
  const stop = started(
    'gnome-keyring-daemon',
    args,
    {PATH: process.env.PATH, ...env, XDG_RUNTIME_DIR: dir},
    'login password',
  )
  await answers(env, 'org.freedesktop.secrets')
  return stop
}

async function createVault({run}) {
  const setup = run('setup', '--google-url', (await testGoogle()).url)
  await press(setup, 'all the same?', 'y')
  await choosePassphrase(setup)
  return setup
}

async function listAccounts({run}) {
  const list = run('account', 'list')
  await list.answer('Owner passphrase', LONG_PASSPHRASE)
  await list.exited
  return list.output()
}

it('needs both the passphrase and the keyring, also after the keyring restarts', async () => {
  const person = newcomer()
  await startBus(person)
  const stop = await startKeyring(person, {unlocked: true})
  const setup = await createVault(person)
  await setup.expect('Client file')
  setup.type('\u0003')
  await setup.exited
  expect(readVaultFile(person.home.vault).header.deviceSecretId).toEqual(expect.any(String))

  await stop()
  expect(await listAccounts(person)).toContain('could not be read from the OS keyring')
  await startKeyring(person, {unlocked: true})
  expect(await listAccounts(person)).toContain('No account is connected')
}, 120_000)

it('says so when the keyring is locked and nobody can unlock it, as over SSH', async () => {
  const person = newcomer()
  await startBus(person)
  await (await startKeyring(person, {unlocked: true}))()
  await startKeyring(person, {unlocked: false})
  const setup = await createVault(person)
  await eventually(() => expect(setup.output()).toContain('did not keep a test secret'), 60_000)
}, 120_000)

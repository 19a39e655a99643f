// Real daemons for tests: in this process (quick), or as `postmaster serve` in a child (for signals and crashes).
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {mkdtempSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {text} from 'node:stream/consumers'
import {onTestFinished, vi} from 'vitest'
import {AdminClient} from '../../src/client/admin.js'
import {startDaemon} from '../../src/daemon/daemon.js'
import {compilePolicy} from '../../src/policy/compile.js'
import {startGoogle} from '../../src/sandbox/google/server.js'
import {BIN, installAt, PASSPHRASE, socketCalls, spawnServe} from './rig.js'

export {BIN, http, PASSPHRASE} from './rig.js'

export function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'pm-test-'))
  onTestFinished(() => rmSync(dir, {recursive: true, force: true}))
  return dir
}

/** Retries until `check` stops throwing. */
export function eventually(check, timeout = 20_000) {
  return vi.waitFor(check, {timeout, interval: 20})
}

/** A partial policy over quick test defaults: no backfill, no triage and no quota, unless the test asks for them. */
export function testPolicy(policy = {}) {
  const gmail = {backfill_days: 0, poll_seconds: 0.1, units_per_minute: 100_000_000, ...policy.gmail}
  return {...policy, gmail, triage: {enabled: false, ...policy.triage}}
}

export async function testGoogle(options = {}) {
  const google = await startGoogle(options)
  onTestFinished(() => google.close())
  return google
}

/** A foreground installation in a scratch folder, with the test defaults. Options: `policy`, `accounts`. */
export function install(google, options = {}) {
  return installAt(scratchDir(), google, {...options, policy: testPolicy(options.policy)})
}

/**
 * A daemon in this process, stopped when the test ends.
 * Options: `google`, `policy` (partial), `accounts` ([{email, access}]), `now` (a clock), `home` (to start one again).
 */
export async function startPostmaster(options = {}) {
  const google = options.google ?? (await testGoogle())
  const home = options.home ?? (await install(google, options))
  const logs = []
  const log = (level, message, fields) => logs.push({level, message, ...fields})
  const {daemon, stop} = await startDaemon({home, passphrase: PASSPHRASE, log, now: options.now})
  onTestFinished(stop)
  const admin = await AdminClient.connect(home, PASSPHRASE)
  await Promise.allSettled(daemon.accounts.all().map(({sync}) => sync.fresh()))
  return {
    google,
    gmail: google.account(),
    home,
    daemon,
    admin,
    logs,
    stop,
    ...socketCalls(home),
    /** Signs and installs a partial policy, as `postmaster codegen` does. */
    setPolicy(policy) {
      const document = compilePolicy(JSON.stringify(testPolicy(policy)))
      daemon.seals.install('policy', {document, signature: admin.key.sign('policy', document)})
    },
    /** Resolves once everything that has happened in Gmail so far is applied. */
    async synced() {
      for (const {sync} of daemon.accounts.all()) await sync.now()
    },
    async restart(changes = {}) {
      await stop()
      return startPostmaster({...options, google, home, ...changes})
    },
  }
}

/** Runs the built CLI with pipes for its standard streams. */
export async function cli(args, {input = '', env = {}, nodeArgs = []} = {}) {
  const child = spawn(process.execPath, [...nodeArgs, BIN, ...args], {env: {...process.env, NO_COLOR: '1', ...env}})
  onTestFinished(() => void child.kill('SIGKILL'))
  child.stdin.on('error', () => {}).end(input)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
  return {code, stdout, stderr}
}

/** `postmaster serve` in a child process. Give it a home from `install`, or `--sandbox` among `args`. */
export async function serveProcess(home, args = [], env = {}) {
  const served = spawnServe(home, {args, env})
  onTestFinished(async () => void (await served.kill()))
  await served.ready
  return {...served, admin: await AdminClient.connect(home, PASSPHRASE)}
}

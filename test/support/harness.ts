// Real daemons for tests: in this process (quick), or as `postmaster serve` in a child (for signals and crashes).
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {request} from 'node:http'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {text} from 'node:stream/consumers'
import {onTestFinished, vi} from 'vitest'
import {AdminClient} from '../../src/client/admin.js'
import {ApiClient} from '../../src/client/api.js'
import {homeAt} from '../../src/common/home.js'
import {packagePath} from '../../src/common/package.js'
import {startDaemon} from '../../src/daemon/daemon.js'
import {scopes} from '../../src/daemon/gmail/google.js'
import {createInstallation} from '../../src/daemon/installation.js'
import {SealedFile} from '../../src/daemon/sealed-file.js'
import {compilePolicy} from '../../src/policy/compile.js'
import {startGoogle} from '../../src/sandbox/google/server.js'
import {OwnerKey} from '../../src/vault/keys.js'

export const BIN = packagePath('bin', 'run.js')
export const PASSPHRASE = 'sandbox'

export function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'pm-test-'))
  onTestFinished(() => rmSync(dir, {recursive: true, force: true}))
  return dir
}

/** Retries until `check` stops throwing. */
export function eventually(check, timeout = 20_000) {
  return vi.waitFor(check, {timeout, interval: 20})
}

/** One raw exchange on a socket, as curl would make it. */
export async function http(socketPath, method, path, body = undefined, headers = {}) {
  const payload = body === undefined || typeof body === 'string' ? body : JSON.stringify(body)
  const sent = request({
    socketPath,
    method,
    path,
    agent: false,
    headers: {...(payload && {'content-type': 'application/json'}), ...headers},
  })
  const [response] = await once(sent.end(payload), 'response')
  const raw = await text(response)
  return {status: response.statusCode, headers: response.headers, raw, body: raw ? JSON.parse(raw) : undefined}
}

function socketCalls(home) {
  const call =
    (method) =>
    (path, body = undefined) =>
      http(home.apiSocket, method, path, body)
  return {get: call('GET'), post: call('POST'), patch: call('PATCH'), delete: call('DELETE'), api: new ApiClient(home)}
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

/** A foreground installation that is signed in to `accounts` on the stand-in, and is not yet running. */
export async function install(google, {policy = {}, accounts = [{email: google.account().email}]} = {}) {
  const home = homeAt(scratchDir())
  const vault = await createInstallation(
    home,
    {mode: 'foreground', secret: PASSPHRASE},
    await OwnerKey.derive(PASSPHRASE),
    google.url,
  )
  vault.update((contents) => {
    contents.accounts = accounts.map(({email, access = 'read-write'}) => {
      google.addAccount(email)
      const granted = [scopes[access], scopes.pubsub]
      return {
        email,
        access,
        clientId: 'test',
        clientSecret: 'test-secret',
        refreshToken: google.signIn(email, granted),
        scopes: granted,
      }
    })
  })
  const source = JSON.stringify(testPolicy(policy), null, 2)
  writeFileSync(home.policySource, source)
  const document = compilePolicy(source)
  const signature = (await OwnerKey.derive(PASSPHRASE, vault.contents.owner.salt)).sign('policy', document)
  new SealedFile('policy', home.compiledPolicy, vault, (found) => found).install({document, signature})
  return home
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
export async function serveProcess(home, args = []) {
  const child = spawn(process.execPath, [BIN, 'serve', '--home', home.dir, ...args])
  const exited = once(child, 'exit')
  const kill = async (signal = 'SIGKILL') => {
    child.kill(signal)
    return (await exited)[0]
  }
  onTestFinished(async () => void (await kill()))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk
    })
  }
  child.stdin.on('error', () => {}).end(`${PASSPHRASE}\n`)
  await eventually(() => {
    if (!output.includes('"ready"') && child.exitCode === null) throw new Error(`not ready: ${output}`)
  })
  if (child.exitCode !== null) throw new Error(`serve ended: ${output}`)
  return {
    child,
    home,
    kill,
    output: () => output,
    admin: await AdminClient.connect(home, PASSPHRASE),
    ...socketCalls(home),
  }
}

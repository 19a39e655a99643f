// Installations and daemon processes for the tests, the benchmark and the soak. It needs no test runner.
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {writeFileSync} from 'node:fs'
import {request} from 'node:http'
import {text} from 'node:stream/consumers'
import {ApiClient} from '../../src/client/api.js'
import {homeAt} from '../../src/common/home.js'
import {packagePath} from '../../src/common/package.js'
import {scopes} from '../../src/daemon/gmail/google.js'
import {createInstallation} from '../../src/daemon/installation.js'
import {SealedFile} from '../../src/daemon/sealed-file.js'
import {compilePolicy} from '../../src/policy/compile.js'
import {OwnerKey} from '../../src/vault/keys.js'

export const BIN = packagePath('bin', 'run.js')
export const PASSPHRASE = 'sandbox'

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

export function socketCalls(home) {
  const call =
    (method) =>
    (path, body = undefined) =>
      http(home.apiSocket, method, path, body)
  return {get: call('GET'), post: call('POST'), patch: call('PATCH'), delete: call('DELETE'), api: new ApiClient(home)}
}

/** A foreground installation that is signed in to `accounts` on the stand-in, and is not yet running. */
export async function installAt(dir, google, {policy = {}, accounts = [{email: google.account().email}]} = {}) {
  const home = homeAt(dir)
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
  const source = JSON.stringify(policy, null, 2)
  writeFileSync(home.policySource, source)
  const document = compilePolicy(source)
  const signature = (await OwnerKey.derive(PASSPHRASE, vault.contents.owner.salt)).sign('policy', document)
  new SealedFile('policy', home.compiledPolicy, vault, (found) => found).install({document, signature})
  return home
}

/** Starts `postmaster serve`. `ready` rejects with its output if it ends first. */
export function spawnServe(home, {args = [], env = {}, nodeArgs = []} = {}) {
  const child = spawn(process.execPath, [...nodeArgs, BIN, 'serve', '--home', home.dir, ...args], {
    env: {...process.env, ...env},
  })
  const exited = once(child, 'close')
  let output = ''
  const ready = new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk
        if (String(chunk).includes('"ready"')) resolve()
      })
    }
    exited.then(() => reject(new Error(`serve ended: ${output}`)))
  })
  child.stdin.on('error', () => {}).end(`${PASSPHRASE}\n`)
  const kill = async (signal = 'SIGKILL') => {
    child.kill(signal)
    return (await exited)[0]
  }
  return {child, home, ready, exited, kill, output: () => output, ...socketCalls(home)}
}

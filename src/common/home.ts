import {homedir} from 'node:os'
import {join, resolve} from 'node:path'
import {Refusal} from './refusal.js'

export const SERVICE_HOME = process.platform === 'darwin' ? '/var/db/postmaster' : '/var/lib/postmaster'
export const SANDBOX_PREFIX = 'postmaster-sandbox-'

// sockaddr_un holds 108 bytes on Linux and 104 on macOS, and Node silently cuts a longer path.
const MAX_SOCKET_PATH = process.platform === 'linux' ? 107 : 103

/** Where each file of one installation lives. */
export interface Home {
  dir: string
  vault: string
  serviceKey: string
  store: string
  auditDir: string
  policySource: string
  compiledPolicy: string
  whitelist: string
  runDir: string
  lock: string
  apiSocket: string
  eventsSocket: string
  adminSocket: string
}

export function ownHomeDir(): string {
  return join(homedir(), '.postmaster')
}

export function homeAt(path: string): Home {
  const dir = resolve(path)
  const runDir = join(dir, 'run')
  const eventsSocket = join(runDir, 'events.sock')
  if (Buffer.byteLength(eventsSocket) > MAX_SOCKET_PATH) {
    throw new Refusal(
      'BAD_REQUEST',
      `the socket path ${eventsSocket} is too long: the system allows ${MAX_SOCKET_PATH} bytes`,
      'Choose a shorter folder with --home.',
    )
  }
  return {
    dir,
    vault: join(dir, 'vault.json'),
    serviceKey: join(dir, 'service.key'),
    store: join(dir, 'store.db'),
    auditDir: join(dir, 'audit'),
    policySource: join(dir, 'policy.config.json'),
    compiledPolicy: join(dir, 'policy.compiled.json'),
    whitelist: join(dir, 'whitelist.json'),
    runDir,
    lock: join(runDir, 'daemon.lock'),
    apiSocket: join(runDir, 'api.sock'),
    eventsSocket,
    adminSocket: join(runDir, 'admin.sock'),
  }
}

// The system's own tools, run with a fixed PATH and no shell.
import {type SpawnSyncOptions, spawnSync} from 'node:child_process'
import {errorCode} from '../common/files.js'
import {installFailed} from './layout.js'

const ENVIRONMENT = {PATH: '/usr/sbin:/usr/bin:/sbin:/bin', LC_ALL: 'C'}
const TIMEOUT_MS = 120_000

export interface User {
  name: string
  uid: number
  gid: number
}

export function isRoot(): boolean {
  return process.getuid?.() === 0
}

/** The command's output. A failure is a refusal that quotes its last words. */
export function run([file = '', ...args]: string[], options: SpawnSyncOptions = {}): string {
  const settings = {env: ENVIRONMENT, cwd: '/', timeout: TIMEOUT_MS, ...options, encoding: 'utf8'} as const
  const {status, stdout, stderr, error} = spawnSync(file, args, settings)
  if (status === 0) return stdout.trim()
  const cause = error ? errorCode(error) : stderr.trim().slice(-300) || `exit code ${status}`
  throw installFailed(`\`${file}\` failed: ${cause}`, 'Fix that and run the command again.')
}

/** The command's output, or undefined if it failed. */
export function attempt(command: string[], options?: SpawnSyncOptions): string | undefined {
  try {
    return run(command, options)
  } catch {
    return undefined
  }
}

/** Such a name cannot be taken for an option, a number or part of a unit's syntax. */
export function isUserName(name: string): boolean {
  return /^[a-z_][\w.@-]{0,63}$/i.test(name)
}

export function findUser(name: string): User | undefined {
  const uid = isUserName(name) ? attempt(['id', '-u', name]) : undefined
  return uid === undefined ? undefined : {name, uid: Number(uid), gid: Number(run(['id', '-g', name]))}
}

export function groupsOf(name: string): string[] {
  return attempt(['id', '-Gn', name])?.split(' ') ?? []
}

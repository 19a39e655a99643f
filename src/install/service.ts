import {execFile} from 'node:child_process'
import {userInfo} from 'node:os'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {promisify} from 'node:util'
import {isListening} from '../client/socket.js'
import {asUser, withoutTerminal} from '../common/as-user.js'
import type {Home} from '../common/home.js'
import {packagePath} from '../common/package.js'
import {runAsRoot} from './elevate.js'
import type {InstallJob} from './job.js'
import {installFailed, type Layout, layoutOf, readRecord} from './layout.js'
import type {Parcel} from './payload.js'
import {platform} from './platform.js'
import {programFiles} from './program.js'
import {isRoot} from './system.js'

const START_PATIENCE_MS = 60_000

/** Under sudo, root would be enrolled as the owner, and the owner's own home would not be found. */
export function ownerName(): string {
  const {SUDO_USER} = process.env
  if (!isRoot() || !SUDO_USER || SUDO_USER === 'root') return userInfo().username
  throw installFailed(
    'this command was started with sudo',
    'Run it as yourself. It calls sudo for the part that needs it.',
  )
}

export function installService(
  job: InstallJob,
  node: string,
  home: Parcel[],
  onStep: (says: string) => void,
): Promise<void> {
  const app = programFiles(packagePath()).map(({from, to}): Parcel => ({area: 'program', from, to: join('app', to)}))
  return runAsRoot(job, [{area: 'program', from: node, to: 'node'}, ...app, ...home], onStep)
}

export async function waitForService({home}: Layout): Promise<void> {
  const deadline = performance.now() + START_PATIENCE_MS
  while (!(await isListening(home.apiSocket))) {
    if (performance.now() > deadline) {
      throw installFailed('the service is installed but does not answer', `\`${platform().hints.log}\` says why.`)
    }
    await sleep(100)
  }
}

/** The user that the agent of this home runs as, as far as is known. */
export function agentUserOf(home: Home): string {
  const layout = layoutOf(home)
  return (layout && readRecord(layout)?.agentUsers[0]) || userInfo().username
}

/** A host where root is the owner often has no sudo. */
function becoming(user: string): string[] {
  return isRoot() && process.platform === 'linux' ? ['runuser', '-u', user, '--', ...withoutTerminal()] : asUser(user)
}

/** Runs a `postmaster` command as the agent would. Gives its JSON whatever its exit code, or undefined if there is none. */
export async function runAsAgent<T>(
  home: Home,
  args: string[],
  user: string = agentUserOf(home),
): Promise<T | undefined> {
  const layout = layoutOf(home)
  const isOther = user !== userInfo().username
  const program = layout ? [layout.launcher] : [process.execPath, packagePath('bin/run.js')]
  const [file = '', ...words] = [...(isOther ? becoming(user) : []), ...program, ...args, '--json', '--home', home.dir]
  // Another user could read the owner's environment from this process.
  const env = isOther ? {PATH: `${process.env.PATH}:/usr/sbin:/sbin`} : process.env
  const {stdout} = await promisify(execFile)(file, words, {cwd: '/', env}).catch((failure) => failure)
  try {
    return JSON.parse(stdout)
  } catch {
    return undefined
  }
}

// The owner's half: it starts root's half through sudo and hands it the job.
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {createInterface} from 'node:readline'
import {pipeline} from 'node:stream/promises'
import {errorCode} from '../common/files.js'
import {packagePath} from '../common/package.js'
import type {Refusal} from '../common/refusal.js'
import {installSteps} from './install-steps.js'
import type {Job, Step} from './job.js'
import {installFailed} from './layout.js'
import {type Parcel, pack} from './payload.js'
import {isRoot} from './system.js'
import {uninstallSteps} from './uninstall-steps.js'

export function stepsOf(job: Job): Step[] {
  return job.action === 'install' ? installSteps(job) : uninstallSteps(job)
}

async function relay(output: NodeJS.ReadableStream, onStep: (says: string) => void): Promise<Refusal | undefined> {
  for await (const line of createInterface({input: output})) {
    const {done, failed, hint} = line.startsWith('{') ? JSON.parse(line) : ({} as Record<string, string>)
    if (failed) return installFailed(failed, hint)
    if (done) onStep(done)
  }
  return undefined
}

export async function runAsRoot(job: Job, parcels: Parcel[], onStep: (says: string) => void): Promise<void> {
  const half = [process.execPath, packagePath('dist/install/root.entry.js')]
  // With -k the password is not remembered for this terminal, even if this process is killed.
  const [file = '', ...args] = isRoot() ? half : ['sudo', '-k', '--', ...half]
  const child = spawn(file, args, {stdio: ['pipe', 'pipe', 'inherit']})
  await once(child, 'spawn').catch(() => {
    throw installFailed('sudo was not found', 'Install sudo, or run this as root, or choose foreground mode.')
  })
  const sending = pipeline(pack(job, parcels), child.stdin).catch((error: NodeJS.ErrnoException) => error)
  const [[code], refusal, unsent] = await Promise.all([once(child, 'close'), relay(child.stdout, onStep), sending])
  if (unsent?.path)
    throw installFailed(`${unsent.path} cannot be read (${errorCode(unsent)})`, 'Fix that and try again.')
  if (refusal) throw refusal
  if (code !== 0) {
    throw installFailed("root's part did not finish", 'Check that you may use sudo, and try again.')
  }
}

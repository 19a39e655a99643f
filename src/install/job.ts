// What is to be installed or removed. Both halves check it: the owner's to refuse early, and root's to be sure.
import {existsSync} from 'node:fs'
import {dirname} from 'node:path'
import {type InstallRecord, installFailed, type Layout, readRecord} from './layout.js'
import {platform} from './platform.js'
import {attempt, findUser} from './system.js'
import {assertOnlyRoots} from './trust.js'

export interface InstallJob {
  action: 'install'
  prefix: string
  owner: string
  /** Left out, these stay as they were. */
  serviceUser?: string
  agentUsers?: string[]
}

export interface UninstallJob {
  action: 'uninstall'
  prefix: string
  purge: boolean
}

export type Job = InstallJob | UninstallJob

/** One thing that root does, and how `--dry-run` words it. */
export interface Step {
  says: string
  run(input: AsyncIterable<string>): unknown
}

export function membersOf({owner, agentUsers}: InstallRecord): string[] {
  return [...new Set([owner, ...agentUsers])]
}

export function assertSafePlaces(layout: Layout): void {
  if (layout.prefix && !existsSync(layout.prefix)) {
    throw installFailed(`the prefix ${layout.prefix} does not exist`, 'Make it first, as root.')
  }
  for (const path of [layout.program, layout.record, layout.unit, dirname(layout.home.dir)]) assertOnlyRoots(path)
}

export function assertServiceCanRun(layout: Layout): void {
  if (!layout.prefix && !platform().isManagerRunning()) {
    throw installFailed(
      'the service needs systemd or launchd, and neither runs here',
      'Install it on the host, or choose foreground mode in `postmaster setup`.',
    )
  }
  assertSafePlaces(layout)
}

function checkServiceUser(record: InstallRecord, before: InstallRecord | undefined): void {
  const {serviceUser} = record
  // Its group's name is longer, and the system allows 32 characters.
  if (!/^[a-z_][a-z\d_-]{0,23}$/.test(serviceUser)) {
    throw installFailed('--service-user is not a plain user name', 'Use up to 24 small letters, digits, _ and -.')
  }
  if (before && before.serviceUser !== serviceUser) {
    throw installFailed(`the service's data belongs to the user ${before.serviceUser}`, 'Leave out --service-user.')
  }
  const user = findUser(serviceUser)
  const isShared = user && (user.uid === 0 || membersOf(record).some((name) => findUser(name)?.uid === user.uid))
  if (isShared || (user && !/\/(nologin|false)$/.test(platform().loginShell(serviceUser)))) {
    throw installFailed(
      `${serviceUser} cannot be the service's user: it is root, the owner, the agent or someone who can log in`,
      'Give --service-user a new name, and Postmaster creates it.',
    )
  }
  if (user && !before && (serviceUser === 'nobody' || attempt(['ps', '-U', String(user.uid), '-o', 'pid=']))) {
    throw installFailed(
      `${serviceUser} cannot be the service's user: other programs run as it, and could read the key`,
      'Give --service-user a new name, and Postmaster creates it.',
    )
  }
}

/** The record that this job leads to. */
export function recordFor(job: InstallJob, layout: Layout): InstallRecord {
  const before = readRecord(layout)
  const serviceUser = job.serviceUser ?? before?.serviceUser ?? platform().defaultUser
  const record: InstallRecord = {
    format: 1,
    serviceUser,
    group: `${serviceUser}-clients`,
    owner: before && findUser(before.owner) ? before.owner : job.owner,
    agentUsers: job.agentUsers ?? before?.agentUsers ?? [job.owner],
    createdUser: before?.createdUser || !findUser(serviceUser),
  }
  const unknown = membersOf(record).find((name) => !findUser(name))
  if (unknown !== undefined) {
    throw installFailed(`there is no user named "${unknown}"`, "Give --agent-user the agent's login name.")
  }
  checkServiceUser(record, before)
  return record
}

// Runs as root. The new program is complete and checked before the old one stops, and a vault is never replaced.
import {
  chmodSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {writeFileDurably} from '../common/files.js'
import {assertSafePlaces, type InstallJob, membersOf, recordFor, type Step} from './job.js'
import {type InstallRecord, installFailed, type Layout, layoutAt, readRecord} from './layout.js'
import {unpack} from './payload.js'
import {platform} from './platform.js'
import {assertSafeNode} from './runtime.js'
import {findUser, groupsOf, run, type User} from './system.js'
import {ensureRootDir, notOnlyRoots} from './trust.js'

export function staged(path: string): string {
  return `${path}.new`
}

/** The system's rm is safe against links that appear while it works, which Node's is not. */
export function removeTree(path: string): void {
  run(['rm', '-rf', '--', path])
}

function freshDir(path: string, mode: number): string {
  ensureRootDir(dirname(path))
  removeTree(path)
  mkdirSync(path, mode)
  return path
}

function publish(path: string, text: string): void {
  ensureRootDir(dirname(path))
  writeFileDurably(path, text)
  chmodSync(path, 0o644)
}

function serviceUserOf({serviceUser}: InstallRecord): User {
  return findUser(serviceUser) as User
}

function setUpUsers(layout: Layout, record: InstallRecord): void {
  const system = platform()
  const before = readRecord(layout)
  const members = membersOf(record)
  const isMember = (name: string): boolean => groupsOf(name).includes(record.group)
  const leaving = before ? membersOf(before).filter((name) => !members.includes(name) && isMember(name)) : []
  for (const name of leaving) system.setMember(record.group, name, false)
  // Before the user exists, so that an interrupted run still knows who created it.
  publish(layout.record, `${JSON.stringify(record, null, 2)}\n`)
  if (!findUser(record.serviceUser)) system.createUser(record.serviceUser, layout.home.dir)
  if (!system.groupId(record.group)) system.createGroup(record.group)
  for (const name of members) if (!isMember(name)) system.setMember(record.group, name, true)
}

async function receive(layout: Layout, record: InstallRecord, input: AsyncIterable<string>): Promise<void> {
  const program = freshDir(staged(layout.program), 0o755)
  const home = existsSync(layout.home.vault) ? undefined : freshDir(staged(layout.home.dir), 0o700)
  await unpack(input, {program, home})
  chmodSync(join(program, 'node'), 0o755)
  mkdirSync(join(program, 'bin'))
  writeFileSync(join(program, 'bin/postmaster'), `#!/bin/sh\nexec ${layout.node} ${layout.script} "$@"\n`, {
    mode: 0o755,
  })
  assertSafeNode(join(program, 'node'), serviceUserOf(record))
}

function swapProgram({prefix, program, launcher, link}: Layout): void {
  removeTree(program)
  renameSync(staged(program), program)
  // npm's own link is neither replaced nor shadowed, and a folder that Homebrew's user owns is left alone.
  const isTaken = lstatSync(link, {throwIfNoEntry: false}) || existsSync(`${prefix}/usr/bin/postmaster`)
  if (isTaken || notOnlyRoots(dirname(link))) return
  ensureRootDir(dirname(link))
  symlinkSync(launcher, link)
}

function withDescriptor(path: string, flags: number, use: (descriptor: number) => void): void {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | flags)
  try {
    use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Flushed, since the old copy is about to be erased. The folder itself changes hands last, so nobody can reach in before. */
function placeHome({home}: Layout, {uid, gid}: User): void {
  const dir = staged(home.dir)
  if (!existsSync(join(dir, 'vault.json'))) throw installFailed('no vault was handed over', 'Run the command again.')
  for (const entry of [...readdirSync(dir, {recursive: true, encoding: 'utf8'}), '.']) {
    withDescriptor(join(dir, entry), 0, (descriptor) => {
      fchownSync(descriptor, uid, gid)
      fsyncSync(descriptor)
    })
  }
  renameSync(dir, home.dir)
  withDescriptor(`${dirname(home.dir)}/`, 0, fsyncSync)
}

/** The service's user owns the home and could plant a link in it, so the folder is changed through its descriptor. */
function ownDir(path: string, uid: number, gid: number, mode: number): void {
  if (!lstatSync(path, {throwIfNoEntry: false})) mkdirSync(path, 0o700)
  withDescriptor(path, constants.O_DIRECTORY, (descriptor) => {
    fchownSync(descriptor, uid, gid)
    fchmodSync(descriptor, mode)
  })
}

function openSockets(layout: Layout, record: InstallRecord): void {
  const {uid, gid} = serviceUserOf(record)
  const {home} = layout
  ownDir(home.dir, uid, gid, 0o711)
  // Set-group-id: the sockets get the clients' group, which owns nothing else of the service's.
  ownDir(home.runDir, uid, platform().groupId(record.group) as number, 0o2711)
  const uids = membersOf(record).flatMap((name) => findUser(name)?.uid ?? [])
  platform().admitAtOnce(layout, uids)
}

function assertHomeIsUsable({home}: Layout, record: InstallRecord): void {
  const stat = lstatSync(home.dir, {throwIfNoEntry: false})
  if (!stat || (stat.isDirectory() && existsSync(home.vault) && stat.uid === findUser(record.serviceUser)?.uid)) return
  throw installFailed(
    `${home.dir} is in the way: it is not a folder of ${record.serviceUser}'s with a vault in it`,
    'Move it aside. If it is a restored backup, give it back to that user with `chown -R`.',
  )
}

export function installSteps(job: InstallJob): Step[] {
  const layout = layoutAt(job.prefix)
  assertSafePlaces(layout)
  const record = recordFor(job, layout)
  assertHomeIsUsable(layout, record)
  const system = platform()
  const isManaged = layout.prefix === ''
  const steps: (Step | false)[] = [
    {
      says: `Set up the user ${record.serviceUser}, and the group ${record.group} with ${membersOf(record).join(', ')} in it`,
      run: () => setUpUsers(layout, record),
    },
    {says: 'Copy the program, its runtime packages and Node', run: (input) => receive(layout, record, input)},
    isManaged && existsSync(layout.unit) && {says: 'Stop the running service', run: system.stop},
    {says: `Put them in ${layout.program}, where only root can write`, run: () => swapProgram(layout)},
    existsSync(layout.home.vault)
      ? {says: `Keep the data in ${layout.home.dir}`, run: () => removeTree(staged(layout.home.dir))}
      : {says: `Put the vault in ${layout.home.dir}`, run: () => placeHome(layout, serviceUserOf(record))},
    {says: `Open the sockets in ${layout.home.runDir} to that group`, run: () => openSockets(layout, record)},
    {says: `Write ${layout.unit}`, run: () => publish(layout.unit, system.unitText(layout, record))},
    isManaged && {
      says: `Have ${system.manager} start it now and at every boot`,
      run: () => system.start(layout, record),
    },
  ]
  return steps.filter((step) => step !== false)
}

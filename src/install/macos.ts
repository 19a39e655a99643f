import {closeSync, constants, fchownSync, openSync} from 'node:fs'
import {type InstallRecord, installFailed, LAUNCHD_LABEL, type Layout, serveCommand} from './layout.js'
import type {Platform} from './platform.js'
import {attempt, findUser, run} from './system.js'

const TARGET = `system/${LAUNCHD_LABEL}`
// Below 500 an account is hidden from the login window. Apple adds its own from 200 upward.
const SYSTEM_IDS = Array.from({length: 100}, (_, at) => 499 - at)

function unitText(layout: Layout, {serviceUser}: InstallRecord): string {
  const words = serveCommand(layout).map((word) => `    <string>${word}</string>`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LAUNCHD_LABEL}</string>
  <key>UserName</key><string>${serviceUser}</string>
  <key>ProgramArguments</key>
  <array>
${words.join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>Umask</key><integer>${0o077}</integer>
  <key>HardResourceLimits</key><dict><key>Core</key><integer>0</integer></dict>
  <key>SoftResourceLimits</key><dict><key>NumberOfFiles</key><integer>4096</integer></dict>
  <key>StandardOutPath</key><string>${layout.log}</string>
  <key>StandardErrorPath</key><string>${layout.log}</string>
</dict>
</plist>
`
}

function attribute(path: string, key: string): string | undefined {
  return attempt(['dscl', '.', '-read', path, key])?.split(/\s+/).at(-1)
}

function freeId(directory: string, key: string): string {
  const taken = new Set(run(['dscl', '.', '-list', directory, key]).match(/\d+$/gm))
  const id = SYSTEM_IDS.map(String).find((candidate) => !taken.has(candidate))
  if (id) return id
  throw installFailed('every system id from 400 to 499 is taken', 'Name an existing user with --service-user.')
}

function groupId(group: string): number | undefined {
  return Number(attribute(`/Groups/${group}`, 'PrimaryGroupID')) || undefined
}

function createGroup(group: string): void {
  run(['dseditgroup', '-o', 'create', '-i', freeId('/Groups', 'PrimaryGroupID'), group])
}

function deleteGroup(group: string): void {
  run(['dseditgroup', '-o', 'delete', group])
}

function createUser(user: string, homeDir: string): void {
  if (!groupId(user)) createGroup(user)
  // The id comes last, so that an interrupted user does not yet count as existing.
  const attributes = {
    UserShell: '/usr/bin/false',
    NFSHomeDirectory: homeDir,
    Password: '*',
    IsHidden: '1',
    PrimaryGroupID: String(groupId(user)),
    UniqueID: freeId('/Users', 'UniqueID'),
  }
  for (const [key, value] of Object.entries(attributes)) run(['dscl', '.', '-create', `/Users/${user}`, key, value])
}

function start(layout: Layout, {serviceUser}: InstallRecord): void {
  const log = openSync(layout.log, constants.O_WRONLY | constants.O_CREAT | constants.O_NOFOLLOW, 0o600)
  fchownSync(log, findUser(serviceUser)?.uid ?? 0, 0)
  closeSync(log)
  run(['launchctl', 'enable', TARGET])
  run(['launchctl', 'bootstrap', 'system', layout.unit])
}

function stop(): void {
  attempt(['launchctl', 'bootout', TARGET])
  // bootout returns before the daemon has ended.
  for (let waits = 0; waits < 30 && attempt(['launchctl', 'print', TARGET]) !== undefined; waits++) run(['sleep', '1'])
}

export const macos: Platform = {
  manager: 'launchd',
  defaultUser: '_postmaster',
  hints: {
    start: `sudo launchctl bootstrap system /Library/LaunchDaemons/${LAUNCHD_LABEL}.plist`,
    stop: `sudo launchctl bootout ${TARGET}`,
    log: 'sudo tail /var/log/postmaster.log',
  },
  isManagerRunning: () => true,
  unitText,
  groupId,
  loginShell: (user) => attribute(`/Users/${user}`, 'UserShell') ?? '',
  createGroup,
  createUser,
  setMember: (group, user, isMember) =>
    void run(['dseditgroup', '-o', 'edit', isMember ? '-a' : '-d', user, '-t', 'user', group]),
  deleteGroup,
  deleteUser(user) {
    run(['dscl', '.', '-delete', `/Users/${user}`])
    if (groupId(user)) deleteGroup(user)
  },
  // macOS looks a group's members up at each access.
  admitAtOnce: () => {},
  start,
  stop,
  forget: () => {},
}

import type {InstallRecord, Layout} from './layout.js'
import {linux} from './linux.js'
import {macos} from './macos.js'

/** What differs between systemd on Linux and launchd on macOS. */
export interface Platform {
  manager: string
  defaultUser: string
  hints: {start: string; stop: string; log: string}
  isManagerRunning(): boolean
  unitText(layout: Layout, record: InstallRecord): string
  groupId(group: string): number | undefined
  loginShell(user: string): string
  createGroup(group: string): void
  createUser(user: string, homeDir: string): void
  setMember(group: string, user: string, isMember: boolean): void
  deleteGroup(group: string): void
  deleteUser(user: string): void
  /** Lets these users' running programs, which lack the new group, open the sockets. */
  admitAtOnce(layout: Layout, uids: number[]): void
  /** Starts it now and at every boot. */
  start(layout: Layout, record: InstallRecord): void
  stop(): void
  forget(): void
}

export function platform(): Platform {
  return process.platform === 'darwin' ? macos : linux
}

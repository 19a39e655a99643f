// Root writes only where no other user can put a link or swap a folder.
import {existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, type Stats} from 'node:fs'
import {dirname, resolve} from 'node:path'
import {installFailed} from './layout.js'

export const STICKY = 0o1000

function isOpen({mode, gid}: Stats): boolean {
  return (mode & 0o002) !== 0 || ((mode & 0o020) !== 0 && gid !== 0)
}

/** In a sticky folder such as /tmp, others can add entries but cannot replace root's. */
function weakStep(path: string, mayBeSticky: boolean): string | undefined {
  const stat = lstatSync(path, {throwIfNoEntry: false})
  const above = path === '/' ? undefined : weakStep(dirname(path), stat !== undefined)
  if (above || !stat) return above
  if (stat.uid !== 0) return path
  if (stat.isSymbolicLink()) return weakStep(resolve(realpathSync(dirname(path)), readlinkSync(path)), mayBeSticky)
  return isOpen(stat) && !(mayBeSticky && stat.mode & STICKY) ? path : undefined
}

/** The first part of `path` that a user other than root could change or create. */
export function notOnlyRoots(path: string): string | undefined {
  return weakStep(path, false)
}

export function assertOnlyRoots(path: string): void {
  const weak = notOnlyRoots(path)
  if (!weak) return
  throw installFailed(
    `a user other than root can change ${weak}, and with it the service's files`,
    'Make that folder belong to root and writable by nobody else. A --prefix must be such a folder too.',
  )
}

export function ensureRootDir(path: string): void {
  if (!existsSync(path)) {
    ensureRootDir(dirname(path))
    mkdirSync(path, 0o755)
  }
  assertOnlyRoots(path)
}

/** These files, then every folder above them. */
export function withFolders(files: string[]): string[] {
  const paths = new Set(files)
  for (const path of paths) paths.add(dirname(path))
  return [...paths]
}

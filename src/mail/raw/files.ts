import {readdir, realpath, stat} from 'node:fs/promises'
import {join} from 'node:path'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {type MailFile, readSavedFile} from './saved.js'

export type {MailFile}

/** A file in a folder that gave no mail. */
export interface Skipped {
  file: string
  refusal: Refusal
  /** Whether its name says that it holds mail. */
  namedAsMail: boolean
}

const MAIL_NAME = /\.(?:emlx?|mbox|mbx|msg)$/i
/** What desktops and version control leave in folders. */
const LITTER = /^(?:\.DS_Store|\._.*|__MACOSX|Thumbs\.db|desktop\.ini|\.git)$/i
const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
}

/**
 * The mail in .eml files, mbox files and folders of them. A path that gives no mail is refused before any is read.
 * In a folder, `onSkipped` hears of each such file; by default, one named as mail is refused and others are passed over.
 */
export async function* readMailFiles(paths: string[], onSkipped = refuseIfNamedAsMail): AsyncGenerator<MailFile> {
  for (const path of paths) await assertReadable(path)
  for (const path of paths) yield* (await stat(path)).isDirectory() ? readFolder(path, onSkipped) : readSavedFile(path)
}

function refuseIfNamedAsMail({refusal, namedAsMail}: Skipped): void {
  if (namedAsMail) throw refusal
}

async function assertReadable(path: string): Promise<void> {
  try {
    const kind = await stat(path)
    if (kind.isDirectory()) await readdir(path)
    // A pipe can be read only once.
    if (kind.isFile()) for await (const _first of readSavedFile(path)) break
  } catch (error) {
    throw asRefusal(path, error)
  }
}

async function* readFolder(folder: string, onSkipped: (skipped: Skipped) => void): AsyncGenerator<MailFile> {
  const visited = new Set<string>()
  const pending = [folder]
  let found = 0
  for (let file = pending.pop(); file !== undefined; file = pending.pop()) {
    try {
      const kind = await stat(file)
      if (kind.isDirectory()) for (const entry of (await unvisitedEntries(file, visited)).reverse()) pending.push(entry)
      if (!kind.isFile()) continue
      yield* readSavedFile(file)
      found++
    } catch (error) {
      const namedAsMail = MAIL_NAME.test(file)
      onSkipped({file, refusal: asRefusal(file, error), namedAsMail})
      if (namedAsMail) found++
    }
  }
  if (found === 0) throw new Refusal('BAD_FILE', `${folder} holds no mail`, 'Give a folder of .eml or mbox files.')
}

/** Links are followed, so each folder is entered only once. */
async function unvisitedEntries(folder: string, visited: Set<string>): Promise<string[]> {
  const real = await realpath(folder)
  if (visited.has(real)) return []
  visited.add(real)
  const names = (await readdir(folder)).filter((name) => !LITTER.test(name))
  return names.sort(new Intl.Collator('en', {numeric: true}).compare).map((name) => join(folder, name))
}

function asRefusal(path: string, error: unknown): Refusal {
  if (isRefusal(error)) return error
  const {code} = error as NodeJS.ErrnoException
  if (!code) throw error
  return new Refusal('BAD_FILE', `cannot read ${path}: ${CAUSES[code] ?? code}`, 'Check the path and its permissions.')
}

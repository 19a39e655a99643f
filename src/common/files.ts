import {closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs'
import {dirname} from 'node:path'
import {Refusal} from './refusal.js'

export function errorCode(error: unknown): string {
  return String((error as {code?: unknown} | undefined)?.code ?? '')
}

export function storageFailure(what: string, error: unknown): Refusal {
  return new Refusal(
    'STORAGE_FAILED',
    `${what} could not be written (${errorCode(error) || 'unknown cause'})`,
    "Check the free space and the permissions of Postmaster's home.",
  )
}

function withFile(path: string, flags: string, use: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags, 0o600)
  try {
    use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** After a crash or a full disk the file holds either its old or its new content. */
export function writeFileDurably(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.tmp`
  try {
    rmSync(temporary, {force: true})
    withFile(temporary, 'wx', (descriptor) => {
      writeFileSync(descriptor, content)
      fsyncSync(descriptor)
    })
    renameSync(temporary, path)
    withFile(dirname(path), 'r', fsyncSync)
  } catch (error) {
    throw storageFailure(path, error)
  }
}

export function readJsonIfValid(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'))
  } catch {
    return undefined
  }
}

// Looks for a secret in the agent's configuration. Finding none proves nothing, but finding one settles it.
import {opendirSync, readFileSync, statSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {errorCode} from '../../common/files.js'
import {Refusal} from '../../common/refusal.js'

const MAX_FILE_BYTES = 20 * 1024 * 1024
const MAX_FILES = 5000
const MAX_DEPTH = 3
const SKIPPED = new Set(['node_modules', '.git'])

function usualPlaces(): string[] {
  const {OPENCLAW_CONFIG_PATH: config, OPENCLAW_STATE_DIR: state} = process.env
  const inHome = ['.openclaw', '.claude.json', '.claude/settings.json'].map((name) => join(homedir(), name))
  return [config, state, ...inHome, '.env', '.mcp.json'].filter((place): place is string => Boolean(place))
}

function entriesOf(folder: string, most: number): string[] {
  const names: string[] = []
  const dir = opendirSync(folder)
  for (let entry = dir.readSync(); entry && names.length < most; entry = dir.readSync()) names.push(entry.name)
  dir.closeSync()
  return names.filter((name) => !SKIPPED.has(name)).map((name) => join(folder, name))
}

/** Nearest the top first, which is where configuration lives. `strict` refuses a place that cannot be read. */
function fileHolding(secret: string, place: string, strict: boolean): string | undefined {
  const queue = [{path: place, depth: 0}]
  for (const {path, depth} of queue) {
    try {
      const stats = statSync(path)
      if (stats.isFile() && (stats.size <= MAX_FILE_BYTES || depth === 0)) {
        const bytes = readFileSync(path)
        if (bytes.includes(secret) || bytes.includes(secret.split('').join('\0'))) return path
      } else if (stats.isDirectory() && depth < MAX_DEPTH) {
        for (const entry of entriesOf(path, MAX_FILES - queue.length)) queue.push({path: entry, depth: depth + 1})
      }
    } catch (error) {
      if (!strict || depth > 0) continue
      const cause = `${place} cannot be read (${errorCode(error)})`
      throw new Refusal('BAD_FILE', cause, 'Give --agent-config a file or folder that this user can read.')
    }
  }
  return undefined
}

/** `what` names the secret, and `next` says how to get one that the agent lacks. */
export function refuseIfAgentHas(
  secret: string,
  {what, next}: {what: string; next: string},
  named: string[] = [],
): void {
  const variable = Object.keys(process.env).find((name) => process.env[name]?.includes(secret))
  let found = variable && `the environment variable ${variable}`
  for (const place of named) found ??= fileHolding(secret, place, true)
  for (const place of usualPlaces()) found ??= fileHolding(secret, place, false)
  if (found) throw new Refusal('DENIED', `this ${what} is in ${found}, where the agent can read it`, next)
}

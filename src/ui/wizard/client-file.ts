// The OAuth client that the owner downloads from Google Cloud. No message repeats its content.
import {existsSync, readdirSync, readFileSync, statSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {fileURLToPath} from 'node:url'
import type {GoogleClient} from '../../client/wire/areas/accounts.js'
import {errorCode} from '../../common/files.js'
import {Refusal} from '../../common/refusal.js'

const MAX_BYTES = 64 * 1024
const DOWNLOAD =
  'Create a "Desktop app" client at https://console.cloud.google.com/auth/clients and choose Download JSON.'

function badFile(cause: string, hint: string = DOWNLOAD): Refusal {
  return new Refusal('BAD_FILE', cause, hint)
}

/** A path as it is typed, pasted or dragged into a terminal: with ~, quotes, escapes or as a file: address. */
function typedPath(typed: string): string {
  const text = typed.trim()
  if (existsSync(text)) return text
  const path = /^(['"]).*\1$/.test(text) ? text.slice(1, -1).replaceAll("'\\''", "'") : text.replace(/\\(.)/g, '$1')
  return path.startsWith('file:///') ? fileURLToPath(path) : path.replace(/^(~|\$HOME)(?=\/|$)/, homedir)
}

interface ClientFile {
  installed?: {client_id?: unknown; client_secret?: unknown}
  web?: unknown
  type?: unknown
  refresh_token?: unknown
}

function parseJson(text: string): ClientFile | null {
  try {
    return JSON.parse(text.trim())
  } catch {
    throw badFile(
      'that is not valid JSON in UTF-8: it is empty, cut short or edited',
      'Give the file as Google saved it. Pasted, it must be on one line.',
    )
  }
}

function parseClient(text: string): GoogleClient {
  const json = parseJson(text)
  if (json?.web) throw badFile('that client is a "Web application", which cannot sign in from a terminal')
  if (json?.type === 'service_account') throw badFile('that is a service-account key, not an OAuth client')
  if (json?.refresh_token) throw badFile("that is another program's saved sign-in, not an OAuth client")
  const {client_id: clientId, client_secret: clientSecret} = json?.installed ?? {}
  if (typeof clientId !== 'string' || !clientId.trim()) throw badFile('that JSON holds no OAuth client')
  if (typeof clientSecret !== 'string' || !clientSecret.trim()) {
    throw badFile(
      'that client has no secret: Google includes it only in the download made when the secret is created',
      `Add a new secret to the client and download that. Or: ${DOWNLOAD}`,
    )
  }
  return {clientId: clientId.trim(), clientSecret: clientSecret.trim()}
}

function readSmallFile(path: string): string {
  const stat = statSync(path)
  if (stat.isDirectory()) throw badFile(`${path} is a folder`, 'Name the client_secret_….json file in it.')
  if (!stat.isFile() || stat.size > MAX_BYTES) throw badFile(`${path} is not a small file, as an OAuth client is`)
  return readFileSync(path, 'utf8')
}

/** `typed` is the file's path, or its content: over SSH the download is on another machine. */
export function readClient(typed: string): GoogleClient {
  if (typed.trim().startsWith('{')) return parseClient(typed)
  try {
    return parseClient(readSmallFile(typedPath(typed)))
  } catch (error) {
    if (error instanceof Refusal) throw error
    const cause =
      errorCode(error) === 'ENOENT' ? 'there is no such file' : `that file cannot be read (${errorCode(error)})`
    throw badFile(cause, "Give the downloaded file's path, or paste its content.")
  }
}

/** The newest client file in the Downloads folder. */
export function downloadedClient(): string | undefined {
  const dir = join(homedir(), 'Downloads')
  try {
    return readdirSync(dir)
      .filter((name) => /^client_secret.*\.json$/.test(name))
      .map((name) => join(dir, name))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0]
  } catch {
    return undefined
  }
}

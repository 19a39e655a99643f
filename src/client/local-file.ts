// Files that a command's own user names. The MCP server never imports this.
import {createReadStream} from 'node:fs'
import {errorCode} from '../common/files.js'
import {Refusal} from '../common/refusal.js'

/** Reads a file, a pipe, or standard input for `-`, and stops at the limit. */
export async function readBounded(path: string, maxMegabytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let room = maxMegabytes * 1024 * 1024
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      room -= chunk.length
      if (room < 0) break
      chunks.push(chunk)
    }
  } catch (error) {
    throw unreadable(path, errorCode(error))
  }
  if (room < 0) throw new Refusal('TOO_LARGE', `${path} is over ${maxMegabytes} MB`, 'Check that it is the right file.')
  return Buffer.concat(chunks)
}

function unreadable(path: string, code: string): Refusal {
  const cause = code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`
  return new Refusal(
    code === 'EACCES' ? 'DENIED' : 'BAD_FILE',
    `${path} ${cause}`,
    'Check the path and its permissions.',
  )
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBounded(path, 1)
  try {
    return new TextDecoder('utf-8', {fatal: true}).decode(bytes)
  } catch {
    throw new Refusal('BAD_FILE', `${path} is not UTF-8 text`, 'Save it again with the UTF-8 encoding.')
  }
}

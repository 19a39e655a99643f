// Runs in the daemon, so it parses nothing that a sender wrote: a child process without credentials does.
import {type ChildProcess, spawn} from 'node:child_process'
import {once} from 'node:events'
import {createRequire} from 'node:module'
import {sep} from 'node:path'
import type {Readable} from 'node:stream'
import {packagePath} from '../../common/package.js'
import {Refusal} from '../../common/refusal.js'
import {type Attachment, type Extracted, tooLarge, unreadable} from '../../mail/attachments/types.js'
import {type Caps, type Job, REPLY_DESCRIPTOR, type Reply} from './protocol.js'

export type {Attachment, Extracted}

const CAPS: Caps = {seconds: 20, megabytes: 512}
/** Gmail accepts no larger mail. */
export const MAX_ATTACHMENT_BYTES = 50 * 2 ** 20
const MAX_REPLY_BYTES = 16 * 2 ** 20
const MAX_RUNNING = 2
const MAX_WAITING = 32

let running = 0
const waiting: (() => void)[] = []

/** The text of an attachment, or an attached mail in Gmail's shape. Neither is scrubbed yet. */
export async function extractAttachment(attachment: Attachment, caps = CAPS): Promise<Extracted> {
  if (attachment.bytes.length > MAX_ATTACHMENT_BYTES) throw tooLarge('the attachment is over 50 MB')
  await takeTurn()
  try {
    const reply = await runExtractor(attachment, caps)
    if ('extracted' in reply) return reply.extracted
    throw (reply.refusal.code === 'TOO_LARGE' ? tooLarge : unreadable)(reply.refusal.message)
  } finally {
    passTurn()
  }
}

async function takeTurn(): Promise<void> {
  if (waiting.length >= MAX_WAITING)
    throw new Refusal('BUSY', 'too many attachments are being read', 'Try again shortly.', 5)
  if (running < MAX_RUNNING) running++
  else await new Promise<void>((resolve) => waiting.push(resolve))
}

function passTurn(): void {
  const next = waiting.shift()
  if (next) next()
  else running--
}

async function runExtractor({bytes, filename, mimeType, charset}: Attachment, caps: Caps): Promise<Reply> {
  const deadline = AbortSignal.timeout(caps.seconds * 1000)
  const child = spawn(process.execPath, nodeArguments(caps), {
    env: {},
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
  })
  const stop = (): boolean => child.kill('SIGKILL')
  deadline.addEventListener('abort', stop)
  // A child that dies early closes the pipe, and its exit says why.
  child.stdin?.on('error', () => {})
  child.stdin?.write(`${JSON.stringify({filename, mimeType, charset, caps} satisfies Job)}\n`)
  child.stdin?.end(bytes)
  const [output, [code, signal]] = await Promise.all([readReply(child), once(child, 'exit')]).finally(stop)
  if (code === 0) return JSON.parse(output)
  if (deadline.aborted) throw unreadable(`reading the attachment took over ${caps.seconds} seconds`)
  throw unreadable(
    signal ? `reading the attachment needs over ${caps.megabytes} MB of memory` : 'the reader failed on this file',
  )
}

async function readReply(child: ChildProcess): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of child.stdio[REPLY_DESCRIPTOR] as Readable) {
    size += chunk.length
    if (size > MAX_REPLY_BYTES) throw tooLarge('the attachment holds over 16 MB of text')
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString()
}

/** The child runs as the daemon's user, so Node's permission model keeps it to the program's own files. */
function nodeArguments({megabytes}: Caps): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  const [librariesParent] = createRequire(import.meta.url)
    .resolve('mammoth')
    .split(`${sep}node_modules${sep}`)
  const readable = new Set([
    ...['dist', 'node_modules'].map((name) => packagePath(name)),
    `${librariesParent}${sep}node_modules`,
  ])
  return [
    permission,
    ...Array.from(readable, (folder) => `--allow-fs-read=${folder}`),
    '--allow-worker',
    '--disallow-code-generation-from-strings',
    // Above the watchdog's cap, so that the child is never ended by an abort, which could dump core.
    `--max-old-space-size=${2 * megabytes}`,
    packagePath('dist', 'daemon', 'attachments', 'extractor.entry.js'),
  ]
}

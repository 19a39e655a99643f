import {MAX_MAIL_BYTES} from './split.js'

/** RFC 4155's "From sender date" line. A header has to follow, since not every program escapes body lines. */
const SEPARATOR =
  /^From (?:[^\n]{0,400}(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [\w ]{5,12} \d\d?:\d\d[^\n]{0,60}|(?:-|MAILER-DAEMON|\S{1,64}@\S{1,190})? ?\r?)\n(?:\r?\n)?>?[!-9;-~]{1,100}:/
const LOOKAHEAD = 1024
const FROM = Buffer.from('\nFrom ')

/** Gathers one message. Past the size limit it keeps just enough to be refused, so memory stays bounded. */
class Gathered {
  private chunks: Buffer[] = []
  private size = 0

  add(chunk: Buffer): void {
    if (this.size > MAX_MAIL_BYTES + LOOKAHEAD) return
    this.chunks.push(chunk)
    this.size += chunk.length
  }

  take(): Buffer {
    const whole = Buffer.concat(this.chunks)
    this.chunks = []
    this.size = 0
    return whole
  }
}

export async function gather(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const message = new Gathered()
  for await (const chunk of chunks) message.add(chunk)
  return message.take()
}

/** The entries of an mbox, each still led by its "From " line. */
export async function* splitMbox(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const entry = new Gathered()
  let held: Buffer = Buffer.alloc(0)
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk])
    const decided = Math.max(0, held.length - LOOKAHEAD)
    yield* cutEntries(held, decided, entry)
    held = held.subarray(decided)
  }
  yield* cutEntries(held, held.length, entry)
  yield entry.take()
}

function* cutEntries(bytes: Buffer, end: number, entry: Gathered): Generator<Buffer> {
  let start = 0
  for (let at = bytes.indexOf(FROM); at >= 0 && at < end; at = bytes.indexOf(FROM, at + 1)) {
    if (!SEPARATOR.test(bytes.toString('latin1', at + 1, at + LOOKAHEAD))) continue
    entry.add(bytes.subarray(start, at + 1))
    yield entry.take()
    start = at + 1
  }
  entry.add(bytes.subarray(start, end))
}

/** Undoes what the mbox added: one `>` before each quoted "From ", and the empty line after the message. */
export function unescapeEntry(entry: Buffer): Buffer {
  const padding = /\n(\r?\n)$/.exec(entry.toString('latin1', entry.length - 3))?.[1]?.length ?? 0
  const message = entry.subarray(0, entry.length - padding)
  if (!message.includes('>From ')) return message
  return Buffer.from(message.toString('latin1').replace(/\n>(>*From )/g, '\n$1'), 'latin1')
}

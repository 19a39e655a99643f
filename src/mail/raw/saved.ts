import {createReadStream} from 'node:fs'
import {Readable} from 'node:stream'
import iconv from 'iconv-lite'
import {Refusal} from '../../common/refusal.js'
import {headerValue} from '../address.js'
import {decodeHeader} from './headers.js'
import {gather, splitMbox, unescapeEntry} from './mbox.js'
import {formatOf, isUtf16, startsLikeMail, withoutLeadingLitter} from './sniff.js'

export interface MailFile {
  /** The path, followed by `#N` for the Nth message of an mbox. */
  file: string
  raw: Buffer
  /** Google Takeout's label names, such as `Inbox`, `Unread` and `Category Updates`. */
  labels?: string[]
  /** Takeout's thread id, in the hexadecimal form that Gmail's API uses. */
  threadId?: string
  /** When an mbox says that the mail arrived. */
  date?: Date
}

interface Peeked {
  head: Buffer
  chunks: AsyncIterable<Buffer>
}

const FROM_LINE = /^>?From (?!\s*:)[^\n]*\n\s*/
/** Apple Mail's .emlx starts with the length of the message, and ends with a property list. */
const EMLX_LENGTH = /^(\d{1,10}) *\n/
const TAKEOUT_HEADER = /^x-(?:gmail-labels|gm-thrid):.*(?:\r?\n[ \t].*)*/gim
const LABEL = /\s*(?:"((?:[^"]|"")*)"|([^,]+))/g

/** The messages of one file, which may be a pipe. A file that holds none is refused with what it is instead. */
export async function* readSavedFile(file: string): AsyncGenerator<MailFile> {
  const stream = createReadStream(file, {highWaterMark: 2 ** 18})
  try {
    const {head, chunks} = await asMailBytes(await peek(stream))
    assertMail(file, head)
    if (!FROM_LINE.test(head.toString('latin1', 0, 1024)) || /\.eml$/i.test(file)) {
      yield describe(file, await gather(chunks))
      return
    }
    let count = 0
    for await (const entry of splitMbox(chunks)) yield describe(`${file}#${++count}`, unescapeEntry(entry))
  } finally {
    stream.destroy()
  }
}

async function peek(source: AsyncIterable<Buffer>, trim = (head: Buffer): Buffer => head): Promise<Peeked> {
  const rest = source[Symbol.asyncIterator]()
  const head = trim((await rest.next()).value ?? Buffer.alloc(0))
  async function* chunks(): AsyncGenerator<Buffer> {
    yield head
    yield* {[Symbol.asyncIterator]: () => rest}
  }
  return {head, chunks: chunks()}
}

/** Undoes what saving did: UTF-16 from a Windows shell, bare CR line ends, litter before the first header. */
function asMailBytes({head, chunks}: Peeked): Promise<Peeked> {
  let bytes = isUtf16(head) ? fromUtf16(chunks) : chunks
  if (head.includes('\r') && !head.includes('\n')) bytes = Readable.from(bytes).map(withLineFeeds)
  return peek(bytes, withoutLeadingLitter)
}

async function* fromUtf16(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const decoder = iconv.getDecoder('utf-16')
  for await (const chunk of chunks) yield Buffer.from(decoder.write(chunk))
  yield Buffer.from(decoder.end() ?? '')
}

function withLineFeeds(chunk: Buffer): Uint8Array {
  return chunk.map((byte) => (byte === 0x0d ? 0x0a : byte))
}

function assertMail(file: string, head: Buffer): void {
  const format = head.length === 0 ? 'empty' : formatOf(head)
  if (!format && startsLikeMail(withoutFromLine(head).raw)) return
  const hint = /archive/.test(format ?? '')
    ? 'Unpack it, and give the .mbox or .eml files inside.'
    : 'Give .eml or mbox files. In Gmail, choose "Download message" in the menu of a mail.'
  throw new Refusal('BAD_FILE', `${file} is not mail: it ${format ? `is ${format}` : 'has no mail headers'}`, hint)
}

function withoutFromLine(saved: Buffer): {raw: Buffer; fromLine: string} {
  const head = saved.toString('latin1', 0, 1024)
  const [lengthLine, length] = EMLX_LENGTH.exec(head) ?? []
  if (lengthLine) return {raw: saved.subarray(lengthLine.length, lengthLine.length + Number(length)), fromLine: ''}
  const fromLine = FROM_LINE.exec(head)?.[0] ?? ''
  return {raw: saved.subarray(fromLine.length), fromLine}
}

function describe(file: string, saved: Buffer): MailFile {
  const {raw, fromLine} = withoutFromLine(saved)
  const [headerBlock = ''] = raw.toString('latin1', 0, 2 ** 14).split(/\n\r?\n/, 1)
  const headers = (headerBlock.match(TAKEOUT_HEADER) ?? []).flatMap((line) => decodeHeader(line, ''))
  const [labels, thread] = [headerValue(headers, 'x-gmail-labels'), headerValue(headers, 'x-gm-thrid')]
  const date = arrivalOf(fromLine)
  return {
    file,
    raw,
    ...(labels && {labels: splitLabels(labels)}),
    ...(/^\d{1,20}$/.test(thread) && {threadId: BigInt(thread).toString(16)}),
    ...(date && {date}),
  }
}

function splitLabels(header: string): string[] {
  return Array.from(header.matchAll(LABEL), ([, inQuotes, bare = '']) => inQuotes?.replaceAll('""', '"') ?? bare.trim())
}

/** The line's time is UTC (RFC 4155) unless it names an offset, as Takeout's does. */
function arrivalOf(fromLine: string): Date | undefined {
  const [, day, time, offset = '+0000', year] =
    /(\w{3} +\d\d?) (\d\d:\d\d:\d\d) (?:([+-]\d{4}) )?(\d{4})/.exec(fromLine) ?? []
  const date = new Date(`${day} ${year} ${time} ${offset}`)
  return day && !Number.isNaN(date.getTime()) ? date : undefined
}

import {buffer} from 'node:stream/consumers'
import {type MimeNode, Splitter, type SplitterChunk} from '@zone-eu/mailsplit'
import {Refusal} from '../../common/refusal.js'
import {FIELD_NAME} from './headers.js'

export const MAX_MAIL_BYTES = 100 * 2 ** 20
export const MAX_PARTS = 1000
export const MAX_DEPTH = 50

/** A MIME part before decoding. A multipart's `chunks` are what lies between its children. */
export interface RawPart {
  node: MimeNode
  chunks: Buffer[]
  children: RawPart[]
}

export function tooLarge(cause: string): Refusal {
  return new Refusal('TOO_LARGE', `the mail ${cause}`, 'Open it in Gmail or another mail program.')
}

/** The part tree of one message. Attached messages stay whole, since they may be transfer-encoded. */
export async function splitMessage(raw: Buffer): Promise<RawPart> {
  const parts = new Map<unknown, RawPart>()
  const splitter = new Splitter({ignoreEmbedded: true, maxChildNodes: MAX_PARTS})
  splitter.end(raw.length > 0 ? raw : '\n')
  try {
    for await (const chunk of splitter as AsyncIterable<SplitterChunk>) {
      if (chunk.type === 'node') addPart(parts, chunk as MimeNode)
      else if (chunk.type === 'body' || chunk.node.multipart) parts.get(chunk.node)?.chunks.push(chunk.value)
    }
  } catch (error) {
    if ((error as {code?: string}).code !== 'EMAXLEN') throw error
    throw tooLarge(`has over ${MAX_PARTS} parts or over 1 MB of headers`)
  }
  return parts.values().next().value as RawPart
}

function addPart(parts: Map<unknown, RawPart>, node: MimeNode): void {
  const part = {node, chunks: [], children: []}
  parts.set(node, part)
  parts.get(node.parentNode)?.children.push(part)
}

/** The part's bytes with the transfer encoding removed, however its name is quoted or spelt. */
export async function contentOf({node, chunks}: RawPart): Promise<Buffer> {
  const bytes = Buffer.concat(chunks)
  const declared = node.encoding || ''
  if (/base.?64/.test(declared)) node.encoding = 'base64'
  else if (/quoted.?printable/.test(declared)) node.encoding = 'quoted-printable'
  else return bytes
  const mayHoldProse = node.encoding === 'base64' && /^text\//.test(node.contentType || '')
  const end = mayHoldProse ? endOfBase64(bytes) : bytes.length
  return Buffer.concat([await buffer(node.getDecoder().end(bytes.subarray(0, end))), bytes.subarray(end)])
}

/** Mailing lists append plain footers to base64, and some mailers declare it without using it. */
function endOfBase64(bytes: Buffer): number {
  const prose = /^--|[a-z][,.:]? [a-z]{1,15}[ ,.:]|<[a-z/!]/im.exec(bytes.toString('latin1'))
  if (!prose) return bytes.length
  const lineBreak = bytes.lastIndexOf('\n', prose.index)
  return Math.max(0, bytes[lineBreak - 1] === 0x0d ? lineBreak - 1 : lineBreak)
}

/** Restores the empty line after the headers: before a boundary, or before lines that no header follows. */
export function withEmptyLine(raw: Buffer): Buffer {
  const [block = ''] = raw.toString('latin1', 0, 2 ** 16).split(/^\r?\n|(?<=\n)\r?\n/, 1)
  const lines = block.split(/(?<=\n)(?![ \t])/)
  const boundary = lines.findIndex((line) => line.startsWith('--'))
  const body = boundary > 0 ? boundary : lines.findLastIndex((line) => FIELD_NAME.test(line)) + 1
  if (body === lines.length || block.length === 0 || block.length === 2 ** 16) return raw
  const at = lines.slice(0, body).join('').length
  return Buffer.concat([raw.subarray(0, at), Buffer.from('\r\n'), raw.subarray(at)])
}

export function headerLines({node}: RawPart): string[] {
  return node.headers ? node.headers.getList().map(({line}) => line) : []
}

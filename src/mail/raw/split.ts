import {type MimeNode, Splitter, type SplitterChunk} from '@zone-eu/mailsplit'
import {Refusal} from '../../common/refusal.js'
import {partStarts, withMendedHeaders, withUsualLineEnds} from './repair.js'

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
  const message = withMendedHeaders(withUsualLineEnds(raw), [0])
  const parts = await splitParts(message)
  const boundaries = new Set(parts.flatMap(({node}) => boundaryOf(node) || []))
  const mended = withMendedHeaders(message, partStarts(message, boundaries, MAX_PARTS))
  return (mended === message ? parts : await splitParts(mended))[0] as RawPart
}

export function boundaryOf(node: MimeNode | false): string {
  return node ? String(node._boundary || '') : ''
}

async function splitParts(raw: Buffer): Promise<RawPart[]> {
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
  return [...parts.values()]
}

function addPart(parts: Map<unknown, RawPart>, node: MimeNode): void {
  const part = {node, chunks: [], children: []}
  parts.set(node, part)
  parts.get(node.parentNode)?.children.push(part)
}

export function headerLines({node}: RawPart): string[] {
  return node.headers ? node.headers.getList().map(({line}) => line) : []
}

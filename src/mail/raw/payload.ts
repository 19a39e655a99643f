import {isUtf8} from 'node:buffer'
import {sha256} from '../../common/canonical.js'
import {missingBodyParts} from '../text/parts.js'
import type {MailPart} from '../types.js'
import {decodeCharset, fillBody, htmlCharset} from './charset.js'
import {decodeHeader, decodeRawBytes} from './headers.js'
import {startsLikeMail, withoutLeadingLitter} from './sniff.js'
import {
  boundaryOf,
  headerLines,
  MAX_DEPTH,
  MAX_MAIL_BYTES,
  MAX_PARTS,
  type RawPart,
  splitMessage,
  tooLarge,
} from './split.js'
import {contentOf} from './transfer.js'

export {decodeCharset}

export interface ParsedMail {
  payload: MailPart
  /** The bytes of every part that has an `attachmentId`, by part id. */
  attachments: Map<string, Buffer>
}

/** What is shared by all parts of a mail, attached mail included. */
interface Walk {
  attachments: Map<string, Buffer>
  parts: number
  bytesSplit: number
}

interface Place {
  partId: string
  depth: number
  /** The charset of the message's text, for headers that name none. */
  charset: string
  walk: Walk
}

const MEDIA_TYPE = /^([\w.+-]+) ?\/ ?([\w.+-]+)/
const CHARSET = /\bcharset ?[=:] ?"?([^\s;"]+)/i
const ATTACHED_MAIL = /^message\/(?:rfc822|global|news)$/
const INLINE_TEXT = /^(?:text|message)\//
const DELIMITER = /^--([!#-[\]-~][ !#-[\]-~]{0,200}?)[ \t]{0,20}\r?\ncontent-/im

/** Raw RFC 5322 mail in the shape of Gmail's `format=full`. */
export async function toPayload(raw: Buffer): Promise<ParsedMail> {
  if (raw.length > MAX_MAIL_BYTES) throw tooLarge(`is over ${MAX_MAIL_BYTES / 2 ** 20} MB`)
  const walk = {attachments: new Map<string, Buffer>(), parts: 0, bytesSplit: 0}
  const payload = await convertMessage(raw, {partId: '', depth: 0, charset: '', walk})
  return {payload, attachments: walk.attachments}
}

/** The payload as the checker takes it, with the body text that Gmail would leave behind filled in. */
export async function toCheckablePayload(raw: Buffer): Promise<MailPart> {
  const {payload, attachments} = await toPayload(raw)
  for (const part of missingBodyParts(payload)) fillBody(part, attachments.get(part.partId ?? '') ?? Buffer.alloc(0))
  return payload
}

async function convertMessage(raw: Buffer, place: Place): Promise<MailPart> {
  const root = await split(raw, place.walk)
  return convertPart(root, {...place, charset: firstCharset(root)})
}

function split(raw: Buffer, walk: Walk): Promise<RawPart> {
  walk.bytesSplit += raw.length
  if (walk.bytesSplit > 2 * MAX_MAIL_BYTES) throw tooLarge('holds too much attached mail')
  return splitMessage(raw)
}

function firstCharset(part: RawPart): string {
  let first = part
  while (first.children[0]) first = first.children[0]
  return charsetOf(first)
}

async function convertPart(part: RawPart, place: Place): Promise<MailPart> {
  if (place.depth > MAX_DEPTH) throw tooLarge(`is nested over ${MAX_DEPTH} parts deep`)
  if (++place.walk.parts > MAX_PARTS) throw tooLarge(`has over ${MAX_PARTS} parts`)
  const headers = headerLines(part).flatMap((line) => decodeHeader(line, place.charset))
  const children = isMultipart(part) ? await childrenOf(part, place.walk) : []
  if (children.length === 0) return {partId: place.partId, headers, ...(await convertLeaf(part, place))}
  const parts: MailPart[] = []
  for (const child of children) parts.push(await convertPart(child, inside(place, parts.length)))
  return {partId: place.partId, headers, mimeType: multipartType(part), filename: '', body: {size: 0}, parts}
}

function isMultipart({node}: RawPart): boolean {
  return Boolean(node.multipart) || node.contentType === 'multipart'
}

function multipartType(part: RawPart): string {
  return mediaType(part).startsWith('multipart/') ? mediaType(part) : 'multipart/mixed'
}

function inside(place: Place, index: number): Place {
  return {...place, partId: place.partId ? `${place.partId}.${index}` : `${index}`, depth: place.depth + 1}
}

/** Where the declared boundary is missing or never occurs, the one that the body uses takes its place. */
async function childrenOf(part: RawPart, walk: Walk): Promise<RawPart[]> {
  if (part.children.length > 0) return part.children
  // RFC 2045 §6.4 forbids encoding a multipart. Some mailers do it, and others only say so.
  const written = Buffer.concat(part.chunks)
  const content = boundaryIn(written) ? written : await contentOf(part)
  const boundary = boundaryIn(content)
  if (!boundary) return []
  const header = Buffer.from(`Content-Type: multipart/mixed; boundary="${boundary}"\r\n\r\n`)
  return (await split(Buffer.concat([header, content]), walk)).children
}

function boundaryIn(content: Buffer): string | undefined {
  return DELIMITER.exec(content.toString('latin1', 0, 2 ** 16))?.[1]
}

/** The splitter leaves the delimiter that ends a multipart without parts in its text. */
function withoutLastDelimiter(content: Buffer, {node}: RawPart): Buffer {
  const ends = [node, node.parentNode]
    .map(boundaryOf)
    .map((boundary) => (boundary ? content.lastIndexOf(`\n--${boundary}`) : -1))
  return content.subarray(0, Math.min(content.length, ...ends.filter((at) => at >= 0)))
}

async function convertLeaf(part: RawPart, place: Place): Promise<MailPart> {
  const mimeType = isMultipart(part) ? 'text/plain' : mediaType(part)
  const filename = filenameOf(part, place.charset)
  const decoded = await contentOf(part)
  const content = isMultipart(part) ? withoutLastDelimiter(decoded, part) : decoded
  const leaf = {mimeType, filename, body: {size: content.length}}
  if (content.length === 0) return leaf
  const isInline = !filename && INLINE_TEXT.test(mimeType)
  if (ATTACHED_MAIL.test(mimeType)) {
    const trimmed = withoutLeadingLitter(content)
    const parts = [await convertMessage(startsLikeMail(trimmed) ? trimmed : content, inside(place, 0))]
    return {...leaf, body: isInline ? leaf.body : leaveBehind(content, place), parts}
  }
  return {...leaf, body: isInline ? inlineText(content, part) : leaveBehind(content, place)}
}

/** RFC 2045 §5.2: an unreadable type is plain text. RFC 2046 §5.1.5: a digest's parts are messages by default. */
function mediaType({node}: RawPart): string {
  const inDigest = node.parentNode && node.parentNode.multipart === 'digest'
  if (inDigest && node.headers && !node.headers.hasHeader('content-type')) return 'message/rfc822'
  const type =
    MEDIA_TYPE.exec(node.contentType || '')
      ?.slice(1)
      .join('/') ?? 'text/plain'
  return type === 'plain/text' ? 'text/plain' : type
}

/** The parameter counts even where the semicolon before it is missing. */
function charsetOf({node}: RawPart): string {
  return node.charset || (CHARSET.exec(node.headers ? node.headers.getFirst('content-type') : '')?.[1] ?? '')
}

function filenameOf(part: RawPart, charset: string): string {
  const name = part.node.filename || ''
  const inLegacyBytes = (line: string): boolean => line.includes(name) && !isUtf8(Buffer.from(line, 'latin1'))
  const isUndecoded = name.includes('\u001B') || (name && headerLines(part).some(inLegacyBytes))
  return isUndecoded ? decodeRawBytes(name, charset) : name
}

/** Gmail transcodes the text, while `size` and the Content-Type header still describe the original. */
function inlineText(content: Buffer, part: RawPart): MailPart['body'] {
  const declared = charsetOf(part).replace(/^us-ascii$/i, '')
  const text = decodeCharset(content, declared || (mediaType(part) === 'text/html' ? htmlCharset(content) : ''))
  const data = Buffer.from(text).toString('base64url')
  return {size: content.length, data: data.padEnd(Math.ceil(data.length / 4) * 4, '=')}
}

function leaveBehind(content: Buffer, {partId, walk}: Place): MailPart['body'] {
  walk.attachments.set(partId, content)
  return {size: content.length, attachmentId: sha256(`${partId}:${content.length}`)}
}

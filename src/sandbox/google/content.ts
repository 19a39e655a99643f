import {Parser} from 'htmlparser2'
import iconv from 'iconv-lite'
import {isRefusal} from '../../common/refusal.js'
import {headerValues} from '../../mail/address.js'
import {decodeCharset} from '../../mail/raw/charset.js'
import type {ParsedMail} from '../../mail/raw/payload.js'
import {allParts, typeParameter} from '../../mail/text/parts.js'
import type {MailPart} from '../../mail/types.js'
import {type SearchText, toWords} from './search.js'
import type {MailSource} from './source.js'

const KEPT_PARSES = 256
const MAX_INLINE_BYTES = 2 ** 20
const SNIPPET_LENGTH = 200
const PLAIN_HEADER_BYTES = 1000
const inlineTags = new Set(['a', 'b', 'em', 'font', 'i', 'span', 'strong', 'u'])
const escapes: Record<string, string> = {'&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;'}

export interface Content extends ParsedMail {
  size: number
  snippet: string
}

const parses = new Map<MailSource, Promise<Content>>()

export function contentOf(source: MailSource): Promise<Content> {
  const content = parses.get(source) ?? source.raw().then(parseContent)
  parses.set(source, content)
  if (parses.size > KEPT_PARSES) parses.delete(parses.keys().next().value as MailSource)
  return content
}

export async function searchTextOf(source: MailSource): Promise<SearchText> {
  const {plain} = source
  if (!plain) return textToSearch(await contentOf(source))
  const {from, to, subject, text} = plain
  const rfc822msgid = toWords(source.threading.messageId)
  const words = {from: toWords(from), to: toWords(to), subject: toWords(subject), body: toWords(text), rfc822msgid}
  return {...words, deliveredto: toWords(plain.deliveredTo), size: PLAIN_HEADER_BYTES + text.length}
}

async function parseContent(raw: Buffer): Promise<Content> {
  const {toPayload} = await import('../../mail/raw/payload.js')
  const parsed = await toPayload(raw).catch((error: unknown) => {
    if (!isRefusal(error)) throw error
    return opaque(raw)
  })
  for (const {part} of allParts(parsed.payload)) leaveLargeTextBehind(part, parsed)
  return {...parsed, size: raw.length, snippet: snippetOf(parsed)}
}

/** A large body comes as a nameless attachment, whose bytes are in its own charset rather than UTF-8. */
function leaveLargeTextBehind(part: MailPart, {attachments}: ParsedMail): void {
  if (!part.body?.data || (part.body.size ?? 0) <= MAX_INLINE_BYTES) return
  const utf8 = Buffer.from(part.body.data, 'base64url')
  const charset = typeParameter(part, 'charset')
  const wasUtf8 = utf8.length === part.body.size || !iconv.encodingExists(charset)
  attachments.set(part.partId ?? '', wasUtf8 ? utf8 : iconv.encode(utf8.toString(), charset))
  part.body = {size: part.body.size, attachmentId: 'large'}
}

/** A mail past the parser's limits is served as one unreadable part, so that it does not fail every search. */
function opaque(raw: Buffer): ParsedMail {
  const body = {size: raw.length, attachmentId: 'whole'}
  const payload = {partId: '', mimeType: 'application/octet-stream', filename: '', headers: [], body}
  return {payload, attachments: new Map([['', raw]])}
}

function textToSearch(content: Content): SearchText {
  const header = (name: string): string => toWords(headerValues(content.payload.headers, name).join(' '))
  const parts = allParts(content.payload).map(({part}) => part)
  return {
    from: header('from'),
    to: header('to'),
    cc: header('cc'),
    bcc: header('bcc'),
    subject: header('subject'),
    list: header('list-id'),
    deliveredto: header('delivered-to'),
    rfc822msgid: header('message-id'),
    filename: toWords(parts.map(({filename}) => filename).join(' ')),
    body: parts.map((part) => toWords(Object.values(partText(part, content)).join(' '))).join(''),
    size: content.size,
  }
}

function snippetOf(parsed: ParsedMail): string {
  const first = allParts(parsed.payload).find(({part}) => !part.filename && part.mimeType?.startsWith('text/'))
  const text = first ? partText(first.part, parsed).text : ''
  const start = text.replace(/\s+/g, ' ').trim().slice(0, SNIPPET_LENGTH)
  return start.replace(/[&<>"']/g, (character) => escapes[character] ?? character)
}

function partText(part: MailPart, {attachments}: ParsedMail): {text: string; links?: string} {
  if (!part.mimeType?.startsWith('text/')) return {text: ''}
  const attached = attachments.get(part.partId ?? '')
  const text = attached
    ? decodeCharset(attached, typeParameter(part, 'charset'))
    : Buffer.from(part.body?.data ?? '', 'base64url').toString()
  return part.mimeType === 'text/html' ? htmlText(text) : {text}
}

/** Unlike the daemon's conversion, this keeps hidden text and whole links. */
function htmlText(html: string): {text: string; links: string} {
  let [text, links, isCode] = ['', '', false]
  const atTag = (name: string, opens: boolean): void => {
    isCode = opens && (name === 'style' || name === 'script')
    if (!inlineTags.has(name)) text += ' '
  }
  new Parser({
    onopentag: (name, {href}) => {
      atTag(name, true)
      if (href) links += ` ${href}`
    },
    onclosetag: (name) => atTag(name, false),
    ontext: (piece) => {
      if (!isCode) text += piece
    },
  }).end(html)
  return {text, links}
}

import {isUtf8} from 'node:buffer'
import {sha256} from '../../common/canonical.js'
import type {SendAttachment, SendContent} from '../action.js'
import {headerValue, headerValues, parseAddresses} from '../address.js'
import {toPayload} from '../raw/payload.js'
import {textOf, typeOf} from '../text/parts.js'
import type {Address, Header, MailPart} from '../types.js'
import {unixLines} from './body.js'
import type {OutgoingFile} from './mime.js'

export interface ParsedDraft {
  content: SendContent
  payload: MailPart
  /** The bytes of `content.attachments`, in the same order. */
  files: OutgoingFile[]
}

const ADDRESS_HEADERS = new Set(['from', 'to', 'cc', 'bcc', 'reply-to'])
const SINGLE_HEADERS = new Set(['from', 'subject', 'in-reply-to'])
const SET_BY_GMAIL = /^(?:date|message-id|mime-version|received|x-received|x-gm-(?:message-state|features|gg))$/
const ENCODING_PARAMETER = /;\s{0,80}(?:boundary|charset)=(?:"[^"]*"|[^;]*)/gi
const MAX_SHOWN_FILE_BYTES = 20_000

/** Any draft, whoever wrote it. What does not fit a named field is kept in `headers` and `layout`, never dropped. */
export async function parseDraft(account: string, raw: Buffer): Promise<ParsedDraft> {
  const {payload, attachments} = await toPayload(raw)
  const headers = payload.headers ?? []
  const people = (name: string): Address[] => headerValues(headers, name).flatMap(parseAddresses)
  const parts: SendContent['parts'] = []
  const files: OutgoingFile[] = []
  const collect = (part: MailPart): void => {
    const bytes = attachments.get(part.partId ?? '')
    if (bytes || (part.filename && !part.parts)) return void files.push(fileOf(part, bytes))
    if (!part.parts) parts.push({mimeType: typeOf(part), text: unixLines(textOf(part))})
    else if (typeOf(part).startsWith('message/')) parts.push({mimeType: typeOf(part), text: headerBlock(part.parts[0])})
    part.parts?.forEach(collect)
  }
  collect(payload)
  const content: SendContent = {
    kind: 'send',
    account,
    from: people('from')[0] ?? {name: '', address: account},
    to: people('to'),
    cc: people('cc'),
    bcc: people('bcc'),
    replyTo: people('reply-to'),
    subject: headerValue(headers, 'subject'),
    inReplyTo: headerValue(headers, 'in-reply-to'),
    parts,
    attachments: files.map(describeFile),
    headers: otherHeaders(headers),
    layout: layoutOf(payload, true),
  }
  return {content, payload, files}
}

function fileOf(part: MailPart, content: Buffer = Buffer.alloc(0)): OutgoingFile {
  const isPlaced = !/^attachment/i.test(headerValue(part.headers, 'content-disposition'))
  const contentId = (isPlaced && headerValue(part.headers, 'content-id').replace(/[<>]/g, '')) || undefined
  return {filename: part.filename ?? '', mimeType: typeOf(part), content, contentId}
}

function describeFile({filename, mimeType = '', content}: OutgoingFile): SendAttachment {
  const isText = content.length <= MAX_SHOWN_FILE_BYTES && !content.includes(0) && isUtf8(content)
  const text = isText && mimeType !== 'application/pdf' ? unixLines(content.toString()) : undefined
  return {filename, mimeType, size: content.length, sha256: sha256(content), text}
}

function headerBlock(part: MailPart | undefined): string {
  return (part?.headers ?? []).map(({name, value}) => `${name}: ${value}`).join('\n')
}

function otherHeaders(all: Header[]): Header[] {
  const seen = new Set<string>()
  return all
    .map(({name, value}) => ({name: name.toLowerCase(), value}))
    .filter((header) => {
      const isRepeat = seen.has(header.name)
      seen.add(header.name)
      if (SET_BY_GMAIL.test(header.name) || header.name.startsWith('content-')) return false
      if (isRepeat) return true
      return ADDRESS_HEADERS.has(header.name) ? !isFullyRead(header) : !SINGLE_HEADERS.has(header.name)
    })
}

/** Whether the parsed addresses say all that the header does. Gmail may read more into a comment, group or typo. */
function isFullyRead({name, value}: Header): boolean {
  const people = parseAddresses(value)
  if (name === 'from' && people.length > 1) return false
  const letters = (text: string): string => text.replace(/[\s"<>,\\]/g, '')
  const withoutEchoes = value.replace(/"([^"]{1,254})" <\1>/g, '$1')
  return letters(withoutEchoes) === letters(people.map((person) => person.name + person.address).join(''))
}

function layoutOf(part: MailPart, isRoot = false): string {
  const own = (part.headers ?? [])
    .filter(({name}) => (!isRoot || /^content-/i.test(name)) && !/^content-transfer-encoding$/i.test(name))
    .map(({name, value}) => `${name.toLowerCase()}: ${value.replace(ENCODING_PARAMETER, '')}`)
  return `${JSON.stringify(own)}(${(part.parts ?? []).map((child) => layoutOf(child)).join()})`
}

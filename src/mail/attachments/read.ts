// Parses files that senders wrote, with large third-party parsers. Only the extractor's child process may call this.
import type {Refusal} from '../../common/refusal.js'
import {decodeCharset, htmlCharset} from '../raw/charset.js'
import {formatOf, isUtf16, startsLikeMail, withoutLeadingLitter} from '../raw/sniff.js'
import {type Attachment, type Extracted, MAX_TEXT, tooLarge, unreadable} from './types.js'

const TEXT_NAME = /\.(?:txt|text|csv|tsv|md|log|json|xml|ya?ml|vcf|ics|html?|eml|diff|patch)$/i
const TEXT_TYPE = /^(?:text\/|message\/|application\/(?:json|xml|csv|ics|.*\+(?:xml|json))$)/i
const HTML_START = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b/i
const CONTROL = /[^\P{Cc}\s]/gu

/** The content decides the type where it can, since senders label most files application/octet-stream. */
export async function readAttachment(attachment: Attachment): Promise<Extracted> {
  const {bytes} = attachment
  if (bytes.length === 0) throw unreadable('the attachment is empty')
  const format = formatOf(bytes)
  if (format === 'a PDF' || (isNamed(attachment, /\.pdf$/i, /\/pdf$/i) && bytes.subarray(0, 1024).includes('%PDF-'))) {
    return asText(await (await import('./pdf.js')).pdfText(bytes))
  }
  if (format === 'a zip archive' && bytes.includes('word/'))
    return asText(await (await import('./docx.js')).docxText(bytes))
  if (format) throw unsupported(attachment, format)
  const mail = withoutLeadingLitter(isUtf16(bytes) ? Buffer.from(decodeCharset(bytes)) : bytes)
  if (!isMail(mail, attachment)) return readText(attachment)
  const {toCheckablePayload} = await import('../raw/payload.js')
  return {kind: 'mail', payload: await toCheckablePayload(mail)}
}

/** Mail under another name is still screened as mail, so that its encoded parts are never handed over as they are. */
function isMail(bytes: Buffer, attachment: Attachment): boolean {
  const hasMimeHeader = /^(?:mime-version|content-transfer-encoding):/im.test(bytes.toString('latin1', 0, 2 ** 16))
  return startsLikeMail(bytes) && (hasMimeHeader || isNamed(attachment, /\.eml$/i, /^message\/(?:rfc822|global)$/i))
}

function isNamed({filename, mimeType}: Attachment, name: RegExp, type: RegExp): boolean {
  return name.test(filename) || type.test(mimeType)
}

async function readText(attachment: Attachment): Promise<Extracted> {
  const text = decodeCharset(attachment.bytes, attachment.charset || htmlCharset(attachment.bytes))
  const head = text.slice(0, 4096)
  if (isBinary(head, attachment)) throw unsupported(attachment, undefined)
  if (/^\s*BEGIN:VCALENDAR/i.test(head)) {
    if (text.length > MAX_TEXT) throw tooLarge('the calendar is over 1 MB')
    const source = decodeCharset(withWholeCharacters(attachment.bytes), attachment.charset)
    return {...asText((await import('./calendar.js')).calendarText(source)), source}
  }
  if (HTML_START.test(head) || isNamed(attachment, /\.x?html?$/i, /^text\/html$/i)) {
    return asText((await import('../text/html.js')).htmlToText(text))
  }
  return asText(text.replace(/\r\n?/g, '\n'))
}

/** RFC 5545 §3.1 warns that programs fold a line in the middle of a UTF-8 character. */
function withWholeCharacters(calendar: Buffer): Buffer {
  return Buffer.from(calendar.toString('latin1').replace(/(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])/g, ''), 'latin1')
}

function isBinary(head: string, attachment: Attachment): boolean {
  const controls = head.match(CONTROL)?.length ?? 0
  const claimsText = isUtf16(attachment.bytes) || isNamed(attachment, TEXT_NAME, TEXT_TYPE)
  return controls > (claimsText ? head.length / 20 : 0)
}

function unsupported({filename}: Attachment, format: string | undefined): Refusal {
  if (/\.(?:pdf|docx)$/i.test(filename) && (!format || format === 'a zip archive'))
    return unreadable('the file is damaged')
  const what = /\.(?:xlsx|pptx|od[tsp])$/i.test(filename) ? 'an office file other than DOCX' : format
  return unreadable(
    `the attachment is ${what ?? 'of an unsupported type'}; only PDF, DOCX, calendar, CSV, HTML, text and mail are read`,
  )
}

/** A long text is cut at a line end, so that no value is left half. */
function asText(text: string): Extracted & {kind: 'text'} {
  if (text.length <= MAX_TEXT) return {kind: 'text', text}
  const lineEnd = text.lastIndexOf('\n', MAX_TEXT)
  const end = lineEnd > MAX_TEXT / 2 ? lineEnd : Math.max(0, text.lastIndexOf(' ', MAX_TEXT))
  return {kind: 'text', text: `${text.slice(0, end)}\n[the rest of this attachment is past the size limit]`}
}

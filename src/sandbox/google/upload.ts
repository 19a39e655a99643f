import * as z from 'zod'
import {GoogleError, invalid} from './errors.js'
import {type Request, readJson} from './http.js'

export const MAX_MAIL_BYTES = 36_700_160

const draftBody = z.object({
  id: z.string().optional(),
  message: z.object({raw: z.string().optional(), threadId: z.string().nullish()}).optional(),
})

export interface DraftInput {
  id?: string
  threadId?: string
  raw?: Buffer
}

/** A draft as any of the three ways to send one carries it: JSON, a media upload or a multipart upload. */
export function readDraft(request: Request): DraftInput {
  const draft = request.path.startsWith('/upload/') ? fromUpload(request) : fromJson(request.body)
  if (!draft.raw || draft.raw.length <= MAX_MAIL_BYTES) return draft
  throw new GoogleError(413, 'uploadTooLarge', `Media is too large. Limit: ${MAX_MAIL_BYTES}`)
}

function fromJson(body: Buffer): DraftInput {
  const {id, message} = readJson(body, draftBody)
  if (message?.raw && /[^\w+/=-]/.test(message.raw))
    throw invalid("Invalid value at 'message.raw': Base64 decoding failed")
  return {
    id,
    threadId: message?.threadId ?? undefined,
    raw: message?.raw ? Buffer.from(message.raw, 'base64url') : undefined,
  }
}

function fromUpload({query, headers, body}: Request): DraftInput {
  const contentType = headers['content-type'] ?? ''
  if (query.get('uploadType') === 'media') return {raw: media(contentType, body)}
  const boundary = /^multipart\/related;.*boundary="?([^";]+)/i.exec(contentType)?.[1]
  if (query.get('uploadType') !== 'multipart' || !boundary) throw invalid('Unsupported upload type')
  const [metadata, mail, ...extra] = splitParts(body, boundary)
  if (!metadata || !mail || extra.length > 0) throw invalid('Multipart body must have two parts')
  return {...fromJson(metadata.content), raw: media(mail.contentType, mail.content)}
}

function media(contentType: string, content: Buffer): Buffer {
  if (/^message\//i.test(contentType)) return content
  throw new GoogleError(
    400,
    'badContent',
    `Media type '${contentType}' is not supported. Valid media types: [message/*]`,
  )
}

/** RFC 2046 §5.1.1: the line break before a boundary belongs to the boundary. */
function splitParts(body: Buffer, boundary: string): {contentType: string; content: Buffer}[] {
  const parts = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1, -1)
  return parts.map((part) => {
    const end = part.indexOf('\r\n\r\n')
    const contentType = /^content-type: *(.*)$/im.exec(part.slice(0, end))?.[1] ?? ''
    return {contentType, content: Buffer.from(part.slice(end + 4), 'latin1')}
  })
}

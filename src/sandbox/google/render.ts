import {randomUUID} from 'node:crypto'
import type {MailPart} from '../../mail/types.js'
import {contentOf} from './content.js'
import {invalid} from './errors.js'
import {paddedBase64Url, unlessEmpty} from './http.js'
import type {Message} from './messages.js'

export function formatOf(query: URLSearchParams): string {
  return query.get('format')?.toLowerCase() ?? 'full'
}

export function renderIds({id, threadId, labelIds}: Message): object {
  return {id, threadId, labelIds: unlessEmpty(labelIds)}
}

export async function renderMessage(message: Message, query: URLSearchParams): Promise<object> {
  const {payload, snippet, size} = await contentOf(message.source)
  const [historyId, internalDate] = [String(message.historyId), String(Math.floor(message.date))]
  const minimal = {...renderIds(message), snippet, sizeEstimate: size, historyId, internalDate}
  switch (formatOf(query)) {
    case 'minimal':
      return minimal
    case 'metadata':
      return {...minimal, payload: metadataOf(payload, query.getAll('metadataHeaders'))}
    case 'full':
      return {...minimal, payload: withFreshAttachmentIds(payload, message.id)}
    case 'raw':
      return {...minimal, raw: paddedBase64Url(await message.source.raw())}
    default:
      throw invalid("Invalid value at 'format'")
  }
}

export async function renderAttachment(message: Message, attachmentId: string): Promise<object> {
  const [, messageId, partId] = Buffer.from(attachmentId, 'base64url').toString().split(' ')
  const bytes = partId === undefined ? undefined : (await contentOf(message.source)).attachments.get(partId)
  if (!bytes || messageId !== message.id) throw invalid('Invalid attachment token')
  return {size: bytes.length, data: paddedBase64Url(bytes)}
}

function metadataOf({mimeType, headers = []}: MailPart, names: string[]): object {
  const wanted = new Set(names.map((name) => name.toLowerCase()))
  const kept = headers.filter(({name}) => wanted.size === 0 || wanted.has(name.toLowerCase()))
  return {mimeType, headers: unlessEmpty(kept)}
}

/** Gmail's attachment ids differ on every fetch, though the earlier ones keep working. */
function withFreshAttachmentIds(part: MailPart, messageId: string): MailPart {
  const attachmentId =
    part.body?.attachmentId && Buffer.from(`${randomUUID()} ${messageId} ${part.partId}`).toString('base64url')
  const parts = part.parts?.map((child) => withFreshAttachmentIds(child, messageId))
  return {...part, body: {...part.body, attachmentId}, parts}
}

import type {MailPart} from '../types.js'
import {LIMITS, Uncheckable} from './limits.js'

export function headerOf(part: MailPart, name: string): string {
  return part.headers?.find((header) => header.name.toLowerCase() === name)?.value ?? ''
}

export function typeOf(part: MailPart): string {
  return part.mimeType?.trim().toLowerCase() || 'text/plain'
}

/** A parameter of the part's Content-Type in lower case, or ''. */
export function typeParameter(part: MailPart, name: 'charset' | 'format' | 'delsp'): string {
  const value = new RegExp(`;\\s{0,80}${name}\\s{0,8}=\\s{0,8}"?([\\w.:-]+)`, 'i').exec(headerOf(part, 'content-type'))
  return value?.[1]?.toLowerCase() ?? ''
}

const TEXT_TYPE =
  /^(?:text(?:\/(?:plain|html|x-amp-html|watch-html|enriched|richtext|markdown))?|message\/(?:(?:global-)?(?:delivery-status|disposition-notification)|feedback-report))$/
const STAND_IN_TYPE = /^(?:text\/(?!.*(?:calendar|card|csv|directory|headers|rtf|values|xml))|application\/xhtml\+xml$)/
const MAX_STAND_IN_BYTES = 200_000

/** Whether the part is text that a mail program shows in the body. */
export function isBodyText(part: MailPart): boolean {
  if (part.filename || part.parts?.length) return false
  // A multipart whose boundary never occurs has its text as its own body.
  return TEXT_TYPE.test(typeOf(part)) || typeOf(part).startsWith('multipart/')
}

/**
 * What mail programs show of a mail with no body text: its first text that is not marked as an attachment,
 * though it has a name or an unknown type (RFC 2046 §4.1.4). It is listed as an attachment too.
 */
export function standInBody(payload: MailPart): MailPart | undefined {
  const parts = allParts(payload).map(({part}) => part)
  if (parts.some((part) => isBodyText(part) && textBytes(part) > 0)) return undefined
  const first = parts.find(
    (part) => STAND_IN_TYPE.test(typeOf(part)) && !/^\s*attachment/i.test(headerOf(part, 'content-disposition')),
  )
  // The size that counts is the original's, which stays the same once the text is fetched.
  return first && (first.body?.size ?? 0) <= MAX_STAND_IN_BYTES ? first : undefined
}

/** Every part in document order, those of attached mail included. It never recurses, so any depth is safe. */
export function allParts(payload: MailPart): {part: MailPart; depth: number}[] {
  const found = []
  const waiting = [{part: payload, depth: 0}]
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    found.push(next)
    for (const part of next.part.parts?.toReversed() ?? []) waiting.push({part, depth: next.depth + 1})
  }
  return found
}

function isAttachment(part: MailPart): boolean {
  if (part.filename) return !typeOf(part).startsWith('multipart/')
  return !isBodyText(part) && !part.parts?.length && Boolean(part.body?.attachmentId || part.body?.data)
}

/** The parts that are listed as attachments: those with a file name, and nameless ones that are not body text. */
export function attachmentParts(payload: MailPart): MailPart[] {
  return allParts(payload)
    .map(({part}) => part)
    .filter(isAttachment)
}

function textBytes(part: MailPart): number {
  return part.body?.data ? Math.floor(part.body.data.length * 0.75) : (part.body?.size ?? 0)
}

/** Why the mail is past the limits of the checker, if it is. */
function excessOf(payload: MailPart): 'too deep to check' | 'too large to check' | undefined {
  const parts = allParts(payload)
  if (parts.some(({depth}) => depth > LIMITS.partDepth)) return 'too deep to check'
  const headerBytes = (part: MailPart): number => part.headers?.reduce((sum, {value}) => sum + value.length, 0) ?? 0
  const bytes = parts.reduce((sum, {part}) => sum + headerBytes(part) + (isBodyText(part) ? textBytes(part) : 0), 0)
  return parts.length > LIMITS.parts || bytes > LIMITS.textBytes * 1.05 ? 'too large to check' : undefined
}

export function assertWithinLimits(payload: MailPart): void {
  const excess = excessOf(payload)
  if (excess) throw new Uncheckable(excess)
}

/**
 * Body parts that Gmail left behind for their size or name. Before `check`, fetch each one and hand it to `fillBody`.
 * Empty for a mail past the limits, which is withheld whatever they hold.
 */
export function missingBodyParts(payload: MailPart): MailPart[] {
  if (excessOf(payload)) return []
  const standIn = standInBody(payload)
  return allParts(payload)
    .map(({part}) => part)
    .filter((part) => (isBodyText(part) || part === standIn) && isMissing(part))
}

function isMissing(part: MailPart): boolean {
  return Boolean(part.body?.attachmentId) && part.body?.data === undefined
}

/** Gmail has already undone the transfer encoding and turned the text into UTF-8, whatever Content-Type says. */
export function textOf(part: MailPart): string {
  if (isBodyText(part) && isMissing(part)) throw new Uncheckable('could not be checked')
  return Buffer.from(part.body?.data ?? '', 'base64url').toString('utf8')
}

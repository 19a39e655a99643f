import {Refusal} from '../../common/refusal.js'
import type {MailPart} from '../types.js'

export const MAX_TEXT = 1_000_000
const HINT = 'Ask the owner to open it in Gmail.'

export interface Attachment {
  bytes: Buffer
  filename: string
  mimeType: string
  charset?: string
}

/** Not yet scrubbed. `source` is a calendar's own iCalendar text. */
export type Extracted = {kind: 'text'; text: string; source?: string} | {kind: 'mail'; payload: MailPart}

/** The cause never repeats the file's name or a parser's message, since both can hold a secret. */
export function unreadable(cause: string): Refusal {
  return new Refusal('UNREADABLE', cause, HINT)
}

export function tooLarge(cause: string): Refusal {
  return new Refusal('TOO_LARGE', cause, HINT)
}

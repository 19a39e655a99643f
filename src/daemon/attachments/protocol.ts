import type {RefusalCode} from '../../common/refusal.js'
import type {Extracted} from '../../mail/attachments/types.js'

export interface Caps {
  seconds: number
  /** Resident memory of the whole child process. */
  megabytes: number
}

/** The child reads this as one line of JSON on standard input, followed by the file's bytes. */
export interface Job {
  filename: string
  mimeType: string
  charset?: string
  caps: Caps
}

export type Reply = {extracted: Extracted} | {refusal: {code: RefusalCode; message: string}}

/** Parsers print warnings to standard output, so the reply has a descriptor of its own. */
export const REPLY_DESCRIPTOR = 3

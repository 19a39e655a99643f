declare const scrubbed: unique symbol

/** Text that the agent may see. It holds no secret, but may still hold hostile instructions. */
export type ScrubbedText = string & {readonly [scrubbed]: true}

export interface Header {
  name: string
  value: string
}

/** A MIME part as Gmail's `format=full` gives it: headers decoded, inline text in UTF-8, attachments left behind. */
export interface MailPart {
  partId?: string
  mimeType?: string
  filename?: string
  headers?: Header[]
  body?: {size?: number; data?: string; attachmentId?: string}
  parts?: MailPart[]
}

export interface Address {
  name: string
  address: string
}

export interface ScrubSettings {
  /** Addresses, domains (with their subdomains) or globs such as `no-reply@*.example.com`. */
  blocked_senders: string[]
  /** RE2 patterns, matched against the sender's address and against the whole From header. */
  blocked_sender_patterns: string[]
  code_patterns: string[]
  url_patterns: string[]
  links: 'safe' | 'none'
}

/** What the headers say, for the daemon's own use. Not scrubbed, so never handed to the agent as it is. */
export interface Envelope {
  /** The one valid From address in lower case, or '' when there is none or more than one. */
  sender: string
  senderVerified: boolean
  to: Address[]
  cc: Address[]
  replyTo: Address[]
  deliveredTo: string[]
  messageId: string
  references: string[]
  listId: string
  precedence: string
  autoSubmitted: boolean
  hasListUnsubscribe: boolean
  /** Whether the mail offers RFC 8058 one-click under a passing DKIM signature. The URL itself is not kept. */
  oneClickUnsubscribe: boolean
}

export interface AttachmentInfo {
  part: string
  filename: ScrubbedText
  mime_type: string
  size: number
}

/** The parts of a mail that a search term can look in. */
export type MailField = 'people' | 'subject' | 'body' | 'filenames'

/** Start and end offsets in a text. */
export type Span = [start: number, end: number]

export type Json = string | number | boolean | null | Json[] | {[key: string]: Json}

export interface ScrubbedMail {
  from: ScrubbedText
  to: ScrubbedText
  cc: ScrubbedText
  subject: ScrubbedText
  body: ScrubbedText
  /** Where `body` quotes or forwards other mail, attribution lines included. */
  quotes: Span[]
  attachments: AttachmentInfo[]
  /** Fields where Gmail can match text that the agent cannot see: a secret, a link's token, or hidden text. */
  altered: MailField[]
  /** Whether a secret became `[REDACTED]` in any field or alternative part. Shortened links do not count. */
  hadSecret: boolean
  /** schema.org items from JSON-LD and microdata, every string scrubbed. */
  markup: Json[]
  envelope: Envelope
}

export type WithheldReason =
  | 'sign-in code'
  | 'sign-in link'
  | 'password'
  | 'recovery codes'
  | 'blocked sender'
  | 'too large to check'
  | 'too deep to check'
  | 'could not be checked'

export type CheckedMail =
  {verdict: 'shown'; mail: ScrubbedMail} | {verdict: 'withheld'; reason: WithheldReason; sender: string}

import {digestOf} from '../common/canonical.js'
import type {Address, Header} from './types.js'

/** A draft's parsed content. Date, Message-ID and MIME boundaries are left out, because Gmail rewrites them. */
export interface SendContent {
  kind: 'send'
  account: string
  from: Address
  to: Address[]
  cc: Address[]
  bcc: Address[]
  replyTo: Address[]
  subject: string
  inReplyTo: string
  parts: {mimeType: string; text: string}[]
  attachments: SendAttachment[]
  /** Every other header, such as References, Sender or a second Subject, with its name in lower case. */
  headers?: Header[]
  /** How the parts nest, with their own headers. It decides which of them a reader is shown. */
  layout?: string
}

export interface SendAttachment {
  filename: string
  mimeType: string
  size: number
  sha256: string
  /** The whole file, when it is text and short enough for a card. */
  text?: string
}

export type BulkAction = 'archive' | 'label' | 'mark_read' | 'trash'

export interface BulkContent {
  kind: 'bulk'
  account: string
  action: BulkAction
  add: string[]
  remove: string[]
  mails: {id: string; sender: string; subject: string}[]
}

export interface UnsubscribeContent {
  kind: 'unsubscribe'
  account: string
  sender: string
  /** Where the one-click request goes. The full URL holds a token and is shown to nobody. */
  host: string
  /** The label that the standing rule gives this sender's future mail. */
  label: string
}

/** Everything that an approval covers. */
export type ActionContent = SendContent | BulkContent | UnsubscribeContent

/** What the daemon adds to a card beside the content. */
export interface CardNotes {
  warnings: string[]
  /** What differs from the version that this one supersedes. */
  changes: string[]
  /** Set when a redacted value goes out, which only the terminal may show. */
  terminalOnly: boolean
  gmailUrl?: string
}

/** The one card model that the terminal, Slack and Telegram all render. Every string is plain text. */
export interface Card {
  title: string
  /** One line for a list or a notification. */
  summary: string
  fields: {label: string; value: string}[]
  warnings: string[]
  changes: string[]
  /** All of it must be readable before an approve button is offered. */
  body: string
  approveLabel: string
  rejectLabel: string
  gmailUrl?: string
}

export function actionDigest(content: ActionContent): string {
  return digestOf(content)
}

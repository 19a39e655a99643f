import {snippetOf} from './check.js'
import type {AttachmentInfo, ScrubbedMail, ScrubbedText} from './types.js'

export const PAGE_LENGTH = 20_000

export interface Triage {
  importance: string
  category: string
  action_needed: boolean
  source: string
  summary?: string
}

/** What Gmail and the daemon know of a message, besides its content. */
export interface MessageMeta {
  id: string
  thread_id: string
  account: string
  /** ISO 8601. */
  date: string
  /** Label names. */
  labels: string[]
  triage: Triage | null
}

/** A message as the agent gets it. A brief view has no `body_text`. */
export interface Message extends MessageMeta {
  from: ScrubbedText
  to: ScrubbedText
  cc: ScrubbedText
  subject: ScrubbedText
  snippet: ScrubbedText
  body_text?: ScrubbedText
  next_offset: number | null
  has_attachments: boolean
  attachments: AttachmentInfo[]
  sender_verified: boolean
  gmail_url: string
}

export interface ViewOptions {
  offset?: number
  body?: 'paged' | 'whole' | 'none'
}

export function messageView(mail: ScrubbedMail, meta: MessageMeta, options: ViewOptions = {}): Message {
  return {
    id: meta.id,
    thread_id: meta.thread_id,
    account: meta.account,
    from: mail.from,
    to: mail.to,
    cc: mail.cc,
    subject: mail.subject,
    date: meta.date,
    snippet: snippetOf(mail.body),
    ...bodyFields(mail.body, options),
    labels: meta.labels,
    has_attachments: mail.attachments.length > 0,
    attachments: mail.attachments,
    sender_verified: mail.envelope.senderVerified,
    triage: meta.triage,
    gmail_url: gmailUrl(meta.account, meta.id),
  }
}

function bodyFields(whole: ScrubbedText, {body, offset}: ViewOptions): Pick<Message, 'body_text' | 'next_offset'> {
  if (body === 'none') return {next_offset: null}
  if (body === 'whole') return {body_text: whole, next_offset: null}
  const {text, next_offset} = pageText(whole, offset)
  return {body_text: text, next_offset}
}

/** One page of a text. Offsets count UTF-16 units, and no page starts or ends inside a surrogate pair. */
export function pageText<Text extends string>(text: Text, offset = 0): {text: Text; next_offset: number | null} {
  const start = characterStart(text, Math.max(0, offset))
  const end = characterStart(text, start + PAGE_LENGTH)
  return {text: text.slice(start, end) as Text, next_offset: end < text.length ? end : null}
}

function characterStart(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at
}

/** Opens the original in the owner's browser, whichever of their accounts is signed in first. */
export function gmailUrl(account: string, id: string): string {
  return `https://mail.google.com/mail/?authuser=${encodeURIComponent(account)}#all/${encodeURIComponent(id)}`
}

import type {WireMessage} from '../wire/message.js'
import {type Answer, body, count, field, heading, type Line, lines, size, time, untrusted} from './frame.js'

/** A model pays for every hit, so tools and commands ask for fewer than the API gives. */
export const DEFAULT_HITS = 10

const REPLY_PREFIX = /^re: ?/i

function facts({date, sender_verified, labels, triage}: WireMessage): Line[] {
  const isOwn = labels.includes('SENT')
  return [
    time(date),
    !sender_verified && !isOwn && 'sender=UNVERIFIED',
    labels.length > 0 && `labels=${labels.join(',')}`,
    triage && `triage=${triage.importance},${triage.category}${triage.action_needed ? ',action-needed' : ''}`,
  ]
}

function attachments(message: WireMessage): Line[] {
  return message.attachments.map((file) =>
    field(`Attachment part=${file.part} ${size(file.size)}`, `${file.filename} (${file.mime_type})`),
  )
}

function content(message: WireMessage, hasSubject = true): string {
  const isWhole = message.body_text !== undefined
  return lines(
    field('From', message.from),
    (isWhole || message.labels.includes('SENT')) && field('To', message.to),
    isWhole && field('Cc', message.cc),
    hasSubject && field('Subject', message.subject),
    ...attachments(message),
    isWhole ? body(message.body_text) : field('Summary', message.triage?.summary) || field('Starts', message.snippet),
  )
}

function cutNote({id, next_offset}: WireMessage): Line {
  return next_offset !== null && `Message ${id} was cut. Read it with offset=${next_offset} for the rest.`
}

/** One message among others, with the ids that are needed to read on. */
function listedMessage(message: WireMessage, namesAccount: boolean): string {
  const ids = [`id=${message.id}`, `thread=${message.thread_id}`, namesAccount && `account=${message.account}`]
  return lines(heading(...ids, ...facts(message)), content(message))
}

export function searchText({messages, next_page_token, partial, retry_after}: Answer<'GET /search'>): string {
  const accounts = [...new Set(messages.map(({account}) => account))]
  return lines(
    messages.length > 0 && `${count(messages.length, 'message')} in ${accounts.join(' and ')}, newest first.`,
    messages.length === 0 && (next_page_token ? 'No messages on this page.' : 'No messages match.'),
    untrusted(...messages.map((message) => listedMessage(message, accounts.length > 1))),
    ...messages.map(cutNote),
    partial && `This page is incomplete, because Gmail's quota ran short. Wait ${retry_after} s, then go on.`,
    next_page_token && `For more, repeat the search with page_token=${next_page_token}`,
  )
}

export function messageText(message: WireMessage): string {
  return lines(untrusted(listedMessage(message, true)), cutNote(message), field('gmail_url', message.gmail_url))
}

/** Numbered, because a folded quote names the message that it repeats. A subject is shown when it changes. */
export function threadText({thread_id, messages}: Answer<'GET /thread/{id}'>): string {
  const topic = (at: number): string | undefined => messages[at]?.subject.replace(REPLY_PREFIX, '')
  const items = messages.map((message, at) =>
    lines(heading(`${at + 1}`, `id=${message.id}`, ...facts(message)), content(message, topic(at) !== topic(at - 1))),
  )
  return lines(
    `Thread ${thread_id} in ${messages[0]?.account}: ${count(messages.length, 'message')}, oldest first.`,
    untrusted(...items),
    ...messages.map(cutNote),
    field('gmail_url', messages.at(-1)?.gmail_url),
  )
}

export function attachmentText({filename, text, next_offset}: Answer<'GET /message/{id}/attachments/{part}'>): string {
  return lines(
    untrusted(field('File', filename), body(text)),
    !text.trim() && 'There is no text here.',
    next_offset !== null && `The text was cut. Read it with offset=${next_offset} for the rest.`,
  )
}

export function labelsText({account, labels}: Answer<'GET /labels'>): string {
  const named = (kind: string): string[] => labels.filter(({type}) => type === kind).map(({name}) => name)
  return lines(
    `Labels of ${account}.`,
    field("Gmail's", named('system').join(', ')),
    field(
      "The owner's",
      named('user')
        .map((name) => JSON.stringify(name))
        .join(', '),
    ),
  )
}

import {headerValue, headerValues, parseAddresses, validAddress} from './address.js'
import {isSigned, isVerifiedSender} from './authentication.js'
import type {Address, Envelope, Header} from './types.js'

export interface UnsubscribeTargets {
  oneClickUrl?: string
  /** The whole `mailto:` URI, with any subject or body that it asks for. */
  mailto?: string
}

const MAX_REFERENCES = 100
const MESSAGE_ID = /<[!-;=?-~]{1,995}>/g
const BRACKETED = /<([^<>]*)>/g

export function readEnvelope(headers: Header[]): Envelope {
  const sender = soleSender(headers)
  return {
    sender,
    senderVerified: isVerifiedSender(headers, sender),
    to: addressesIn(headers, 'to'),
    cc: addressesIn(headers, 'cc'),
    replyTo: addressesIn(headers, 'reply-to'),
    deliveredTo: addressesIn(headers, 'delivered-to').map(({address}) => address),
    messageId: messageIds(headers, 'message-id')[0] ?? '',
    references: references(headers),
    listId: listId(headerValue(headers, 'list-id')),
    precedence: firstWord(headerValue(headers, 'precedence')),
    autoSubmitted: !['', 'no'].includes(firstWord(headerValue(headers, 'auto-submitted'))),
    hasListUnsubscribe: headerValue(headers, 'list-unsubscribe') !== '',
    oneClickUnsubscribe: unsubscribeTargets(headers).oneClickUrl !== undefined,
  }
}

/** RFC 2369 lists the targets in order of preference; white space inside the brackets is ignored. */
export function unsubscribeTargets(headers: Header[]): UnsubscribeTargets {
  const listed = headerValue(headers, 'list-unsubscribe').replace(/\s+/g, '').matchAll(BRACKETED)
  const targets = Array.from(listed, (match) => match[1] ?? '')
  const url = targets.find((target) => /^https:\/\//i.test(target) && URL.canParse(target))
  const mailto = targets.find((target) => /^mailto:./i.test(target))
  return {...(url && offersOneClick(headers) && {oneClickUrl: url}), ...(mailto && {mailto})}
}

/** RFC 8058 §3.1 and §4. */
function offersOneClick(headers: Header[]): boolean {
  const post = headerValue(headers, 'list-unsubscribe-post').trim().toLowerCase()
  return post === 'list-unsubscribe=one-click' && isSigned(headers, ['list-unsubscribe', 'list-unsubscribe-post'])
}

/** The one valid From address in lower case, or ''. */
export function soleSender(headers: Header[]): string {
  const [from = '', ...moreHeaders] = headerValues(headers, 'from')
  const [mailbox, ...moreMailboxes] = parseAddresses(from)
  // Programs disagree on which of two bracketed addresses is the sender.
  const brackets = from.replace(/"(?:[^"\\]|\\.)*"?/g, '').split('<').length - 1
  return (
    (moreHeaders.length + moreMailboxes.length === 0 && brackets <= 1 && validAddress(mailbox?.address ?? '')) || ''
  )
}

/** Only valid addresses, in lower case: replies and records are built from them. */
function addressesIn(headers: Header[], field: string): Address[] {
  return parseAddresses(headerValues(headers, field).join(', ')).flatMap(({name, address: written}) => {
    const address = validAddress(written)
    return address ? [{name, address}] : []
  })
}

function messageIds(headers: Header[], field: string): string[] {
  return headerValue(headers, field).match(MESSAGE_ID) ?? []
}

/** RFC 5322 §3.6.4: In-Reply-To stands in for a missing References. A long chain keeps its root and its end. */
function references(headers: Header[]): string[] {
  const listed = messageIds(headers, 'references')
  const chain = listed.length > 0 ? listed : messageIds(headers, 'in-reply-to')
  return chain.filter((_id, index) => index === 0 || index > chain.length - MAX_REFERENCES)
}

/** RFC 2919: the identifier in the last brackets, without the list's description. */
function listId(header: string): string {
  const bracketed = Array.from(header.matchAll(BRACKETED)).at(-1)?.[1]
  return (bracketed ?? header).trim().toLowerCase().slice(0, 255)
}

function firstWord(header: string): string {
  return /[\w-]{1,40}/.exec(header)?.[0].toLowerCase() ?? ''
}

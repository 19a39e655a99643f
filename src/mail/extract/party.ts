// Who may change a record: the party whose mail made it, and nobody else.
import {getDomain, getDomainWithoutSuffix} from 'tldts'
import {remembering} from './text.js'

export interface Source {
  sender: string
  sender_verified: boolean
}

/** A fact with the mail that stated it. */
export interface Stated<Fact, Origin extends Source = Source> {
  fact: Fact
  origin: Origin
}

/** Domains under which unrelated people have addresses: mailbox providers, and RFC 2606's. */
const SHARED =
  /^(gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|proton|protonmail|pm|gmx|web|mail|yandex|zoho|fastmail|hey|tuta|tutanota|posteo|mailbox|qq|163|126|naver|daum|orange|free|laposte|libero|t-online|comcast|seznam|wp|onet|uol|onmicrosoft|example)$/

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1)
}

export const partyOf = remembering((sender) => {
  const host = domainOf(sender)
  const domain = getDomain(host, {allowPrivateDomains: true}) ?? host
  if (!SHARED.test(getDomainWithoutSuffix(host, {allowPrivateDomains: true}) ?? '')) return domain
  return host === domain ? sender : host
})

/** Anyone can write a From line, so mail that Google could not verify never changes what verified mail said. */
export function mayChange(holder: Source, writer: Source): boolean {
  if (!writer.sender || (holder.sender_verified && !writer.sender_verified)) return false
  return holder.sender === writer.sender || partyOf(holder.sender) === partyOf(writer.sender)
}

/** Verified mail replaces what unverified mail said, or a forgery sent ahead of it would pass for verified. */
export function supplants(holder: Source, writer: Source): boolean {
  return writer.sender_verified && !holder.sender_verified
}

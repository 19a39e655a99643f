// Who may change a record: the party whose mail made it, and nobody else.
import {organisationAt} from '../providers.js'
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

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1)
}

export const partyOf = remembering((sender) => organisationAt(domainOf(sender)) ?? sender)

/** Anyone can write a From line, so mail that Google could not verify never changes what verified mail said. */
export function mayChange(holder: Source, writer: Source): boolean {
  if (!writer.sender || (holder.sender_verified && !writer.sender_verified)) return false
  return holder.sender === writer.sender || partyOf(holder.sender) === partyOf(writer.sender)
}

/** Verified mail replaces what unverified mail said, or a forgery sent ahead of it would pass for verified. */
export function supplants(holder: Source, writer: Source): boolean {
  return writer.sender_verified && !holder.sender_verified
}

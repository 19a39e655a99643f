import {Refusal} from '../../common/refusal.js'
import {validAddress} from '../address.js'
import type {Address} from '../types.js'

const MAX_LENGTH = 500

/** Reads `ana@example.com` or `Ana <ana@example.com>`. `place` names the entry in a refusal, such as `to[1]`. */
export function parseRecipient(entry: string, place: string): Address {
  const refuse = (cause: string): never => {
    const hint = 'Give one address in each entry, as "ana@example.com" or "Ana <ana@example.com>".'
    throw new Refusal('BAD_ADDRESS', `${place} ${cause}`, hint)
  }
  const text = entry.trim()
  if (text.length > MAX_LENGTH) refuse(`is longer than ${MAX_LENGTH} characters`)
  if (/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(text)) refuse('holds a line break or a control character')

  const {name, address} = splitName(text)
  if (address.split('@').length > 2) refuse('holds more than one address')
  const deliverable = deliverableAddress(address) ?? refuse('is not a valid address')
  if (name.toLowerCase() === address.toLowerCase()) return {name: '', address: deliverable}
  if (/[@<>]|=\?/.test(name.normalize('NFKC'))) refuse('has a second address or an encoded word in its name')
  return {name, address: deliverable}
}

/** Some servers read `%` and `!` as a route to another domain. The local part keeps its case (RFC 5321 §2.4). */
export function deliverableAddress(address: string): string | undefined {
  const valid = /[%!]/.test(address) ? undefined : validAddress(address)
  return valid && address.slice(0, address.indexOf('@')) + valid.slice(valid.indexOf('@'))
}

export function sameAddress(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase()
}

export function recipientsOf(mail: {to: Address[]; cc: Address[]; bcc: Address[]}): Address[] {
  return [...mail.to, ...mail.cc, ...mail.bcc]
}

/** `people` without repeats and without anyone in `excluded`. */
export function distinct(people: Address[], excluded: string[] = []): Address[] {
  const seen = new Set(excluded.map((address) => address.toLowerCase()))
  return people.filter(({address}) => !seen.has(address.toLowerCase()) && seen.add(address.toLowerCase()))
}

function splitName(text: string): Address {
  const open = text.lastIndexOf('<')
  if (open < 0 || !text.endsWith('>')) return {name: '', address: text}
  const name = text.slice(0, open).trim()
  const unquoted = /^".*"$/.test(name) ? name.slice(1, -1).replace(/\\(.)/g, '$1') : name
  return {name: unquoted, address: text.slice(open + 1, -1).trim()}
}

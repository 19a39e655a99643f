import {domainToASCII} from 'node:url'
import addressparser from 'nodemailer/lib/addressparser'
import type {Address, Header} from './types.js'

/** Room for Gmail's 500 recipients with long names. */
export const MAX_ADDRESS_HEADER = 100_000

/** RFC 5322's dot-atom. Quoted local parts and address literals are left out: programs disagree on them. */
const LOCAL_PART = /^[a-z0-9!#$%&'*+/=?^_`{|}~-]+(?:\.[a-z0-9!#$%&'*+/=?^_`{|}~-]+)*$/i
const DOMAIN_CHARACTERS = /^[\p{L}\p{M}\p{N}.-]+$/u
const DOMAIN = /^(?:(?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]$/
const ENCODED_WORD = /=\?.*\?=/
const PLAIN_NAME = /^[a-z0-9][a-z0-9 '_-]*$/i

/** The mailboxes of an address header, as written and not validated. A header past the limit has none. */
export function parseAddresses(header: string): Address[] {
  if (header.length > MAX_ADDRESS_HEADER) return []
  return addressparser(header, {flatten: true})
    .filter(({address}) => address)
    .map(({name, address}) => ({name, address}))
}

export function formatAddress({name, address}: Address): string {
  if (!name || name === address) return address
  return `${PLAIN_NAME.test(name) ? name : quoted(name)} <${address}>`
}

/** An RFC 5322 quoted string, on one line. */
export function quoted(text: string): string {
  return `"${text.replace(/[\r\n]+/g, ' ').replace(/["\\]/g, '\\$&')}"`
}

/** One bare address in lower case, an international domain as punycode. Lengths are those of RFC 5321 §4.5.3.1. */
export function validAddress(text: string): string | undefined {
  if (text.length > 254) return undefined
  const [local = '', written = '', ...more] = text.trim().split('@')
  if (more.length > 0 || local.length > 64 || !LOCAL_PART.test(local) || ENCODED_WORD.test(local)) return undefined
  const domain = DOMAIN_CHARACTERS.test(written) ? domainToASCII(written) : ''
  const address = `${local.toLowerCase()}@${domain}`
  return DOMAIN.test(domain) && address.length <= 254 ? address : undefined
}

/** The topmost header of that name, or ''. */
export function headerValue(headers: Header[] | undefined, name: string): string {
  return headerValues(headers, name)[0] ?? ''
}

export function headerValues(headers: Header[] | undefined, name: string): string[] {
  const wanted = name.toLowerCase()
  return (headers ?? []).filter((header) => header.name.toLowerCase() === wanted).map(({value}) => value)
}

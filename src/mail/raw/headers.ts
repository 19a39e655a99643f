import {isUtf8} from 'node:buffer'
import addressparser, {type Address} from 'nodemailer/lib/addressparser'
import {MAX_ADDRESS_HEADER, parseAddresses, quoted, validAddress} from '../address.js'
import type {Header} from '../types.js'
import {decodeCharset} from './charset.js'
import {decodeWords, escapeRawBytes, escapeSpecials} from './words.js'

/** RFC 5322 §2.2, with the space before the colon that §4.5 allows. */
export const FIELD_NAME = /^([!-9;-~]{1,200})[ \t]{0,20}:/
const ADDRESS_FIELD = /^(?:resent-)?(?:from|to|cc|bcc|sender|reply-to)$/i
/** Programs read these, and none may hold an encoded word (RFC 2047 §5). */
const MACHINE_FIELD = /^(?:(?:arc-)?authentication-results|dkim-signature)$/i
const QUOTED_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.|\([^()]*\))*\)/g
const MAX_OBSOLETE_FROM = 1000

/** One header line, given as Latin-1 bytes, unfolded and decoded. A line that is no header gives nothing. */
export function decodeHeader(line: string, bodyCharset: string): Header[] {
  const [start, name] = FIELD_NAME.exec(line) ?? []
  if (!start || !name) return []
  const written = line.slice(start.length).replace(/\r?\n/g, '')
  const unencoded = decodeRawBytes(
    isUtf8(Buffer.from(written, 'latin1')) ? written : escapeRawBytes(written),
    bodyCharset,
  ).trim()
  const text = /^from$/i.test(name) ? withWholeAddress(unencoded) : unencoded
  if (!text.includes('=?') || MACHINE_FIELD.test(name)) return [{name, value: text}]
  const value = ADDRESS_FIELD.test(name) ? decodeAddresses(text) : decodeWords(text)
  return [{name, value: value.replace(/[\r\n]+/g, ' ')}]
}

/** Unencoded header bytes are UTF-8 (RFC 6532), or else in the charset of the body. */
export function decodeRawBytes(latin1: string, bodyCharset: string): string {
  if (/^[\t -~]*$/.test(latin1)) return latin1
  const bytes = Buffer.from(latin1, 'latin1')
  return decodeCharset(bytes, isUtf8(bytes) || /2022|utf-?(?:7|16|32)/i.test(bodyCharset) ? '' : bodyCharset)
}

/** RFC 5322 §4.4 allows comments and spaces inside an address, where neither a reader nor a rule would know it. */
function withWholeAddress(from: string): string {
  if (from.length > MAX_OBSOLETE_FROM || showsAddress(from)) return from
  const closed = from
    .replace(QUOTED_OR_COMMENT, (token) => (token.startsWith('"') ? token : ''))
    .replace(/"([\w.+-]+)"(?=@)/, '$1')
    .replace(/<[^<>]*>|^[^<>"]*$/g, (address) => address.replace(/\s+/g, ' ').replace(/ ?([@.]) ?/g, '$1'))
    .trim()
  return showsAddress(closed) ? closed : from
}

function showsAddress(from: string): boolean {
  const [first] = parseAddresses(from)
  return Boolean(first && validAddress(first.address) && from.includes(first.address))
}

/** Addresses are split before names are decoded, so that a name cannot pose as an address. */
function decodeAddresses(text: string): string {
  if (text.length > MAX_ADDRESS_HEADER) return text
  return addressparser(escapeSpecials(text)).map(decodeEntry).join(', ')
}

function decodeEntry(entry: Address): string {
  const name = entry.name && quoted(decodeWords(entry.name))
  if (entry.group) return `${name}: ${entry.group.map(decodeEntry).join(', ')};`
  return name && entry.address ? `${name} <${entry.address}>` : name || entry.address
}

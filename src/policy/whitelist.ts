// The recipients to whom a send may skip approval.
import {domainToASCII} from 'node:url'
import * as z from 'zod'
import {Refusal} from '../common/refusal.js'
import {parseDuration} from '../common/since.js'
import {isPublicMailDomain, isPublicSuffix} from '../mail/providers.js'

const maxEntries = 2000
const domainShape = /^(?=.{1,253}$)(?:[a-z0-9-]{1,63}\.)*[a-z][a-z0-9-]{1,62}$/
/** No quotes, `%` or `!`: a server can take those as a route to another domain. */
const localShape = /^[a-z0-9#$&'+/=^_`{}~.-]{1,64}$/

export const entrySchema = z.strictObject({
  /** An address, or a domain without its subdomains, in lower case. */
  recipient: z.string().max(320),
  /** Milliseconds since the epoch, or null for never. */
  expires_at: z.int().min(0).max(8e15).nullable(),
})

export const whitelistSchema = z.strictObject({version: z.literal(1), entries: z.array(entrySchema).max(maxEntries)})
export type Whitelist = z.infer<typeof whitelistSchema>
export type WhitelistEntry = z.infer<typeof entrySchema>

export const emptyWhitelist: Whitelist = {version: 1, entries: []}

/** Adding a recipient again replaces its expiry. */
export function addEntry(whitelist: Whitelist, typed: string, expiresAt: number | null = null): Whitelist {
  const recipient = checkRecipient(typed)
  const others = whitelist.entries.filter((entry) => entry.recipient !== recipient)
  if (others.length >= maxEntries) {
    throw new Refusal('TOO_LARGE', `the whitelist is full at ${maxEntries} entries`, 'Remove some, or list a domain.')
  }
  return {...whitelist, entries: [...others, {recipient, expires_at: expiresAt}]}
}

export function removeEntry(whitelist: Whitelist, typed: string): Whitelist {
  const recipient = parseRecipient(typed)
  const entries = whitelist.entries.filter((entry) => entry.recipient !== recipient)
  if (entries.length < whitelist.entries.length) return {...whitelist, entries}
  throw new Refusal('NOT_FOUND', `${recipient} is not on the whitelist`, 'See `postmaster whitelist list`.')
}

/** Takes bare, parsed addresses. A mail to nobody is not allowed. */
export function allowsAll(whitelist: Whitelist, addresses: string[], now: number): boolean {
  const listed = new Set(whitelist.entries.filter((entry) => isLive(entry, now)).map((entry) => entry.recipient))
  return addresses.length > 0 && addresses.every((address) => isListed(address, listed))
}

export function isLive(entry: WhitelistEntry, now: number): boolean {
  return entry.expires_at === null || now < entry.expires_at
}

function isListed(address: string, listed: Set<string>): boolean {
  const [local = '', domain = '', ...more] = lowerAscii(address).split('@')
  if (more.length > 0 || !localShape.test(local) || !domainShape.test(domain)) return false
  return listed.has(`${local}@${domain}`) || listed.has(domain)
}

/** The recipient as it is stored. Refuses a domain where a stranger could get an address. */
export function checkRecipient(typed: string): string {
  const recipient = parseRecipient(typed)
  if (recipient.includes('@') || !(isPublicSuffix(recipient) || isPublicMailDomain(recipient))) return recipient
  throw new Refusal(
    'BAD_ADDRESS',
    `anyone can get an address ${isPublicSuffix(recipient) ? 'under' : 'at'} ${recipient}, so it cannot be whitelisted as a whole`,
    "Add each person's full address instead.",
  )
}

export function parseRecipient(typed: string): string {
  const bare = (/^[^<>@]*<([^<>]*)>\s*$/.exec(typed)?.[1] ?? typed).trim().replace(/^\*?@/, '')
  const at = bare.lastIndexOf('@')
  const host = bare.slice(at + 1)
  const domain = /^[\p{L}\p{N}\p{M}.-]+$/u.test(host) ? domainToASCII(host) : ''
  const local = lowerAscii(bare.slice(0, Math.max(at, 0)))
  if (domainShape.test(domain) && at < 0) return domain
  if (domainShape.test(domain) && domain.includes('.') && localShape.test(local)) return `${local}@${domain}`
  throw new Refusal(
    'BAD_ADDRESS',
    `"${typed.slice(0, 320)}" is not an address or a domain`,
    'Write it like ann@example.com or example.com. Wildcards are not supported: add each subdomain by name.',
  )
}

/** A length of time such as `30d`, or the last day on which the entry counts, in this computer's time zone. */
export function parseExpiry(typed: string, now: number): number {
  const lastDay = z.iso.date().safeParse(typed.trim()).data
  const expiresAt = lastDay ? Date.parse(`${lastDay}T23:59:59.999`) : now + (parseDuration(typed) ?? 0)
  if (expiresAt > now) return expiresAt
  throw new Refusal(
    'BAD_REQUEST',
    `"${typed}" is not a time in the future`,
    'Give 12h, 30d, 2w, or a day as YYYY-MM-DD.',
  )
}

/** toLowerCase would turn the Kelvin sign into a k, and so one mailbox into another. */
function lowerAscii(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
}

// Whom the owner has written to. The agent can see a card's warnings, so only visible mail counts.
import {addressWarnings} from '../../mail/card/addresses.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {search} from '../mailbox/search.js'

const RECENT_SENT = 500
const MAX_LOOKED_UP = 5
const LOOKUP_MS = 2500

const recipientsById = new WeakMap<Account, Map<string, string[]>>()

export async function recipientWarnings(
  daemon: Daemon,
  account: Account,
  recipients: string[],
  own: string[],
): Promise<string[]> {
  const known = new Set([...own, ...recentRecipients(daemon, account)].map((address) => address.toLowerCase()))
  const unknown = recipients.filter((address) => !known.has(address.toLowerCase())).slice(0, MAX_LOOKED_UP)
  const older = await Promise.all(unknown.map((address) => earlierRecipients(daemon, account, address)))
  return addressWarnings(recipients, [...known, ...older.flat()])
}

function writtenTo(sent: VisibleMail | undefined): string[] {
  if (!sent) return []
  const {envelope, to, cc} = sent.mail
  const seen = `${to} ${cc}`.toLowerCase()
  return [...envelope.to, ...envelope.cc].map(({address}) => address).filter((address) => seen.includes(address))
}

function recentRecipients({store}: Daemon, account: Account): string[] {
  const sql = `SELECT id FROM messages WHERE account = ? AND instr(labels, '"SENT"') ORDER BY date DESC LIMIT ?`
  const ids = store.all<{id: string}>(sql, account.email, RECENT_SENT).map(({id}) => id)
  const before = recipientsById.get(account)
  const visible = ids.filter((id) => account.mailbox.headline(id))
  const now = new Map(visible.map((id) => [id, before?.get(id) ?? writtenTo(account.mailbox.peek(id))]))
  recipientsById.set(account, now)
  return [...now.values()].flat()
}

/** Where Gmail cannot be asked in time, the address counts as new: a warning too many does no harm. */
async function earlierRecipients(daemon: Daemon, account: Account, address: string): Promise<string[]> {
  if (!/^[\w.+-]+@[\w.-]+$/.test(address)) return []
  const request = {q: `in:sent to:${address}`, max: 1}
  const found = await search(daemon, [account], request, urgency('agent', LOOKUP_MS)).catch(() => undefined)
  return writtenTo(found?.hits[0])
}

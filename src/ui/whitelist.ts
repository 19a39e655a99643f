import type {AdminClient} from '../client/admin.js'
import {signWhitelist} from '../client/whitelist.js'
import {printableLine} from '../common/printable.js'
import {Refusal} from '../common/refusal.js'
import {emptyWhitelist, isLive, type WhitelistEntry} from '../policy/whitelist.js'
import {reviewWhitelist, type WhitelistReview} from '../policy/whitelist-review.js'
import {confirm} from './ask.js'
import {localTime} from './table.js'

type Print = (line: string) => void

function formatEntry(entry: WhitelistEntry): string {
  const who = printableLine(entry.recipient.includes('@') ? entry.recipient : `anyone at ${entry.recipient}`)
  if (entry.expires_at === null) return who
  return `${who} (${isLive(entry, Date.now()) ? 'until' : 'expired'} ${localTime(entry.expires_at)})`
}

export function formatEntries(entries: WhitelistEntry[]): string {
  if (entries.length === 0) return 'The whitelist is empty, so every send needs approval.'
  return ['Sends to these skip approval:', ...entries.map((entry) => `  ${formatEntry(entry)}`)].join('\n')
}

export async function reviewAndSignWhitelist(admin: AdminClient, print: Print): Promise<void> {
  const {intact, signed, revision} = await admin.call('whitelist.get', {})
  const found = await admin.call('whitelist.found', {})
  const {kept, doubtful, invalid} = reviewWhitelist(signed, found, Date.now())
  for (const raw of invalid) print(`Left out, since it is not an address or a private domain: ${printableLine(raw)}`)
  if (intact && doubtful.length === 0) return print(`${formatEntries(kept)}\nThere is nothing new to sign.`)
  print(`The whitelist's file ${found ? 'is not the one that you signed' : 'is missing or cannot be read'}.`)
  const entries = [...kept, ...(await accepted(doubtful, print))]
  print(formatEntries(entries))
  if (!(await confirm('Sign this whitelist?'))) {
    throw new Refusal('CANCELLED', 'nothing was signed', 'Every send needs approval until you sign.')
  }
  await signWhitelist(admin, {...emptyWhitelist, entries}, revision)
  print('Signed. The whitelist is in force.')
}

/** There is no way to accept them all at once. */
async function accepted(doubtful: WhitelistReview['doubtful'], print: Print): Promise<WhitelistEntry[]> {
  for (const {entry, why} of doubtful) print(`  ! ${formatEntry(entry)} ${why}`)
  if (doubtful.length > 1 && !(await confirm(`Go through these ${doubtful.length}? No leaves them all out.`))) return []
  const entries: WhitelistEntry[] = []
  for (const {entry} of doubtful) {
    if (await confirm(`Let the agent send to ${formatEntry(entry)} without approval?`)) entries.push(entry)
  }
  return entries
}

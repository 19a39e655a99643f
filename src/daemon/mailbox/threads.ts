import {mapLimit, SharedCalls, within} from '../../common/async.js'
import type {Account} from '../accounts.js'
import {GMAIL_ID, type GmailMessage} from '../gmail/client.js'
import {isUnknownId} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from './mailbox.js'
import {changedMeanwhile, tooSlow} from './refusals.js'

// One full `threads.get` costs as much as two bodies.
const BODIES_PER_THREAD_CALL = 2

const fetches = new WeakMap<Account, SharedCalls<void>>()

async function fetchNow(account: Account, id: string, format: 'metadata' | 'full', urgency: Urgency): Promise<void> {
  let members: GmailMessage[] = []
  const fetch = async (): Promise<GmailMessage[]> => {
    members = await account.gmail
      .thread(id, format, urgency)
      .catch((error) => (isUnknownId(error) ? [] : Promise.reject(error)))
    return members
  }
  if (!(await account.mailbox.intake.take(fetch, format, urgency))) tooSlow()
  if (members.length > 0) account.rows.setKnowsThread(id, true)
}

/** Gives every member a row with its labels and sender, and with `full` its text. */
export function fetchThread(
  account: Account,
  id: string,
  format: 'metadata' | 'full',
  urgency: Urgency,
): Promise<void> {
  const shared = fetches.get(account) ?? new SharedCalls<void>()
  fetches.set(account, shared)
  const done = shared.run(`${urgency.priority} ${format} ${id}`, () => fetchNow(account, id, format, urgency))
  return within(urgency.deadline - performance.now(), done, tooSlow)
}

/** Makes the store hold the whole thread for the fewest quota units. */
async function establish(account: Account, id: string, urgency: Urgency): Promise<void> {
  const {rows, mailbox} = account
  const count = (status: string): number => rows.inThread(id).filter((row) => mailbox.status(row) === status).length
  if (!rows.knowsThread(id)) await fetchThread(account, id, count('visible') === 0 ? 'full' : 'metadata', urgency)
  if (count('unchecked') > BODIES_PER_THREAD_CALL) await fetchThread(account, id, 'full', urgency)
}

/** The visible members of a thread, oldest first. Await `account.sync.fresh()` before it. */
export async function loadThread(account: Account, id: string, urgency: Urgency): Promise<VisibleMail[]> {
  if (!GMAIL_ID.test(id)) return []
  const {rows, mailbox} = account
  await establish(account, id, urgency)
  // While one member is fetched, another can be hidden. The second round is served from the store.
  for (let round = 0; round < 2; round++) {
    const lookups = await mapLimit(rows.inThread(id), 20, (row) => mailbox.load(row.id, urgency))
    const mails = lookups.flatMap(({visible}) => visible ?? [])
    if (mails.every((mail) => mailbox.isCurrent(mail))) return mails.sort((a, b) => a.date - b.date)
  }
  throw changedMeanwhile()
}

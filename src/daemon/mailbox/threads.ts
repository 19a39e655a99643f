import {mapLimit, SharedCalls, within} from '../../common/async.js'
import type {Account} from '../accounts.js'
import type {GmailMessage} from '../gmail/client.js'
import {hasStatus} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'
import {GMAIL_ID, tooSlow, type VisibleMail} from './mailbox.js'
import type {MailRow} from './rows.js'

// One full `threads.get` costs as much as two bodies.
const BODIES_PER_THREAD_CALL = 2

const listings = new WeakMap<Account, SharedCalls<void>>()

async function fetchThread(account: Account, id: string, format: 'minimal' | 'full', urgency: Urgency): Promise<void> {
  let members: GmailMessage[] = []
  const fetch = async (): Promise<GmailMessage[]> => {
    members = await account.gmail.thread(id, format, urgency).catch((error) => {
      if (hasStatus(error, 404, 400) && error.code === 'GMAIL_REFUSED') return []
      throw error
    })
    return members
  }
  if (!(await account.mailbox.intake.take(fetch, urgency))) tooSlow()
  if (members.length > 0) account.rows.setKnowsThread(id, true)
}

/** Makes the store hold the whole thread for the fewest quota units. */
async function establish(account: Account, id: string, urgency: Urgency): Promise<void> {
  const {rows, mailbox} = account
  const count = (members: MailRow[], status: string): number =>
    members.filter((row) => mailbox.status(row) === status).length
  if (!rows.knowsThread(id)) {
    const holdsNothing = count(rows.inThread(id), 'visible') === 0
    await fetchThread(account, id, holdsNothing ? 'full' : 'minimal', urgency)
  }
  if (count(rows.inThread(id), 'unchecked') > BODIES_PER_THREAD_CALL) await fetchThread(account, id, 'full', urgency)
}

/** The visible members of a thread, oldest first. Await `account.sync.fresh()` before it. */
export async function loadThread(account: Account, id: string, urgency: Urgency): Promise<VisibleMail[]> {
  if (!GMAIL_ID.test(id)) return []
  const shared = listings.get(account) ?? new SharedCalls<void>()
  listings.set(account, shared)
  const established = shared.run(`${urgency.priority} ${id}`, () => establish(account, id, urgency))
  await within(urgency.deadline - performance.now(), established, tooSlow)
  const members = account.rows.inThread(id)
  const load = (row: MailRow): Promise<VisibleMail | undefined> =>
    account.mailbox.load(row.id, urgency).then(({visible}) => visible)
  // Unfetched members come first, since one that turns out to be blocked takes the quotes from the others.
  await mapLimit(
    members.filter((row) => account.mailbox.status(row) === 'unchecked'),
    20,
    load,
  )
  const mails = await mapLimit(members, 20, load)
  return mails.filter((mail) => mail !== undefined).sort((a, b) => a.date - b.date)
}

// Finds the mail that an action names. Only a body says whether a mail is withheld, so each one is fetched first.
import {chunks, mapLimit} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {Matcher} from '../mailbox/matching.js'
import {loadThread} from '../mailbox/threads.js'

export interface Selection {
  ids?: string[]
  thread_ids?: string[]
  q?: string
  /** Epoch milliseconds. It anchors a query's `newer_than`. */
  askedAt: number
}

const TOGETHER = 16

export function tooMany(most: number): Refusal {
  return new Refusal(
    'TOO_LARGE',
    `one action covers at most ${most} mails`,
    'Narrow it, for example by date, and repeat.',
  )
}

/** The visible mail of a selection, a few at a time. Hidden mail leaves no trace, not even in the limit. */
export async function* selectedMail(
  daemon: Daemon,
  account: Account,
  {ids, thread_ids: threadIds, q, askedAt}: Selection,
  urgency: Urgency,
): AsyncGenerator<VisibleMail[]> {
  const load = async (batch: string[]): Promise<VisibleMail[]> =>
    (await mapLimit(batch, TOGETHER, (id) => account.mailbox.load(id, urgency))).flatMap(({visible}) => visible ?? [])
  for (const batch of chunks(ids ?? [], TOGETHER)) yield load(batch)
  for (const batch of chunks(threadIds ?? [], TOGETHER / 4))
    yield (await Promise.all(batch.map((id) => loadThread(account, id, urgency)))).flat()
  if (q === undefined) return

  const matcher = new Matcher(daemon, account, q, askedAt)
  for await (const page of account.gmail.messagePages({q: matcher.plan.gmailQuery}, urgency)) {
    for (const batch of chunks(page, TOGETHER)) {
      const hits: VisibleMail[] = []
      for (const mail of await load(batch.map(({id}) => id))) if (await matcher.isHit(mail, urgency)) hits.push(mail)
      yield hits
    }
  }
}

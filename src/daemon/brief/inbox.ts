import type {Brief, BriefSections} from '../../client/wire/brief.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {isOutgoing} from '../live/listing.js'
import type {Headline} from '../mailbox/mailbox.js'
import {clip, type Ranked, type RankedSections} from './sections.js'

/** A month of a busy inbox. A longer span is covered only as far back as this many mails reach. */
const MAX_MAILS = 3000
const MAX_THREADS = 15

interface Inbox {
  coversSince: number
  counts: Brief['counts']
  sections: Pick<RankedSections, 'urgent' | 'important'>
}

export function readInbox(daemon: Daemon, account: Account, since: number): Inbox {
  const stored = account.mailbox.headlines(since, MAX_MAILS)
  const received = stored.filter((mail) => !isOutgoing(mail.labelIds))
  const urgent = threadsOf(received, 'urgent')
  const important = threadsOf(received, 'important').filter(
    ({threadId}) => !urgent.some((mail) => mail.threadId === threadId),
  )
  const items = (threads: Headline[]): RankedSections['urgent'] =>
    threads.map((mail, at) => threadItem(account, mail, at))
  return {
    coversSince: Math.max(since, ...gaps(daemon, account, since)),
    counts: {
      received: received.length,
      unread: received.filter(({labelIds}) => labelIds.includes('UNREAD')).length,
      bulk: received.filter(({triage}) => triage?.category === 'bulk').length,
    },
    sections: {urgent: items(urgent), important: items(important)},
  }
}

/** The times before which mail may be missing: not backfilled, past the limit, or due to be scrubbed again. */
function gaps({store, accounts, now}: Daemon, {email}: Account, since: number): number[] {
  const window = 'FROM messages WHERE account = ? AND date >= ? ORDER BY date DESC'
  const beyond = store.get<{date: number}>(`SELECT date ${window} LIMIT 1 OFFSET ?`, email, since, MAX_MAILS)
  const stale = store.get<{date: number}>(
    `SELECT date FROM (SELECT date, version, withheld ${window} LIMIT ?) WHERE withheld IS NULL AND version != ? LIMIT 1`,
    ...[email, since, MAX_MAILS, accounts.scrubbing.versionFor(null)],
  )
  return [store.setting<number>(email, 'stored since') ?? now(), beyond?.date ?? 0, stale?.date ?? 0]
}

/** The newest such mail of each thread. */
function threadsOf(mails: Headline[], importance: string): Headline[] {
  const matching = mails.filter(({triage}) => triage?.importance === importance)
  return [...new Map(matching.reverse().map((mail) => [mail.threadId, mail])).values()].sort((a, b) => b.date - a.date)
}

function threadItem(account: Account, mail: Headline, place: number): Ranked<BriefSections['urgent'][number]> {
  const {id, threadId, from, subject, date, triage} = mail
  // Only the body's row knows this, so it is read for no more threads than can be shown.
  const unverified = place < MAX_THREADS && !account.mailbox.peek(id)?.mail.envelope.senderVerified
  const item = {
    id,
    thread_id: threadId,
    from: clip(from),
    subject: clip(subject),
    date: `${new Date(date).toISOString().slice(0, 16)}Z`,
    ...(unverified && {unverified}),
    ...(triage?.summary && {summary: clip(triage.summary)}),
  }
  return {rank: -date, item}
}

// The daily list of withheld mail, by which the owner can notice a mistake. It holds no subject and no text.
import type {Daemon} from '../context.js'
import type {Line, Page} from './page.js'
import {when} from './wording.js'

const LIST_HOUR = 8
const MAX_LINES = 20
const MAX_SENDER = 100

/** The most recent 08:00 in the daemon's time zone. */
export function lastListTime(now: number): number {
  const time = new Date(now)
  time.setHours(LIST_HOUR, 0, 0, 0)
  return time.getTime() <= now ? time.getTime() : time.setDate(time.getDate() - 1)
}

export function withheldPage({store, accounts}: Daemon, from: number, until: number): Page | undefined {
  const groups = store.all<{sender: string; withheld: string; count: number; id: string}>(
    `SELECT sender, withheld, count(*) AS count, id, max(date) FROM messages
      WHERE withheld NOT NULL AND date >= ? AND date < ? GROUP BY account, sender, withheld ORDER BY count, sender`,
    from,
    until,
  )
  if (groups.length === 0) return undefined
  // Rarest first: a mistake is seldom the sender of ten codes a day.
  const lines = groups.slice(0, MAX_LINES).map(({sender, withheld, count, id}): Line => {
    const shown = accounts.scrubbing.checker.scrubText(sender).slice(0, MAX_SENDER) || '(unknown sender)'
    return {label: withheld, text: `${shown} (${count > 1 ? `${count} mails, newest ` : ''}${id})`}
  })
  const more = groups.length > MAX_LINES ? `${groups.length - MAX_LINES} more senders are not listed. ` : ''
  return {
    heading: `Withheld from the agent since ${when(from)}`,
    lines,
    footer: `${more}To show one to the agent, run in a terminal: postmaster release ID`,
  }
}

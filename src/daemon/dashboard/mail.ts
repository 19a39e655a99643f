// The owner's list of stored mail. It names what is hidden and why, so it is never for the agent.
import type {MailFilter, MailLine} from '../../client/wire/areas/dashboard.js'
import {gmailUrl} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {MailRow} from '../mailbox/rows.js'

const LISTED = 300
const SEARCHED = 5000
const MAX_TEXT = 300

function lineOf({email, mailbox}: Account, row: MailRow): MailLine {
  const {id, date, sender} = row
  const status = mailbox.status(row)
  const headline = status === 'visible' ? mailbox.headline(id) : undefined
  const unlisted = status === 'visible' && !headline ? 'blocked label missing' : null
  const sent = row.labelIds.includes('SENT') && !row.labelIds.includes('INBOX')
  return {
    account: email,
    id,
    date,
    sender,
    from: headline?.from.slice(0, MAX_TEXT) ?? sender,
    subject: headline?.subject.slice(0, MAX_TEXT) ?? '',
    sent,
    unverified: headline !== undefined && !sent && !row.verified,
    triage: headline?.triage ?? null,
    hidden: status === 'visible' || status === 'unchecked' ? unlisted : status,
    stale: status === 'unchecked',
    gmailUrl: gmailUrl(email, id),
  }
}

function matches({mailbox}: Account, row: MailRow, {only, text}: MailFilter): boolean {
  const status = mailbox.status(row)
  const {importance, category, action_needed} = row.triage ?? {}
  if (status === 'draft' || status === 'chat') return false
  if (only === 'withheld' && (status === 'visible' || status === 'unchecked')) return false
  if (only === 'attention' && !action_needed && importance !== 'urgent' && importance !== 'important') return false
  const words = status === 'visible' ? [row.from, row.subject, importance, category] : [status]
  return [row.sender, ...words].join('\n').toLowerCase().includes(text.toLowerCase())
}

export class MailList {
  /** Mail that was hidden on arrival is never fetched, so its row has no date. This is when it came. */
  private unfetched: {account: string; id: string; date: number}[] = []

  constructor(private readonly daemon: Daemon) {
    daemon.bus.on('arrival', ({account, id, hidden}) => {
      if (!hidden || account.rows.get(id)?.date !== 0) return
      this.unfetched = [{account: account.email, id, date: daemon.now()}, ...this.unfetched.slice(0, LISTED)]
    })
  }

  /** Newest first. */
  list(filter: MailFilter): MailLine[] {
    const depth = filter.only === 'all' && !filter.text ? LISTED : SEARCHED
    const linesOf = (account: Account): MailLine[] =>
      newest(
        [...this.unfetchedRows(account), ...account.rows.since(1, depth)].filter((row) =>
          matches(account, row, filter),
        ),
      ).map((row) => lineOf(account, row))
    return newest(this.daemon.accounts.all().flatMap(linesOf))
  }

  private unfetchedRows({email, rows}: Account): MailRow[] {
    return this.unfetched.flatMap(({account, id, date}) => {
      const row = account === email ? rows.get(id) : undefined
      return row?.date === 0 ? {...row, date} : []
    })
  }
}

function newest<Dated extends {date: number}>(all: Dated[]): Dated[] {
  return all.sort((a, b) => b.date - a.date).slice(0, LISTED)
}

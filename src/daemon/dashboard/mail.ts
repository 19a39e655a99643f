// The owner's list of stored mail. It names what is hidden and why, so it is never for the agent.
import type {MailFilter, MailLine} from '../../client/wire/areas/dashboard.js'
import {gmailUrl} from '../../mail/view.js'
import type {Account} from '../accounts.js'
import type {MailRow} from '../mailbox/rows.js'

const LISTED = 300
const SEARCHED = 5000
const MAX_TEXT = 300

function lineOf({email, mailbox}: Account, row: MailRow): MailLine {
  const {id, date, sender} = row
  const status = mailbox.status(row)
  const headline = status === 'visible' ? mailbox.headline(id) : undefined
  const unlisted = status === 'visible' && !headline ? 'blocked label missing' : null
  return {
    account: email,
    id,
    date,
    sender,
    from: headline?.from.slice(0, MAX_TEXT) ?? sender,
    subject: headline?.subject.slice(0, MAX_TEXT) ?? '',
    sent: row.labelIds.includes('SENT') && !row.labelIds.includes('INBOX'),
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

/** Newest first. */
export function listMail(accounts: Account[], filter: MailFilter): MailLine[] {
  const depth = filter.only === 'all' && !filter.text ? LISTED : SEARCHED
  const linesOf = (account: Account): MailLine[] =>
    account.rows
      .since(1, depth)
      .filter((row) => matches(account, row, filter))
      .slice(0, LISTED)
      .map((row) => lineOf(account, row))
  return accounts
    .flatMap(linesOf)
    .sort((a, b) => b.date - a.date)
    .slice(0, LISTED)
}

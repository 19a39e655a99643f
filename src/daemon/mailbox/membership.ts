// Learns by listing what history cannot tell: which mail is blocked, spam or trash right now.
import {chunks} from '../../common/async.js'
import {digestOf} from '../../common/canonical.js'
import type {ScrubSettings} from '../../mail/types.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import type {ListRequest} from '../gmail/client.js'
import {urgency} from '../gmail/quota.js'
import {withLabels} from './history.js'
import {unfetchedRow} from './rows.js'

/** Thread ids by message id. */
type Members = Map<string, string>

const SENDERS_PER_QUERY = 20
const PATIENCE_MS = 70_000

export function hidingRulesDigest(core: Core, account: Account): string {
  const {blocked_senders, blocked_sender_patterns} = core.seals.policy.scrub
  return digestOf([[...account.labels.blockedIds].sort(), blocked_senders, blocked_sender_patterns])
}

async function listMembers(account: Account, request: ListRequest): Promise<Members> {
  const members: Members = new Map()
  for await (const page of account.gmail.messagePages(
    {...request, includeSpamTrash: true},
    urgency('sync', PATIENCE_MS),
  )) {
    for (const {id, threadId} of page) members.set(id, threadId)
  }
  return members
}

function searchable(senders: string[]): string[] {
  return senders.map((sender) => sender.replace(/^\*?@(\*\.)?/, '')).filter((sender) => /^\w[\w.+@-]*$/.test(sender))
}

/** Gmail cannot search for a glob or a pattern. Such senders are found by reading a thread's headers. */
export function canListSenders({blocked_senders: senders, blocked_sender_patterns: patterns}: ScrubSettings): boolean {
  return patterns.length === 0 && searchable(senders).length === senders.length
}

function senderQueries(senders: string[]): string[] {
  const groups = chunks(searchable(senders), SENDERS_PER_QUERY)
  return groups.map((group) => group.map((sender) => `from:${sender}`).join(' OR '))
}

function dropFormerMembers({rows, mailbox}: Account, labelId: string, members: Members): void {
  for (const row of rows.withLabel(labelId))
    if (!members.has(row.id)) mailbox.intake.save(withLabels(row, [], [labelId]))
}

function addMembers(account: Account, labelId: string, members: Members): void {
  const {rows, mailbox, labels} = account
  for (const [id, threadId] of members) {
    // Blocked mail gets a row even if it was never fetched, so that its thread is known to hold it.
    const row = rows.get(id) ?? (labels.blockedIds.has(labelId) ? unfetchedRow(id, threadId, []) : undefined)
    if (row) mailbox.intake.save(withLabels(row, [labelId], []))
  }
}

function applySenderRules(account: Account, listed: Members[]): void {
  const {rows, mailbox} = account
  const {blocksSender} = mailbox.intake.rules
  for (const row of rows
    .senders()
    .filter(blocksSender)
    .flatMap((sender) => rows.fromSender(sender)))
    mailbox.intake.save(row)
  for (const [id, threadId] of listed.flatMap((members) => [...members])) {
    if (!rows.get(id)?.sender) rows.setBlocked({id, threadId}, true)
  }
}

/** Lists in Gmail, and returns the function that applies the result inside a transaction. */
export async function listHiddenMail(
  core: Core,
  account: Account,
  {historyLost}: {historyLost: boolean},
): Promise<() => void> {
  const labelIds = [...account.labels.blockedIds, ...(historyLost ? ['SPAM', 'TRASH'] : [])]
  const [byLabel, bySender] = await Promise.all([
    Promise.all(labelIds.map((id) => listMembers(account, {labelIds: [id]}))),
    Promise.all(senderQueries(core.seals.policy.scrub.blocked_senders).map((q) => listMembers(account, {q}))),
  ])
  return () => {
    if (historyLost) {
      account.rows.forgetThreads()
      for (const {id} of account.rows.withLabel('DRAFT')) account.mailbox.intake.remove(id)
    }
    for (const [at, labelId] of labelIds.entries()) {
      // While history holds, it alone takes a label off: a listing can lag behind it.
      if (historyLost) dropFormerMembers(account, labelId, byLabel[at] as Members)
      addMembers(account, labelId, byLabel[at] as Members)
    }
    applySenderRules(account, bySender)
  }
}

/** Pins a new blocked label and, on a read-write account, puts it on the mail that had the deleted one. */
export async function restoreBlockedLabel(account: Account): Promise<void> {
  const patience = urgency('urgent', PATIENCE_MS)
  const deleted = [...account.labels.blockedIds].filter((id) => !account.labels.has(id))
  const ids = deleted.flatMap((labelId) => account.rows.withLabel(labelId).map(({id}) => id))
  await account.labels.replaceBlockedLabel(async (labelId) => {
    for (const group of chunks(ids, 1000)) await account.gmail.modify(group, [labelId], [], patience)
    account.mailbox.noteLabels(ids, [labelId], [])
  }, patience)
}

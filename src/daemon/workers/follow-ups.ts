import type {FollowUpRecord} from '../../client/wire/records.js'
import {DAY_MS} from '../../mail/extract/dates.js'
import {asksForReply, isAutomatic, isRobot} from '../../mail/extract/replies.js'
import type {Address} from '../../mail/types.js'
import type {Policy} from '../../policy/schema.js'
import {type Facts, type Found, recordOrigin} from './facts.js'
import type {Task} from './task.js'
import type {Finding, Worker} from './worker.js'

/** A person's turn in a thread. Lists, programs and out-of-office replies take none. */
export interface Turn {
  with: string
}

const OPEN_FOR_MS = 30 * DAY_MS

// Narrows the search only to turns that nothing answers. A hidden mail has no row here, so it answers nothing.
const UNANSWERED = `until > ?3 AND NOT EXISTS (
  SELECT 1 FROM worker_keys reply INDEXED BY worker_keys_by_key WHERE reply.account = ?1 AND reply.worker = ?2 AND reply.date >= f.date
    AND reply.key = (SELECT iif(key LIKE 'in %', 'out ', 'in ') FROM worker_keys WHERE account = ?1 AND id = f.id AND worker = ?2) || f.thread_id)`

export function followUpsWorker(policy: Policy): Worker<Turn> {
  const waitMs = policy.workers['follow-ups'].wait_days * DAY_MS
  return {
    name: 'follow-ups',
    version: [1, waitMs],
    wants: () => true,
    fetches: ({threadId, labelIds}, facts) => labelIds.includes('SENT') || facts.under(`out ${threadId}`, 1).length > 0,
    run: (task) => (task.visible.labelIds.includes('SENT') ? ownersTurn(task, waitMs) : othersTurn(task)),
    records: (facts) => followUpRecords(facts, waitMs),
  }
}

function ownersTurn({mail, visible, account}: Task, waitMs: number): Finding<Turn> {
  const others = mail.envelope.to.filter(
    ({address}) => ![account.email, visible.sender].includes(address) && !isRobot(address),
  )
  const until = others.length > 0 && asksForReply(mail) ? visible.date + waitMs + OPEN_FOR_MS : 0
  return {fact: {with: mail.to.slice(0, 200)}, keys: [`out ${visible.threadId}`], until}
}

function othersTurn({mail, visible, account}: Task): Finding<Turn> | undefined {
  if (isAutomatic(mail.envelope)) return undefined
  const {to, cc, deliveredTo} = mail.envelope
  const isOwner = ({address}: Address): boolean => address === account.email || deliveredTo.includes(address)
  const onlyCopied = cc.some(isOwner) && !to.some(isOwner)
  const until = !onlyCopied && asksForReply(mail) ? visible.date + OPEN_FOR_MS : 0
  return {fact: {with: mail.from.slice(0, 200)}, keys: [`in ${visible.threadId}`], until}
}

/** One for each thread, newest first. */
function followUpRecords(facts: Facts<Turn>, waitMs: number): FollowUpRecord[] {
  const {now} = facts
  const latest = new Map(facts.where(UNANSWERED, now).map((found) => [found.origin.threadId, found]))
  return [...latest.values()]
    .filter((found) => (isOwners(found) ? now - found.origin.date >= waitMs : isOwed(found)))
    .sort((a, b) => b.origin.date - a.origin.date)
    .map((found) => ({
      ...recordOrigin(found.origin, 'follow-up', found.origin.threadId),
      kind: isOwners(found) ? 'awaiting_reply' : 'needs_reply',
      with: found.fact.with,
      subject: found.origin.subject.slice(0, 200),
      days: Math.max(0, Math.floor((now - found.origin.date) / DAY_MS)),
    }))
}

function isOwners({origin}: Found<Turn>): boolean {
  return origin.labelIds.includes('SENT')
}

/** Archiving a question is how the owner says that it needs no answer. */
function isOwed({origin: {labelIds, triage}}: Found<Turn>): boolean {
  return labelIds.includes('INBOX') && !['bulk', 'notification', 'social'].includes(triage?.category ?? '')
}

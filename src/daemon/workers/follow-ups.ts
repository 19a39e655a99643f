import type {FollowUpRecord} from '../../client/wire/records.js'
import {DAY_MS} from '../../common/time.js'
import {asksForReply, isAutomatic, isOwnersWords, isRobot} from '../../mail/extract/replies.js'
import type {Address} from '../../mail/types.js'
import type {Policy} from '../../policy/schema.js'
import {type Facts, recordOrigin} from './facts.js'
import type {Task} from './task.js'
import type {Finding, Worker} from './worker.js'

/** A person's turn in a thread. Lists, programs and out-of-office replies take none. */
export interface Turn {
  side: 'in' | 'out'
  with: string
}

const OPEN_FOR_MS = 30 * DAY_MS

/** The newest ?7 questions of side ?3 that side ?4 has not answered. Hidden mail has no row, so it answers nothing. */
const UNANSWERED = `SELECT id FROM worker_facts asked WHERE account = ?1 AND worker = ?2 AND until > ?5 AND date <= ?6
  AND fact ->> 'side' = ?3
  AND NOT EXISTS (SELECT 1 FROM worker_keys INDEXED BY worker_keys_by_key
    WHERE account = ?1 AND worker = ?2 AND key = ?4 || ' ' || asked.thread_id AND date >= asked.date)
  AND (?3 = 'out' OR EXISTS (SELECT 1 FROM messages WHERE account = ?1 AND id = asked.id AND instr(labels, '"INBOX"')
    AND coalesce(triage ->> 'category', '') NOT IN ('bulk', 'notification', 'social')))
  ORDER BY until DESC LIMIT ?7`
const ALL = -1

export function followUpsWorker(policy: Policy): Worker<Turn> {
  const waitDays = policy.workers['follow-ups'].wait_days
  return {
    name: 'follow-ups',
    version: [1, waitDays],
    wants: () => true,
    fetches: ({threadId, labelIds}, facts) => labelIds.includes('SENT') || facts.under(`out ${threadId}`, 1).length > 0,
    run: (task) => (task.visible.labelIds.includes('SENT') ? ownersTurn(task, waitDays * DAY_MS) : othersTurn(task)),
    records: (facts) => followUpRecords(facts, waitDays, ALL),
  }
}

function ownersTurn({mail, visible, account}: Task, waitMs: number): Finding<Turn> | undefined {
  if (!isOwnersWords(mail)) return undefined
  const others = mail.envelope.to.filter(
    ({address}) => ![account.email, visible.sender].includes(address) && !isRobot(address),
  )
  const until = others.length > 0 && asksForReply(mail) ? visible.date + waitMs + OPEN_FOR_MS : 0
  return {fact: {side: 'out', with: mail.to.slice(0, 200)}, keys: [`out ${visible.threadId}`], until}
}

function othersTurn({mail, visible, account}: Task): Finding<Turn> | undefined {
  if (isAutomatic(mail.envelope)) return undefined
  const {to, cc, deliveredTo} = mail.envelope
  const isOwner = ({address}: Address): boolean => address === account.email || deliveredTo.includes(address)
  const onlyCopied = cc.some(isOwner) && !to.some(isOwner)
  const until = !onlyCopied && asksForReply(mail) ? visible.date + OPEN_FOR_MS : 0
  return {fact: {side: 'in', with: mail.from.slice(0, 200)}, keys: [`in ${visible.threadId}`], until}
}

/** One for each thread, newest first. Archiving a question is how the owner says that it needs no answer. */
export function followUpRecords(facts: Facts<Turn>, waitDays: number, mostOfAKind: number): FollowUpRecord[] {
  const {now} = facts
  const awaited = facts.among(UNANSWERED, 'out', 'in', now, now - waitDays * DAY_MS, mostOfAKind)
  const owed = facts.among(UNANSWERED, 'in', 'out', now, Number.MAX_SAFE_INTEGER, mostOfAKind)
  return [...new Map([...awaited, ...owed].map((found) => [found.origin.threadId, found])).values()]
    .sort((a, b) => b.origin.date - a.origin.date)
    .map((found) => ({
      ...recordOrigin(found.origin, 'follow-up', found.origin.threadId),
      kind: found.fact.side === 'out' ? 'awaiting_reply' : 'needs_reply',
      with: found.fact.with,
      subject: found.origin.subject.slice(0, 200),
      days: Math.max(0, Math.floor((now - found.origin.date) / DAY_MS)),
    }))
}

// What an event says when it is delivered, which can be less than when it was stored.
import type {AgentEvent} from '../../client/wire/event.js'
import {decide} from '../../policy/decide.js'
import type {Daemon} from '../context.js'
import type {VisibleMail} from '../mailbox/mailbox.js'

/** Event types whose `id` is a mail's. */
const ABOUT_MAIL = new Set(['mail', 'worker'])

/** An address is given only if the scrubber left it whole: a sender can put a code in one. */
function safeSender({accounts}: Daemon, {sender, mail}: VisibleMail): string | null {
  const isWhole = mail.altered.includes('people')
    ? mail.from.toLowerCase().includes(sender)
    : accounts.scrubbing.checker.scrubText(sender) === sender
  return sender && isWhole ? sender : null
}

export function mailEventData(daemon: Daemon, visible: VisibleMail): Record<string, unknown> {
  const {id, threadId, triage, mail} = visible
  return {
    id,
    thread_id: threadId,
    from: safeSender(daemon, visible),
    sender_verified: mail.envelope.senderVerified,
    triage: triage && {...triage, summary: undefined},
  }
}

function shownNow({accounts, seals}: Daemon, event: AgentEvent, labelsAreFresh: boolean): AgentEvent {
  if (!ABOUT_MAIL.has(event.type) || event.filtered) return event
  const account = accounts.find(event.account)
  const row = account?.rows.get(String(event.id))
  const mayRead = account && row && decide(seals.policy, account, 'read').tier !== 'denied'
  const status = mayRead ? account.mailbox.status(row) : 'not found'
  if (status === 'visible' && labelsAreFresh) return event
  // The mail may be hidden by now. Its ids let the agent ask, and one account's trouble holds up no other's events.
  if (status === 'visible' || status === 'unchecked') {
    return event.type === 'mail' ? {...event, from: null, sender_verified: false, triage: null, unchecked: true} : event
  }
  return {seq: event.seq, type: event.type, account: event.account, id: event.id, filtered: true}
}

/** A listener that is behind retention, or ahead of a store that was replaced, has missed something. */
function gapAfter({store, events}: Daemon, after: number): AgentEvent | undefined {
  const last = events.lastSeq()
  const oldest = store.get<{seq: number | null}>('SELECT min(seq) AS seq FROM events')?.seq ?? last + 1
  return after < oldest - 1 || after > last ? {seq: oldest - 1, type: 'gap', account: 'all'} : undefined
}

async function accountsOutOfSync({accounts}: Daemon, emails: string[]): Promise<Set<string>> {
  const results = await Promise.allSettled(emails.map((email) => accounts.find(email)?.sync.fresh()))
  return new Set(emails.filter((_email, at) => results[at]?.status === 'rejected'))
}

/** The events after `after` as the agent may see them now. Deliver them without awaiting anything else. */
export async function eventsForAgent(daemon: Daemon, after: number, limit: number): Promise<AgentEvent[]> {
  const gap = gapAfter(daemon, after)
  const events = daemon.events.after(gap?.seq ?? after, limit)
  const emails = new Set(events.filter(({type}) => ABOUT_MAIL.has(type)).map(({account}) => account))
  const stale = await accountsOutOfSync(daemon, [...emails])
  if (!daemon.gate.isOpen) return []
  const shown = events.map((event) => shownNow(daemon, event, !stale.has(event.account)))
  return gap ? [gap, ...shown] : shown
}

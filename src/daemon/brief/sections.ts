// The parts of the brief that come from workers and approvals. They do not depend on `since`.
import type {BriefSections} from '../../client/wire/brief.js'
import type {FollowUpRecord} from '../../client/wire/records.js'
import {bookingTitle} from '../../mail/extract/booking.js'
import {roughInstant} from '../../mail/extract/dates.js'
import type {Invoice} from '../../mail/extract/facts.js'
import type {TravelNews} from '../../mail/extract/itinerary.js'
import {decide} from '../../policy/decide.js'
import type {Account} from '../accounts.js'
import {approvalsOf} from '../approvals/approvals.js'
import type {Daemon} from '../context.js'
import {Facts} from '../workers/facts.js'
import {followUpRecords, type Turn} from '../workers/follow-ups.js'
import {invoiceRecords, isOpen} from '../workers/invoices.js'
import {workersOf} from '../workers/registry.js'
import {lastMoment, travelRecords} from '../workers/travel.js'
import type {Worker} from '../workers/worker.js'

export type Section = keyof BriefSections
/** The lowest rank comes first when the items of several accounts are merged. */
export interface Ranked<Item> {
  rank: number
  /** Given where one sender could fill the section. */
  sender?: string
  item: Item
}
export type RankedSections = {[Name in Section]: Ranked<BriefSections[Name][number]>[]}

const MAX_TEXT = 90
const MAX_FOLLOW_UPS = 12
/** How long before a change or a reminder its first mail is looked for. */
const TRIP_HISTORY_DAYS = 400
const BILL_HISTORY_DAYS = 45

export function clip(text: string): string {
  return text.length > MAX_TEXT ? `${[...text.slice(0, MAX_TEXT)].slice(0, -1).join('')}…` : text
}

function doubt(isVerified: boolean): {unverified?: true} {
  return isVerified ? {} : {unverified: true}
}

export function workSections(daemon: Daemon, account: Account): Omit<RankedSections, 'urgent' | 'important'> {
  const {policy} = daemon.seals
  // The brief is no way around a policy that denies records.
  const workers = decide(policy, account, 'records').tier === 'denied' ? [] : workersOf(daemon)
  const factsOf = <Fact>(name: string): Facts<Fact> | undefined => {
    const worker = workers.find((candidate) => candidate.name === name)
    return worker && new Facts(daemon, account, worker as Worker<Fact>)
  }
  const travel = factsOf<TravelNews>('travel')
  const invoices = factsOf<Invoice[]>('invoices')
  const turns = factsOf<Turn>('follow-ups')
  const followUps = turns ? followUpRecords(turns, policy.workers['follow-ups'].wait_days, MAX_FOLLOW_UPS) : []
  return {
    needs_reply: replies(followUps, 'needs_reply'),
    awaiting_reply: replies(followUps, 'awaiting_reply'),
    trips: travel ? trips(travel) : [],
    bills_due: invoices ? bills(invoices) : [],
    pending_approvals: approvals(daemon, account),
  }
}

function replies(records: FollowUpRecord[], kind: FollowUpRecord['kind']): RankedSections['needs_reply'] {
  return records
    .filter((record) => record.kind === kind)
    .map(({message_id: id, thread_id, date, days, ...record}) => {
      const item = {
        id,
        thread_id,
        with: clip(record.with),
        subject: clip(record.subject),
        days,
        ...doubt(kind !== 'needs_reply' || record.sender_verified),
      }
      return {rank: -Date.parse(date), item}
    })
}

function trips(facts: Facts<TravelNews>): RankedSections['trips'] {
  return travelRecords(facts.current(TRIP_HISTORY_DAYS), facts.now).flatMap((record) => {
    const {message_id: id, start, confirmation_number, disputed, sender, sender_verified} = record
    if (!start || lastMoment(record) < facts.now) return []
    const status = disputed ? ('disputed' as const) : record.status
    const item = {id, what: clip(bookingTitle(record)), start, confirmation_number, status, ...doubt(sender_verified)}
    return {rank: roughInstant(start), sender, item}
  })
}

function bills(facts: Facts<Invoice[]>): RankedSections['bills_due'] {
  return invoiceRecords(facts.current(BILL_HISTORY_DAYS), facts.now)
    .filter((record) => isOpen(record, facts.now))
    .map(({message_id: id, vendor, amount, currency, due_date, sender, sender_verified}) => ({
      sender,
      rank: due_date ? roughInstant(due_date) : Number.MAX_SAFE_INTEGER,
      item: {
        id,
        vendor: vendor && clip(vendor),
        amount,
        currency,
        due_date,
        ...doubt(sender_verified),
      },
    }))
}

function approvals(daemon: Daemon, {email}: Account): RankedSections['pending_approvals'] {
  return approvalsOf(daemon)
    .list()
    .filter(({account, status}) => account === email && status === 'pending')
    .map(({id, summary, agentMayRead, requestedBy, expiresAt}) => ({
      // What the agent asked for is waited on, so it comes before a worker's suggestions.
      rank: expiresAt * (requestedBy === 'agent' ? 1 : 2),
      item: {approval_id: id, summary: agentMayRead ? clip(summary) : 'A card that only the owner can read'},
    }))
}

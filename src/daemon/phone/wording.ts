import {capitalised} from '../../common/sentence.js'
import type {Approval, ApprovalStatus} from '../approvals/types.js'

const HEADINGS: Record<ApprovalStatus, string> = {
  preparing: 'Preparing',
  pending: 'Waiting',
  running: 'Under way',
  done: 'Done',
  rejected: 'Rejected',
  expired: 'Expired',
  superseded: 'Replaced',
  failed: 'Failed',
  unknown: 'Outcome unknown',
}

const BY_KIND: Record<Approval['kind'], Partial<typeof HEADINGS>> = {
  send: {running: 'Sending', done: 'Sent', rejected: 'Not sent', failed: 'Not sent'},
  bulk: {},
  unsubscribe: {done: 'Unsubscribed', rejected: 'Kept'},
}

const PLACES: Record<string, string> = {
  owner: 'in the terminal',
  slack: 'in Slack',
  relay: 'in Slack',
  telegram: 'in Telegram',
}

/** In the daemon's time zone, which it names, since the owner may be in another. */
export function when(time: number): string {
  const parts = {weekday: 'short', day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit'} as const
  return new Date(time).toLocaleString('en-GB', {...parts, timeZoneName: 'short'})
}

export function explanation({message, hint}: {message: string; hint: string}): string {
  return `${capitalised(message)}. ${hint.replaceAll('`', '"')}`
}

export function outcomeOf(approval: Approval): {heading: string; detail: string} {
  const {kind, status, result, reason, decidedBy = '', closedAt} = approval
  const heading = result?.undone ? 'Undone' : (BY_KIND[kind][status] ?? HEADINGS[status])
  const place = PLACES[decidedBy.split(':')[0] ?? '']
  const facts = [
    closedAt && !result?.undone ? `${heading}, ${when(closedAt)}.` : `${heading}.`,
    place && `Decided ${place}.`,
    result?.changed !== undefined && `Mails changed: ${result.changed}.`,
    result?.failed?.length && `Not changed: ${result.failed.length}.`,
    reason?.replaceAll('`', '"'),
  ]
  return {heading, detail: facts.filter(Boolean).join(' ')}
}

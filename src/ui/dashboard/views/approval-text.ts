// How an approval is put into words.
import type {Approval, ApprovalStatus} from '../../../client/wire/approval.js'
import {capitalised} from '../../../common/sentence.js'
import {buildCard} from '../../../mail/card/build.js'
import {localTime} from '../../table.js'
import {fields, type Line, paragraph, type Span, span, type Tone} from '../text.js'
import {drawCard} from './review.js'

const STATES: Record<ApprovalStatus, [string, Tone]> = {
  preparing: ['preparing', 'dim'],
  pending: ['waiting', 'warn'],
  running: ['running', 'accent'],
  done: ['done', 'good'],
  rejected: ['rejected', 'dim'],
  expired: ['expired', 'dim'],
  superseded: ['replaced', 'dim'],
  failed: ['failed', 'bad'],
  unknown: ['unknown', 'bad'],
}

export function stateOf({status, kind, result}: Approval): Span {
  if (result?.undone) return span('undone', 'dim')
  return status === 'done' && kind === 'send' ? span('sent', 'good') : span(...STATES[status])
}

export function outcomeOf(approval: Approval): Span {
  const {text, tone} = stateOf(approval)
  const {summary, status, reason, canUndo} = approval
  const more = status === 'done' ? canUndo && 'Press u to undo it.' : reason
  const what = text === 'sent' ? summary.replace(/^Send /, '') : summary
  return span([`${capitalised(text)}: ${what}`, more].filter(Boolean).join(' · '), tone)
}

function history(approval: Approval, width: number): Line[] {
  const {closedAt, decidedBy, automatic, reason, result, status} = approval
  const {text, tone} = stateOf(approval)
  const by = automatic ? 'without approval, by the whitelist or the policy' : decidedBy && `by ${decidedBy}`
  const failures = result?.failed?.length ? `${result.failed.length} (${result.failed[0]?.reason})` : undefined
  const advice = 'Look in Gmail to see whether it happened. Only then press A to ask again.'
  return fields(
    [
      ['Status', [text, closedAt && localTime(closedAt), by].filter(Boolean).join(', '), tone],
      ['Why', reason],
      ['Changed', result?.changed?.toString()],
      ['Failed', failures, 'bad'],
      ['Next', status === 'unknown' ? advice : undefined, 'warn'],
    ],
    width,
  )
}

/** The scrubbed card, under how it ended. A redacted value shows only in a review. */
export function describeApproval(approval: Approval, width: number): Line[] {
  const {shown, notes, summary, status} = approval
  const card = shown ? drawCard(buildCard(shown, notes), width) : paragraph(summary, width)
  return status === 'pending' ? card : [...history(approval, width), [], ...card]
}

import {printableLine} from '../../common/printable.js'
import type {WireApproval, WireDraft} from '../wire/areas/acting.js'
import {body, count, field, heading, type Line, lines, size, time, untrusted} from './frame.js'

const MAX_FAILURES_SHOWN = 10

/** A reply takes its recipients and subject from a sender, so a draft is fenced like any mail. */
export function draftText(draft: WireDraft, {withBody = true} = {}): string {
  const shown = untrusted(
    heading('draft', draft.reply_to && `reply_to=${draft.reply_to}`, draft.forward && `forward=${draft.forward}`),
    field('From', draft.from),
    field('To', draft.to.join(', ')),
    field('Cc', draft.cc.join(', ')),
    field('Bcc', draft.bcc.join(', ')),
    field('Subject', draft.subject),
    ...draft.attachments.map((file) => field(`Attachment ${size(file.size)}`, `${file.filename} (${file.mime_type})`)),
    withBody && body(draft.body),
    withBody && draft.quoted_text && lines(heading('quoted in the draft'), body(draft.quoted_text)),
  )
  return lines(
    `Draft ${draft.id} in ${draft.account}. It has not been sent.`,
    draft.edited_by_owner && 'The owner has edited it in Gmail. Keep their changes.',
    draft.note && printableLine(draft.note),
    shown,
    draft.approval_id && `Its approval is ${draft.approval_id}.`,
    field("The owner's note", draft.owner_note),
    field('gmail_url', draft.gmail_url),
  )
}

/** The agent has just written the body, so it is not read back. */
export function savedDraftText(draft: WireDraft): string {
  return draftText(draft, {withBody: false})
}

export function discardedText({id}: {id: string}): string {
  return `Draft ${id} is discarded.`
}

const meanings: Record<WireApproval['status'], string> = {
  preparing: 'The list is being checked, and then goes to the owner. Nothing has changed yet.',
  pending: 'Nothing has been sent or changed yet. Only the owner can approve it, and they have been asked.',
  done: '',
  rejected: 'The owner said no. Do not ask again unless they tell you to.',
  expired: 'Nobody approved it in time, and nothing was done. Ask again only if it is still wanted.',
  superseded: 'The draft changed, so this approval no longer counts.',
  failed: 'It was approved, but could not be done.',
  unknown: "Gmail's answer was lost, so it may or may not have happened. Do not repeat it; the owner must look.",
}

function result(approval: WireApproval): Line[] {
  const {message_id = approval.message_id, edited, changed, failed = [], undone} = approval.result ?? {}
  const failures = failed.slice(0, MAX_FAILURES_SHOWN).map(({id, reason}) => `${id} (${reason})`)
  return [
    message_id && `Sent as message ${message_id}.`,
    edited && 'The owner changed the draft and sent it from Gmail.',
    changed !== undefined && `${count(changed, 'mail')} changed.`,
    changed === undefined && approval.count !== undefined && `It covers ${count(approval.count, 'mail')}.`,
    field(`${count(failed.length, 'mail')} left unchanged, among them`, failures.join(', ')),
    undone && 'The owner has since undone it.',
  ]
}

export function approvalText(approval: WireApproval): string {
  const {approval_id, status, account, draft_id, successor, expires_at} = approval
  return lines(
    `${approval_id ? `Approval ${approval_id}` : 'The request'} in ${account}: ${status}.`,
    meanings[status],
    field('Reason', approval.reason),
    ...result(approval),
    successor && `Approval ${successor} took its place.`,
    status === 'pending' && expires_at && `It expires at ${time(expires_at)}.`,
    status === 'pending' && field(`The owner's note on draft ${draft_id}`, approval.owner_note),
  )
}

import * as z from 'zod'
import {awaitOutcome} from '../client/outcome.js'
import {approvalText, discardedText, draftText, savedDraftText} from '../client/text/acting.js'
import {api as acting, type WireApproval} from '../client/wire/areas/acting.js'
import {effects, type Tool, type ToolAnswer, tool} from './tool.js'

/** Clients give up on a call after 60 s. */
export const MAX_WAIT_SECONDS = 50

function outcome(approval: WireApproval): ToolAnswer {
  const text = approvalText(approval)
  return approval.status === 'failed' || approval.status === 'unknown' ? {failure: text} : text
}

export const actingTools: Tool[] = [
  tool({
    name: 'create_draft',
    title: 'Write a draft',
    description:
      'Save a Gmail draft; nothing is sent. For a new mail give to, subject and body. For a reply give only reply_to and body: recipients, subject and threading follow. To forward give forward and to. Attach a file by its content, or one from a mail by message_id and part; paths are not read. Check the recipients in the answer, then call send_draft.',
    annotations: effects.adds,
    input: acting['POST /drafts'].input.shape,
    run: (input, {api, signal}) => api.call('POST /drafts', input, signal).then(savedDraftText),
  }),
  tool({
    name: 'read_draft',
    title: 'Read a draft',
    description:
      'Read one of your own drafts as it is now. The owner may have edited it, so do this before you revise it.',
    annotations: effects.reads,
    input: acting['GET /drafts/{id}'].input.shape,
    run: (input, {api, signal}) => api.call('GET /drafts/{id}', input, signal).then(draftText),
  }),
  tool({
    name: 'revise_draft',
    title: 'Revise a draft',
    description:
      "Replace only the fields that you name; a body or a list is replaced whole. Use this, not a second draft, when the owner asks for a change. If the draft awaits approval, the owner's card shows the new version.",
    annotations: effects.overwrites,
    input: acting['PATCH /drafts/{id}'].input.shape,
    run: (input, {api, signal}) => api.call('PATCH /drafts/{id}', input, signal).then(savedDraftText),
  }),
  tool({
    name: 'discard_draft',
    title: 'Discard a draft',
    description: 'Delete one of your own drafts, and withdraw its request for approval.',
    annotations: effects.overwrites,
    input: acting['DELETE /drafts/{id}'].input.shape,
    run: (input, {api, signal}) => api.call('DELETE /drafts/{id}', input, signal).then(discardedText),
  }),
  tool({
    name: 'send_draft',
    title: 'Ask to send a draft',
    description:
      'Ask the owner to approve sending a draft. Postmaster shows them the exact mail; you cannot approve it. Mail to whitelisted recipients goes at once. Say that it was sent only when the status is `done`. Repeating this never sends twice.',
    annotations: effects.reachesOut,
    input: acting['POST /drafts/{id}/send'].input.shape,
    run: (input, {api, signal}) => api.call('POST /drafts/{id}/send', input, signal).then(outcome),
  }),
  tool({
    name: 'organize_mail',
    title: 'Ask to archive, label, mark read, trash or unsubscribe',
    description:
      'Ask for one action on many mails, named by ids, thread_ids or a query. Put them all in one call: the owner approves the whole list once, unless their policy lets it happen at once. Mail can never be deleted for good.',
    annotations: effects.reachesOut,
    input: {
      ...acting['POST /actions'].input.shape,
      action: z.enum(['archive', 'label', 'mark_read', 'trash', 'unsubscribe']),
    },
    run: (input, {api, signal}) => api.call('POST /actions', input, signal).then(outcome),
  }),
  tool({
    name: 'wait_for_approval',
    title: 'Wait for an approval',
    description:
      "Wait for the owner's decision, by approval id. If it is still pending afterwards, tell the owner and move on: they may take hours, and an approved action is carried out without you. If the answer has a note from the owner, revise the draft.",
    annotations: effects.readsOwnState,
    input: {
      ...acting['GET /approvals/{id}'].input.shape,
      wait: z.coerce
        .number()
        .min(0)
        .overwrite((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
        .default(45)
        .describe(`Seconds, at most ${MAX_WAIT_SECONDS}. 0 only looks.`),
    },
    run: (input, {api, signal}) => awaitOutcome(api, input, signal).then(outcome),
  }),
]

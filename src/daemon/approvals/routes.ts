// What the agent can ask for, and what it is told of an approval. Nothing here can approve.
import type {WireApproval} from '../../client/wire/areas/acting.js'
import {Refusal} from '../../common/refusal.js'
import type {ApiRequest} from '../api/request.js'
import type {ApiHandlers, Daemon} from '../context.js'
import type {Drafts} from '../drafts/drafts.js'
import {reviewForAgent} from './agent-card.js'
import {approvalsOf} from './approvals.js'
import {isOpen} from './ledger.js'
import type {Approval} from './types.js'

/** An action that is under way usually ends within this, and its outcome is a better answer than `pending`. */
const RUNNING_WAIT_MS = 5000

function agentView(approval: Approval): WireApproval {
  const {id, status, account, draftId, expiresAt, successor, reason, shown, result, agentMayRead} = approval
  return {
    approval_id: id,
    status: status === 'running' ? 'pending' : status,
    account,
    draft_id: agentMayRead ? draftId : undefined,
    expires_at: isOpen(approval) ? new Date(expiresAt).toISOString() : undefined,
    successor,
    reason,
    owner_note: approval.ownerNote,
    count: shown?.kind === 'bulk' ? (result?.changed ?? shown.mails.length) : undefined,
    message_id: result?.message_id,
    result,
  }
}

function answer(approval: Approval | undefined, request: ApiRequest): WireApproval {
  if (!approval) {
    const reason = 'No mail needed this change.'
    return {status: 'done', account: request.account.email, count: 0, result: {changed: 0, failed: []}, reason}
  }
  request.note({approval_id: approval.id, status: approval.status})
  if (isOpen(approval)) request.status(202)
  return agentView(approval)
}

/** Resolves when the approval's status or note changes, the time is up, or the agent has gone. */
function statusChange(
  {bus}: Daemon,
  {id, status, ownerNote}: Approval,
  milliseconds: number,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      stopListening()
      resolve()
    }
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds)
    const stopListening = bus.on('approval', (next) => {
      const hasMoved = next.status !== status && next.status !== 'running'
      if (next.id === id && (hasMoved || next.ownerNote !== ownerNote)) end()
    })
    signal.addEventListener('abort', end)
  })
}

export function agentRoutes(daemon: Daemon): ApiHandlers {
  const approvals = approvalsOf(daemon)
  const drafts = async (request: ApiRequest, id?: string): Promise<Drafts> => {
    request.note({draft_id: id})
    return (await import('../drafts/drafts.js')).draftsOf(daemon)
  }
  return {
    'POST /drafts': async ({account: _account, ...fields}, request) => {
      const draft = await (await drafts(request)).create(request.account, fields)
      request.note({draft_id: draft.id, subject: draft.subject.slice(0, 300)})
      request.status(201)
      return draft
    },
    'GET /drafts/{id}': async ({id}, request) => (await drafts(request, id)).read(request.account, id),
    'PATCH /drafts/{id}': async ({account: _account, id, ...fields}, request) =>
      (await drafts(request, id)).revise(request.account, id, fields),
    'DELETE /drafts/{id}': async ({id}, request) => {
      await (await drafts(request, id)).discard(request.account, id)
      return {id, status: 'discarded'}
    },
    'POST /drafts/{id}/send': async ({id}, request) => {
      request.note({draft_id: id})
      const {askToSend} = await import('../drafts/sending.js')
      return answer(await askToSend(daemon, request.account, id), request)
    },
    'POST /actions': async ({account: _account, ...action}, request) => {
      request.note({operation: action.action, query: action.q?.slice(0, 2000)})
      const {askForAction} = await import('../bulk/request.js')
      return answer(await askForAction(daemon, request.account, action), request)
    },
    // The tier table refuses this route before any handler runs.
    'DELETE /message/{id}': () => Promise.reject(new Error('a denied operation was admitted')),

    'GET /approvals/{id}': async ({id, wait}, request) => {
      request.note({approval_id: id})
      const approval = approvals.get(id)
      const patience = Math.max(wait * 1000, approval.status === 'running' ? RUNNING_WAIT_MS : 0)
      if (isOpen(approval) && patience > 0) await statusChange(daemon, approval, patience, request.signal)
      return agentView(approvals.get(id))
    },
    'GET /approvals/{id}/card': async ({id}, request) => {
      request.note({approval_id: id})
      const {shown, notes, agentMayRead} = await reviewForAgent(daemon, id)
      if (shown && agentMayRead) return {content: {...shown}, notes: {...notes}}
      throw new Refusal('DENIED', 'only the owner may see this card', 'Ask for its status instead.')
    },
  }
}

import type {ApiClient} from './api.js'
import type {WireApproval} from './wire/areas/acting.js'

export function isOpen({status}: WireApproval): boolean {
  return status === 'preparing' || status === 'pending'
}

/**
 * Waits until an approval is decided, has a note from the owner, or the time is up. A changed draft's approval is
 * followed to its successor.
 */
export async function awaitOutcome(
  api: ApiClient,
  {id, account, wait}: {id: string; account?: string; wait: number},
  signal?: AbortSignal,
): Promise<WireApproval> {
  const deadline = performance.now() + wait * 1000
  const ask = (approvalId: string, seconds: number): Promise<WireApproval> =>
    api.call('GET /approvals/{id}', {id: approvalId, account, wait: seconds}, signal)
  let approval = await ask(id, 0)
  for (;;) {
    const left = (deadline - performance.now()) / 1000
    if (approval.successor) approval = await ask(approval.successor, 0)
    else if (!isOpen(approval) || left < 0.01 || approval.owner_note) return approval
    else approval = await ask(approval.approval_id ?? id, left)
  }
}

import {notPending} from '../../client/wire/approval.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {approvalsOf} from './approvals.js'
import type {Approval} from './types.js'

/** A pending approval whose card is about to be given to the agent. That is a read of mail, so it is checked as one. */
export async function reviewForAgent(daemon: Daemon, id: string): Promise<Approval> {
  const approvals = approvalsOf(daemon)
  const stored = approvals.get(id)
  const account = daemon.accounts.get(stored.account)
  daemon.gate.tierOf(account, 'read')
  await account.sync.fresh()
  const approval = stored.agentMayRead ? (await approvals.review(id, urgency('agent', 5000))).approval : stored
  if (approval.status !== 'pending') throw notPending(approval)
  return approval
}

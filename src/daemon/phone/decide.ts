import {approvalsOf} from '../approvals/approvals.js'
import type {Approval} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import type {Action} from './page.js'

/** Does what a card's button stands for. The caller has checked the click. */
export function decide(daemon: Daemon, action: Extract<Action, {approval: string}>, actor: string): Promise<Approval> {
  const approvals = approvalsOf(daemon)
  switch (action.verb) {
    case 'approve':
      return approvals.approve(action.approval, action.digest, actor)
    case 'reject':
      return approvals.reject(action.approval, actor)
    case 'ask again':
      return approvals.askAgain(action.approval, actor)
    case 'undo':
      return approvals.undo(action.approval, actor)
  }
}

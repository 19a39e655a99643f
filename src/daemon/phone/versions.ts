import {approvalsOf} from '../approvals/approvals.js'
import type {Daemon} from '../context.js'
import type {CardVersion} from './card.js'

/** The newest approval on a card, and how many it has had. */
export function currentVersion(daemon: Daemon, cardId: string): CardVersion | undefined {
  const approvals = approvalsOf(daemon)
  let approval = approvals.find(cardId)
  let version = 1
  for (; approval?.successor; version++) approval = approvals.find(approval.successor)
  approval ??= approvals.list({closed: 100}).find((listed) => listed.cardId === cardId && !listed.successor)
  return approval && {approval, version}
}

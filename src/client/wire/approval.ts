import {Refusal} from '../../common/refusal.js'
import type {ActionContent, CardNotes} from '../../mail/action.js'

/** `running` lasts from the moment that Gmail may have heard of an action until its outcome is known. */
export type ApprovalStatus =
  'preparing' | 'pending' | 'running' | 'done' | 'rejected' | 'expired' | 'superseded' | 'failed' | 'unknown'

export interface ActionResult {
  message_id?: string
  /** The owner changed the draft in Gmail and sent it there. */
  edited?: boolean
  changed?: number
  failed?: {id: string; reason: string}[]
  undone?: boolean
}

/** An approval as the owner's channels see it. It holds no secret and no digest. */
export interface Approval {
  id: string
  /** The same for every version of one request, so that one card can follow them all. */
  cardId: string
  /** 1 for the first approval on its card. */
  version: number
  account: string
  kind: ActionContent['kind']
  status: ApprovalStatus
  requestedBy: 'agent' | 'worker'
  /** One line of plain text. */
  summary: string
  /** What `buildCard` takes. Absent while preparing, and once a closed approval's text has been dropped. */
  shown?: ActionContent
  notes: CardNotes
  /** Whether `shown` and `notes` hold only what the agent may read. */
  agentMayRead: boolean
  /** Set when the whitelist or a permitted tier ran the action, so that it never had a card. */
  automatic: boolean
  draftId?: string
  /** Epoch milliseconds. */
  createdAt: number
  expiresAt: number
  closedAt?: number
  decidedBy?: string
  /** Why it ended as it did, as a sentence with no mail text. */
  reason?: string
  successor?: string
  /** The owner's newest note on this version. */
  ownerNote?: string
  result?: ActionResult
  canUndo: boolean
  canAskAgain: boolean
}

/** What a terminal shows. The digest to present is `actionDigest(content)`. */
export interface Review {
  approval: Approval
  /** Absent unless the approval is pending. */
  content?: ActionContent
}

export function notPending({
  id,
  status,
  successor,
  reason,
}: Pick<Approval, 'id' | 'status' | 'successor' | 'reason'>): Refusal {
  if (status === 'superseded') {
    const hint = `Look at the new version: \`postmaster approve ${successor}\`.`
    return new Refusal('DRAFT_CHANGED', 'the draft changed after this card was made, so nothing was sent', hint)
  }
  const mayRepeat = !successor && ['expired', 'failed', 'unknown'].includes(status)
  const next = mayRepeat ? `The owner can run \`postmaster approve --again ${id}\`.` : 'Nothing more was done.'
  return new Refusal('NOT_PENDING', `this approval's status is ${status}`, reason ? `${reason} ${next}` : next)
}

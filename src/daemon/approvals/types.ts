import type {ActionResult, Approval, ApprovalStatus, Review} from '../../client/wire/approval.js'
import type {ActionContent} from '../../mail/action.js'
import type {Operation} from '../../policy/tiers.js'
import type {Account} from '../accounts.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from '../mailbox/mailbox.js'

export type {ActionResult, Approval, ApprovalStatus, Review}

declare module '../bus.js' {
  interface Topics {
    /** An approval was opened or changed. Inside the transaction. A successor comes after what it supersedes. */
    approval: Approval
  }
}

export interface ActionRequest<Plan = unknown> {
  account: string
  kind: ActionContent['kind']
  /** Equal for requests that mean the same, such as one draft or one sender. Only one is open at a time. */
  key: string
  requestedBy: 'agent' | 'worker'
  /** Each is checked against the policy when asked, when the policy changes, and when run. */
  operations: Operation[]
  /** What the runner needs besides the content. It is stored, so it holds no raw mail. */
  plan: Plan
  draftId?: string
}

export interface Proposal<Plan = unknown> {
  /** The whole action. Where `shown` is given, only its digest is stored. */
  content: ActionContent
  /** `content` without what scrubbing removes. */
  shown?: ActionContent
  terminalOnly?: boolean
  agentMayRead?: boolean
  gmailUrl?: string
  /** Called only when a new card is made. */
  warnings?(): Promise<string[]>
  /** Mail whose text is in `shown`, and has to leave it once that mail is hidden. */
  mailIds?: string[]
  /** These replace the request's own. */
  operations?: Operation[]
  plan?: Plan
}

/** What is stored. */
export interface ApprovalRecord<Plan = unknown> extends Omit<Approval, 'canUndo' | 'canAskAgain'>, ActionRequest<Plan> {
  /** Of the whole content; '' while preparing. */
  digest: string
  mailIds: string[]
  /** The version of the scrubber that made `shown`. */
  scrubber?: string
}

export interface Outcome {
  status: 'done' | 'failed' | 'unknown' | 'rejected'
  reason?: string
  result?: ActionResult
  decidedBy?: string
}

export interface Job<Plan> {
  account: Account
  approval: ApprovalRecord<Plan>
}

/**
 * Call it just before the first request that changes anything. It checks the approval and the policy once more and
 * commits `running` to disk, or throws. An error before it leaves the approval pending.
 */
export type Depart<Plan> = (plan?: Plan) => void

/** Carries out one kind of action. `Live` is what `review` found. */
export interface Runner<Plan = unknown, Live extends Proposal<Plan> = Proposal<Plan>> {
  /** For an action that can change under its card: what it is now, or how it ended without Postmaster. */
  review?(job: Job<Plan>, urgency: Urgency): Promise<Live | Outcome>
  /** An error after `depart` makes the status `unknown`. */
  run(job: Job<Plan>, depart: Depart<Plan>, live?: Live): Promise<Outcome>
  /** Looks for evidence of an action that was cut off. It never repeats the action. */
  recover?(job: Job<Plan>): Promise<Outcome | undefined>
  /** Goes on with an approval that is `preparing`. */
  prepare?(job: Job<Plan>): void
  /** `shown`, rebuilt from the mail that is visible now. Without this, it is dropped when its mail is hidden. */
  reword?(job: Job<Plan>): ActionContent | undefined
  discard?(job: Job<Plan>): Promise<void>
  undo?(job: Job<Plan>): Promise<void>
  /** Answers the agent's `POST /actions` for the mail that it named. */
  request?(account: Account, mails: VisibleMail[]): Promise<Approval>
}

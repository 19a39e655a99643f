// What the terminal, the phone and the workers do with approvals. The caller has established who `actor` is.

import {notPending} from '../../client/wire/approval.js'
import {within} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import {type ActionContent, actionDigest} from '../../mail/action.js'
import {type Daemon, perDaemon} from '../context.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {type Desk, deskOf} from './desk.js'
import {publicView} from './ledger.js'
import type {ActionRequest, Approval, ApprovalRecord, Outcome, Proposal, Review, Runner} from './types.js'

const MAX_NOTE_LENGTH = 4000
const QUICK_LOOK_MS = 3000

/** Longer than a quota window, so that an approval waits its turn rather than failing. */
export function ownerPatience(): Urgency {
  return urgency('urgent', 70_000)
}

export class Approvals {
  private readonly desk: Desk

  constructor(private readonly daemon: Daemon) {
    this.desk = deskOf(daemon)
  }

  register<Plan, Live extends Proposal<Plan>>(
    kind: ActionContent['kind'],
    load: () => Runner<Plan, Live> | Promise<Runner<Plan, Live>>,
  ): void {
    this.desk.runners.set(kind, load)
  }

  /** Asks the owner. Repeating a request gives the same approval. */
  async open<Plan>(request: ActionRequest<Plan>, proposal: Proposal<Plan>): Promise<Approval> {
    this.daemon.gate.assertOpen()
    return publicView(await this.desk.inTurn(request, () => this.desk.ask(request, proposal)))
  }

  /** Throws NOT_FOUND. */
  get(id: string): Approval {
    return publicView(this.desk.ledger.get(id))
  }

  find(id: string): Approval | undefined {
    return this.desk.ledger.rows.get(id) && this.get(id)
  }

  /** The approval that a card shows now. */
  onCard(cardId: string): Approval | undefined {
    const record = this.desk.ledger.current(this.desk.ledger.rows.onCard(cardId))
    return record && publicView(record)
  }

  /** The newest approval for a request's `key`. */
  latest(account: string, key: string): Approval | undefined {
    const record = this.desk.ledger.latest(account, key)
    return record && publicView(record)
  }

  /** The open ones, oldest first, and then the `closed` most recently closed. */
  list({closed = 0}: {closed?: number} = {}): Approval[] {
    const {ledger} = this.desk
    return [...ledger.open(), ...ledger.rows.closed(closed)].map(publicView)
  }

  /** The action as Gmail has it now. Its `content` is whole, so it is only for the owner's terminal. */
  review(id: string, patience: Urgency = ownerPatience()): Promise<Review> {
    return this.inTurn(id, async (found) => {
      if (found.status !== 'pending') return {approval: publicView(found)}
      const {record, live} = await this.desk.refresh(found, patience)
      if (record.id !== id || record.status !== 'pending') return {approval: this.get(id)}
      const shown = (await this.desk.runnerOf(record.kind)).reword?.(this.desk.jobOf(record)) ?? record.shown
      const isReworded = JSON.stringify(shown) !== JSON.stringify(record.shown)
      const approval = publicView(isReworded ? this.desk.ledger.amend(id, {shown}) : record)
      return {approval, content: live?.content ?? shown}
    })
  }

  /**
   * Runs the action once and returns how it ended. `digest` is `actionDigest` of what the owner was shown: the whole
   * content, or `shown` unless that is terminal-only. If it throws, nothing was done.
   */
  approve(id: string, digest: string, actor: string): Promise<Approval> {
    const {desk} = this
    return this.inTurn(id, async (found) => {
      checkProof(desk.ledger.pending(id), digest)
      const {record, live} = await desk.refresh(found, ownerPatience())
      desk.ledger.pending(id)
      const ended = await desk.execute(record, live, (plan) => {
        desk.ledger.pending(id)
        return desk.ledger.move(id, {status: 'running', decidedBy: actor, plan})
      })
      return publicView(ended)
    })
  }

  /** With `discard`, a draft is deleted too, unless it has changed since this card. */
  reject(id: string, actor: string, {discard = true}: {discard?: boolean} = {}): Promise<Approval> {
    const {desk} = this
    return this.inTurn(id, async (found) => {
      if (found.status !== 'pending' && found.status !== 'preparing') throw notPending(found)
      const runner = await desk.runnerOf(found.kind)
      const done = await this.doneMeanwhile(runner, found)
      if (done) return publicView(desk.ledger.move(id, done))
      const record = desk.ledger.move(id, {status: 'rejected', decidedBy: actor, reason: 'The owner rejected it.'})
      try {
        if (discard) await runner.discard?.(desk.jobOf(record))
        return publicView(record)
      } catch {
        return publicView(desk.ledger.amend(id, {reason: 'The owner rejected it. The draft is still in Gmail.'}))
      }
    })
  }

  /** Passes the owner's words to the agent, as a `note` event. */
  note(id: string, text: string, actor: string): void {
    const record = this.desk.ledger.get(id)
    if (text.length > MAX_NOTE_LENGTH)
      throw new Refusal('TOO_LARGE', `a note holds at most ${MAX_NOTE_LENGTH} characters`, 'Send it in parts.')
    const newest = this.desk.ledger.latest(record.account, record.key) ?? record
    const draftId = record.agentMayRead ? record.draftId : undefined
    this.daemon.store.transaction(() => {
      this.daemon.events.append('note', record.account, {approval_id: newest.id, draft_id: draftId, text})
      this.desk.ledger.amend(newest.id, {ownerNote: text})
    })
    this.desk.ledger.audit(newest, actor, 'note')
  }

  /** Puts an expired, failed or unknown action on its card again, under a new approval. */
  askAgain(id: string, actor: string): Promise<Approval> {
    const {desk} = this
    return this.inTurn(id, async (record) => {
      const newest = desk.ledger.latest(record.account, record.key)
      if (!publicView(record).canAskAgain || newest?.id !== id) {
        const hint = 'Only the newest expired, failed or unknown approval of a request can be.'
        throw new Refusal('CONFLICT', 'this approval cannot be asked again', hint)
      }
      const evidence = record.status === 'unknown' ? await desk.recover(record) : undefined
      if (evidence?.status === 'done') return publicView(desk.ledger.move(id, evidence))
      desk.needsProof(record)
      const proposal = await this.proposalAgain(record)
      desk.ledger.audit(record, actor, 'ask_again')
      return publicView(await desk.replace(record, proposal))
    })
  }

  undo(id: string, actor: string): Promise<Approval> {
    return this.inTurn(id, async (record) => {
      if (!publicView(record).canUndo) {
        const hint = 'Archive, label, mark read and trash can be undone, once, after they were done.'
        throw new Refusal('CONFLICT', 'this action cannot be undone', hint)
      }
      await (await this.desk.runnerOf(record.kind)).undo?.(this.desk.jobOf(record))
      this.desk.ledger.audit(record, actor, 'undo')
      return publicView(this.desk.ledger.amend(id, {result: {...record.result, undone: true}}))
    })
  }

  /** The owner may have just sent it from Gmail. A rejection must work without Gmail, so this gives up quickly. */
  private async doneMeanwhile(runner: Runner, record: ApprovalRecord): Promise<Outcome | undefined> {
    const look = async (): Promise<Proposal | Outcome | undefined> =>
      runner.review?.(this.desk.jobOf(record), urgency('urgent', QUICK_LOOK_MS))
    const live = await within(QUICK_LOOK_MS, look(), () => undefined).catch(() => undefined)
    return live && 'status' in live && live.status === 'done' ? live : undefined
  }

  private async proposalAgain(record: ApprovalRecord): Promise<Proposal> {
    const {shown, notes, agentMayRead, mailIds} = record
    const runner = await this.desk.runnerOf(record.kind)
    const stored = shown && {content: shown, agentMayRead, mailIds, warnings: async () => notes.warnings}
    const live = (await runner.review?.(this.desk.jobOf(record), ownerPatience())) ?? stored
    if (!live || 'status' in live)
      throw new Refusal('CONFLICT', 'the draft is no longer in Gmail', "Look in Gmail's Sent folder.")
    const doubt = record.status === 'unknown' ? ['An earlier attempt may have gone through. Check in Gmail first.'] : []
    return {...live, warnings: async () => [...doubt, ...((await live.warnings?.()) ?? [])]}
  }

  private async inTurn<T>(id: string, work: (record: ApprovalRecord) => Promise<T>): Promise<T> {
    return this.desk.inTurn(this.desk.ledger.get(id), () => work(this.desk.ledger.get(id)))
  }
}

export const approvalsOf = perDaemon((daemon) => new Approvals(daemon))

function checkProof({digest, shown, notes}: ApprovalRecord, presented: string): void {
  if (presented === digest) return
  if (!shown || presented !== actionDigest(shown))
    throw new Refusal('BAD_PROOF', 'what was approved is not this action', 'Look at the approval again.')
  if (notes.terminalOnly) {
    const hint = 'Run `postmaster approve` in a terminal, which shows it whole.'
    throw new Refusal('TERMINAL_ONLY', 'this mail carries a redacted value', hint)
  }
}

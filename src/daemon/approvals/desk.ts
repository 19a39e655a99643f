// Where requests become cards and approvals become actions. Callers hold the request's turn (`inTurn`).

import {randomBytes} from 'node:crypto'
import {digestOf} from '../../common/canonical.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {capitalised} from '../../common/sentence.js'
import {HOUR_MS} from '../../common/time.js'
import {type ActionContent, actionDigest} from '../../mail/action.js'
import {type Daemon, perDaemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import {toRefusal} from '../log.js'
import {changesSinceAnswer} from './changes.js'
import {isOpen, Ledger} from './ledger.js'
import {Turns} from './turns.js'
import type {ActionRequest, ApprovalRecord, Job, Outcome, Proposal, Runner} from './types.js'

type Kind = ActionContent['kind']

export const NO_NOTES = {warnings: [], changes: [], terminalOnly: false}
export const NO_EVIDENCE: Outcome = {
  status: 'unknown',
  reason: 'The answer was lost, and nothing shows whether it was done. Only the owner can try again.',
}

export function failure({message, hint}: Refusal): Outcome {
  return {status: 'failed', reason: `${capitalised(message)}. ${hint}`}
}

export class Desk {
  readonly ledger: Ledger
  readonly turns = new Turns()
  readonly runners = new Map<Kind, () => Promise<Runner> | Runner>()

  constructor(private readonly daemon: Daemon) {
    this.ledger = new Ledger(daemon)
  }

  inTurn<T>({account, key}: {account: string; key: string}, work: () => Promise<T>): Promise<T> {
    return this.turns.take(`${account} ${key}`, work)
  }

  async runnerOf(kind: Kind): Promise<Runner> {
    const load = this.runners.get(kind)
    if (!load) throw new Refusal('DENIED', `nothing here can ${kind}`, 'Ask the owner to do it in Gmail.')
    return load()
  }

  jobOf(approval: ApprovalRecord): Job<unknown> {
    return {account: this.daemon.accounts.get(approval.account), approval}
  }

  /** Throws if the policy in force denies any of the request's operations. */
  needsProof({account, operations}: Pick<ActionRequest, 'account' | 'operations'>): boolean {
    const {seals, gate, accounts} = this.daemon
    seals.assertIntact()
    return operations.map((operation) => gate.tierOf(accounts.get(account), operation)).includes('proof')
  }

  /** The same open or rejected approval if it covers this very action; otherwise a new card, or a new version. */
  async ask(request: ActionRequest, proposal: Proposal): Promise<ApprovalRecord> {
    const last = this.ledger.latest(request.account, request.key)
    if (last?.status === 'pending') return covers(last, proposal) ? last : this.replace(last, proposal)
    const staysRejected = last?.status === 'rejected' && this.daemon.now() < last.expiresAt && covers(last, proposal)
    if (last && (isOpen(last) || staysRejected)) return last
    return this.admit(await this.withCard(this.blank(request), proposal))
  }

  blank({account, kind, key, requestedBy, operations, plan, draftId}: ActionRequest): ApprovalRecord {
    const id = randomBytes(6).toString('hex')
    return {
      ...{id, cardId: id, version: 1, account, kind, key, requestedBy, operations, plan, draftId},
      ...{status: 'preparing', summary: 'Checking a list of mail', notes: NO_NOTES, digest: '', mailIds: []},
      ...{agentMayRead: true, automatic: false, createdAt: this.daemon.now(), expiresAt: this.expiry()},
    }
  }

  /** `record` as a pending approval of `proposal`. Nothing is stored yet. */
  async withCard(record: ApprovalRecord, proposal: Proposal): Promise<ApprovalRecord> {
    const {content, shown = content, terminalOnly = false, agentMayRead = true, mailIds = [], gmailUrl} = proposal
    const {plan = record.plan, operations = record.operations} = proposal
    const warnings = record.automatic ? [] : ((await proposal.warnings?.()) ?? [])
    const notes = {warnings, changes: [], terminalOnly, gmailUrl}
    const card = {shown, notes, summary: await summaryOf(shown), digest: actionDigest(content), agentMayRead}
    const scrubber = this.daemon.accounts.scrubbing.checker.version
    return {...record, ...card, scrubber, plan, operations, mailIds, status: 'pending', expiresAt: this.expiry()}
  }

  /** Stores a new approval, if the policy allows it and there is room. */
  admit(record: ApprovalRecord): ApprovalRecord {
    this.needsProof(record)
    // Unsubscribe cards are counted apart, so that a round of them holds up no mail.
    const counts = ({requestedBy, kind}: ApprovalRecord): boolean =>
      requestedBy === 'agent' && (kind === 'unsubscribe') === (record.kind === 'unsubscribe')
    const {max_pending: most} = this.daemon.seals.policy.approvals
    if (counts(record) && this.ledger.open().filter(counts).length >= most) {
      const hint = 'Wait until the owner has answered some, or discard a draft.'
      throw new Refusal('TOO_MANY_APPROVALS', `${most} approvals are already waiting`, hint)
    }
    return this.ledger.add(record)
  }

  /** A new approval on the card of `old`, which ends if it was pending. */
  async replace(old: ApprovalRecord, proposal: Proposal): Promise<ApprovalRecord> {
    const next = {...(await this.withCard(this.blank(old), proposal)), cardId: old.cardId, version: old.version + 1}
    if (!covers(old, proposal)) next.notes.changes = await changesSinceAnswer(old, next)
    return this.daemon.store.transaction(() => {
      const link = {successor: next.id, shown: undefined, notes: NO_NOTES, summary: 'An earlier version', mailIds: []}
      if (this.ledger.get(old.id).status === 'pending') this.ledger.move(old.id, {...link, status: 'superseded'})
      else this.ledger.amend(old.id, {successor: next.id})
      return this.ledger.add(next)
    })
  }

  /** Compares a pending approval with the world, and closes or supersedes it where they differ. */
  async refresh(record: ApprovalRecord, urgency: Urgency): Promise<{record: ApprovalRecord; live?: Proposal}> {
    const runner = await this.runnerOf(record.kind)
    const review = async (): Promise<Proposal | Outcome | undefined> => {
      this.needsProof(record)
      return runner.review?.(this.jobOf(record), urgency)
    }
    const live = await review().catch((error) => (isFinal(error) ? failure(error) : Promise.reject(error)))
    if (!live) return {record: this.ledger.get(record.id)}
    if ('status' in live) return {record: this.ledger.move(record.id, live)}
    const current = this.ledger.pending(record.id)
    if (!covers(current, live)) return {record: await this.replace(current, live), live}
    const isAsPlanned = JSON.stringify(live.plan) === JSON.stringify(current.plan)
    return {record: isAsPlanned ? current : this.ledger.amend(record.id, {plan: live.plan}), live}
  }

  /** Runs an action that needs no card. `stillAllowed` is asked again just before Gmail is called. */
  async runAtOnce(
    record: ApprovalRecord,
    proposal: Proposal,
    by: string,
    stillAllowed: () => boolean,
  ): Promise<ApprovalRecord> {
    const filled = await this.withCard({...record, automatic: true}, proposal)
    return this.execute(filled, proposal, (plan) => {
      this.daemon.gate.assertOpen()
      if (!stillAllowed())
        throw new Refusal('CONFLICT', 'this now needs approval, since a rule has just changed', 'Ask again.')
      const running = {...filled, plan, status: 'running', decidedBy: by} as const
      return this.ledger.rows.get(record.id) ? this.ledger.move(record.id, running) : this.ledger.add(running)
    })
  }

  /** `start` is the last check, and stores `running`. The action leaves only once that is on disk. */
  async execute(
    record: ApprovalRecord,
    live: Proposal | undefined,
    start: (plan: unknown) => ApprovalRecord,
  ): Promise<ApprovalRecord> {
    const runner = await this.runnerOf(record.kind)
    let running: ApprovalRecord | undefined
    const depart = (plan: unknown = record.plan): void => {
      this.needsProof(record)
      running = this.daemon.store.durably(() => start(plan))
    }
    const outcome = await runner.run(this.jobOf(record), depart, live).catch((error) => {
      if (!running) throw error
      toRefusal(error, this.daemon.log)
      return this.recover(running)
    })
    if (!running) depart()
    return this.ledger.move(record.id, outcome)
  }

  /** What the evidence says of an action whose answer was lost. If Gmail cannot be asked now, it is asked later. */
  async recover(record: ApprovalRecord): Promise<Outcome> {
    try {
      return (await (await this.runnerOf(record.kind)).recover?.(this.jobOf(record))) ?? NO_EVIDENCE
    } catch {
      this.ledger.rows.flag(record.id)
      return NO_EVIDENCE
    }
  }

  private expiry(): number {
    return Math.round(this.daemon.now() + this.daemon.seals.policy.approvals.expire_hours * HOUR_MS)
  }
}

export const deskOf = perDaemon((daemon) => new Desk(daemon))

export async function summaryOf(shown: ActionContent): Promise<string> {
  const {buildCard} = await import('../../mail/card/build.js')
  return buildCard(shown, NO_NOTES).summary
}

/** `shown` is compared too. Otherwise the agent could tell when its guess had matched a redacted value. */
function covers(record: ApprovalRecord, {content, shown = content, terminalOnly = false}: Proposal): boolean {
  const isSameCard =
    record.notes.terminalOnly === terminalOnly && digestOf(record.shown ?? null) === actionDigest(shown)
  return isSameCard && record.digest === actionDigest(content)
}

/** Refusals that trying again later would not change. */
function isFinal(error: unknown): error is Refusal {
  return isRefusal(
    error,
    'DENIED',
    'READ_ONLY',
    'ALIAS_NOT_PERMITTED',
    'NOT_FOUND',
    'BAD_ADDRESS',
    'TOO_LARGE',
    'UNKNOWN_ACCOUNT',
  )
}

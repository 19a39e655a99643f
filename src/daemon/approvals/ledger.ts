// The approval state machine: the only writer of approvals. Each step is one synchronous transaction.
import {notPending} from '../../client/wire/approval.js'
import {Refusal} from '../../common/refusal.js'
import {recordOutcome} from '../audit/outcome.js'
import type {Daemon} from '../context.js'
import {ApprovalRows} from './rows.js'
import type {Approval, ApprovalRecord, ApprovalStatus} from './types.js'

/** Nothing leads back to `pending` or `running`, so an approval is used at most once. */
const NEXT: Record<ApprovalStatus, ApprovalStatus[]> = {
  preparing: ['pending', 'running', 'done', 'rejected', 'expired', 'failed'],
  pending: ['running', 'done', 'rejected', 'expired', 'superseded', 'failed'],
  running: ['done', 'failed', 'unknown'],
  unknown: ['done', 'failed'],
  done: [],
  rejected: [],
  expired: [],
  superseded: [],
  failed: [],
}

export function isOpen({status}: {status: ApprovalStatus}): boolean {
  return status === 'preparing' || status === 'pending' || status === 'running'
}

export function publicView(record: ApprovalRecord): Approval {
  const {
    digest,
    mailIds: _mailIds,
    key: _key,
    operations: _operations,
    plan: _plan,
    scrubber: _scrubber,
    ...approval
  } = record
  const {kind, status, result, successor, shown} = approval
  const canRepeat = digest !== '' && !successor && (kind === 'send' || shown !== undefined)
  return {
    ...approval,
    canUndo: kind === 'bulk' && status === 'done' && Boolean(result?.changed) && !result?.undone,
    canAskAgain: canRepeat && (status === 'expired' || status === 'failed' || status === 'unknown'),
  }
}

export class Ledger {
  readonly rows: ApprovalRows

  constructor(private readonly daemon: Daemon) {
    this.rows = new ApprovalRows(daemon.store)
  }

  /** Expiry is applied on reading, so that it does not wait for a timer. */
  current<Found extends ApprovalRecord | undefined>(record: Found): Found {
    const waits = record?.status === 'pending' || record?.status === 'preparing'
    if (!record || !waits || this.daemon.now() < record.expiresAt) return record
    return this.move(record.id, {status: 'expired', reason: 'Nobody approved it in time.'}) as Found
  }

  get(id: string): ApprovalRecord {
    const record = this.current(this.rows.get(id))
    if (record) return record
    throw new Refusal('NOT_FOUND', 'there is no such approval', 'Use the `approval_id` that the request returned.')
  }

  latest(account: string, key: string): ApprovalRecord | undefined {
    return this.current(this.rows.latest(account, key))
  }

  pending(id: string): ApprovalRecord {
    const record = this.get(id)
    if (record.status !== 'pending') throw notPending(record)
    return record
  }

  /** Oldest first. */
  open(): ApprovalRecord[] {
    const stored = this.rows.withStatus('preparing', 'pending', 'running')
    return stored.map((record) => this.current(record)).filter(isOpen)
  }

  add(record: ApprovalRecord): ApprovalRecord {
    return this.save(record, true)
  }

  /** Throws unless the stored status may become `change.status`. */
  move(id: string, change: Partial<ApprovalRecord> & {status: ApprovalStatus}): ApprovalRecord {
    const record = this.rows.get(id) ?? this.get(id)
    if (!NEXT[record.status].includes(change.status)) throw notPending(record)
    const closedAt = isOpen(change) ? undefined : this.daemon.now()
    return this.save({...record, reason: undefined, ...change, closedAt}, true)
  }

  amend(id: string, change: Partial<Omit<ApprovalRecord, 'status' | 'digest'>>): ApprovalRecord {
    return this.save({...this.get(id), ...change}, false)
  }

  audit({id, account, kind, draftId}: ApprovalRecord, actor: string, step: string, details: object = {}): void {
    const entry = {actor, action: `approval.${step}`, account, approval_id: id, kind, draft_id: draftId, ...details}
    recordOutcome(this.daemon, entry, performance.now())
  }

  private save(record: ApprovalRecord, isNewStatus: boolean): ApprovalRecord {
    const {store, events, bus} = this.daemon
    const {id, account, status, draftId, successor, automatic} = record
    store.transaction(() => {
      this.rows.put(record)
      // The agent already has the answer to a request that needed no card.
      if (isNewStatus && record.requestedBy === 'agent' && !automatic && !isOpen(record))
        events.append('approval', account, {approval_id: id, status, draft_id: draftId, successor})
      bus.emit('approval', publicView(record))
    })
    const actor = record.decidedBy ?? (isOpen(record) ? record.requestedBy : 'daemon')
    if (isNewStatus) this.audit(record, actor, status, auditDetails(record))
    return record
  }
}

function auditDetails({shown, reason, result, mailIds}: ApprovalRecord): object {
  const details = {reason, ids: mailIds.slice(0, 500), message_id: result?.message_id, changed: result?.changed}
  if (shown?.kind !== 'send') return {...details, operation: shown?.kind === 'bulk' ? shown.action : shown?.kind}
  const recipients = [...shown.to, ...shown.cc, ...shown.bcc].map(({address}) => address)
  return {...details, sender: shown.from.address, recipients, subject: shown.subject.slice(0, 300)}
}

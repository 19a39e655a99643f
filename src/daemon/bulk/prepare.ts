// Freezes the list of a bulk action, in the background when that takes long.
import {setImmediate as breathe} from 'node:timers/promises'
import {isRefusal} from '../../common/refusal.js'
import type {BulkAction, BulkContent} from '../../mail/action.js'
import type {Account} from '../accounts.js'
import {deskOf, failure} from '../approvals/desk.js'
import type {ApprovalRecord, Outcome, Proposal} from '../approvals/types.js'
import {type Daemon, perDaemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {toRefusal} from '../log.js'
import type {Headline} from '../mailbox/mailbox.js'
import {changeFor, isEmpty, type LabelChange, labelId, neededChange} from './labels.js'
import {type Selection, selectedMail, tooMany} from './selection.js'

export interface BulkPlan extends LabelChange {
  action: BulkAction
  /** Kept only until the list is frozen. */
  selection?: Selection
  ids: string[]
  /** What was changed on which mail, in label ids, so that undo reverses exactly that. */
  steps: (LabelChange & {ids: string[]})[]
}

export interface Frozen extends Proposal<BulkPlan> {
  content: BulkContent
  /** How many visible mails were named, whether or not they need the change. */
  named: number
}

const preparingOf = perDaemon(() => new Set<string>())

export function listed({id, sender, from, subject}: Headline): BulkContent['mails'][number] {
  return {id, sender: from.toLowerCase().includes(sender) && sender ? sender : from, subject: subject.slice(0, 120)}
}

/** `isWanted` ends the work early, once nobody waits for it. */
export async function freeze(
  daemon: Daemon,
  account: Account,
  plan: BulkPlan,
  isWanted: () => boolean,
): Promise<Frozen> {
  const {action, add, remove, selection} = plan
  const change = changeFor(account, action, plan)
  const most = daemon.seals.policy.limits.bulk_mails
  const mails = new Map<string, BulkContent['mails'][number]>()
  let named = 0
  for await (const batch of selectedMail(daemon, account, selection as Selection, urgency('bulk'))) {
    named += batch.length
    for (const mail of batch) if (!isEmpty(neededChange(mail.labelIds, change))) mails.set(mail.id, listed(mail))
    if (mails.size > most) throw tooMany(most)
    await breathe()
    if (!isWanted()) break
  }
  await account.sync.fresh()
  const ids = [...mails.keys()].filter((id) => account.mailbox.headline(id))
  const created = add.filter((name) => !labelId(account, name))
  return {
    content: {
      kind: 'bulk',
      account: account.email,
      action,
      add,
      remove,
      mails: ids.flatMap((id) => mails.get(id) ?? []),
    },
    ...{plan: {action, add, remove, ids, steps: []}, mailIds: ids, named},
    warnings: async () => created.map((name) => `The label "${name}" will be created.`),
  }
}

export function isStillPreparing(daemon: Daemon, id: string): boolean {
  const {ledger} = deskOf(daemon)
  return ledger.current(ledger.rows.get(id))?.status === 'preparing'
}

/** Takes a `preparing` approval to its card or its end. After a restart it starts again, with what was fetched. */
export function finishPreparing(daemon: Daemon, record: ApprovalRecord<BulkPlan>, begun?: Promise<Frozen>): void {
  const {id} = record
  const preparing = preparingOf(daemon)
  if (preparing.has(id)) return
  preparing.add(id)
  const desk = deskOf(daemon)
  const finish = async (): Promise<void> => {
    const account = daemon.accounts.get(record.account)
    await account.sync.fresh()
    const frozen = await (begun ?? freeze(daemon, account, record.plan, () => isStillPreparing(daemon, id)))
    await desk.inTurn(record, async () => {
      if (!isStillPreparing(daemon, id)) return
      if (frozen.content.mails.length === 0) desk.ledger.move(id, NOTHING_TO_DO)
      else if (desk.needsProof(record)) desk.ledger.move(id, await desk.withCard(record, frozen))
      else await runPermitted(daemon, record, frozen)
    })
  }
  const fail = (error: unknown): void => {
    const mayPass = isRefusal(
      error,
      'NOT_RUNNING',
      'GMAIL_UNAVAILABLE',
      'QUOTA_SHORT',
      'OUT_OF_SYNC',
      'PAUSED',
      'SEAL_BROKEN',
    )
    if (mayPass) desk.ledger.rows.flag(id)
    else if (isStillPreparing(daemon, id)) desk.ledger.move(id, failure(toRefusal(error, daemon.log)))
  }
  // If even the failure cannot be stored, the daemon is stopping, and the next start takes the work up.
  finish()
    .catch(fail)
    .catch(() => {})
    .finally(() => preparing.delete(id))
}

export function runPermitted(daemon: Daemon, record: ApprovalRecord, frozen: Frozen): Promise<ApprovalRecord> {
  const desk = deskOf(daemon)
  return desk.runAtOnce(record, frozen, 'policy', () => !desk.needsProof(record))
}

const NOTHING_TO_DO: Outcome = {status: 'done', reason: 'No mail needed this change.', result: {changed: 0, failed: []}}

// `POST /actions`: checks the request, and answers with a card, an outcome, or `preparing`.
import type {WireAction} from '../../client/wire/areas/acting.js'
import {within} from '../../common/async.js'
import {digestOf} from '../../common/canonical.js'
import {Refusal} from '../../common/refusal.js'
import type {BulkAction} from '../../mail/action.js'
import {findOperation, type Operation} from '../../policy/tiers.js'
import type {Account} from '../accounts.js'
import {deskOf} from '../approvals/desk.js'
import {isOpen, publicView} from '../approvals/ledger.js'
import type {ActionRequest, Approval, ApprovalRecord} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {Matcher} from '../mailbox/matching.js'
import {notFound} from '../mailbox/refusals.js'
import {changeFor, isEmpty, type LabelChange, labelId, operationsFor} from './labels.js'
import {type BulkPlan, type Frozen, finishPreparing, freeze, isStillPreparing, runPermitted} from './prepare.js'
import {type Selection, selectedMail, tooMany} from './selection.js'

const ACTIONS = ['archive', 'label', 'mark_read', 'trash', 'unsubscribe']
/** After this many milliseconds the answer is `preparing`. */
export const timing = {answerWithin: 3000}

function badRequest(cause: string, hint: string): Refusal {
  return new Refusal('BAD_REQUEST', cause, hint)
}

/** Undefined when no mail needs the change. */
export async function askForAction(
  daemon: Daemon,
  account: Account,
  asked: Omit<WireAction, 'account'>,
): Promise<Approval | undefined> {
  if (findOperation(asked.action)) daemon.gate.tierOf(account, asked.action as Operation)
  if (!ACTIONS.includes(asked.action)) throw badRequest('there is no such action', `Use one of: ${ACTIONS.join(', ')}.`)
  await account.sync.fresh()
  const selection = checkSelection(daemon, account, asked)
  const names = {add: asked.add ?? [], remove: asked.remove ?? []}
  if ((asked.action === 'label') === isEmpty(names))
    throw badRequest(
      '`add` and `remove` go with the action `label`, which needs one of them',
      'Name labels only there.',
    )
  if (asked.action === 'unsubscribe') return askToUnsubscribe(daemon, account, selection)

  const action = asked.action as BulkAction
  const operations = operationsFor(action, checkLabels(account, action, names))
  const key = `bulk ${digestOf([action, names, selection.ids?.toSorted(), selection.thread_ids?.toSorted(), selection.q])}`
  const plan = {action, ...names, selection, ids: [], steps: []}
  const request: ActionRequest<BulkPlan> = {
    account: account.email,
    kind: 'bulk',
    key,
    requestedBy: 'agent',
    operations,
    plan,
  }
  const record = await deskOf(daemon).inTurn(request, () => begin(daemon, account, request))
  return record && publicView(record)
}

function checkSelection(
  daemon: Daemon,
  account: Account,
  {ids, thread_ids, q}: Omit<WireAction, 'account'>,
): Selection {
  if ([ids, thread_ids, q].filter((given) => given !== undefined).length !== 1)
    throw badRequest('an action needs exactly one of `ids`, `thread_ids` and `q`', 'Say which mail it is for.')
  daemon.gate.tierOf(account, q === undefined ? 'read' : 'search')
  if (q !== undefined) new Matcher(daemon, account, q)
  const most = daemon.seals.policy.limits.bulk_mails
  const unique = (list: string[] | undefined): string[] | undefined => list && [...new Set(list)]
  if ((unique(ids ?? thread_ids)?.length ?? 0) > most) throw tooMany(most)
  return {ids: unique(ids), thread_ids: unique(thread_ids), q, askedAt: daemon.now()}
}

function checkLabels(account: Account, action: BulkAction, names: LabelChange): LabelChange {
  const change = changeFor(account, action, names)
  const missing = names.remove.find((name) => !labelId(account, name))
  if (missing) throw badRequest(`there is no label "${missing}" to remove`, 'Use a name from `GET /labels`.')
  if (change.add.some((id) => change.remove.includes(id)))
    throw badRequest('a label cannot be both added and removed', 'Name it in only one list.')
  return change
}

async function begin(
  daemon: Daemon,
  account: Account,
  request: ActionRequest<BulkPlan>,
): Promise<ApprovalRecord | undefined> {
  const desk = deskOf(daemon)
  desk.needsProof(request)
  const last = desk.ledger.latest(request.account, request.key)
  if (last && isOpen(last)) return last
  const record = desk.blank(request) as ApprovalRecord<BulkPlan>
  const isWanted = (): boolean => isWaitedFor || isStillPreparing(daemon, record.id)
  let isWaitedFor = true
  const freezing = freeze(daemon, account, request.plan, isWanted)
  const frozen = await within<Frozen | undefined>(timing.answerWithin, freezing, () => undefined)
  isWaitedFor = false
  if (!frozen) {
    desk.admit(record)
    finishPreparing(daemon, record, freezing)
    return record
  }
  if (frozen.content.mails.length > 0)
    return desk.needsProof(request) ? desk.ask(request, frozen) : runPermitted(daemon, record, frozen)
  if (last?.status === 'done' && !last.result?.undone) return last
  const {ids, thread_ids: threadIds} = request.plan.selection as Selection
  if (frozen.named === 0 && (ids || threadIds)) throw notFound(ids ? 'message' : 'thread')
  return undefined
}

async function askToUnsubscribe(daemon: Daemon, account: Account, selection: Selection): Promise<Approval> {
  const runner = await deskOf(daemon).runnerOf('unsubscribe')
  for await (const mails of selectedMail(daemon, account, selection, urgency('agent', 20_000))) {
    if (mails.length > 0 && runner.request) return runner.request(account, mails)
  }
  throw notFound('message')
}

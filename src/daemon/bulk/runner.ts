// Applies a frozen list, and undoes it. Every change is one of labels, the trash included, so nothing is lost.
import {chunks, mapLimit} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import type {BulkContent} from '../../mail/action.js'
import type {Account} from '../accounts.js'
import {ownerPatience} from '../approvals/approvals.js'
import type {ActionResult, Job, Outcome, Runner} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import {GmailError, hasStatus} from '../gmail/errors.js'
import {changeFor, isEmpty, type LabelChange, labelId, neededChange} from './labels.js'
import {type BulkPlan, finishPreparing, listed} from './prepare.js'

type Step = BulkPlan['steps'][number]
type Failure = NonNullable<ActionResult['failed']>[number]

const MAX_BATCH = 1000
const MIN_BATCH = 10
/** Hidden and deleted mail are reported alike. */
const GONE = 'no longer available'
/** The change may still have been made, so undo covers this mail too. */
const INTERRUPTED = 'interrupted'

export function bulkRunner(daemon: Daemon): Runner<BulkPlan> {
  return {
    prepare: ({approval}) => finishPreparing(daemon, approval),

    async run({account, approval}, depart) {
      const {plan} = approval
      await account.sync.now()
      const labelsById = await currentLabels(account, (approval.shown as BulkContent).mails)
      changeFor(account, plan.action, plan)
      for (const name of plan.add) if (!labelId(account, name)) await account.labels.ensure(name, ownerPatience())
      const steps = stepsFor(labelsById, changeFor(account, plan.action, plan))
      depart({...plan, steps})
      const gone = plan.ids.filter((id) => !labelsById.has(id)).map((id) => ({id, reason: GONE}))
      return outcomeOf({...plan, steps}, [...gone, ...(await apply(account, steps))])
    },

    async recover({account, approval: {plan}}) {
      await account.sync.now()
      const isApplied = (id: string, step: Step): boolean => {
        const row = account.rows.get(id)
        return row !== undefined && isEmpty(neededChange(row.labelIds, step))
      }
      const applied = new Set(plan.steps.flatMap((step) => step.ids.filter((id) => isApplied(id, step))))
      const missed = plan.ids.filter((id) => !applied.has(id)).map((id) => ({id, reason: INTERRUPTED}))
      return applied.size > 0 ? outcomeOf(plan, missed) : undefined
    },

    async undo({account, approval: {plan, result}}) {
      await account.sync.now()
      const failed = new Set(result?.failed?.flatMap(({id, reason}) => (reason === INTERRUPTED ? [] : id)))
      const stillThere = (id: string): boolean => !id.startsWith('Label_') || account.labels.has(id)
      const reversed = plan.steps.map(({ids, add, remove}) => ({
        ids: ids.filter((id) => !failed.has(id)),
        add: remove.filter(stillThere),
        remove: add.filter((id) => stillThere(id) && !account.labels.blockedIds.has(id)),
      }))
      const [problem] = (
        await apply(
          account,
          reversed.filter((step) => !isEmpty(step)),
        )
      ).filter(({reason}) => reason !== GONE)
      if (problem) throw new Refusal('GMAIL_REFUSED', `not all of it was undone: ${problem.reason}`, 'Undo it again.')
    },

    reword,
  }
}

function reword({account, approval: {shown, status}}: Job<BulkPlan>): BulkContent {
  const content = shown as BulkContent
  const mails = content.mails.flatMap(({id}) => {
    const headline = account.mailbox.headline(id)
    if (headline) return listed(headline)
    const row = account.rows.get(id)
    const isHidden = !row || account.mailbox.status(row) !== 'unchecked'
    // A card that is still open shrinks. A closed one keeps its count, and loses the text.
    return isHidden && status === 'pending' ? [] : {id, sender: '', subject: ''}
  })
  return {...content, mails}
}

async function currentLabels({mailbox}: Account, mails: BulkContent['mails']): Promise<Map<string, string[]>> {
  const patience = ownerPatience()
  const labels = await mapLimit(mails, 16, async ({id}) => (await mailbox.load(id, patience)).visible?.labelIds)
  return new Map(mails.flatMap(({id}, at) => (labels[at] ? [[id, labels[at]]] : [])))
}

/** Groups mail by the change that it needs. */
function stepsFor(labelsById: Map<string, string[]>, change: LabelChange): Step[] {
  const steps = new Map<string, Step>()
  for (const [id, labelIds] of labelsById) {
    const needed = neededChange(labelIds, change)
    const key = JSON.stringify(needed)
    const step = steps.get(key) ?? {...needed, ids: []}
    step.ids.push(id)
    steps.set(key, step)
  }
  return [...steps.values()]
}

async function apply(account: Account, steps: Step[]): Promise<Failure[]> {
  const batches = steps
    .filter((step) => !isEmpty(step))
    .flatMap((step) => chunks(step.ids, step.ids.length < MIN_BATCH ? 1 : MAX_BATCH).map((ids) => ({...step, ids})))
  return (await mapLimit(batches, 4, (batch) => applyBatch(account, batch))).flat()
}

/** An error that leaves the outcome open is thrown, so that it is looked up rather than guessed. */
async function applyBatch(account: Account, {ids, add, remove}: Step): Promise<Failure[]> {
  try {
    await account.gmail.modify(ids, add, remove, ownerPatience())
    account.mailbox.noteLabels(ids, add, remove)
    return []
  } catch (error) {
    if (!(error instanceof Refusal) || (error instanceof GmailError && error.mayHaveHappened)) throw error
    // One missing mail can fail a whole batch, so it is halved until that mail stands alone.
    if (hasStatus(error, 404) && ids.length > 1)
      return apply(
        account,
        chunks(ids, Math.ceil(ids.length / 2)).map((half) => ({ids: half, add, remove})),
      )
    return ids.map((id) => ({id, reason: hasStatus(error, 404) ? GONE : error.message}))
  }
}

/** Mail that had got there by itself is neither changed nor failed. */
function outcomeOf({ids, steps}: BulkPlan, failed: Failure[]): Outcome {
  const missed = new Set(failed.map(({id}) => id))
  const changed = steps.flatMap((step) => (isEmpty(step) ? [] : step.ids)).filter((id) => !missed.has(id)).length
  const reason = failed.length > 0 ? `${failed.length} of ${ids.length} mails could not be changed.` : undefined
  return {status: changed > 0 || failed.length === 0 ? 'done' : 'failed', result: {changed, failed}, reason}
}

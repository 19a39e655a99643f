// The only code that sends mail: one `drafts.send` that carries the approved bytes, never repeated.
import type {DraftFields} from '../../client/wire/areas/acting.js'
import {Refusal} from '../../common/refusal.js'
import {actionDigest} from '../../mail/action.js'
import type {Account} from '../accounts.js'
import {ownerPatience} from '../approvals/approvals.js'
import {deskOf, failure} from '../approvals/desk.js'
import {publicView} from '../approvals/ledger.js'
import type {ActionRequest, Approval, ApprovalRecord, Depart, Job, Outcome, Runner} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import {GmailError, undefinedIfGone} from '../gmail/errors.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {isWhitelisted, takeAllowance} from './allowance.js'
import {agentPatience, draftKey, draftsOf, isStillDraft, type LiveDraft, noSuchDraft} from './drafts.js'
import {findSent, type SendPlan} from './evidence.js'
import {proposeSend, type SendProposal} from './proposal.js'

/** Repeating the request gives the same approval or outcome. Only one that expired or failed is asked anew. */
export function askToSend(daemon: Daemon, account: Account, id: string): Promise<Approval> {
  const drafts = draftsOf(daemon)
  const desk = deskOf(daemon)
  return drafts.inTurn(account, id, async () => {
    const last = desk.ledger.latest(account.email, draftKey(id))
    if (last?.requestedBy === 'worker' || drafts.rows.get(account.email, id)?.author === 'worker') throw noSuchDraft()
    if (last && ['running', 'unknown', 'done'].includes(last.status)) return publicView(last)
    if (last?.status === 'pending') return publicView((await desk.refresh(last, agentPatience())).record)
    const live = await drafts.fetch(account, id, agentPatience())
    if (live) return publicView(await ask(daemon, account, live, last))
    return last ? publicView(last) : Promise.reject(noSuchDraft())
  })
}

/** A worker's mail always gets a card, and the agent can read neither the draft nor the card. */
export async function askToSendForWorker(daemon: Daemon, account: Account, fields: DraftFields): Promise<Approval> {
  daemon.gate.assertOpen()
  daemon.gate.tierOf(account, 'send')
  const drafts = draftsOf(daemon)
  const {id} = await drafts.create(account, {format: 'text', ...fields}, 'worker')
  return drafts.inTurn(account, id, async () => {
    const live = await drafts.fetch(account, id, agentPatience())
    return live ? publicView(await ask(daemon, account, live)) : Promise.reject(noSuchDraft())
  })
}

async function ask(daemon: Daemon, account: Account, live: LiveDraft, last?: ApprovalRecord): Promise<ApprovalRecord> {
  const desk = deskOf(daemon)
  const proposal = await proposeSend(daemon, account, live, agentPatience())
  const {id: draftId, author: requestedBy} = live.record
  const request: ActionRequest = {
    ...{account: account.email, kind: 'send', key: draftKey(draftId), requestedBy, draftId},
    ...{operations: ['send'], plan: proposal.plan},
  }
  // A draft that has once been put to the owner stays their decision.
  const maySkip = (!last || last.automatic) && proposal.isAgentsOwn && isWhitelisted(daemon, proposal.recipients)
  if (!maySkip || !takeAllowance(daemon)) return desk.ask(request, proposal)
  return desk.runAtOnce(desk.blank(request), proposal, 'whitelist', () => isWhitelisted(daemon, proposal.recipients))
}

export function sendRunner(daemon: Daemon): Runner<SendPlan, SendProposal> {
  const drafts = draftsOf(daemon)
  const {ledger} = deskOf(daemon)
  const idOf = ({approval}: Job<SendPlan>): string => approval.draftId ?? ''

  const closedInGmail = async (job: Job<SendPlan>, patience: Urgency): Promise<Outcome> => {
    const result = await findSent(job, ledger, patience)
    if (!result) return {status: 'rejected', decidedBy: 'gmail', reason: 'The draft was deleted or scheduled in Gmail.'}
    return {status: 'done', decidedBy: 'gmail', reason: 'The owner sent it from Gmail.', result}
  }

  const isInGmail = async (job: Job<SendPlan>, patience: Urgency): Promise<boolean> => {
    const draft = await job.account.gmail.draft(idOf(job), 'minimal', patience).catch(undefinedIfGone)
    return draft !== undefined && isStillDraft(draft.message)
  }

  const send = async (
    job: Job<SendPlan>,
    depart: Depart<SendPlan>,
    {raw, plan, content, assertStillAllowed}: SendProposal,
  ): Promise<Outcome> => {
    const mail = {raw, threadId: content.inReplyTo ? plan.threadId : undefined}
    const sent = await job.account.gmail.sendDraft(idOf(job), mail, ownerPatience(), () => {
      assertStillAllowed()
      depart(plan)
    })
    if (!sent.id) throw new Error('Gmail named no sent message')
    drafts.rows.delete(job.account.email, idOf(job))
    job.account.sync.wake()
    return {status: 'done', result: {message_id: sent.id}}
  }

  return {
    async review(job, patience) {
      const live = await drafts.fetch(job.account, idOf(job), patience)
      if (!live) return closedInGmail(job, patience)
      // Mail that the owner blocked a moment ago must not go out.
      const accounts = new Set(live.record.sources.flatMap(({account}) => daemon.accounts.find(account) ?? []))
      for (const {sync} of accounts) await sync.now()
      return proposeSend(daemon, job.account, live, patience)
    },

    async run(job, depart, live) {
      try {
        return await send(job, depart, live as SendProposal)
      } catch (error) {
        const hasLeft = ledger.rows.get(job.approval.id)?.status === 'running'
        if (!hasLeft || !(error instanceof GmailError) || error.mayHaveHappened) throw error
        if (error.status !== 404 || (await isInGmail(job, ownerPatience()))) return failure(error)
        const closed = await closedInGmail(job, ownerPatience())
        return closed.status === 'done' ? closed : {status: 'failed', reason: closed.reason}
      }
    },

    async recover(job) {
      const patience = urgency('urgent', 10_000)
      // Gmail removes a draft as it sends it, so a draft that is still there has not been sent yet.
      if (await isInGmail(job, patience)) return undefined
      const result = await findSent(job, ledger, patience)
      return result && !result.edited ? {status: 'done', result} : undefined
    },

    async discard(job) {
      const live = await drafts.fetch(job.account, idOf(job), ownerPatience())
      if (live && actionDigest(live.parsed.content) !== job.approval.digest)
        throw new Refusal('DRAFT_CHANGED', 'the draft changed after its card', 'Delete it in Gmail.')
      if (live) await drafts.delete(job.account, idOf(job), ownerPatience())
    },
  }
}

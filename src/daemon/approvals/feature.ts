// The routes by which the agent changes something, and the owner's calls that decide on them.
import type {AdminHandlers, Daemon, Feature} from '../context.js'
import {approvalsOf} from './approvals.js'
import {deskOf} from './desk.js'
import {agentRoutes} from './routes.js'
import {Upkeep} from './upkeep.js'

function ownerCalls(daemon: Daemon): AdminHandlers {
  const approvals = approvalsOf(daemon)
  const noted =
    <Input extends {id: string}, Result>(handle: (input: Input) => Result) =>
    (input: Input, request: {note(details: Record<string, unknown>): void}): Result => {
      request.note({approval_id: input.id})
      return handle(input)
    }
  return {
    'approvals.list': ({closed}) => approvals.list({closed}),
    'approvals.get': ({id}) => approvals.get(id),
    'approvals.review': noted(({id}) => approvals.review(id)),
    'approvals.approve': noted(({id, digest}) => approvals.approve(id, digest, 'owner')),
    'approvals.reject': noted(({id, discard}) => approvals.reject(id, 'owner', {discard})),
    'approvals.note': noted(({id, text}) => {
      approvals.note(id, text, 'owner')
      return null
    }),
    'approvals.ask-again': noted(({id}) => approvals.askAgain(id, 'owner')),
    'approvals.undo': noted(({id}) => approvals.undo(id, 'owner')),
  }
}

export function actingFeature(daemon: Daemon): Feature {
  const upkeep = new Upkeep(daemon)
  const approvals = approvalsOf(daemon)
  // Composing and cards need large libraries, which an idle daemon does without.
  approvals.register('send', async () => (await import('../drafts/sending.js')).sendRunner(daemon))
  approvals.register('bulk', async () => (await import('../bulk/runner.js')).bulkRunner(daemon))
  return {
    api: agentRoutes(daemon),
    admin: ownerCalls(daemon),
    start: () => upkeep.start(),
    async stop() {
      await upkeep.loop.stop()
      // A send that has left is waited for, so that its outcome is stored.
      await deskOf(daemon).turns.idle()
    },
  }
}

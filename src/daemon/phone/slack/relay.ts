// Approval through the agent's own Slack app. The agent writes the whole message and carries the click, so a click
// proves only what Slack signed: who clicked, and what the message then held. All of that is compared with our card.

import {notPending} from '../../../client/wire/approval.js'
import {canonicalJson, sha256} from '../../../common/canonical.js'
import {Refusal} from '../../../common/refusal.js'
import {reviewForAgent} from '../../approvals/agent-card.js'
import {approvalsOf} from '../../approvals/approvals.js'
import type {Approval} from '../../approvals/types.js'
import type {Daemon} from '../../context.js'
import {cardPages} from '../card.js'
import {connectionsOf, mayApprove, type Relay} from '../connections.js'
import {decide} from '../decide.js'
import {type Action, drawingOf} from '../page.js'
import {SLACK_ROOM, slackBlocks} from './blocks.js'
import {type BlockActions, blockActions, clickOf} from './payloads.js'
import {MAX_SKEW_SECONDS, type SignedRequest, signatureProblem} from './signature.js'

interface RelayCard {
  /** Slack rewrites addresses and links in a message's `text`, so it holds none. */
  text: string
  blocks: unknown[]
  actions: Map<string, Action>
}

interface SpentClick {
  digest: string
  at: number
}

const SPENT = 'relayed clicks'
/** Longer than a timestamp counts, from five minutes ahead to five minutes old. */
const SPENT_KEPT_MS = 3 * MAX_SKEW_SECONDS * 1000
/** What Slack may add to, or rewrite in, the blocks that it stores. None of it changes what they say. */
const COSMETIC = new Set(['block_id', 'emoji', 'verbatim', 'border', 'contains_padding'])

/** What Slack itself adds to a message. Any other field, such as `attachments`, `files` or `edited`, refuses it. */
const PLAIN_FIELDS = new Set([
  ...['type', 'subtype', 'ts', 'text', 'blocks', 'user', 'team', 'bot_id', 'app_id', 'bot_profile'],
  ...['thread_ts', 'parent_user_id', 'reply_count', 'reply_users', 'reply_users_count', 'latest_reply'],
  ...['is_locked', 'subscribed', 'last_read', 'reactions', 'pinned_to', 'pinned_info'],
])

function badProof(cause: string, next: string = "Forward Slack's request untouched, as soon as it comes."): Refusal {
  return new Refusal('BAD_PROOF', cause, next)
}

function relayOf(daemon: Daemon): Relay {
  const {relay} = connectionsOf(daemon)
  if (relay) return relay
  throw new Refusal('DENIED', 'approval by relay is off', 'The owner can run `postmaster connect slack --relay`.')
}

function render(daemon: Daemon, relay: Relay, id: string): RelayCard {
  const approval = approvalsOf(daemon).get(id)
  const elsewhere = `The owner can run \`postmaster approve ${id}\`.`
  if (!approval.agentMayRead || approval.notes.terminalOnly) {
    throw new Refusal('TERMINAL_ONLY', 'this card holds more than the agent may read', elsewhere)
  }
  if (approval.status !== 'pending') throw notPending(approval)
  const [page, ...more] = cardPages(approval, SLACK_ROOM)
  if (!page?.buttons?.some(({action}) => action.verb === 'approve') || more.length > 0) {
    throw new Refusal('TOO_LARGE', 'this card does not fit in one Slack message', elsewhere)
  }
  const actions = new Map<string, Action>()
  const drawing = drawingOf(page, (action) => {
    const value = `${id}.${daemon.store.mac('relay button', [relay.id, id, action.verb]).slice(0, 24)}`
    actions.set(value, action)
    return value
  })
  return {text: page.heading, blocks: slackBlocks(drawing), actions}
}

export async function relayMessage(daemon: Daemon, id: string): Promise<{text: string; blocks: unknown[]}> {
  const relay = relayOf(daemon)
  await reviewForAgent(daemon, id)
  const {text, blocks} = render(daemon, relay, id)
  return {text, blocks}
}

/** True only the first time. It is kept in the vault, so that an older copy of the store cannot revive a click. */
function spend({vault, now}: Daemon, body: string): boolean {
  const recent = (vault.section<SpentClick[]>(SPENT) ?? []).filter(({at}) => at > now() - SPENT_KEPT_MS)
  const digest = sha256(body)
  if (recent.some((click) => click.digest === digest)) return false
  vault.setSection(SPENT, [...recent, {digest, at: now()}])
  return true
}

function parseClick(body: string): BlockActions {
  try {
    return blockActions.parse(JSON.parse(new URLSearchParams(body).get('payload') ?? ''))
  } catch {
    throw badProof('the request is not a click on a button of a message')
  }
}

/** Slack may write out a default, or leave one out. Neither changes what is seen. */
function withoutDefaults(blocks: unknown): string {
  const isDefault = (key: string, value: unknown): boolean => COSMETIC.has(key) || value === false || value === 0
  return canonicalJson(
    JSON.parse(JSON.stringify(blocks ?? null, (key, value) => (isDefault(key, value) ? undefined : value))),
  )
}

function difference({container, message, view}: BlockActions, card: RelayCard): string | undefined {
  if (container.type !== 'message' || container.is_ephemeral || view || !message) return 'it is not an ordinary message'
  if (message.ts !== container.message_ts) return 'the click was on another message'
  if (message.subtype !== undefined && message.subtype !== 'bot_message') return 'it is not an ordinary message'
  const extra = Object.keys(message).find((field) => !PLAIN_FIELDS.has(field))
  if (extra) return extra === 'edited' ? 'it was edited' : `it has the field "${extra.slice(0, 40)}"`
  if (message.text !== card.text) return 'its text differs'
  return withoutDefaults(message.blocks) === withoutDefaults(card.blocks) ? undefined : 'its blocks differ'
}

/** `note` adds to the request's audit record. */
export function relayClick(daemon: Daemon, request: SignedRequest, note: (details: object) => void): Promise<Approval> {
  const relay = relayOf(daemon)
  const problem = signatureProblem(relay.signingSecret, request, daemon.now())
  if (problem) throw badProof(problem)
  const payload = parseClick(request.body)
  const click = clickOf(payload)
  const [id = ''] = click.token.split('.')
  note({slack_user: click.user, approval_id: id.slice(0, 64)})
  // Spent whatever follows: a click that is refused now must not count later.
  if (!spend(daemon, request.body)) throw badProof('this click was forwarded before', 'Each click counts once.')
  if (!mayApprove(daemon, 'slack', relay, click)) throw badProof('this Slack user may not approve', 'Ask the owner.')
  const card = render(daemon, relay, id)
  const action = card.actions.get(click.token)
  const differs = difference(payload, card)
  if (differs || !action || !('approval' in action)) {
    const next = `Post what GET /approvals/${id}/slack gives as a new message, with nothing added.`
    throw badProof(`the message is not the card that Postmaster rendered: ${differs ?? 'its button differs'}`, next)
  }
  return decide(daemon, action, `relay:${click.user}`)
}

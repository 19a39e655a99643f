// What became of a draft, read from Gmail's Sent folder. Gmail replaces Message-ID, so mail is known by its content.
import {digestOf} from '../../common/canonical.js'
import type {SendContent} from '../../mail/action.js'
import {shownBody} from '../../mail/card/body.js'
import {parseDraft} from '../../mail/compose/parse.js'
import type {Ledger} from '../approvals/ledger.js'
import type {ActionResult, Job} from '../approvals/types.js'
import {undefinedIfGone} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'

export interface SendPlan {
  /** The draft's current message, and when Gmail saved it by its own clock. */
  messageId: string
  threadId: string
  savedAt: number
  likeness: string
}

const MAX_LISTED = 100
const MAX_COMPARED = 4

/** Bcc is left out, since Gmail may not keep it in Sent. */
export function likenessOf({to, cc, subject, parts, attachments}: SendContent): string {
  const addresses = [...to, ...cc].map(({address}) => address.toLowerCase())
  return digestOf([addresses, subject, parts.map(({text}) => text.trim()), attachments.map(({sha256}) => sha256)])
}

/** The sent mail that a vanished draft became. The owner may have edited it first, and then it says so. */
export async function findSent(
  {account, approval}: Job<SendPlan>,
  ledger: Ledger,
  urgency: Urgency,
): Promise<ActionResult | undefined> {
  const {threadId, savedAt, likeness} = approval.plan
  const {messages = []} = await account.gmail.listMessages({labelIds: ['SENT'], maxResults: MAX_LISTED}, urgency)
  const candidates = messages
    .filter(({id}) => !ledger.rows.claims(account.email, id))
    .sort((a, b) => Number(b.threadId === threadId) - Number(a.threadId === threadId))
  let edited: ActionResult | undefined
  for (const {id} of candidates.slice(0, MAX_COMPARED)) {
    const brief = await account.gmail.message(id, 'minimal', urgency).catch(undefinedIfGone)
    // A date has whole seconds where it comes from a header.
    if (!brief || Number(brief.internalDate) < savedAt - 1000) continue
    const {raw = ''} = await account.gmail.message(id, 'raw', urgency)
    const {content} = await parseDraft(account.email, Buffer.from(raw, 'base64url'))
    if (likenessOf(content) === likeness) return {message_id: id}
    const isVersion =
      approval.shown?.kind === 'send' && isVersionOf(approval.shown, content, brief.threadId === threadId)
    if (isVersion) edited ??= {message_id: id, edited: true}
  }
  return edited
}

/** A new mail has its thread to itself. A reply shares it with whatever else the owner writes there. */
function isVersionOf(draft: SendContent, sent: SendContent, isSameThread: boolean): boolean {
  if (isSameThread && !draft.inReplyTo) return true
  if (!isSameThread && draft.subject !== sent.subject) return false
  const wordsOf = ({parts}: SendContent): string[] => shownBody(parts).text.match(/[\p{L}\p{N}]+/gu) ?? []
  const [drafted, kept] = [wordsOf(draft), new Set(wordsOf(sent))]
  return drafted.filter((word) => kept.has(word)).length * 2 > drafted.length
}

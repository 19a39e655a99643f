// What the owner is asked about a draft.
import {Refusal} from '../../common/refusal.js'
import type {SendContent} from '../../mail/action.js'
import {present, shownBody} from '../../mail/card/body.js'
import {REDACTED} from '../../mail/check.js'
import {recipientsOf} from '../../mail/compose/recipients.js'
import type {Account} from '../accounts.js'
import type {Proposal} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'
import {aliasesOf, policyPermits, requireAlias} from './aliases.js'
import {recipientWarnings} from './correspondents.js'
import {draftsOf, draftUrl, type LiveDraft} from './drafts.js'
import {likenessOf, type SendPlan} from './evidence.js'
import {assertMayForward, checkFile, type FileVerdict, type LoadedSource} from './sources.js'

export interface SendProposal extends Proposal<SendPlan> {
  content: SendContent
  plan: SendPlan
  /** The very bytes that `content` was parsed from. They are what is sent. */
  raw: Buffer
  recipients: string[]
  /** Whether the agent wrote all of it, which the whitelist requires. */
  isAgentsOwn: boolean
  /** For the moment of sending, which can come after a long wait for quota. */
  assertStillAllowed(): void
}

export async function proposeSend(
  daemon: Daemon,
  account: Account,
  live: LiveDraft,
  urgency: Urgency,
): Promise<SendProposal> {
  const {content} = live.parsed
  const recipients = recipientsOf(content).map(({address}) => address)
  if (recipients.length === 0)
    throw new Refusal('BAD_ADDRESS', 'the draft has no recipient', 'Set `to`, and ask again.')
  const [aliases, view] = await Promise.all([aliasesOf(daemon, account, urgency), draftsOf(daemon).view(live, urgency)])
  requireAlias(aliases, content.from.address)
  const carried = carriedSources(live, view.sources)
  for (const source of carried) assertMayForward(daemon, source)
  const files = await checkFiles(daemon, carried, urgency)
  const terminalOnly = view.hasSecret || files.includes('secret')
  const {id: messageId, threadId, internalDate} = live.message
  const shownRecipients = recipientsOf(view.shown).map(({address}) => address)
  return {
    ...{content, shown: view.shown, terminalOnly, raw: live.raw, recipients},
    plan: {messageId, threadId, savedAt: Number(internalDate ?? 0), likeness: likenessOf(content)},
    operations: carried.length > 0 ? ['send', 'forward'] : ['send'],
    mailIds: view.sources.map(({id}) => id),
    gmailUrl: draftUrl(account.email, live.message),
    agentMayRead: live.record.author === 'agent',
    isAgentsOwn: live.record.author === 'agent' && !live.isEdited && !terminalOnly && carried.length === 0,
    assertStillAllowed() {
      for (const source of carried) assertMayForward(daemon, source)
      const isVisible = view.sources.every((source) =>
        daemon.accounts.find(source.account)?.mailbox.headline(source.id),
      )
      if (isVisible && policyPermits(daemon, account, content.from.address)) return
      throw new Refusal('CONFLICT', 'a rule or a label has just changed, so nothing was sent', 'Look at it again.')
    },
    warnings: async () => [
      ...contentWarnings(live, view.sources, carried, terminalOnly),
      ...fileWarnings(files),
      ...(await recipientWarnings(
        daemon,
        account,
        shownRecipients.filter((one) => one !== REDACTED),
        aliases.own,
      )),
    ],
  }
}

/** The sources of which something goes out. A plain reply carries only the subject, which counts if it was scrubbed. */
function carriedSources({record}: LiveDraft, sources: LoadedSource[]): LoadedSource[] {
  if (sources.some(({visible}) => !visible))
    throw new Refusal(
      'NOT_FOUND',
      'a message that the draft uses is no longer available',
      'Write a new draft without it.',
    )
  const carriesSubject = ({visible, account}: LoadedSource): boolean =>
    record.fields.subject === undefined &&
    (account !== record.account || Boolean(visible?.mail.altered.includes('subject')))
  return sources.filter((source) => source.role !== 'reply' || carriesSubject(source))
}

async function checkFiles(daemon: Daemon, sources: LoadedSource[], urgency: Urgency): Promise<FileVerdict[]> {
  const verdicts: FileVerdict[] = []
  for (const {visible, part} of sources) {
    if (visible && part !== undefined) verdicts.push(await checkFile(daemon, visible, part, urgency))
  }
  return verdicts
}

function fileWarnings(verdicts: FileVerdict[]): string[] {
  const unchecked = verdicts.filter((verdict) => verdict === 'unchecked').length
  const doubt = unchecked > 0 ? ` ${unchecked} of them could not be checked for sign-in secrets.` : ''
  return verdicts.length > 0 ? [`Files from received mail go out too.${doubt}`] : []
}

function contentWarnings(
  live: LiveDraft,
  sources: LoadedSource[],
  carried: LoadedSource[],
  hasSecret: boolean,
): string[] {
  const texts = carried.filter(({role}) => role === 'quote' || role === 'forward')
  const elsewhere = new Set(sources.map(({account}) => account).filter((account) => account !== live.record.account))
  const hasOddHtml = live.isEdited && shownBody(live.parsed.content.parts).warnings.length > 0
  return present([
    hasSecret && 'Redacted content, such as a sign-in code, may go out. Only the terminal shows it and can approve it.',
    ...Array.from(elsewhere, (account) => `Mail of another account goes out: ${account}.`),
    texts.length > 0 && 'The original mail goes out too, with its links in full.',
    live.isEdited && 'This draft was edited outside Postmaster.',
    hasOddHtml && 'Its HTML holds more than its text, such as formatting, images or hidden text. Gmail shows it whole.',
  ])
}

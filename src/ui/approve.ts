// The terminal's approval. The digest that it signs is computed here, from the very content that it printed.
import chalk from 'chalk'
import type {AdminClient} from '../client/admin.js'
import {ApiClient} from '../client/api.js'
import {type Approval, notPending} from '../client/wire/approval.js'
import type {Home} from '../common/home.js'
import {isRefusal, Refusal} from '../common/refusal.js'
import {type ActionContent, actionDigest, type CardNotes} from '../mail/action.js'
import {buildCard} from '../mail/card/build.js'
import {type CardLine, cardLines} from '../mail/card/lines.js'
import {confirm} from './ask.js'

const STYLES: Partial<Record<CardLine['kind'], (text: string) => string>> = {
  title: chalk.bold,
  warning: chalk.yellow,
  change: chalk.cyan,
}

/** Prints a card, and returns the digest of what it printed. */
function show(content: ActionContent, notes: CardNotes): string {
  const card = buildCard(content, notes)
  const lines = cardLines(card, process.stdout.columns || 80)
  // A long body pushes the recipients off the screen, so they are repeated next to the question.
  const isLong = lines.length + 3 > (process.stdout.rows || 24)
  const repeated = isLong ? [{kind: 'blank', text: ''} as const, ...lines.filter(({kind}) => kind !== 'body')] : []
  const text = [...lines, ...repeated].map(({kind, text}) => STYLES[kind]?.(text) ?? text)
  process.stdout.write(`${text.join('\n').trimEnd()}\n\n`)
  return actionDigest(content)
}

export class Approving {
  private digest?: string

  constructor(
    private readonly id: string,
    private readonly again: boolean,
  ) {}

  /** A card that the agent's socket may give can be shown before the passphrase, which is then the only question. */
  async showBeforehand(home: Home): Promise<void> {
    if (this.again) return
    try {
      const card = await new ApiClient(home).call('GET /approvals/{id}/card', {id: this.id})
      const {content, notes} = card as unknown as {content: ActionContent; notes: CardNotes}
      if (!notes.terminalOnly) this.digest = show(content, notes)
    } catch (error) {
      if (!isRefusal(error) || isRefusal(error, 'NOT_FOUND', 'NOT_PENDING', 'DRAFT_CHANGED')) throw error
    }
    if (this.digest) process.stdout.write('The passphrase approves this. Ctrl-C leaves it waiting.\n')
    else process.stdout.write('Only the owner may see this action. It is shown next, before anything is done.\n')
  }

  async decide(admin: AdminClient): Promise<Approval> {
    if (this.digest) return admin.call('approvals.approve', {id: this.id, digest: this.digest})
    const id = this.again ? (await admin.call('approvals.ask-again', {id: this.id})).id : this.id
    const {approval, content} = await admin.call('approvals.review', {id})
    if (!content && this.again) return approval
    if (!content) throw notPending(approval)
    const digest = show(content, approval.notes)
    if (await confirm('Approve it?')) return admin.call('approvals.approve', {id, digest})
    throw new Refusal('CANCELLED', 'nothing was done', `It is still waiting. \`postmaster reject ${id}\` ends it.`)
  }
}

// The queue. Approving happens only in a Review, and sends the id and digest of what that review has drawn.
import type {AdminClient} from '../../../client/admin.js'
import type {Approval} from '../../../client/wire/approval.js'
import type {Topic} from '../../../client/wire/areas/dashboard.js'
import {confirmation, question} from '../dialog.js'
import type {Binding} from '../keys.js'
import {type Column, type Line, type Size, type Span, shortTime, span} from '../text.js'
import type {Panel} from '../view.js'
import {describeApproval, outcomeOf, stateOf} from './approval-text.js'
import {ListView} from './list.js'
import {Review} from './review.js'

const CLOSED_LISTED = 100
const ROWS_ABOVE_PREVIEW = 5

/** One row a card, with its newest version. The open ones come first, newest first. */
function newestVersions(approvals: Approval[]): Approval[] {
  const versions = new Map<string, number>()
  for (const {cardId, version} of approvals) versions.set(cardId, Math.max(version, versions.get(cardId) ?? 0))
  const newest = approvals.filter(({cardId, version}) => versions.get(cardId) === version)
  return [...newest.filter(({closedAt}) => !closedAt).reverse(), ...newest.filter(({closedAt}) => closedAt)]
}

export class ApprovalsView extends ListView<Approval> {
  readonly title = 'Approvals'
  readonly key = '2'
  readonly topics: Topic[] = ['approvals', 'policy']
  protected readonly detailTitle = 'Action'
  private all: Approval[] = []
  private review?: Review
  private described?: {approval: Approval; width: number; lines: Line[]}

  get waiting(): Approval[] {
    return this.all.filter(({status}) => status === 'pending')
  }

  /** A review may show a redacted value, so it does not outlast the lock. */
  endReview(): void {
    this.review = undefined
  }

  enter(): void {
    this.selectedKey = undefined
    this.endReview()
    this.close()
  }

  override panels(room: Size): Panel[] {
    // Once a waiting request has been drawn as selected, a newer one does not take its place.
    if (this.current?.status === 'pending') this.selectedKey = this.current.cardId
    return this.review ? [this.review.panel(room, () => this.host.draw())] : super.panels(room)
  }

  override bindings(): Binding[] {
    const {review} = this
    if (!review) return super.bindings()
    const back = {
      keys: ['esc', 'q'],
      label: 'back',
      help: 'Leave it waiting',
      essential: true,
      run: () => this.endReview(),
    }
    const latest = this.latest(review)
    const deciding = this.isCurrent(review)
      ? [this.approving(review), ...this.actions(review.approval)]
      : [{...this.opening(latest), keys: ['enter'], label: latest.status === 'pending' ? 'new version' : 'open'}]
    return [...deciding, ...review.bindings(), back]
  }

  override hint(): Span | undefined {
    const {review, current} = this
    if (!review)
      return current?.status === 'pending' ? span('Enter opens the whole action for you to decide.', 'dim') : undefined
    const latest = this.latest(review)
    if (latest.status !== 'pending') return outcomeOf(latest)
    if (!this.isCurrent(review))
      return span('This has changed since you opened it. Enter shows the new version.', 'alarm')
    if (!review.isRead) return span('Scroll to the end (space) before you approve.', 'warn')
    const whole = review.approval.notes.terminalOnly ? ', redacted values included' : ''
    return span(`You have seen all of it${whole}. Press a to approve.`, 'good')
  }

  protected async fetch(): Promise<Approval[]> {
    return newestVersions(await this.host.link.admin.call('approvals.list', {closed: CLOSED_LISTED}))
  }

  protected override adopt(approvals: Approval[]): Approval[] {
    const hadNone = this.waiting.length === 0
    this.all = approvals
    if (hadNone && this.waiting.length > 0) this.selectedKey = undefined
    return approvals.filter(({summary}) => summary.toLowerCase().includes(this.filter.toLowerCase()))
  }

  protected keyOf({cardId}: Approval): string {
    return cardId
  }

  protected scopes(): string[] {
    return [this.waiting.length > 0 ? `${this.waiting.length} waiting` : 'Nothing waiting']
  }

  protected columns(): Column[] {
    return [
      {title: 'Asked', width: 6},
      {title: 'Status', width: 9},
      {title: 'Action', share: 1},
      {title: 'Notes', width: 12},
    ]
  }

  protected cells(approval: Approval): Span[] {
    const {createdAt, summary, status, version, notes, automatic, requestedBy} = approval
    const isOpen = status === 'pending'
    const marks = [
      isOpen && notes.warnings.length > 0 && '! warning',
      version > 1 && `v${version}`,
      automatic && 'automatic',
      requestedBy === 'worker' && 'worker',
    ]
    return [
      span(shortTime(createdAt), 'dim'),
      stateOf(approval),
      span(summary, isOpen ? 'bold' : 'plain'),
      span(marks.filter(Boolean).join(' '), isOpen ? 'warn' : 'dim'),
    ]
  }

  protected details(approval: Approval, width: number): Line[] {
    if (this.described?.approval !== approval || this.described.width !== width)
      this.described = {approval, width, lines: describeApproval(approval, width)}
    return this.described.lines
  }

  protected emptyText(): string {
    return 'When the agent asks to send, archive, label or trash mail, the request waits here until you decide.'
  }

  protected override narrowPanels(approval: Approval, room: Size): Panel[] {
    const height = Math.min(this.items.length, Math.max(ROWS_ABOVE_PREVIEW, room.height >> 2)) + 3
    if (room.height - height < 5) return [this.listPanel(room)]
    return [this.listPanel({...room, height}), this.detailPanel(approval, {...room, height: room.height - height})]
  }

  protected override opening(approval: Approval): Binding {
    if (approval.status !== 'pending') return super.opening(approval)
    const run = (): void => this.host.perform('Reading it from Gmail…', (admin) => this.startReview(admin, approval))
    return {keys: ['enter', 'a'], label: 'review', help: 'See the whole action, to approve it', run}
  }

  protected override open(approval: Approval): void {
    this.endReview()
    super.open(approval)
  }

  protected override actions(approval: Approval): Binding[] {
    const {status, canUndo, canAskAgain} = approval
    const isOpen = status === 'pending' || status === 'preparing'
    const offered = (when: boolean, key: string, label: string, help: string, ask: () => void): Binding[] =>
      when ? [{keys: [key], label, help, run: () => this.host.unlocked(ask)}] : []
    return [
      ...offered(isOpen, 'r', 'reject', 'Reject it; a draft is deleted', () => this.askToReject(approval)),
      ...offered(status === 'pending', 'n', 'note', 'Send the agent a note about it', () => this.askForNote(approval)),
      ...offered(canUndo, 'u', 'undo', 'Reverse it', () => this.askToUndo(approval)),
      ...offered(canAskAgain, 'A', 'ask again', 'Put it in the queue again', () => this.askAgain(approval)),
    ]
  }

  private latest({approval}: Review): Approval {
    const listed = this.all.find(({cardId}) => cardId === approval.cardId)
    return listed && listed.version >= approval.version ? listed : approval
  }

  private isCurrent(review: Review): boolean {
    const {id, status} = this.latest(review)
    return id === review.approval.id && status === 'pending'
  }

  private async startReview(admin: AdminClient, {id, cardId}: Approval): Promise<Span | undefined> {
    this.selectedKey = cardId
    let found = await admin.call('approvals.review', {id})
    // Reading the draft can reveal an edit. The owner has seen neither version yet.
    if (found.approval.successor) found = await admin.call('approvals.review', {id: found.approval.successor})
    this.review = found.content && new Review(found.approval, found.content)
    this.close()
    return this.review ? undefined : outcomeOf(found.approval)
  }

  private approving(review: Review): Binding {
    const {approval, card, digest, isRead} = review
    const approve = (): void =>
      this.decide('Working…', (admin) => admin.call('approvals.approve', {id: approval.id, digest}))
    const ask = (): void =>
      this.host.ask(confirmation(card.title, card.summary, card.approveLabel.toLowerCase(), approve))
    const disabled = isRead ? undefined : 'Scroll to the end (space) before you approve.'
    return {keys: ['a'], label: 'approve', help: 'Approve exactly this', disabled, run: () => this.host.unlocked(ask)}
  }

  private askToReject({id, kind, summary}: Approval): void {
    const title = kind === 'send' ? 'Reject this, and delete the draft?' : 'Reject this?'
    const reject = (): void => this.decide('Rejecting…', (admin) => admin.call('approvals.reject', {id}))
    this.host.ask(confirmation(title, summary, 'reject', reject))
  }

  private askToUndo({id, summary}: Approval): void {
    const undo = (): void => this.decide('Undoing…', (admin) => admin.call('approvals.undo', {id}))
    this.host.ask(confirmation('Undo this?', summary, 'undo', undo))
  }

  private askAgain({id}: Approval): void {
    this.decide('Checking with Gmail…', (admin) => admin.call('approvals.ask-again', {id}))
  }

  private askForNote({id}: Approval): void {
    const text = 'Say what to change. The request waits until a new version replaces it.'
    const send = (note: string): void =>
      this.host.perform('Sending the note…', async (admin) => {
        await admin.call('approvals.note', {id, text: note})
        return span('The note was passed to the agent.', 'good')
      })
    const asked = {title: 'Note to the agent', text, verb: 'send', maxLength: 2000}
    this.host.ask(question(asked, (note) => note.trim() && send(note)))
  }

  private decide(doing: string, call: (admin: AdminClient) => Promise<Approval>): void {
    this.host.perform(doing, async (admin) => {
      const approval = await call(admin)
      if (this.review?.approval.cardId === approval.cardId) this.endReview()
      this.selectedKey = approval.cardId
      return outcomeOf(approval)
    })
  }
}

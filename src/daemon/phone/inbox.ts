// Decides what a click or a message counts for. Anyone can write to a bot, and a click's data can be anything.
import {Refusal} from '../../common/refusal.js'
import {approvalsOf} from '../approvals/approvals.js'
import {recordOutcome} from '../audit/outcome.js'
import type {Daemon} from '../context.js'
import {toRefusal} from '../log.js'
import {type Connection, mayApprove} from './connections.js'
import {decide} from './decide.js'
import {isFirstReceipt, type Ledger, type Posted, receiptOf} from './ledger.js'
import type {Outbox} from './outbox.js'
import {type Action, type Page, shortened} from './page.js'
import {cardIdOf, notice, type Posts} from './posts.js'
import type {Click, Incoming, Said} from './transport.js'
import {explanation} from './wording.js'

const PAUSE: Action = {verb: 'pause'}
const MAX_LISTED = 8

export class Inbox {
  constructor(
    private readonly daemon: Daemon,
    private readonly connection: Connection,
    private readonly parts: {ledger: Ledger; outbox: Outbox; posts: Posts},
  ) {}

  /** Never fails: whoever may know is told what went wrong. */
  async receive(incoming: Incoming): Promise<void> {
    try {
      await (incoming.kind === 'click' ? this.clicked(incoming) : this.heard(incoming))
    } catch (error) {
      const refusal = toRefusal(error, this.daemon.log)
      const thread = incoming.kind === 'said' ? incoming.parent : undefined
      if (!this.isApprover(incoming)) return
      this.parts.outbox.reply(notice(shortened(`That did not work. ${explanation(refusal)}`, 600)), thread)
    }
  }

  private isApprover(from: Incoming): boolean {
    const {daemon, connection} = this
    return from.chat === connection.chat && mayApprove(daemon, connection.credentials.channel, connection, from)
  }

  private actorOf({user}: Incoming): string {
    return `${this.connection.credentials.channel}:${user.slice(0, 40)}`
  }

  private audit(from: Incoming, action: string, refusal?: Refusal): void {
    if (this.daemon.audit.isFull) return
    recordOutcome(this.daemon, {actor: this.actorOf(from), action}, performance.now(), refusal)
  }

  /** A message can be answered before the reply to its posting has come back. */
  private async postHolding(message: string): Promise<Posted | undefined> {
    const {ledger, outbox} = this.parts
    return ledger.holding(message) ?? outbox.writing.then(() => ledger.holding(message))
  }

  private async clicked(click: Click): Promise<void> {
    if (!this.isApprover(click)) return this.turnAway(click, 'you may not approve here', 'Nothing was done.')
    const action = await this.actionOf(click)
    if (!action) return this.turnAway(click, 'this button is out of date', 'Nothing was done. Look at the newest card.')
    click.answer()
    try {
      await this.act(action, click)
    } catch (error) {
      const refusal = toRefusal(error, this.daemon.log)
      this.audit(click, 'phone.click', refusal)
      throw refusal
    }
  }

  private turnAway(click: Click, cause: string, next: string): void {
    const refusal = new Refusal('BAD_PROOF', cause, next)
    this.audit(click, 'phone.click', refusal)
    click.answer(explanation(refusal))
  }

  /** A token counts only on the message that shows it now. Pause grants nothing, so any of its buttons will do. */
  private async actionOf({message, token}: Click): Promise<Action | undefined> {
    if (token === this.parts.ledger.tokenFor('', PAUSE)) return PAUSE
    const actions = (await this.postHolding(message))?.messages.find(({id}) => id === message)?.actions ?? {}
    return Object.hasOwn(actions, token) ? actions[token] : undefined
  }

  private async act(action: Action, from: Incoming): Promise<void> {
    if ('approval' in action) return void (await decide(this.daemon, action, this.actorOf(from)))
    if (action.verb === 'confirm') {
      this.parts.posts.confirmed = true
      return this.parts.outbox.check('test')
    }
    // The pause after a restored vault comes with a broken seal, and is for the owner to look into at a terminal.
    if (action.verb === 'resume') this.daemon.seals.assertIntact()
    this.daemon.gate.setPaused(action.verb === 'pause')
    this.audit(from, action.verb)
  }

  /** A stranger gets no answer and no audit record, so that they cannot fill either. */
  private async heard(said: Said): Promise<void> {
    if (!this.isApprover(said) || !isFirstReceipt(this.daemon, receiptOf(this.connection, said.message))) return
    const cardId = said.parent && (await this.cardUnder(said.parent))
    if (cardId) return this.passNote(cardId, said)
    const word = /^\/?(pause|resume|status|start|help)(@\w+)?\W?$/i.exec(said.text.trim())?.[1]?.toLowerCase()
    if (word === 'pause' && !this.daemon.gate.paused) return this.act(PAUSE, said)
    if (word) return this.showStatus()
    if (!said.direct) return
    const help =
      'That did not reach the agent. To send it a note, reply to a card. You can also send "status" or "pause".'
    this.parts.outbox.reply(notice(help), said.parent)
  }

  /** On Telegram the owner may reply to a reminder, rather than to the card that it is about. */
  private async cardUnder(message: string): Promise<string | undefined> {
    const key = (await this.postHolding(message))?.key
    const nudged = /^(?:reminder|revised|trouble) (.+)/.exec(key ?? '')?.[1]
    return nudged ? approvalsOf(this.daemon).find(nudged)?.cardId : cardIdOf(key)
  }

  private passNote(cardId: string, said: Said): void {
    const current = approvalsOf(this.daemon).onCard(cardId)
    if (!current) throw new Refusal('NOT_FOUND', 'that request is no longer kept', 'Tell the agent yourself.')
    if (!said.text.trim()) throw new Refusal('BAD_REQUEST', 'only text reaches the agent', 'Type your note.')
    approvalsOf(this.daemon).note(current.id, said.text, this.actorOf(said))
    this.parts.posts.awaited.add(cardId)
    const answer = this.daemon.gate.paused ? 'The agent gets your note once you resume.' : 'Passed to the agent.'
    this.parts.outbox.reply(notice(answer), said.parent)
  }

  private showStatus(): void {
    const {ledger, outbox} = this.parts
    const {gate, alerts} = this.daemon
    const waiting = approvalsOf(this.daemon)
      .list()
      .filter(({status}) => status === 'pending')
    const listed = (label: string, texts: string[]): Page['lines'] =>
      texts.slice(0, MAX_LISTED).map((text) => ({label, text: shortened(text, 180)}))
    outbox.reply({
      heading: `Postmaster is ${gate.paused ? 'paused' : 'running'}`,
      lines: [
        {label: 'Waiting for you', text: String(waiting.length)},
        ...listed(
          'Request',
          waiting.map(({summary}) => summary),
        ),
        ...listed(
          'Problem',
          alerts.list().map(({message}) => message),
        ),
      ],
      buttons: gate.paused ? [] : [{label: 'Pause', action: PAUSE}],
    })
    if (!gate.paused) return
    // Posted anew, since the one with the Resume button may be far up the chat.
    ledger.forget('pause')
    outbox.check('pause')
  }
}

// What a chat should show, by key: `card ID`, `reminder ID`, `alert KEY`, `pause` and so on.

import type {Alert} from '../../client/wire/health.js'
import {DAY_MS, HOUR_MS} from '../../common/time.js'
import {approvalsOf} from '../approvals/approvals.js'
import type {Approval} from '../approvals/types.js'
import type {Daemon} from '../context.js'
import {cardPages} from './card.js'
import type {Connection} from './connections.js'
import {channelAlert} from './health.js'
import type {Ledger} from './ledger.js'
import type {Post} from './outbox.js'
import {type Page, shortened} from './page.js'
import {timing} from './timing.js'
import {lastListTime, withheldPage} from './withheld.js'
import {explanation, outcomeOf, when} from './wording.js'

const MAX_ALERT = 1000

export function cardKey(cardId: string): string {
  return `card ${cardId}`
}

export function cardIdOf(key: string = ''): string | undefined {
  return /^card (.+)/.exec(key)?.[1]
}

export function notice(heading: string, more: Partial<Page> = {}): Page {
  return {heading, lines: [], ...more}
}

export class Posts {
  /** Cards on which the owner left a note, and so is waiting for a new version. */
  readonly awaited = new Set<string>()
  confirmed = false
  private readonly startedAt = performance.now()
  private readonly alertsSeen = new Map<string, {message: string; at: number}>()
  private listedUntil = 0

  constructor(
    private readonly daemon: Daemon,
    private readonly connection: Connection,
    private readonly ledger: Ledger,
    private readonly room: number,
  ) {}

  wanted(key: string, refused: boolean): Post | undefined {
    const [kind = ''] = key.split(' ', 1)
    const name = key.slice(kind.length + 1)
    if (kind === 'card') return this.card(name, refused)
    if (kind === 'alert') return this.alert(name)
    if (kind === 'pause') return this.pause()
    if (kind === 'test') return this.test()
    if (this.ledger.get(key)) return undefined
    return kind === 'withheld' ? this.withheld(Number(name)) : this.nudge(kind, name)
  }

  /** The keys to check when a channel starts. */
  atStart(): string[] {
    const open = approvalsOf(this.daemon).list()
    const alerts = this.daemon.alerts.list().map((alert) => this.afterAlert(alert))
    return [...this.ledger.unsettled(), 'pause', ...alerts, ...open.map(({cardId}) => cardKey(cardId))]
  }

  /** An edit makes no phone ring, so a change that the owner must not miss also gets a reply. */
  afterChange({id, cardId, status, automatic, decidedBy}: Approval): string[] {
    if (automatic) return []
    const keys = [cardKey(cardId)]
    if (status === 'pending' && id !== cardId && this.awaited.delete(cardId)) keys.push(`revised ${id}`)
    if ((status === 'failed' || status === 'unknown') && decidedBy) keys.push(`trouble ${id}`)
    return keys
  }

  afterAlert({key, message}: Alert): string {
    this.alertsSeen.set(key, {message, at: performance.now()})
    return `alert ${key}`
  }

  /** The keys that the passing of time has made due. */
  due(): string[] {
    const {now, seals} = this.daemon
    const lead = seals.policy.approvals.remind_hours_before * HOUR_MS
    const isDue = ({status, createdAt, expiresAt}: Approval): boolean =>
      status === 'pending' && createdAt < expiresAt - lead && now() >= expiresAt - lead
    const reminders = approvalsOf(this.daemon).list().filter(isDue)
    const alerts = this.ledger.unsettled().filter((key) => key.startsWith('alert '))
    return [...reminders.map(({id}) => `reminder ${id}`), ...alerts, ...this.dueList()]
  }

  /** A group may have the agent in it. */
  private dueList(): string[] {
    const {now, seals} = this.daemon
    const until = lastListTime(now())
    if (!seals.policy.phone.daily_withheld_list || !this.connection.direct || until === this.listedUntil) return []
    this.listedUntil = until
    return [`withheld ${until}`]
  }

  private card(cardId: string, refused: boolean): Post | undefined {
    const current = approvalsOf(this.daemon).onCard(cardId)
    if (!current) return {pages: [notice('This request is no longer open.')], life: 'spent'}
    const {status, automatic} = current
    if (automatic || status === 'preparing') return undefined
    const life = status === 'pending' || status === 'running' ? 'open' : 'ended'
    return {pages: cardPages(current, this.room, refused), life}
  }

  private nudge(kind: string, id: string): Post | undefined {
    const approval = approvalsOf(this.daemon).find(id)
    const heading = approval && nudgeText(kind, approval)
    if (!approval || !heading) return undefined
    const lines = [{label: 'Request', text: shortened(approval.summary, 200)}]
    const page = kind === 'revised' ? notice(heading) : {heading, lines}
    return {pages: [page], under: cardKey(approval.cardId), life: 'once'}
  }

  private alert(key: string): Post | undefined {
    if (key === channelAlert(this.connection.credentials.channel)) return undefined
    const alert = this.daemon.alerts.list().find((active) => active.key === key)
    const lines = (label: string, text: string): Page['lines'] => [{label, text: shortened(text, MAX_ALERT)}]
    if (alert) {
      const text = explanation(alert)
      const page = {heading: 'Postmaster needs you', preview: shortened(text, 200), lines: lines('Problem', text)}
      return {pages: [page], life: 'open'}
    }
    const was = this.alertsSeen.get(key)
    if (performance.now() - (was?.at ?? this.startedAt) < timing.beforeResolved) return undefined
    return {pages: [{heading: 'Resolved', lines: lines('Was', was?.message ?? key)}], life: 'spent'}
  }

  private pause(): Post {
    if (!this.daemon.gate.paused)
      return {pages: [notice('Postmaster was paused, and is running again.')], life: 'spent'}
    const buttons = [{label: 'Resume', action: {verb: 'resume'}} as const]
    return {pages: [notice('Postmaster is paused. The agent can read and do nothing.', {buttons})], life: 'open'}
  }

  private test(): Post {
    const lines = [
      {label: 'Approve', text: 'Tap the button on a card.'},
      {label: 'Revise', text: 'Reply to a card. The agent gets your words as a note.'},
      {label: 'Manage', text: 'Send "status" or "pause".'},
    ]
    if (this.confirmed) return {pages: [{heading: 'Postmaster is connected', lines}], life: 'ended'}
    const buttons = [{label: 'Test', action: {verb: 'confirm'}} as const]
    return {
      pages: [{heading: 'A test card from Postmaster', lines, footer: 'It sends no mail.', buttons}],
      life: 'open',
    }
  }

  /** It reaches back to the last list, so that a day on which the daemon was off is not skipped. */
  private withheld(until: number): Post | undefined {
    const last = Number(this.ledger.latest('withheld ')?.key.split(' ')[1] ?? until - DAY_MS)
    const page = withheldPage(this.daemon, Math.max(last, until - 7 * DAY_MS), until)
    return page && {pages: [page], life: 'once'}
  }
}

function nudgeText(kind: string, approval: Approval): string | undefined {
  const {status, expiresAt} = approval
  if (kind === 'trouble') return status === 'done' ? undefined : `${outcomeOf(approval).heading}: see the card`
  if (status !== 'pending') return undefined
  return kind === 'revised' ? 'The card shows the new version.' : `Still waiting, until ${when(expiresAt)}`
}

// Delivers events to the agent's hook, at least once and in order. The outbox is a stored position in the event log:
// retention bounds it, and since a payload is made only as it leaves, hidden mail has nothing waiting to be purged.
import {randomUUID} from 'node:crypto'
import type {HookSettings, HookStatus} from '../../client/wire/areas/live.js'
import type {AgentEvent} from '../../client/wire/event.js'
import {digestOf} from '../../common/canonical.js'
import {Refusal} from '../../common/refusal.js'
import {backOff} from '../../common/time.js'
import type {Message} from '../../mail/view.js'
import type {Daemon} from '../context.js'
import {eventsForAgent} from '../events/view.js'
import {UNTIL_WOKEN} from '../live/loops.js'
import {Loop} from '../loop.js'
import {
  agentPayload,
  agentUrl,
  eventsMessage,
  fitting,
  isPressing,
  mailPayload,
  type Payload,
  triageOf,
} from './payload.js'
import {HookFailure, sendHook} from './send.js'
import {checkedHook} from './settings.js'

const MAX_EVENTS = 20_000
/** A catch-up wakes the agent once, at its end, unless it takes longer than this. */
const MAX_HOLD_MS = 600_000
/** What the workers make of a mail follows it closely, and should not start a second run. */
const SETTLE_MS = 250
const ALERT_AFTER_MS = 120_000

interface Position {
  /** Tells this installation's idempotency keys from any other's. */
  stream: string
  after: number
  /** The end of a delivery that may have arrived. It is repeated as it was, so that its key still holds. */
  through?: number
}

function statusOf({url, agent_id}: HookSettings): HookStatus {
  return {url, agent_id: agent_id ?? null}
}

export class HookOutbox {
  deliveredAt?: number
  private readonly loop: Loop
  private readonly stopping = new AbortController()
  private failing?: {count: number; since: number; until: number}
  private heldSince?: number
  /** Rises when the owner changes the hook. */
  private revision = 0
  /** A fence is random, and OpenClaw drops a repeat only if its content is the same. */
  private last?: {key: string; payload: Payload}

  constructor(
    private readonly daemon: Daemon,
    private readonly moreIsComing: () => boolean,
  ) {
    this.loop = new Loop('the hook', daemon.log, () => this.work())
    for (const topic of ['event', 'pause', 'seals'] as const)
      daemon.bus.on(topic, () => this.settings && this.loop.wake())
  }

  get status(): HookStatus | null {
    return this.settings ? statusOf(this.settings) : null
  }

  /** A first hook starts with the next event. A changed one takes over what is waiting. */
  set(given: HookSettings): HookStatus {
    const settings = checkedHook(given)
    if (!this.settings) this.position = {stream: randomUUID(), after: this.daemon.events.lastSeq()}
    this.adopt(settings)
    return statusOf(settings)
  }

  clear(): void {
    this.adopt(undefined)
  }

  async test(): Promise<void> {
    const {settings} = this
    if (!settings) throw new Refusal('NOT_SET_UP', 'no hook is set', 'Run `postmaster connect openclaw`.')
    const payload = this.textPayload(
      settings,
      'This is a test from Postmaster. The hook works, and there is nothing to do.',
    )
    await sendHook(payload, settings.token, `postmaster-test-${randomUUID()}`, this.stopping.signal)
  }

  start(): void {
    this.loop.start()
  }

  stop(): Promise<void> {
    this.stopping.abort()
    return this.loop.stop()
  }

  private adopt(settings: HookSettings | undefined): void {
    this.daemon.vault.setSection('hook', settings)
    this.revision++
    this.failing = undefined
    this.last = undefined
    this.daemon.alerts.clear('hook')
    this.loop.wake()
  }

  private get settings(): HookSettings | undefined {
    return this.daemon.vault.section('hook')
  }

  private get position(): Position {
    const stored = this.daemon.store.setting<Position>('', 'hook')
    if (stored) return stored
    this.position = {stream: randomUUID(), after: 0}
    return this.position
  }

  private set position(position: Position) {
    this.daemon.store.setSetting('', 'hook', position)
  }

  private async work(): Promise<number> {
    const {settings, daemon, revision} = this
    if (!settings || !daemon.gate.isOpen) return UNTIL_WOKEN
    const {stream, after, through} = this.position
    const rest = (this.failing?.until ?? 0) - performance.now()
    if (rest > 0) return rest
    if (through === undefined && this.shouldHold(after)) return 250
    const read = await eventsForAgent(daemon, after, MAX_EVENTS)
    if (read.length === 0 || this.revision !== revision) return UNTIL_WOKEN
    const waiting = read.filter(
      (event) => (event.seq <= (through ?? event.seq) || event.type === 'gap') && this.wakes(event),
    )
    const {payload, digest_after} = daemon.seals.policy.hook
    // gmail-proxy's mappings read `messages[0]`, so its payload carries one mail.
    const events = payload === 'gmail-proxy' && waiting.length <= digest_after ? waiting.slice(0, 1) : fitting(waiting)
    const end = events.at(-1)?.seq ?? through ?? read.at(-1)?.seq ?? after
    this.position = {stream, after, through: end}
    const failure = events.length > 0 ? await this.deliver(settings, stream, events) : undefined
    if (this.loop.stopped || this.position.stream !== stream) return 0
    if (!failure) this.position = {stream, after: end}
    else if (!failure.mayHaveHappened) this.position = {stream, after, through}
    return 0
  }

  /** The owner's own doings, such as an approval, never wait. */
  private shouldHold(after: number): boolean {
    const sql = "SELECT 1 FROM events WHERE seq > ? AND type NOT IN ('mail', 'worker') LIMIT 1"
    const isRoutine = this.daemon.events.lastSeq() > after && !this.daemon.store.get(sql, after)
    this.heldSince ??= performance.now()
    if (isRoutine && performance.now() - this.heldSince < (this.moreIsComing() ? MAX_HOLD_MS : SETTLE_MS)) return true
    this.heldSince = undefined
    return false
  }

  private wakes(event: AgentEvent): boolean {
    if (event.filtered) return false
    return !(this.daemon.seals.policy.hook.skip_bulk && triageOf(event)?.category === 'bulk' && !isPressing(event))
  }

  private textPayload(settings: HookSettings, message: string): Payload {
    const isMapped = this.daemon.seals.policy.hook.payload === 'gmail-proxy'
    return agentPayload({...settings, url: isMapped ? agentUrl(settings.url) : settings.url}, message)
  }

  /** The mail to send whole, if the owner chose that and its labels are known to be current. */
  private wholeMail([event, ...more]: AgentEvent[]): Message | undefined {
    if (this.daemon.seals.policy.hook.payload !== 'gmail-proxy' || event?.type !== 'mail' || more.length > 0) return
    const account = event.unchecked ? undefined : this.daemon.accounts.find(event.account)
    const visible = account?.mailbox.peek(String(event.id))
    return visible && account?.mailbox.view(visible)
  }

  private async deliver(
    settings: HookSettings,
    stream: string,
    events: AgentEvent[],
  ): Promise<HookFailure | undefined> {
    const {audit, alerts, seals, now} = this.daemon
    const {revision} = this
    const mail = this.wholeMail(events)
    // Labels may change under one key. Text may not, or a repeat would carry what a stricter scrubber has removed.
    const written = mail && {...mail, labels: null, triage: null}
    const key = `postmaster-${digestOf([stream, events, JSON.stringify(written ?? null)]).slice(0, 32)}`
    if (this.last?.key !== key) {
      const text = eventsMessage(events, seals.policy.hook.digest_after)
      this.last = {key, payload: mail ? mailPayload(settings, mail) : this.textPayload(settings, text)}
    }
    try {
      await sendHook(this.last.payload, settings.token, key, this.stopping.signal)
    } catch (error) {
      if (!(error instanceof HookFailure)) throw error
      if (this.revision === revision && !this.loop.stopped) this.failed(error)
      return error
    }
    this.failing = undefined
    this.last = undefined
    this.deliveredAt = now()
    alerts.clear('hook')
    audit.record({actor: 'daemon', action: 'hook', outcome: 'ok', events: events.length, ids: mail && [mail.id]})
    return undefined
  }

  private failed(failure: HookFailure): void {
    const now = performance.now()
    const count = (this.failing?.count ?? 0) + 1
    this.failing = {count, since: this.failing?.since ?? now, until: now + backOff(count, 500, 60_000)}
    if (failure.needsOwner || now - this.failing.since > ALERT_AFTER_MS) this.daemon.alerts.raise('hook', failure)
  }
}

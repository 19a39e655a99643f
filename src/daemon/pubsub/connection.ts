// One account's link to Pub/Sub: Gmail's watch, and the pull or push that carries its notifications.
import {setMaxListeners} from 'node:events'
import type {PubSubSettings} from '../../client/wire/areas/live.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {backOff, DAY_MS} from '../../common/time.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {hasStatus} from '../gmail/errors.js'
import {scopes} from '../gmail/google.js'
import {urgency} from '../gmail/quota.js'
import {UNTIL_WOKEN} from '../live/loops.js'
import {Loop} from '../loop.js'
import {PubSubClient} from './rest.js'

/** The wall clock is read this often, since a timer stands still while the machine sleeps. */
const WATCH_TICK_MS = 60_000
const MIN_EMPTY_PULL_MS = 1000
const ALERT_AFTER_FAILURES = 5

export interface Carrier {
  onData(data: string): void
  listen(): Promise<void>
}

function namesOf({project, name, subscription}: PubSubSettings): {topic: string; subscription: string} {
  return {
    topic: `projects/${project}/topics/${name}`,
    subscription: subscription ?? `projects/${project}/subscriptions/${name}`,
  }
}

export class Connection {
  readonly failures = {watch: 0, receive: 0}
  private watch?: {renewedAt: number; expiration: number}
  private readonly stopping = new AbortController()
  private readonly client: PubSubClient
  private readonly loops: Loop[]

  constructor(
    private readonly daemon: Daemon,
    readonly account: Account,
    readonly settings: PubSubSettings,
    private readonly carrier: Carrier,
  ) {
    setMaxListeners(0, this.stopping.signal)
    const origin = settings.endpoint ?? daemon.vault.contents.googleUrl ?? 'https://pubsub.googleapis.com'
    this.client = new PubSubClient(origin, account.gmail.tokens, this.stopping.signal)
    this.loops = [this.loop('watch', () => this.keepWatch()), this.loop('receive', () => this.receive())]
  }

  /** Undefined unless Gmail is watching now. */
  get expiration(): number | undefined {
    return this.watch && this.watch.expiration > this.daemon.now() ? this.watch.expiration : undefined
  }

  /** Sets everything up, and throws the first thing that is wrong. A new watch makes Gmail send one notification. */
  async establish(): Promise<void> {
    if (this.settings.push) await this.carrier.listen()
    else {
      this.assertScope()
      const {topic, subscription} = namesOf(this.settings)
      await this.client.provision(topic, subscription)
    }
    await this.renewWatch()
  }

  start(): void {
    for (const loop of this.loops) loop.start()
  }

  /** Looks at the wall clock now, as after a sleep. */
  checkWatch(): void {
    if (this.failures.watch === 0) this.loops[0]?.wake()
  }

  stop(): void {
    for (const loop of this.loops) void loop.stop()
    this.stopping.abort()
    for (const part of Object.keys(this.failures)) this.daemon.alerts.clear(this.alertKey(part))
  }

  private alertKey(part: string): string {
    return `pubsub ${part} ${this.account.email}`
  }

  private loop(part: 'watch' | 'receive', work: () => Promise<number>): Loop {
    const {alerts, log} = this.daemon
    return new Loop(this.alertKey(part), log, async () => {
      try {
        const pause = await work()
        this.failures[part] = 0
        alerts.clear(this.alertKey(part))
        return pause
      } catch (error) {
        if (!isRefusal(error) || this.stopping.signal.aborted) throw error
        const alert = {message: `${error.message}, so new mail is found by polling alone`, hint: error.hint}
        if (++this.failures[part] >= ALERT_AFTER_FAILURES) alerts.raise(this.alertKey(part), alert)
        return backOff(this.failures[part], 500, part === 'watch' ? 600_000 : 60_000)
      }
    })
  }

  private assertScope(): void {
    if (this.account.scopes.includes(scopes.pubsub)) return
    const hint = 'Run `postmaster connect pubsub`, and tick the Pub/Sub box when you sign in.'
    throw new Refusal('DENIED', `the sign-in of ${this.account.email} does not cover Pub/Sub`, hint)
  }

  private async keepWatch(): Promise<number> {
    const age = Math.abs(this.daemon.now() - (this.watch?.renewedAt ?? 0))
    if (age >= DAY_MS || this.expiration === undefined) await this.renewWatch()
    return WATCH_TICK_MS
  }

  /** It covers every label, so that blocking a mail in Gmail is noticed as quickly as a new one. */
  private async renewWatch(): Promise<void> {
    const {topic} = namesOf(this.settings)
    try {
      const {expiration} = await this.account.gmail.watch({topicName: topic}, urgency('urgent', 5000))
      this.watch = {renewedAt: this.daemon.now(), expiration: Number(expiration) || this.daemon.now() + DAY_MS}
    } catch (error) {
      if (!hasStatus(error, 400, 403, 404) || error.code !== 'GMAIL_REFUSED') throw error
      throw new Refusal(
        'GMAIL_REFUSED',
        `Gmail will not publish to ${topic}`,
        "The topic must be in the OAuth client's project, and gmail-api-push@system.gserviceaccount.com needs the Pub/Sub Publisher role on it.",
      )
    }
  }

  private async receive(): Promise<number> {
    if (this.settings.push) return this.carrier.listen().then(() => UNTIL_WOKEN)
    this.assertScope()
    const {subscription} = namesOf(this.settings)
    const startedAt = performance.now()
    const messages = await this.client.pull(subscription)
    if (messages.length === 0) return Math.max(0, startedAt + MIN_EMPTY_PULL_MS - performance.now())
    for (const {data} of messages) this.carrier.onData(data)
    // A notification is only a hint: polling covers a lost one, and a repeated one costs nothing.
    this.client
      .acknowledge(
        subscription,
        messages.map(({ackId}) => ackId),
      )
      .catch(() => {})
    return 0
  }
}

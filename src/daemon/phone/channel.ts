// One connected chat while the daemon runs: its connection, its outbox and its inbox.
import {setMaxListeners} from 'node:events'
import {within} from '../../common/async.js'
import type {Daemon} from '../context.js'
import {Loop} from '../loop.js'
import type {Connection} from './connections.js'
import {ChannelHealth, channelAlert} from './health.js'
import {Inbox} from './inbox.js'
import {Ledger, pruneLedger} from './ledger.js'
import {openTransport} from './open.js'
import {Outbox} from './outbox.js'
import {Posts} from './posts.js'
import {timing} from './timing.js'
import type {Incoming, Transport} from './transport.js'

/** A write that is cut off may be repeated after the restart, so it gets a moment to finish. */
const STOP_GRACE_MS = 2000

export class Channel {
  readonly health: ChannelHealth
  readonly posts: Posts
  readonly outbox: Outbox
  private readonly inbox: Inbox
  private readonly loops: Loop[]
  private readonly deaf = new AbortController()
  private readonly unsubscribe: (() => void)[]

  static async start(daemon: Daemon, connection: Connection): Promise<Channel> {
    const closed = new AbortController()
    setMaxListeners(0, closed.signal)
    return new Channel(daemon, connection, await openTransport(connection.credentials, closed.signal), closed)
  }

  private constructor(
    private readonly daemon: Daemon,
    private readonly connection: Connection,
    private readonly transport: Transport,
    private readonly closed: AbortController,
  ) {
    const {bus, log} = daemon
    const ledger = new Ledger(daemon, connection.id)
    const health = new ChannelHealth(daemon, connection.credentials.channel)
    const posts = new Posts(daemon, connection, ledger, transport.room)
    const outbox = new Outbox({core: daemon, connection, transport, ledger, health, wanted: posts.wanted.bind(posts)})
    this.health = health
    this.posts = posts
    this.outbox = outbox
    this.inbox = new Inbox(daemon, connection, {ledger, outbox, posts})
    this.check(posts.atStart())
    this.unsubscribe = [
      bus.on('approval', (approval) => this.check(posts.afterChange(approval))),
      bus.on('alert', ({alert}) => outbox.check(posts.afterAlert(alert))),
      bus.on('pause', () => outbox.check('pause')),
    ]
    this.loops = [
      new Loop('listening to the phone', log, () => this.listen()),
      new Loop('reminding on the phone', log, () => this.checkClock()),
    ]
    for (const loop of this.loops) loop.start()
  }

  async stop(): Promise<void> {
    for (const unsubscribe of this.unsubscribe) unsubscribe()
    this.deaf.abort()
    const stopped = Promise.all([this.outbox, ...this.loops].map((part) => part.stop()))
    await within<unknown>(STOP_GRACE_MS, stopped, () => {})
    this.closed.abort()
    await stopped
    this.daemon.alerts.clear(channelAlert(this.connection.credentials.channel))
  }

  private check(keys: string[]): void {
    for (const key of keys) this.outbox.check(key)
  }

  private checkClock(): number {
    pruneLedger(this.daemon)
    this.check(this.posts.due())
    return timing.betweenClockChecks
  }

  /** Slack ends every connection after a few hours. A click that comes before the next one is lost, so that is soon. */
  private async listen(): Promise<number> {
    const {signal} = this.deaf
    const startedAt = performance.now()
    const receive = (incoming: Incoming): void => {
      if (!signal.aborted) void this.inbox.receive(incoming)
    }
    try {
      await this.transport.listen({connected: () => this.health.worked('listening'), receive}, signal)
      return Math.max(0, startedAt + timing.betweenConnections - performance.now())
    } catch (error) {
      return signal.aborted ? 0 : this.health.failed('listening', error)
    }
  }
}

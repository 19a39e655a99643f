// Starts, replaces and stops the connected channels. Nothing of a channel is loaded until one is connected.
import type {ChannelName, ChannelStatus, Credentials} from '../../client/wire/areas/phone.js'
import {Refusal} from '../../common/refusal.js'
import {type Daemon, perDaemon} from '../context.js'
import {describeError} from '../log.js'
import type {Channel} from './channel.js'
import {type Connection, connectionsOf, saveConnections} from './connections.js'

const NAMES: ChannelName[] = ['slack', 'telegram']

export class Channels {
  private readonly running = new Map<ChannelName, Channel>()
  private readonly pairing = new Set<ChannelName>()
  private turn: Promise<void> = Promise.resolve()
  private stopped = false

  constructor(private readonly daemon: Daemon) {}

  status(): ChannelStatus[] {
    const connections = connectionsOf(this.daemon)
    return [...NAMES, 'relay' as const].flatMap((channel) => {
      const owner = connections[channel]?.owner
      if (!owner) return []
      const live = channel === 'relay' ? undefined : this.running.get(channel)
      const problem = live?.health.problem
      return {
        channel,
        owner,
        working: channel === 'relay' || (live?.health.working ?? false),
        problem: problem && {message: problem.message, hint: problem.hint},
        confirmed: live?.posts.confirmed ?? false,
      }
    })
  }

  /** Makes the running channels those of the vault. Calls take turns. */
  settle(): Promise<void> {
    this.turn = this.turn
      .then(() => Promise.all(NAMES.map((name) => this.settleOne(name))))
      .then(
        () => {},
        (error) => this.daemon.log('error', 'a phone channel could not start', describeError(error)),
      )
    return this.turn
  }

  stop(): Promise<void> {
    this.stopped = true
    return this.settle()
  }

  /** An earlier connection rests meanwhile, since two listeners would split one bot's messages. It stays if this fails. */
  async connect(credentials: Credentials, code: string, signal: AbortSignal): Promise<Connection> {
    const name = credentials.channel
    if (this.pairing.has(name)) {
      throw new Refusal('CONFLICT', `another \`connect ${name}\` is waiting for its code`, 'Finish or cancel that one.')
    }
    this.pairing.add(name)
    try {
      await this.settle()
      const connection = await (await import('./pairing.js')).pair(this.daemon, credentials, code, signal)
      saveConnections(this.daemon, {[name]: connection})
      return connection
    } finally {
      this.pairing.delete(name)
      await this.settle()
    }
  }

  showTestCard(name: ChannelName): void {
    this.running.get(name)?.outbox.check('test')
  }

  private async settleOne(name: ChannelName): Promise<void> {
    const wanted = this.stopped || this.pairing.has(name) ? undefined : connectionsOf(this.daemon)[name]
    const channel = this.running.get(name)
    if (channel && !wanted) {
      this.running.delete(name)
      await channel.stop()
    } else if (wanted && !channel) {
      this.running.set(name, await (await import('./channel.js')).Channel.start(this.daemon, wanted))
    }
  }
}

export const channelsOf = perDaemon((daemon) => new Channels(daemon))

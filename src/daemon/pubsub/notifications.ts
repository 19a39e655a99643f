// Each account's Pub/Sub settings, which live in the vault, and the connections that follow from them.
import {setTimeout as sleep} from 'node:timers/promises'
import type {PubSubSettings, PubSubStatus} from '../../client/wire/areas/live.js'
import {loopbackOrigin} from '../../common/loopback.js'
import {Refusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {scopes} from '../gmail/google.js'
import {urgency} from '../gmail/quota.js'
import {serviceUrl} from '../live/outbound.js'
import {Connection} from './connection.js'
import {Hints} from './hints.js'
import {PushListener} from './push.js'

declare module '../../vault/contents.js' {
  interface AccountRecord {
    /** Kept with the account, so that removing it removes them. */
    pubsub?: PubSubSettings
  }
}

function checked({endpoint, push, ...rest}: PubSubSettings): PubSubSettings {
  if (push) serviceUrl(push.url, 'the push address')
  if (push?.keys_url) loopbackOrigin(push.keys_url, '--keys-url')
  return {...rest, push, endpoint: endpoint && loopbackOrigin(endpoint, '--endpoint')}
}

function silence({push}: PubSubSettings, seconds: number): Refusal {
  const hint = push
    ? `Check that the tunnel forwards ${push.url} to port ${push.port}, and that the subscription pushes there as ${push.service_account}.`
    : 'Check that no other program pulls from this subscription, or choose another --name.'
  return new Refusal('SERVICE_FAILED', `Gmail accepted the watch, but no notification came within ${seconds} s`, hint)
}

export class Notifications {
  readonly hints: Hints
  readonly connections = new Map<string, Connection>()
  private readonly listeners = new Map<number, PushListener>()

  constructor(private readonly daemon: Daemon) {
    this.hints = new Hints(daemon)
    daemon.bus.on('account-opened', (account) => this.reopen(account))
    daemon.bus.on('history', ({account}) => this.connections.get(account.email)?.checkWatch())
    daemon.bus.on('account-closed', ({email}) => void this.close(email))
  }

  status(): PubSubStatus[] {
    return this.daemon.accounts.all().map(({email, access, scopes: granted}) => ({
      account: email,
      access,
      has_scope: granted.includes(scopes.pubsub),
      settings: this.saved(email) ?? null,
    }))
  }

  /** Keeps the settings only once a notification has come the whole way. Returns how long that took. */
  async connect(account: Account, given: PubSubSettings, waitSeconds: number, signal: AbortSignal): Promise<number> {
    const {email} = account
    const settings = checked(given)
    await this.close(email)
    const before = this.hints.counts.get(email)
    const connection = this.open(account, settings)
    try {
      await connection.establish()
      connection.start()
      const startedAt = performance.now()
      while (this.hints.counts.get(email) === before) {
        if (signal.aborted || performance.now() - startedAt > waitSeconds * 1000) throw silence(settings, waitSeconds)
        await sleep(20)
      }
      this.save(email, settings)
      return Math.round(performance.now() - startedAt)
    } catch (error) {
      await this.close(email)
      if (!account.sync.stopped) this.reopen(account)
      throw error
    }
  }

  async disconnect(account: Account): Promise<void> {
    const wasConnected = this.saved(account.email) !== undefined
    this.save(account.email, undefined)
    await this.close(account.email)
    // A watch that is not renewed ends by itself within a week.
    if (wasConnected) await account.gmail.stopWatch(urgency('urgent', 5000)).catch(() => {})
  }

  async stop(): Promise<void> {
    await Promise.all([this.hints.stop(), ...[...this.connections.keys()].map((email) => this.close(email))])
  }

  private saved(email: string): PubSubSettings | undefined {
    return this.daemon.vault.contents.accounts.find((record) => record.email === email)?.pubsub
  }

  private save(email: string, settings: PubSubSettings | undefined): void {
    this.daemon.vault.update(({accounts}) => {
      for (const record of accounts) if (record.email === email) record.pubsub = settings
    })
  }

  private reopen(account: Account): void {
    const settings = this.saved(account.email)
    if (settings) this.open(account, settings).start()
  }

  private open(account: Account, settings: PubSubSettings): Connection {
    const onData = (data: string): void => this.hints.take(data)
    const listen = async (): Promise<void> => {
      if (!settings.push) return
      const listener = this.listeners.get(settings.push.port) ?? new PushListener(settings.push.port, onData)
      this.listeners.set(settings.push.port, listener)
      await listener.admit(account.email, settings.push)
    }
    const connection = new Connection(this.daemon, account, settings, {onData, listen})
    this.connections.get(account.email)?.stop()
    this.connections.set(account.email, connection)
    return connection
  }

  private async close(email: string): Promise<void> {
    this.connections.get(email)?.stop()
    this.connections.delete(email)
    for (const [port, listener] of this.listeners) {
      if (!listener.dismiss(email)) continue
      this.listeners.delete(port)
      await listener.close()
    }
  }
}

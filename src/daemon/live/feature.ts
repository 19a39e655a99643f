// New mail, from the notification to the agent: arrivals, triage, the events socket and the hook.
import type {Health} from '../../client/wire/health.js'
import type {AdminHandlers, Daemon, Feature} from '../context.js'
import {EventsSocket} from '../events/socket.js'
import {briefAlarm} from '../hook/alarm.js'
import {HookOutbox} from '../hook/outbox.js'
import {modelOf} from '../model/model.js'
import {Notifications} from '../pubsub/notifications.js'
import {triageAdmin} from '../triage/admin.js'
import {Triager} from '../triage/triager.js'
import {Arrivals} from './arrivals.js'
import {Backfill} from './backfill.js'

function latest(...times: (number | undefined)[]): string | null {
  const known = times.filter((time) => time !== undefined)
  return known.length > 0 ? new Date(Math.max(...known)).toISOString() : null
}

/** The watch is active only if it is for every account that has one. */
function reportPubSub({watch, poller}: Health, notifications: Notifications): void {
  const connections = [...notifications.connections.values()]
  const soonest = Math.min(...connections.map(({expiration}) => expiration ?? 0))
  watch.active = connections.length > 0 && soonest > 0
  watch.expiration = watch.active ? latest(soonest) : null
  const failures = connections.flatMap((connection) => Object.values(connection.failures))
  poller.consecutive_errors = Math.max(poller.consecutive_errors, ...failures)
  poller.connected &&= connections.every((connection) => connection.failures.receive === 0)
}

function connectionsAdmin({accounts}: Daemon, hook: HookOutbox, notifications: Notifications): AdminHandlers {
  return {
    'hook.status': () => hook.status,
    'hook.set': (settings) => hook.set(settings),
    'hook.test': () => hook.test().then(() => null),
    'hook.clear': () => {
      hook.clear()
      return null
    },
    'pubsub.status': () => notifications.status(),
    'pubsub.set': async ({account: email, wait_seconds, ...settings}, request) => {
      const account = accounts.get(email)
      request.note({account: account.email, mode: settings.push ? 'push' : 'pull'})
      return {milliseconds: await notifications.connect(account, settings, wait_seconds, request.signal)}
    },
    'pubsub.clear': async ({account: email}, request) => {
      const account = accounts.get(email)
      request.note({account: account.email})
      await notifications.disconnect(account)
      return null
    },
  }
}

export function liveFeature(daemon: Daemon): Feature {
  const triager = new Triager(daemon)
  const arrivals = new Arrivals(daemon, triager)
  const backfill = new Backfill(daemon, (account) => arrivals.isBusy(account))
  const socket = new EventsSocket(daemon)
  const isCatchingUp = (): boolean =>
    daemon.accounts.all().some((account) => account.sync.inSync && arrivals.isBusy(account))
  const hook = new HookOutbox(daemon, isCatchingUp)
  const alarm = briefAlarm(daemon)
  const notifications = new Notifications(daemon)
  let arrivedAt: number | undefined
  daemon.bus.on('arrival', () => {
    arrivedAt = daemon.now()
  })

  return {
    admin: {...triageAdmin(daemon, triager), ...connectionsAdmin(daemon, hook, notifications)},
    start: () => {
      hook.start()
      alarm.start()
      return socket.start()
    },
    stop: async () => {
      const parts = [modelOf(daemon), triager, arrivals, backfill, socket, hook, alarm, notifications]
      await Promise.all(parts.map((part) => part.stop()))
    },
    report: (health) => {
      reportPubSub(health, notifications)
      health.model = {connected: modelOf(daemon).connected}
      health.poller.last_message_received = latest(arrivedAt, ...notifications.hints.receivedAt.values())
      health.poller.last_message_delivered = latest(socket.deliveredAt, hook.deliveredAt)
    },
  }
}

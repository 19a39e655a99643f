// Approving from the phone: Slack, Telegram, and Slack by way of the agent's own app.
import type {Credentials} from '../../client/wire/areas/phone.js'
import {loopbackOrigin} from '../../common/loopback.js'
import {randomKey} from '../../vault/keys.js'
import type {Daemon, Feature} from '../context.js'
import {channelsOf} from './channels.js'
import {connectionsOf, saveConnections} from './connections.js'
import {migrateLedger} from './ledger.js'
import {openTransport} from './open.js'

function checked(credentials: Credentials): Credentials {
  const {channel, url} = credentials
  return {...credentials, url: url === undefined ? undefined : loopbackOrigin(url, `--${channel}-url`)}
}

export function phoneFeature(daemon: Daemon): Feature {
  migrateLedger(daemon.store)
  const channels = channelsOf(daemon)
  return {
    // Not awaited: the daemon answers while the libraries load.
    start: () => void channels.settle(),
    stop: () => channels.stop(),
    report: (health) => {
      health.phone = channels.status().map(({channel, working}) => ({channel, connected: working}))
    },

    api: {
      'GET /approvals/{id}/slack': async ({id}, request) => {
        request.note({approval_id: id})
        const {relayMessage} = await import('./slack/relay.js')
        return {...(await relayMessage(daemon, id)), unfurl_links: false, unfurl_media: false}
      },

      'POST /approvals/slack': async ({body, timestamp, signature}, request) => {
        const {relayClick} = await import('./slack/relay.js')
        const signed = {body, signature, timestamp: String(timestamp)}
        const {id, status} = await relayClick(daemon, signed, (details) => request.note(details))
        return {approval_id: id, status}
      },
    },

    admin: {
      'phone.status': () => channels.status(),

      'phone.identify': async ({credentials}, {signal}) => {
        const {bot} = await (await openTransport(checked(credentials), signal)).identify()
        return {bot}
      },

      'phone.pair': async ({credentials, code}, request) => {
        const {channel} = credentials
        request.note({channel})
        const {owner, direct} = await channels.connect(checked(credentials), code, request.signal)
        request.note({approver: owner})
        channels.showTestCard(channel)
        return {owner, direct}
      },

      'phone.relay': (relay, request) => {
        request.note({approver: relay.owner, team: relay.team})
        saveConnections(daemon, {relay: {...relay, id: randomKey()}})
        return null
      },

      'phone.disconnect': async ({channel}, request) => {
        request.note({channel})
        const was_connected = connectionsOf(daemon)[channel] !== undefined
        saveConnections(daemon, {[channel]: undefined})
        await channels.settle()
        return {was_connected}
      },
    },
  }
}

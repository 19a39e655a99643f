// Slack on loopback. `emulate` answers the Web API; this adds what it lacks: Socket Mode, limits and faults.
import {randomUUID} from 'node:crypto'
import {once} from 'node:events'
import {createEmulator} from 'emulate'
import {onTestFinished} from 'vitest'
import {WebSocketServer} from 'ws'
import {eventually} from '../support/harness.js'
import {serveJson} from './server.js'

export const TEAM = 'T000000001'
const BOT_TOKEN = 'xoxb-1000-2000-testBotToken'
const APP_TOKEN = 'xapp-1-A100-3000-testAppToken'

/** Every object in `value`, at any depth. */
export function nodesOf(value) {
  if (typeof value !== 'object' || value === null) return []
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(nodesOf)]
}

export function breaksSlackLimits(blocks) {
  const nodes = nodesOf(blocks)
  const texts = nodes.filter(({text}) => typeof text === 'string').map(({text}) => text)
  const longest = {header: 150, button: 75}
  return (
    blocks.length > 50 ||
    texts.some((text) => text.length === 0 || text.length > 3000) ||
    texts.join('').length > 13_000 ||
    nodes.some(({type, text}) => type in longest && text.text.length > longest[type])
  )
}

function viewOf({ts, thread_ts, blocks}) {
  const controls = blocks.find(({type}) => type === 'actions')?.elements ?? []
  const lines = blocks.flatMap((block) => (block.type === 'rich_text' ? block.elements : [block]))
  const textOf = (line) =>
    nodesOf(line)
      .flatMap(({text}) => (typeof text === 'string' ? [text] : []))
      .join('')
  return {
    id: ts,
    parent: thread_ts,
    text: lines
      .filter(({type}) => type !== 'actions')
      .map(textOf)
      .join('\n'),
    buttons: Object.fromEntries(controls.filter(({value}) => value).map(({text, value}) => [text.text, value])),
  }
}

export async function startSlack() {
  const emulator = await createEmulator({
    service: 'slack',
    port: 0,
    seed: {slack: {users: [{name: 'postmaster'}], tokens: [{token: BOT_TOKEN, type: 'bot', user: 'postmaster'}]}},
  })
  onTestFinished(() => emulator.close())
  const webApi = async (method, fields) => {
    const request = {method: 'POST', headers: {authorization: `Bearer ${BOT_TOKEN}`}, body: new URLSearchParams(fields)}
    return (await fetch(`${emulator.url}/api/${method}`, request)).json()
  }
  const owner = 'U000000001'
  const chat = (await webApi('conversations.open', {users: owner})).channel.id
  const posted = new Map()
  const answers = []
  const acks = new Set()
  let revoked = false

  const server = await serveJson(async (request, body) => {
    const method = request.url.split('/').at(-1)
    const fields = Object.fromEntries(new URLSearchParams(body))
    const expected = method === 'apps.connections.open' ? APP_TOKEN : BOT_TOKEN
    if (revoked || request.headers.authorization !== `Bearer ${expected}`) return {ok: false, error: 'invalid_auth'}
    if (method === 'apps.connections.open') return {ok: true, url: `${server.url.replace('http', 'ws')}/link`}
    if (method === 'chat.postEphemeral') return {ok: answers.push(fields.text) > 0}
    if (fields.blocks && (breaksSlackLimits(JSON.parse(fields.blocks)) || slack.refuses?.test(fields.blocks))) {
      return {ok: false, error: 'invalid_blocks'}
    }
    const reply = await webApi(method, fields)
    if (reply.message) {
      posted.set(reply.ts, viewOf(reply.message))
      slack.history.push(slack.messages())
    }
    return reply
  })
  const sockets = new WebSocketServer({server: server.http})
  sockets.on('connection', (socket) => {
    socket.on('message', (data) => acks.add(JSON.parse(data).envelope_id))
    socket.send(JSON.stringify({type: 'hello'}))
  })
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate()
  })

  async function deliver(type, payload) {
    const socket = await eventually(() => {
      const open = [...sockets.clients].find(({readyState}) => readyState === 1)
      if (!open) throw new Error('nobody is connected')
      return open
    })
    const envelope_id = randomUUID()
    socket.send(JSON.stringify({envelope_id, type, payload}))
    await eventually(() => {
      if (!acks.has(envelope_id)) throw new Error('not acknowledged')
    })
  }

  let said = 0
  const slack = {
    name: 'slack',
    owner,
    stranger: 'U0STRANGER',
    credentials: {channel: 'slack', botToken: BOT_TOKEN, appToken: APP_TOKEN, url: server.url},
    secrets: [BOT_TOKEN, APP_TOKEN],
    server,
    answers,
    /** What the chat showed after each write. */
    history: [],
    refuses: undefined,
    messages: () => [...posted.values()],
    revoke() {
      revoked = true
      for (const socket of sockets.clients) socket.terminate()
    },
    limited: (seconds) => ({status: 429, headers: {'retry-after': seconds}, body: {ok: false, error: 'ratelimited'}}),
    async remove(ts) {
      await webApi('chat.delete', {channel: chat, ts})
      posted.delete(ts)
    },
    /** As Slack does every few hours. */
    async refresh() {
      const [socket] = sockets.clients
      socket.send(JSON.stringify({type: 'disconnect', reason: 'refresh_requested'}))
      await once(socket, 'close')
    },
    say(text, {parent, user = owner, team = TEAM, id = `1700000000.${++said}`, more = {}} = {}) {
      const event = {type: 'message', channel: chat, channel_type: 'im', user, text, ts: id, thread_ts: parent, ...more}
      return deliver('events_api', {type: 'event_callback', team_id: team, event})
    },
    click(message, value, {user = owner, team = TEAM, userTeam = team, inChat = chat} = {}) {
      return deliver('interactive', {
        type: 'block_actions',
        user: {id: user, team_id: userTeam},
        team: {id: team},
        container: {type: 'message', channel_id: inChat, message_ts: message, is_ephemeral: false},
        actions: [{type: 'button', action_id: 'postmaster_0', value}],
      })
    },
  }
  return slack
}

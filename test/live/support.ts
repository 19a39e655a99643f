import {once} from 'node:events'
import {createServer, get} from 'node:http'
import {text} from 'node:stream/consumers'
import {expect, onTestFinished} from 'vitest'
import {eventually} from '../support/harness.js'

export const SIGN_IN_MAIL = {subject: '482913 is your verification code', text: 'Enter 482913 to sign in.'}
export const NEWSLETTER = {
  from: 'news@letters.example',
  headers: {'List-Unsubscribe': '<mailto:leave@letters.example>'},
}
export const LETTER = {from: 'Ann <ann@example.org>', subject: 'Lunch', text: 'Shall we meet at noon?'}

/** A loopback HTTP service. `reply(request)` gives `{status, json, headers}`, `hang` or `cut`. */
export async function service(reply = () => ({json: {ok: true}})) {
  const state = {requests: [], reply, url: ''}
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => '')
    const request = {path: incoming.url, headers: incoming.headers, raw, body: raw && JSON.parse(raw)}
    state.requests.push(request)
    const answer = await state.reply(request)
    if (answer === 'cut') response.destroy()
    if (typeof answer === 'string') return
    request.status = answer.status ?? 200
    response.writeHead(request.status, {'content-type': 'application/json', ...answer.headers})
    response.end(JSON.stringify(answer.json ?? {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  state.url = `http://127.0.0.1:${server.address().port}`
  return state
}

export function verdict(changes = {}) {
  return {
    importance: 'urgent',
    category: 'work',
    action_needed: true,
    one_line_summary: 'Ann asks about lunch',
    confidence: 0.9,
    ...changes,
  }
}

export function chatReply(answer) {
  const content = typeof answer === 'string' ? answer : JSON.stringify(answer)
  return {json: {choices: [{finish_reason: 'stop', message: {content}}]}}
}

export async function connectedModel({admin}) {
  const model = await service(() => chatReply(verdict()))
  await admin.call('model.set', {provider: 'openai-compatible', model: 'tiny', url: model.url, key: 'model-key'})
  model.requests.length = 0
  return model
}

/** A listener on the events socket. `events` grows as they come. */
export async function listen(home, query = '?after=0', headers = {}) {
  const request = get({socketPath: home.eventsSocket, path: `/events${query}`, headers, agent: false})
  const [response] = await once(
    request.on('error', () => {}),
    'response',
  )
  onTestFinished(() => void request.destroy())
  const listener = {response, events: [], ids: []}
  let rest = ''
  response.on('error', () => {}).setEncoding('utf8')
  response.on('data', (chunk) => {
    const lines = (rest + chunk).split('\n')
    rest = lines.pop()
    for (const line of lines) {
      if (line.startsWith('data: ')) listener.events.push(JSON.parse(line.slice(6)))
      if (line.startsWith('id: ')) listener.ids.push(Number(line.slice(4)))
    }
  })
  return listener
}

export function mailEvents({daemon}) {
  return daemon.events.after(0, 100_000).filter(({type}) => type === 'mail')
}

export function eventFor(postmaster, id) {
  return eventually(() => {
    const event = mailEvents(postmaster).find((found) => found.id === id)
    expect(event).toBeDefined()
    return event
  })
}

/** Delivers a mail, and returns its event. Every earlier mail has had its own by then. */
export async function arrive(postmaster, mail = LETTER, placement = {}) {
  return eventFor(postmaster, (await postmaster.gmail.deliver(mail, placement)).id)
}

export function triageLabels({gmail}, id) {
  return gmail
    .labelsOf(id)
    .filter((name) => name.startsWith('k/'))
    .sort()
}

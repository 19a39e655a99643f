// The events socket. Each listener reads the stored log at its own pace, so a slow one holds nobody up.
import {once} from 'node:events'
import type {ServerResponse} from 'node:http'
import type {FastifyInstance, FastifyReply, FastifyRequest} from 'fastify'
import type {AgentEvent} from '../../client/wire/event.js'
import {Refusal} from '../../common/refusal.js'
import type {Daemon} from '../context.js'
import {closeServer, createServer, listen} from '../http.js'
import {UNTIL_WOKEN} from '../live/loops.js'
import {Loop} from '../loop.js'
import {eventsForAgent} from './view.js'

const BATCH = 200
const HEARTBEAT_MS = 25_000

function frame(event: AgentEvent): string {
  return `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`
}

/** A client that reconnects repeats its URL, so its Last-Event-ID is the newer of the two. */
function startOf({headers, query}: FastifyRequest): number | undefined {
  const given = headers['last-event-id'] || (query as {after?: unknown}).after
  if (given === undefined) return undefined
  if (typeof given === 'string' && /^\d{1,15}$/.test(given)) return Number(given)
  const hint = 'Pass the `seq` of the last event that you handled, or 0 for all that are kept.'
  throw new Refusal('BAD_REQUEST', '`after` and Last-Event-ID must be a whole number', hint)
}

export class EventsSocket {
  /** When an event last reached a listener. */
  deliveredAt?: number
  private readonly app: FastifyInstance = createServer()
  private readonly listeners = new Map<ServerResponse, Loop>()

  constructor(private readonly daemon: Daemon) {
    const {bus, store, seals} = daemon
    this.app.get('/events', (request, reply) => this.admit(request, reply))
    bus.on('event', ({seq}) => store.run('DELETE FROM events WHERE seq <= ?', seq - seals.policy.limits.kept_events))
    for (const topic of ['event', 'pause', 'seals'] as const) {
      bus.on(topic, () => {
        for (const loop of this.listeners.values()) loop.wake()
      })
    }
  }

  start(): Promise<void> {
    return listen(this.app, this.daemon.home.eventsSocket)
  }

  stop(): Promise<void> {
    for (const [response, loop] of this.listeners) {
      void loop.stop()
      // A listener that has stopped reading would hold up the end of its stream.
      if (response.writableNeedDrain) response.destroy()
      else response.end()
    }
    return closeServer(this.app)
  }

  private admit(request: FastifyRequest, reply: FastifyReply): void {
    const {gate, events, audit} = this.daemon
    gate.assertOpen()
    const after = startOf(request) ?? events.lastSeq()
    audit.record({actor: 'agent', action: 'GET /events', outcome: 'ok', after})
    const response = reply.hijack().raw
    response.writeHead(200, {'content-type': 'text/event-stream', 'cache-control': 'no-store'}).flushHeaders()
    this.stream(response, after)
  }

  private stream(response: ServerResponse, after: number): void {
    const closed = new AbortController()
    let cursor = after
    const loop = new Loop('an events listener', this.daemon.log, async () => {
      const events = await eventsForAgent(this.daemon, cursor, BATCH)
      if (events.length === 0 || loop.stopped) return UNTIL_WOKEN
      cursor = events.at(-1)?.seq ?? cursor
      this.deliveredAt = this.daemon.now()
      if (!response.write(events.map(frame).join(''))) await once(response, 'drain', {signal: closed.signal})
      return events.length < BATCH ? UNTIL_WOKEN : 0
    })
    const heartbeat = setInterval(
      () => loop.stopped || response.writableNeedDrain || response.write(':\n\n'),
      HEARTBEAT_MS,
    )
    this.listeners.set(response, loop)
    response.once('close', () => {
      clearInterval(heartbeat)
      this.listeners.delete(response)
      void loop.stop()
      closed.abort()
    })
    loop.start()
  }
}

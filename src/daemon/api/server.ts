// The agent's socket. Its caller is assumed to obey any mail that it has read.
import type {FastifyInstance, FastifyReply, FastifyRequest} from 'fastify'
import {apiRoutes} from '../../client/wire/index.js'
import type {RouteSpec} from '../../client/wire/spec.js'
import {Refusal} from '../../common/refusal.js'
import {recordOutcome} from '../audit/outcome.js'
import type {ApiHandlers, Daemon} from '../context.js'
import {createServer, parseBody, parseInput, sendRefusal} from '../http.js'
import {toRefusal} from '../log.js'
import {ApiRequest} from './request.js'

type Handler = (input: unknown, request: ApiRequest) => unknown

interface Route {
  name: string
  spec: RouteSpec
  handler: Handler
}

function admit(daemon: Daemon): void {
  daemon.gate.assertOpen()
  if (daemon.audit.isFull) {
    throw new Refusal(
      'BUSY',
      "today's audit log is full",
      'Make far fewer requests. The limit is lifted at midnight UTC.',
    )
  }
}

async function run(
  daemon: Daemon,
  {spec, handler}: Route,
  http: FastifyRequest,
  request: ApiRequest,
): Promise<unknown> {
  if (!spec.alwaysOpen) admit(daemon)
  const {account, ...fields} = {...(http.query as object), ...parseBody(http.body), ...(http.params as object)} as {
    account?: unknown
  }
  const input = parseInput(spec.input, 'account' in spec.input.shape ? {...fields, account} : fields)
  request.accountName = input.account as string | undefined
  if (spec.operation) void request.accounts
  const output = await handler(input, request)
  // A pause stops answers that were already under way. What was changed is still reported truthfully.
  if (!spec.alwaysOpen && http.method === 'GET') daemon.gate.assertOpen()
  return output
}

export function createApiServer(daemon: Daemon, handlers: ApiHandlers, stopping: AbortSignal): FastifyInstance {
  const refuse = (
    reply: FastifyReply,
    refusal: Refusal,
    action: string,
    startedAt: number,
    details = {},
  ): FastifyReply => {
    if (!daemon.audit.isFull) recordOutcome(daemon, {actor: 'agent', action, ...details}, startedAt, refusal)
    return sendRefusal(reply, refusal)
  }
  const app = createServer((reply, refusal) => {
    const {method, url} = reply.request
    refuse(reply, refusal, `${method} ${url.split('?')[0]?.slice(0, 100)}`, performance.now())
  })

  const serve = async (route: Route, http: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> => {
    const startedAt = performance.now()
    const request = new ApiRequest(daemon, route.spec, reply, stopping)
    try {
      const output = await run(daemon, route, http, request)
      const entry = {actor: 'agent', action: route.name, ...request.details}
      const failure = daemon.audit.isFull ? undefined : recordOutcome(daemon, entry, startedAt)
      // Nothing is read off the record.
      return failure && http.method === 'GET' && !route.spec.alwaysOpen
        ? sendRefusal(reply, failure)
        : reply.send(output)
    } catch (error) {
      return refuse(reply, toRefusal(error, daemon.log), route.name, startedAt, request.details)
    }
  }

  for (const [name, handler] of Object.entries(handlers) as [string, Handler][]) {
    const [method = '', path = ''] = name.split(' ')
    const spec = (apiRoutes as Record<string, RouteSpec>)[name] as RouteSpec
    app.route({
      method,
      url: path.replace(/\{(\w+)\}/g, ':$1'),
      bodyLimit: spec.maxBodyBytes,
      handler: (http, reply) => serve({name, spec, handler}, http, reply),
    })
  }
  return app
}

// What the daemon's sockets have in common: listening, JSON in, and refusals out.
import {chmodSync, rmSync} from 'node:fs'
import Fastify, {type FastifyInstance, type FastifyReply} from 'fastify'
import type {z} from 'zod'
import {errorCode} from '../common/files.js'
import {Refusal, refusalStatus} from '../common/refusal.js'

const MAX_BODY_BYTES = 1024 * 1024
const MAX_CONNECTIONS = 512
const CLOSE_GRACE_MS = 3000

export function sendRefusal(reply: FastifyReply, refusal: Refusal): FastifyReply {
  const {message, code, hint, retryAfterSeconds} = refusal
  if (retryAfterSeconds) reply.header('retry-after', retryAfterSeconds)
  return reply.code(refusalStatus[code]).send({error: message, code, hint, retry_after: retryAfterSeconds})
}

function malformed(error: unknown): Refusal {
  if (errorCode(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return new Refusal(
      'TOO_LARGE',
      'the request body is too large',
      'A draft may hold 25 MB of attachments, and any other request 1 MB.',
    )
  }
  return new Refusal('BAD_REQUEST', 'the request is malformed', 'Percent-encode the URL, and send the body as JSON.')
}

/** Bodies arrive as text whatever their content type, since `curl -d` calls JSON a form. */
export function createServer(refuse: (reply: FastifyReply, refusal: Refusal) => void = sendRefusal): FastifyInstance {
  const unused = (): never => {
    throw new Error('schemas are checked with zod')
  }
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 120_000,
    exposeHeadRoutes: false,
    return503OnClosing: false,
    // Saves loading Ajv at every start.
    schemaController: {compilersFactory: {buildValidator: () => unused, buildSerializer: () => unused}},
    frameworkErrors: (error, _request, reply) => refuse(reply, malformed(error)),
  })
  app.server.maxConnections = MAX_CONNECTIONS
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('*', {parseAs: 'string'}, (_request, body, done) => done(null, body))
  app.setErrorHandler((error, _request, reply) => refuse(reply, error instanceof Refusal ? error : malformed(error)))
  app.setNotFoundHandler((_request, reply) =>
    refuse(
      reply,
      new Refusal('NOT_FOUND', 'there is no such route', 'GET /openapi.json on the API socket lists the routes.'),
    ),
  )
  return app
}

/** The caller holds the home's lock, so a socket that is already there is stale. */
export async function listen(app: FastifyInstance, path: string): Promise<void> {
  rmSync(path, {force: true})
  await app.listen({path})
  chmodSync(path, 0o660)
}

/** Lets answers in progress finish, but not for long. */
export async function closeServer(app: FastifyInstance): Promise<void> {
  const idle = setInterval(() => app.server.closeIdleConnections(), 20)
  const cutOff = setTimeout(() => app.server.closeAllConnections(), CLOSE_GRACE_MS)
  await app.close()
  clearInterval(idle)
  clearTimeout(cutOff)
}

export function parseBody(body: unknown): object {
  if (typeof body !== 'string' || body.trim() === '') return {}
  try {
    const value: unknown = JSON.parse(body.trim())
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value
  } catch {
    // The parser's message would repeat the input.
  }
  throw new Refusal('BAD_REQUEST', 'the request body is not a JSON object', 'Send one JSON object, with double quotes.')
}

export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const parsed = schema.safeParse(input)
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues
    .slice(0, 3)
    .map(({path, message}) => `${path.join('.') || 'request'}: ${message}`.slice(0, 200))
  throw new Refusal('BAD_REQUEST', problems.join('; '), 'GET /openapi.json describes every field.')
}

/** Aborts when the caller hangs up or the daemon stops. */
export function signalFor(reply: FastifyReply, stopping: AbortSignal): AbortSignal {
  const controller = new AbortController()
  const abort = (): void => controller.abort()
  if (stopping.aborted || reply.raw.destroyed) abort()
  stopping.addEventListener('abort', abort, {signal: controller.signal})
  reply.raw.once('close', abort)
  return controller.signal
}

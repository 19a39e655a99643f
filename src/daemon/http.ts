// What the daemon's sockets have in common: listening, JSON in, and refusals out.
import {chmodSync, rmSync} from 'node:fs'
import {STATUS_CODES} from 'node:http'
import type {Socket} from 'node:net'
import Fastify, {type FastifyInstance, type FastifyReply} from 'fastify'
import type * as z from 'zod'
import {errorCode} from '../common/files.js'
import {Refusal, refusalStatus} from '../common/refusal.js'

const MAX_BODY_BYTES = 1024 * 1024
// The longest query, in a script that takes 12 bytes a character once it is percent-encoded, and a page token.
const MAX_HEADER_BYTES = 64 * 1024
const MAX_CONNECTIONS = 512
const CLOSE_GRACE_MS = 3000

function refusalBody({message, code, hint, retryAfterSeconds}: Refusal): object {
  return {error: message, code, hint, retry_after: retryAfterSeconds}
}

export function sendRefusal(reply: FastifyReply, refusal: Refusal): FastifyReply {
  if (refusal.retryAfterSeconds) reply.header('retry-after', refusal.retryAfterSeconds)
  return reply.code(refusalStatus[refusal.code]).send(refusalBody(refusal))
}

/** For what Node cannot parse as HTTP, such as the bare space or `é` that curl leaves in a query. */
function refuseOnSocket(error: Error, socket: Socket): void {
  const refusal = malformed(error)
  const [status, body] = [refusalStatus[refusal.code], JSON.stringify(refusalBody(refusal))]
  const headers = `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\nconnection: close`
  if (socket.writable) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`)
  socket.destroy()
}

function malformed(error: unknown): Refusal {
  if (errorCode(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return new Refusal(
      'TOO_LARGE',
      'the request body is too large',
      'A draft may hold 25 MB of attachments, and any other request 1 MB.',
    )
  }
  if (errorCode(error) === 'HPE_HEADER_OVERFLOW')
    return new Refusal('TOO_LARGE', 'the URL and headers are over 64 KB', 'Shorten the query.')
  return new Refusal(
    'BAD_REQUEST',
    'the request is malformed',
    "Percent-encode the URL (with curl: -G --data-urlencode 'q=…'), and send the body as JSON.",
  )
}

/** Bodies arrive as text whatever their content type, since `curl -d` calls JSON a form. */
export function createServer(refuse: (reply: FastifyReply, refusal: Refusal) => void = sendRefusal): FastifyInstance {
  const unused = (): never => {
    throw new Error('schemas are checked with zod')
  }
  const app = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    http: {maxHeaderSize: MAX_HEADER_BYTES},
    clientErrorHandler: refuseOnSocket,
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

import type {IncomingHttpHeaders, IncomingMessage, ServerResponse} from 'node:http'
import type {ZodType} from 'zod'
import {GoogleError, invalid} from './errors.js'

/** Room for the largest mail in base64, so that Gmail's own limit is the one that callers meet. */
const MAX_BODY_BYTES = 64 * 1024 * 1024

export interface Request {
  verb: string
  path: string
  query: URLSearchParams
  headers: IncomingHttpHeaders
  body: Buffer
  /** Settles when the caller has gone or has been answered. */
  closed: Promise<void>
}

export interface Reply {
  status: number
  json?: unknown
  location?: string
}

export async function readRequest(incoming: IncomingMessage, response: ServerResponse): Promise<Request> {
  const closed = new Promise<void>((resolve) => response.once('close', resolve))
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size <= MAX_BODY_BYTES) chunks.push(chunk)
  }
  if (size > MAX_BODY_BYTES) throw new GoogleError(413, 'uploadTooLarge', 'Request Entity Too Large')
  const {pathname, searchParams} = new URL(incoming.url ?? '/', 'http://127.0.0.1')
  const {method: verb = 'GET', headers} = incoming
  return {verb, path: pathname, query: searchParams, headers, body: Buffer.concat(chunks), closed}
}

export function writeReply(response: ServerResponse, {status, json, location}: Reply): void {
  response.statusCode = status
  if (location) response.setHeader('location', location)
  if (json !== undefined) response.setHeader('content-type', 'application/json; charset=UTF-8')
  response.end(json === undefined ? undefined : JSON.stringify(json))
}

export function readJson<T>(body: Buffer, schema: ZodType<T>): T {
  let value: unknown
  try {
    value = JSON.parse(body.toString() || '{}')
  } catch {
    throw new GoogleError(400, 'parseError', 'Invalid JSON payload received.')
  }
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw invalid(`Invalid value at '${issue?.path.join('.')}': ${issue?.message}`)
}

/** Google leaves an empty list out of its JSON. */
export function unlessEmpty<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined
}

export function paddedBase64Url(bytes: Buffer): string {
  return bytes.toString('base64url').padEnd(Math.ceil(bytes.length / 3) * 4, '=')
}

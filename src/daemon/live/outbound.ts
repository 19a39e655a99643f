// Requests to the services that the owner connected. They carry a secret, so there is no redirect and no proxy.
import {once} from 'node:events'
import {Agent as HttpAgent, request as httpRequest, type IncomingMessage} from 'node:http'
import {Agent as HttpsAgent, request as httpsRequest} from 'node:https'
import {isLoopback} from '../../common/loopback.js'
import {Refusal} from '../../common/refusal.js'

const MAX_ANSWER_BYTES = 1024 * 1024

export interface Outbound {
  method?: 'GET' | 'POST' | 'PUT'
  token?: string
  headers?: Record<string, string>
  body?: unknown
  timeoutMs: number
  signal: AbortSignal
  /** Keeps the connection for the next request. */
  agent?: HttpAgent
}

export interface Answer {
  status: number
  ok: boolean
  /** Undefined when the answer is not JSON. */
  json: unknown
}

export function serviceUrl(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && isLoopback(url))) {
    const hint = 'Use an https:// address, or http://127.0.0.1:PORT for a program on this machine.'
    throw new Refusal('BAD_REQUEST', `${what} must be HTTPS, or HTTP on loopback`, hint)
  }
  if (url.username || url.password || url.search || url.hash) {
    const hint = 'Give the plain address. The secret is asked for separately.'
    throw new Refusal('BAD_REQUEST', `${what} must have no user name, password, query or fragment`, hint)
  }
  return url
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Aborts `work` when the time is up or `signal` aborts. `AbortSignal.any` would leak on a long-lived signal. */
export async function abortable<T>(
  {timeoutMs, signal}: Pick<Outbound, 'timeoutMs' | 'signal'>,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted()
  const controller = new AbortController()
  const abort = (): void => controller.abort()
  const timer = setTimeout(abort, timeoutMs)
  signal.addEventListener('abort', abort)
  try {
    return await work(controller.signal)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  }
}

async function readAnswer(response: IncomingMessage): Promise<Answer> {
  const pieces: Buffer[] = []
  let size = 0
  for await (const piece of response) {
    size += piece.length
    if (size > MAX_ANSWER_BYTES) break
    pieces.push(piece)
  }
  const status = response.statusCode ?? 0
  return {status, ok: status >= 200 && status < 300, json: parseJson(Buffer.concat(pieces).toString())}
}

/** Throws only when no answer came. */
export function exchangeJson(address: string, outbound: Outbound): Promise<Answer> {
  const {method = 'POST', token, body} = outbound
  const isTls = address.startsWith('https:')
  const headers = {
    ...(body !== undefined && {'content-type': 'application/json'}),
    ...(token && {authorization: `Bearer ${token}`}),
    ...outbound.headers,
  }
  return abortable(outbound, async (signal) => {
    const agent = outbound.agent ?? new (isTls ? HttpsAgent : HttpAgent)()
    const request = (isTls ? httpsRequest : httpRequest)(address, {method, headers, agent, signal})
    // A failure after the head has come surfaces while the body is read.
    request.on('error', () => {}).end(JSON.stringify(body))
    const [response] = await once(request, 'response')
    return readAnswer(response)
  })
}

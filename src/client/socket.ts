import {type IncomingMessage, request} from 'node:http'
import {connect} from 'node:net'
import {json} from 'node:stream/consumers'
import {errorCode} from '../common/files.js'
import {Refusal, type RefusalCode} from '../common/refusal.js'

export interface SocketRequest {
  method: string
  path: string
  body?: string
  headers?: Record<string, string>
  signal?: AbortSignal
}

function unreachable(socketPath: string, error: unknown): unknown {
  if (errorCode(error) === 'ABORT_ERR') return error
  if (errorCode(error) === 'EACCES') {
    return new Refusal(
      'DENIED',
      `this user may not open ${socketPath}`,
      "The owner adds this user to the socket's group with `postmaster install --agent-user`. A program that was already running gets the group when it restarts.",
    )
  }
  const lost = /^(ECONNRESET|EPIPE)$/.test(errorCode(error))
  return new Refusal(
    'NOT_RUNNING',
    lost ? 'Postmaster stopped before it answered' : `Postmaster is not running (nothing answers at ${socketPath})`,
    'Start it with `postmaster serve`, or try it with `postmaster serve --sandbox`.',
  )
}

/** One JSON exchange on a socket. The daemon's refusals are thrown as they were raised. */
export async function exchange<T>(socketPath: string, {body, ...options}: SocketRequest): Promise<T> {
  let response: IncomingMessage
  let answer: unknown
  try {
    response = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = {...(body !== undefined && {'content-type': 'application/json'}), ...options.headers}
      // A connection of its own: one kept from before a restart would fail the first request after it.
      request({...options, socketPath, headers, agent: false}, resolve)
        .on('error', reject)
        .end(body)
    })
    answer = await json(response)
  } catch (error) {
    throw unreachable(socketPath, error)
  }
  if ((response.statusCode ?? 500) < 400) return answer as T
  const {error, code, hint, retry_after} = answer as {
    error: string
    code?: RefusalCode
    hint?: string
    retry_after?: number
  }
  throw new Refusal(code ?? 'BAD_REQUEST', error, hint ?? 'Make the request smaller.', retry_after)
}

/** Whether a daemon listens there. One that this user may not reach still counts. */
export function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => resolve(Boolean(socket.destroy())))
    socket.on('error', (error) => resolve(errorCode(error) === 'EACCES'))
  })
}

import {errorCode} from '../../common/files.js'
import {Refusal} from '../../common/refusal.js'
import {exchangeJson} from '../live/outbound.js'
import type {Payload} from './payload.js'

/** OpenClaw itself gives up on admitting a run after 15 s. */
const TIMEOUT_MS = 20_000

export class HookFailure extends Refusal {
  constructor(
    cause: string,
    hint: string,
    /** Whether a run may have started all the same. */
    readonly mayHaveHappened: boolean,
    /** Whether it will go on until the owner acts. */
    readonly needsOwner: boolean = false,
  ) {
    super('SERVICE_FAILED', `the agent's hook ${cause}`, hint)
  }
}

function refused(status: number): HookFailure {
  const reconnect = 'Run `postmaster connect openclaw` again.'
  if (status === 401 || status === 403) return new HookFailure('refused the token', reconnect, false, true)
  const cause = `answered HTTP ${status}`
  if (status >= 500 || [408, 409, 429].includes(status)) {
    return new HookFailure(cause, "Look at OpenClaw's log. Events are kept meanwhile.", status >= 500 && status !== 503)
  }
  return new HookFailure(cause, `Check that hooks are enabled and that the agent exists. ${reconnect}`, false, true)
}

export async function sendHook({url, body}: Payload, token: string, key: string, signal: AbortSignal): Promise<void> {
  const request = {token, body, headers: {'idempotency-key': key}, timeoutMs: TIMEOUT_MS, signal}
  const answer = await exchangeJson(url, request).catch((error) => {
    const hint = 'Start OpenClaw. Events are kept meanwhile.'
    throw new HookFailure('does not answer', hint, errorCode(error) !== 'ECONNREFUSED')
  })
  if (!answer.ok) throw refused(answer.status)
}

import {createHmac} from 'node:crypto'
import {equalInConstantTime} from '../../../vault/mac.js'

export const MAX_SKEW_SECONDS = 300

export interface SignedRequest {
  body: string
  timestamp: string
  signature: string
}

/** Why a request is not Slack's own from the last five minutes, or undefined when it is. */
export function signatureProblem(secret: string, request: SignedRequest, now: number): string | undefined {
  const {body, timestamp, signature} = request
  if (!/^\d{1,12}$/.test(timestamp)) return 'the timestamp is not a number of seconds'
  const expected = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`
  if (!equalInConstantTime(expected, signature)) return 'the signature is wrong'
  const age = Math.floor(now / 1000) - Number(timestamp)
  if (age > MAX_SKEW_SECONDS) return 'the timestamp is over five minutes old'
  return age < -MAX_SKEW_SECONDS ? 'the timestamp is over five minutes ahead' : undefined
}

import {errorCode} from '../common/files.js'
import {isRefusal, Refusal} from '../common/refusal.js'

export type Log = (level: 'info' | 'warn' | 'error', message: string, fields?: Record<string, unknown>) => void

export const jsonLinesLog: Log = (level, message, fields) => {
  process.stdout.write(`${JSON.stringify({time: new Date().toISOString(), level, message, ...fields})}\n`)
}

/** What may be logged of an error. A library's message can hold a token or mail, so only its kind and place are kept. */
export function describeError(error: unknown): Record<string, unknown> {
  if (isRefusal(error)) return {code: error.code, cause: error.message}
  if (!(error instanceof Error)) return {code: 'INTERNAL'}
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).match(/^ +at .*/gm)
  return {
    code: 'INTERNAL',
    kind: `${error.name} ${errorCode(error)}`.trim(),
    at: frames?.slice(0, 4).map((f) => f.trim()),
  }
}

/** Turns any error into one that a caller may see, logging the unexpected ones. */
export function toRefusal(error: unknown, log: Log): Refusal {
  if (isRefusal(error)) return error
  log('error', 'unexpected error', describeError(error))
  return new Refusal('INTERNAL', 'Postmaster failed unexpectedly', "Try again. The daemon's log says where it failed.")
}

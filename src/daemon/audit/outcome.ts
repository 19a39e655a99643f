import type {AuditEntry} from '../../client/wire/audit.js'
import type {Refusal} from '../../common/refusal.js'
import type {Core} from '../context.js'
import {toRefusal} from '../log.js'

/** Records how a request ended. If the log cannot be written, it alerts the owner and returns why. */
export function recordOutcome(
  {audit, alerts, log}: Core,
  entry: Partial<AuditEntry> & Pick<AuditEntry, 'actor' | 'action'>,
  startedAt: number,
  refusal?: Refusal,
): Refusal | undefined {
  try {
    audit.record({
      ...entry,
      outcome: refusal ? (refusal.code === 'INTERNAL' ? 'failed' : 'refused') : 'ok',
      code: refusal?.code,
      reason: entry.reason ?? refusal?.message.slice(0, 300),
      duration_ms: Math.round((performance.now() - startedAt) * 10) / 10,
    })
    alerts.clear('audit')
    return undefined
  } catch (error) {
    const failure = toRefusal(error, log)
    alerts.raise('audit', failure)
    return failure
  }
}

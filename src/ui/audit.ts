import type {AuditRecord, AuditVerdict} from '../client/wire/audit.js'
import {localTime, table} from './table.js'

/** What a record was about, in one line. */
export function auditDetail({query, ids, sender, subject, reason}: AuditRecord): string {
  const count = ids && `${ids.length} mail${ids.length === 1 ? '' : 's'}`
  const mail = query === undefined && (ids?.length ?? 0) <= 1 ? ids?.[0] : count
  return [query && `"${query}"`, reason, sender, subject, mail].filter(Boolean).join(' · ')
}

export function formatAudit(records: AuditRecord[]): string {
  if (records.length === 0) return 'No record matches.'
  const rows = records.map((record) => [
    localTime(record.time),
    record.actor,
    record.action,
    record.code ?? record.outcome,
    auditDetail(record),
  ])
  return table(['Time', 'Who', 'What', 'Outcome', 'Detail'], rows)
}

export function formatVerdict({intact, records, problems}: AuditVerdict): string {
  if (intact) return `The audit log is intact: ${records} records, each chained to the one before.`
  return ['The audit log was altered:', ...problems.map((problem) => `  ${problem}`)].join('\n')
}

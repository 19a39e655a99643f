import {join} from 'node:path'
import type {AuditFilter, AuditRecord, AuditVerdict} from '../../client/wire/audit.js'
import {auditFiles, type ChainLink, chainMac, fileNameFor, linesOf, PRUNE_ACTION, parseRecord, START} from './files.js'
import type {AuditLog} from './log.js'

function matches(record: AuditRecord, filter: AuditFilter): boolean {
  return (
    Date.parse(record.time) >= (filter.since ?? 0) &&
    (!filter.actor || record.actor.startsWith(filter.actor)) &&
    (!filter.action || record.action.toLowerCase().includes(filter.action.toLowerCase())) &&
    (!filter.refused || record.outcome === 'refused') &&
    (!filter.account || record.account === filter.account.toLowerCase())
  )
}

async function lastMatches(path: string, filter: AuditFilter): Promise<AuditRecord[]> {
  const text = filter.text?.toLowerCase()
  let found: AuditRecord[] = []
  for await (const line of linesOf(path)) {
    const record = !text || line.toLowerCase().includes(text) ? parseRecord(line) : undefined
    if (record && matches(record, filter)) found.push(record)
    if (found.length > 2 * filter.limit) found = found.slice(-filter.limit)
  }
  return found
}

/** The newest records that match, oldest first. */
export async function listAudit(audit: AuditLog, filter: AuditFilter): Promise<AuditRecord[]> {
  const firstName = fileNameFor(filter.since ?? 0)
  let found: AuditRecord[] = []
  for (const name of auditFiles(audit.dir).reverse()) {
    if (name < firstName || found.length >= filter.limit) break
    found = (await lastMatches(join(audit.dir, name), filter)).concat(found)
  }
  return found.slice(-filter.limit)
}

function problemWith(record: AuditRecord, previous: ChainLink, key: string): string | undefined {
  const {mac, ...body} = record
  if (record.seq > previous.seq + 1) return `records ${previous.seq + 1} to ${record.seq - 1} are missing`
  return mac === chainMac(key, previous, body) ? undefined : `record ${record.seq} was changed or moved`
}

/** Walks the whole chain. Its first record must be the very first, or follow what a recorded pruning removed. */
export async function verifyAudit(audit: AuditLog): Promise<AuditVerdict> {
  const {head} = audit
  const problems: string[] = []
  let [first, previous, start]: [AuditRecord?, ChainLink?, ChainLink?] = []
  let records = 0
  for (const name of auditFiles(audit.dir)) {
    let lineNumber = 0
    for await (const line of linesOf(join(audit.dir, name))) {
      lineNumber++
      const record = parseRecord(line)
      const problem = record ? previous && problemWith(record, previous, audit.key) : 'not a record'
      if (problem && problems.length < 20) problems.push(`${name} line ${lineNumber}: ${problem}`)
      if (!record) continue
      if (record.action === PRUNE_ACTION) start = record.through as ChainLink
      first ??= record
      previous = record
      records++
    }
  }
  const atStart = first && problemWith(first, first.seq === 1 ? START : (start ?? START), audit.key)
  if (atStart) problems.unshift(`at the start: ${atStart}`)
  const lastSeq = previous?.seq ?? 0
  if (lastSeq < head.seq) problems.push(`at the end: records ${lastSeq + 1} to ${head.seq} are missing`)
  return {intact: problems.length === 0, records, problems}
}

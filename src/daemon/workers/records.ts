import type {RecordsReply, WorkerRecord} from '../../client/wire/records.js'
import {Refusal} from '../../common/refusal.js'
import {fold} from '../../mail/extract/text.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {Facts} from './facts.js'
import {workersOf} from './registry.js'

interface Wanted {
  worker: string
  q?: string
  max: number
  offset: number
}

export function listRecords(daemon: Daemon, accounts: Account[], {worker: name, q, max, offset}: Wanted): RecordsReply {
  const keepers = workersOf(daemon).filter(({records}) => records)
  const worker = keepers.find((candidate) => candidate.name === name)
  if (!worker) {
    const hint = `Name one of: ${keepers.map((keeper) => keeper.name).join(', ')}.`
    throw new Refusal('NOT_FOUND', 'there is no such worker, or the policy turns it off', hint)
  }
  const wanted = fold(q ?? '')
  const kept: WorkerRecord[] = []
  for (const account of accounts) {
    for (const record of worker.records?.(new Facts(daemon, account, worker)) ?? []) {
      if (wanted && !searchable(record).includes(wanted)) continue
      if (kept.length === offset + max) return {worker: name, records: kept.slice(offset), next_offset: kept.length}
      kept.push(record)
    }
  }
  return {worker: name, records: kept.slice(offset), next_offset: null}
}

function searchable({id, account, message_id, thread_id, gmail_url, ...own}: WorkerRecord): string {
  return fold(Object.values('fields' in own ? {sender: own.sender, ...own.fields} : own).join('\n'))
}

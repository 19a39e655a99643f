import type {gmail_v1} from '@googleapis/gmail'
import type {MailRow} from './rows.js'

export interface HistoryChange {
  kind: 'added' | 'deleted' | 'labelled' | 'unlabelled'
  historyId: string
  id: string
  threadId: string
  /** For `added`, the labels at arrival. Otherwise the labels that were put on or taken off. */
  labelIds: string[]
}

interface Entry {
  message?: gmail_v1.Schema$Message
  labelIds?: string[] | null
}

export function changesOf(records: gmail_v1.Schema$History[]): HistoryChange[] {
  return records.flatMap((record) => {
    const ofKind = (kind: HistoryChange['kind'], entries: Entry[] = []): HistoryChange[] =>
      entries.flatMap(({message, labelIds}) => {
        if (!message?.id) return []
        const labels = (kind === 'added' ? message.labelIds : labelIds) ?? []
        return {
          kind,
          historyId: String(record.id),
          id: message.id,
          threadId: message.threadId ?? message.id,
          labelIds: labels,
        }
      })
    return [
      ...ofKind('added', record.messagesAdded),
      ...ofKind('labelled', record.labelsAdded),
      ...ofKind('unlabelled', record.labelsRemoved),
      ...ofKind('deleted', record.messagesDeleted),
    ]
  })
}

/** History ids can pass 2^53. */
export function isEarlier(historyId: string, other: string): boolean {
  return BigInt(historyId) < BigInt(other)
}

export function withLabels(row: MailRow, add: string[], remove: string[]): MailRow {
  return {...row, labelIds: [...new Set([...row.labelIds, ...add])].filter((id) => !remove.includes(id))}
}

/** A change that is older than what a fetch has shown would bring back a past state, so it is skipped. */
export function afterChange(row: MailRow, change: HistoryChange): MailRow {
  if (change.kind === 'added' || isEarlier(change.historyId, row.historyId)) return row
  const changed =
    change.kind === 'labelled' ? withLabels(row, change.labelIds, []) : withLabels(row, [], change.labelIds)
  return {...changed, historyId: change.historyId}
}

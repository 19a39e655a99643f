import {notFound} from './errors.js'

export const FIRST_HISTORY_ID = 1000
/** Older records expire, as Gmail's do after about a week. */
const KEPT_RECORDS = 20_000

const changeFields = {
  messageAdded: 'messagesAdded',
  messageDeleted: 'messagesDeleted',
  labelAdded: 'labelsAdded',
  labelRemoved: 'labelsRemoved',
} as const

export type ChangeType = keyof typeof changeFields
export const changeTypes = Object.keys(changeFields) as ChangeType[]

export interface Change {
  type: ChangeType
  /** With its labels as they were then. */
  message: {id: string; threadId: string; labelIds: readonly string[]}
  /** The labels that were added or removed. */
  labelIds?: readonly string[]
}

export interface HistoryRecord extends Change {
  id: number
  at: number
}

export interface HistoryQuery {
  after: number
  max: number
  types: string[]
  labelId: string | null
}

export class History {
  /** The mailbox's current history id. */
  id = FIRST_HISTORY_ID
  /** How long a change stays out of `history.list` after its notification. `Infinity` holds it until lowered. */
  lagMs = 0
  private oldest = this.id
  private records: HistoryRecord[] = []

  record(change: Change): void {
    // Ids have gaps, and `id - 1` stays free for a record that carries no change.
    this.id += 2 + (this.id % 7)
    this.records.push({...change, id: this.id, at: Date.now()})
    if (this.records.length < 2 * KEPT_RECORDS) return
    this.oldest = this.records.splice(0, KEPT_RECORDS).at(-1)?.id ?? this.oldest
  }

  expire(): void {
    this.id += 1000
    this.oldest = this.id
    this.records = []
  }

  /** `more` is where the next page starts, if there is one. */
  list({after, max, types, labelId}: HistoryQuery): {records: object[]; historyId: number; more?: number} {
    if (after < this.oldest || after > this.id) throw notFound()
    const found: {id: string}[] = []
    let reached = after
    for (const record of this.records.slice(this.records.findLastIndex(({id}) => id <= after) + 1)) {
      if (Date.now() - record.at < this.lagMs) return {records: found, historyId: reached}
      for (const entry of isWanted(record, types, labelId) ? entriesOf(record) : []) {
        if (Number(entry.id) <= after) continue
        if (found.length === max) return {records: found, historyId: this.id, more: Number(found.at(-1)?.id)}
        found.push(entry)
      }
      reached = record.id
    }
    return {records: found, historyId: this.id}
  }

  snapshot(): {id: number; oldest: number; records: HistoryRecord[]} {
    return {id: this.id, oldest: this.oldest, records: [...this.records]}
  }

  restore({id, oldest, records}: ReturnType<History['snapshot']>): void {
    this.id = id
    this.oldest = oldest
    this.records = [...records]
  }
}

export function touchesLabel({message, labelIds}: Change, labelId: string): boolean {
  return message.labelIds.includes(labelId) || labelIds?.includes(labelId) === true
}

function isWanted(record: HistoryRecord, types: string[], labelId: string | null): boolean {
  return (types.length === 0 || types.includes(record.type)) && (!labelId || touchesLabel(record, labelId))
}

/** An arrival is preceded by a record without a change array, such as Gmail mixes in. */
function entriesOf({id, type, message, labelIds}: HistoryRecord): {id: string}[] {
  const messages = [{id: message.id, threadId: message.threadId}]
  const entry = {id: String(id), messages, [changeFields[type]]: [{message, labelIds}]}
  const empty = {id: String(id - 1), messages}
  return type === 'messageAdded' ? [empty, entry] : [entry]
}

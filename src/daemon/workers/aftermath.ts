// People trash a cancellation or a receipt once they have read it. The mail's values go with it, but its booking must
// not come back, nor its bill fall due again. So the record keeps one mark, which holds nothing that a sender wrote.
import type {WorkerRecord} from '../../client/wire/records.js'
import type {Facts, Found, Origin} from './facts.js'

export interface Mark {
  /** The newest mail that the record still rests on. A later one makes the mark void. */
  id: string
  record: string
  effect: 'cancelled' | 'paid' | 'changed'
}

type Replay<Fact> = (found: Found<Fact>[], now: number) => WorkerRecord[]

const CHANGED = 'A later mail changed this, and is now in the trash.'

function termsOf(record: WorkerRecord): string {
  if ('start' in record) return [record.status, record.start, record.end].join()
  return 'amount' in record ? [record.status, record.amount, record.due_date].join() : ''
}

function effectOn(record: WorkerRecord): Mark['effect'] {
  return 'status' in record && (record.status === 'cancelled' || record.status === 'paid') ? record.status : 'changed'
}

/** What a mail that has just been trashed did to the records that outlive it. */
export function marksLeftBy<Fact>(facts: Facts<Fact>, id: string, replay: Replay<Fact>): Mark[] {
  const found = facts.around(id)
  const others = found.filter(({origin}) => origin.id !== id)
  const before = new Map(replay(found, facts.now).map((record) => [record.id, record]))
  return replay(others, facts.now).flatMap((record) => {
    const was = before.get(record.id)
    return was && termsOf(was) !== termsOf(record)
      ? {id: record.message_id, record: record.id, effect: effectOn(was)}
      : []
  })
}

/** The record, as mail that has since been trashed left it. */
export function marked<Made extends {id: string; status: string; warnings: string[]}>(
  {marks}: Origin,
  record: Made,
): Made {
  const effect = marks[record.id]
  if (effect === 'changed') return {...record, warnings: [...record.warnings, CHANGED]}
  return effect ? {...record, status: effect} : record
}

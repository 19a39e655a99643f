import type {InvoiceRecord} from '../../client/wire/records.js'
import {DAY_MS} from '../../common/time.js'
import {roughInstant} from '../../mail/extract/dates.js'
import type {Invoice} from '../../mail/extract/facts.js'
import {invoiceKeys, readInvoices, replayInvoices} from '../../mail/extract/invoices.js'
import type {Policy} from '../../policy/schema.js'
import {isOutgoing} from '../live/listing.js'
import {marked} from './aftermath.js'
import {type Found, recordOrigin} from './facts.js'
import {type Worker, watching} from './worker.js'

/** A payment by bank transfer sends no mail, so a bill stops being news some time after it fell due. */
const GRACE_MS = 14 * DAY_MS

export function invoicesWorker(policy: Policy): Worker<Invoice[]> {
  const {label, wants} = watching(policy.workers.invoices.label, policy)
  return {
    name: 'invoices',
    label,
    version: 1,
    wants: (mail, account) => !isOutgoing(mail.labelIds) && wants(mail, account),
    async run(task) {
      const {date, sender} = task.visible
      const invoices = await readInvoices(task.mail, date, () => task.documents())
      if (invoices.length === 0) return undefined
      const until = Math.max(...invoices.map((invoice) => openUntil(invoice, date)))
      return {fact: invoices, keys: invoices.flatMap((invoice) => invoiceKeys(invoice, sender)), until, announce: true}
    },
    records: (facts) => invoiceRecords(facts.all(), facts.now),
    replay: invoiceRecords,
  }
}

function openUntil({status, due_date}: Invoice, received: number): number {
  return status === 'due' ? Math.max(received, due_date ? roughInstant(due_date) : 0) + GRACE_MS : 0
}

export function isOpen(record: InvoiceRecord, now: number): boolean {
  return openUntil(record, Date.parse(record.date)) > now
}

/** Open bills first, by due date; then the rest, newest first. */
export function invoiceRecords(found: Found<Invoice[]>[], now: number): InvoiceRecord[] {
  const records = replayInvoices(found)
    .map(({fact, origin, first}) =>
      marked(origin, {...recordOrigin(origin, 'invoice', first.origin.id, first.index), ...fact}),
    )
    .reverse()
  const open = records.filter((record) => isOpen(record, now))
  open.sort((a, b) => (a.due_date ?? '9').localeCompare(b.due_date ?? '9'))
  return [...open, ...records.filter((record) => !isOpen(record, now))]
}

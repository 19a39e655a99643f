import type {ScrubbedMail} from '../types.js'
import type {Invoice} from './facts.js'
import {invoicesFromMarkup} from './invoice-markup.js'
import {invoiceFromText} from './invoice-text.js'
import {mayChange, partyOf, type Source, type Stated, supplants} from './party.js'
import {displayName, overlay, referenceKey, tidy} from './text.js'

/** Reads markup first, then the body. `documents` is asked for attachment text only if those leave a gap. */
export async function readInvoices(
  mail: ScrubbedMail,
  received: number,
  documents: () => Promise<string[]>,
): Promise<Invoice[]> {
  const {sender} = mail.envelope
  const context = {received, country: /\.(?!co$)([a-z]{2})$/.exec(sender)?.[1]?.toUpperCase() ?? ''}
  const marked = invoicesFromMarkup(mail.markup, received)
  const body = invoiceFromText(`${mail.subject}\n${mail.body}`, 'body', context)
  let found = marked.length > 1 ? marked : [marked[0] ? filled(marked[0], body) : body].filter((one) => !!one)
  if (!found[0] || !isComplete(found[0])) {
    // The subject knows what the document may not: that it has been paid since.
    const heading = mail.subject.replace(/\S*\d\S*/g, '')
    const texts = (await documents()).map((text) => `${heading}\n${text}`)
    found = combine(
      found,
      texts.flatMap((text) => invoiceFromText(text, 'attachment', context) ?? []),
    )
  }
  return found.map((invoice) => ({
    ...invoice,
    vendor: invoice.vendor && invoice.vendor !== '[REDACTED]' ? invoice.vendor : vendorOf(mail),
  }))
}

function isComplete(invoice: Invoice): boolean {
  return invoice.amount !== null && invoice.number !== null && (invoice.due_date !== null || invoice.status === 'paid')
}

function combine(found: Invoice[], attached: Invoice[]): Invoice[] {
  const [stated] = found
  if (found.length > 1) return found
  if (new Set(attached.flatMap(({number}) => number ?? [])).size > 1 && stated?.status !== 'paid') return attached
  const [first, ...rest] = stated ? [stated, ...attached] : attached
  return first ? [rest.reduce(filled, first)] : []
}

/** Fills the gaps of one reading from another of the same bill. */
function filled(main: Invoice, extra: Invoice | undefined): Invoice {
  if (!extra) return main
  const suppliesAmount = main.amount === null && extra.amount !== null
  const merged = overlay(extra, main)
  const gained = suppliesAmount || (main.due_date === null && extra.due_date !== null)
  const whole = merged.amount !== null && merged.due_date !== null
  return {
    ...merged,
    currency: suppliesAmount ? (extra.currency ?? main.currency) : merged.currency,
    status: main.status === 'due' && main.source !== 'markup' && suppliesAmount ? extra.status : main.status,
    source: suppliesAmount ? extra.source : main.source,
    warnings: [...new Set([...main.warnings, ...(gained || !whole ? extra.warnings : [])])],
  }
}

function vendorOf(mail: ScrubbedMail): string | null {
  const department =
    /(^|[ ,|–-]+)(billing|invoices?|invoicing|accounts( receivable)?|payments|receipts|no-?reply|buchhaltung|facturation)( team| department)?$/i
  return (
    tidy(displayName(mail.from)?.replace(department, '')) ??
    tidy(partyOf(/[^\s<]*@[^\s>]*/.exec(mail.from.slice(-320))?.[0] ?? ''))
  )
}

export interface Bill<Origin extends Source> extends Stated<Invoice, Origin> {
  first: {origin: Origin; index: number}
}

/** A bill without a number is known by its amount, which is how its receipt names it. */
export function invoiceKeys(invoice: Invoice, sender: string): string[] {
  const party = partyOf(sender)
  const amount = invoice.amount ? `${invoice.amount} ${invoice.currency}` : undefined
  return [referenceKey(invoice.number), amount].flatMap((key) => (key ? `${party} ${key}` : []))
}

/** Replays each mail, oldest first: a reminder updates its bill and a receipt settles it. */
export function replayInvoices<Origin extends Source>(mails: Stated<Invoice[], Origin>[]): Bill<Origin>[] {
  const bills: Bill<Origin>[] = []
  const latest = new Map<string, Bill<Origin>>()
  for (const {fact: invoices, origin} of mails) {
    for (const [index, fact] of invoices.entries()) {
      const keys = invoiceKeys(fact, origin.sender)
      const known = keys.flatMap((key) => latest.get(key) ?? [])
      const same = known.find((bill) => mayChange(bill.origin, origin) && isSameBill(bill.fact, fact))
      const bill = same ?? {fact, origin, first: {origin, index}}
      if (same) Object.assign(same, {fact: supplants(same.origin, origin) ? fact : updated(same.fact, fact), origin})
      else bills.push(bill)
      for (const key of keys) if (mayChange(latest.get(key)?.origin ?? origin, origin)) latest.set(key, bill)
    }
  }
  return bills
}

function isSameBill(old: Invoice, news: Invoice): boolean {
  if ((old.status === 'credit') !== (news.status === 'credit')) return false
  const [a, b] = [referenceKey(old.number), referenceKey(news.number)]
  if (a && b) return a === b
  return old.status !== 'paid' && (news.status === 'paid' || (news.due_date !== null && news.due_date === old.due_date))
}

function updated(old: Invoice, news: Invoice): Invoice {
  const merged = overlay(old, news)
  if (news.status !== 'paid') return old.status === 'paid' && !news.due_date ? {...merged, status: 'paid'} : merged
  const short = old.status !== 'paid' && old.amount && news.amount && news.amount < old.amount
  if (short) return {...old, warnings: [...old.warnings, `A payment of ${news.amount} covers only part of it.`]}
  return {...merged, amount: news.amount || old.amount}
}

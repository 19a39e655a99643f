import type {Json} from '../types.js'
import {findDates, isoTime} from './dates.js'
import type {Invoice} from './facts.js'
import {currencyOf, findAmounts, valueOfAmount} from './money.js'
import {type Item, itemsIn} from './schema-org.js'
import {fold, normalize} from './text.js'

const MAX_INVOICES = 50

/** Invoices, and orders that say that they await payment. */
export function invoicesFromMarkup(markup: Json[], received: number): Invoice[] {
  const items = itemsIn(markup)
  const invoices = items.filter((item) => item.types.includes('Invoice'))
  const unpaid = items.filter((item) => item.get('orderStatus').term === 'OrderPaymentDue')
  return (invoices.length > 0 ? invoices : unpaid)
    .slice(0, MAX_INVOICES)
    .map((item) => readInvoice(item, received))
    .filter((invoice) => invoice.amount !== null || invoice.due_date || invoice.number || invoice.warnings.length > 0)
}

function readInvoice(item: Item, received: number): Invoice {
  const warnings: string[] = []
  const {amount, currency} = readPrice(item, warnings)
  return {
    status: statusOf(item.get('paymentStatus').term, amount),
    vendor: item.get('provider', 'broker', 'seller', 'merchant').text,
    number: item.get('invoiceNumber', 'identifier', 'confirmationNumber', 'orderNumber').text,
    amount,
    currency,
    due_date: readDue(item.get('paymentDueDate', 'paymentDue', 'scheduledPaymentDate').text, received, warnings),
    account_id: item.get('accountId').text,
    source: 'markup',
    warnings,
  }
}

function statusOf(status: string, amount: number | null): Invoice['status'] {
  if (amount !== null && amount < 0) return 'credit'
  if (/automatic/i.test(status)) return 'automatic'
  return /complete|^paid$/i.test(status) || amount === 0 ? 'paid' : 'due'
}

function readPrice(item: Item, warnings: string[]): Pick<Invoice, 'amount' | 'currency'> {
  const total = item.get('totalPaymentDue', 'price', 'acceptedOffer')
  const written = total.get('price', 'value').text ?? total.text
  const [found] = findAmounts(normalize(written ?? ''))
  const named = total.get('priceCurrency', 'currency').text ?? item.get('priceCurrency').text
  const currency = currencyOf(named?.toUpperCase(), []) ?? currencyOf(found?.sign, [])
  // schema.org prescribes a full stop, but senders also paste the amount as they display it.
  if (written && /^-?\d+(\.\d+)?$/.test(written)) return {amount: Number(written), currency}
  const value = found ? valueOfAmount(found.digits, currency, undefined) : null
  if (written && value === null) warnings.push(`The amount "${written}" is unclear.`)
  return {amount: value && found?.negative ? -value : value, currency}
}

function readDue(written: string | null, received: number, warnings: string[]): string | null {
  const exact = isoTime(written)
  if (exact || !written) return exact
  const [first, second] = findDates(fold(normalize(written)), received)[0]?.readings ?? []
  if (first && !second) return first
  warnings.push(`The due date "${written}" is unclear.`)
  return null
}

import type {BillText, Label} from './bill-text.js'
import {currencyCodesIn, currencyOf, decimalMarkOf, type FoundAmount, valueOfAmount} from './money.js'
import {lazy, mentions, phrases} from './text.js'

export interface Price {
  amount: number | null
  currency: string | null
  warnings: string[]
}

const words = lazy(() => ({
  /** Makes a total something less than the bill. */
  partial: phrases(
    'sub|minimum|min|previous|last|past|late|net|netto|ht|excl*|ex|before|tax|vat|gst|mwst|ust|tva|iva|btw|moms|discount*|' +
      'saving*|saved|sous|hors|sin|sem|mínimo|anterior|imponibile|zzgl|ohne|skonto|credits|payments|税抜|小計',
  ),
  /** Labels an amount that may be the bill's, for want of a total. */
  amount: phrases(
    'amount|bill of|bill is|bill for|invoice for|payment of|betrag|in höhe von|montant|importe|monto|importo|valor|bedrag|belopp|beløb|beløp|kwota|částka|tutar|сумма|金額|金额|금액',
  ),
  whole: phrases('incl*|inkl*|inc|including|with|ttc|con|com|brutto|税込'),
}))

/** What is left to pay, if the bill says so. */
export function amountOwed(bill: BillText, country: string): Price | undefined {
  return priceOf(bill, labelled(bill, bill.labels('owed')).slice(0, 1), country)
}

/** The bill's total. Without a label for one, the only amount in the text. */
export function amountInAll(bill: BillText, country: string): Price | undefined {
  const totals = labelled(bill, bill.labels('total'))
  const total = totals.findLast(({digits}) => /[1-9]/.test(digits)) ?? totals[0]
  if (total) return priceOf(bill, [total], country)
  const [named] = labelled(bill, bill.find(words().amount))
  if (named) return priceOf(bill, [named], country)
  const signed = bill.amounts.filter(({sign}) => sign)
  const distinct = [...new Map(signed.map((amount) => [amount.digits, amount])).values()]
  return priceOf(bill, distinct, country)
}

function labelled(bill: BillText, labels: Label[]): FoundAmount[] {
  return labels.flatMap((label) => {
    const amount = bill.beside(label, bill.amounts) ?? under(bill, label)
    return amount && !isPartial(bill, label, amount) ? [amount] : []
  })
}

function under(bill: BillText, label: Label): FoundAmount | undefined {
  const row = bill.below(label, bill.amounts)
  const lastColumn = !/\p{L}{4}/u.test(bill.around(label).after)
  return row.length === 1 || lastColumn ? row.at(-1) : undefined
}

function isPartial(bill: BillText, label: Label, amount: FoundAmount): boolean {
  const {before, after} = bill.around(label)
  const gap = after.slice(0, amount.at - label.end)
  const wordBefore = /(?:\p{L}+[ -]?){1,2}$/u.exec(before.slice(-20))?.[0] ?? ''
  const sameLine = gap.length < after.length
  const context = `${sameLine || !after.trim() ? wordBefore : ''} ${sameLine ? gap : ''}`
  return mentions(context, words().partial) && !mentions(context, words().whole)
}

function priceOf(bill: BillText, candidates: FoundAmount[], country: string): Price | undefined {
  const [found] = candidates
  if (!found) return undefined
  const codes = currencyCodesIn(bill.text)
  const hints = [...codes, bill.languages[0]?.currency ?? '', country].filter(Boolean)
  const signs = new Set(bill.amounts.flatMap(({sign}) => sign ?? []))
  const sign = found.sign ?? (signs.size === 1 ? [...signs][0] : codes.length === 1 ? codes[0] : undefined)
  // In Spanish, a bare $ is as likely a peso.
  const foreign = sign === '$' && bill.languages[0]?.locale === 'es' && !country && codes.length === 0
  const currency = foreign ? null : currencyOf(sign, hints)
  if (candidates.length > 1)
    return {amount: null, currency, warnings: ['Several amounts occur, and none is called the total.']}
  const mark = bill.amounts.map(({digits}) => decimalMarkOf(digits)).find(Boolean) ?? bill.languages[0]?.decimal
  const value = valueOfAmount(found.digits, currency, mark)
  if (value === null)
    return {amount: null, currency, warnings: [`The amount "${bill.written(found)}" has two readings.`]}
  const negative = value > 0 && (found.negative || /^ ?cr\b/.test(bill.around(found).after))
  return {amount: negative ? -value : value, currency, warnings: []}
}

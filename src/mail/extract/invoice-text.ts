// An invoice from the words of a mail or of its attachment.
import {amountInAll, amountOwed, type Price} from './bill-amount.js'
import {dueDate} from './bill-due.js'
import {BillText, type Label} from './bill-text.js'
import type {Invoice} from './facts.js'
import {mentions} from './text.js'

export interface BillContext {
  received: number
  /** The last label of the sender's domain, in capitals, which tells dollars and crowns apart. */
  country: string
}

const NUMBER_MARK =
  /^[ \t]?(?:(?:number|num[eé]ro|nummer|num|n[or°]|id|ref|n|č|nro|αρ)(?![a-z])\.?[ \t]?)?[:#.]?[ \t]{0,2}#?/i
/** A number that says what it is needs no label. */
const SELF_NAMED = /\bINV-?\d[\d-]{2,30}\b/
const STAMP = /^(paid|bezahlt|payee|pagada|pagata)$/
const NUMBER = /^\d{1,6}(?: \d{2,6}){1,3}(?=\n)|^[\p{Lu}\p{Ll}\d][\p{Lu}\p{Ll}\d/_.-]{0,38}/u

/** The first line is the subject, or the document's heading. */
export function invoiceFromText(text: string, source: Invoice['source'], context: BillContext): Invoice | undefined {
  const bill = new BillText(text, context.received)
  const owed = amountOwed(bill, context.country)
  const price = owed && owed.amount !== 0 ? owed : (amountInAll(bill, context.country) ?? owed)
  const due = dueDate(bill, price?.currency ?? null)
  const number = numberOf(bill)
  const status = statusOf(bill, owed, price, Boolean(due))
  const headed = inHeading(bill, 'bill') || inHeading(bill, 'receipt') || inHeading(bill, 'credit')
  const named = headed || bill.labels('bill').length > 0
  const totalled = price && bill.labels('total').length > 0
  const clues = [named, headed, number, owed, due, price, totalled].filter(Boolean).length
  const demanded = due?.date && price?.amount && bill.labels('dueDate').length > 0
  if (!demanded && (clues < 3 || !(named || owed) || !(price ?? number))) return undefined
  return {
    status,
    vendor: null,
    number,
    amount: price?.amount ?? null,
    currency: price?.currency ?? null,
    due_date: due?.date ?? null,
    account_id: null,
    source,
    warnings: [...(price?.warnings ?? []), ...(due?.warnings ?? [])],
  }
}

function statusOf(
  bill: BillText,
  owed: Price | undefined,
  price: Price | undefined,
  dated: boolean,
): Invoice['status'] {
  if ((price?.amount ?? 0) < 0 || inHeading(bill, 'credit')) return 'credit'
  if (owed?.amount === 0 || isStamped(bill)) return 'paid'
  if (inHeading(bill, 'receipt') && !(owed && dated && saysPaid(bill) === false)) return 'paid'
  if (bill.labels('automatic').some((label) => isPlain(bill, label))) return 'automatic'
  // A statement thanks for the last payment and asks for the next.
  return !owed && saysPaid(bill) ? 'paid' : 'due'
}

function saysPaid(bill: BillText): boolean {
  return bill.labels('paid').some((label) => {
    const nothing = /^0+([.,]0+)?$/.test(bill.beside(label, bill.amounts)?.digits ?? '')
    return !nothing && isPlain(bill, label)
  })
}

/** A line that says "PAID" or "Status: paid" and nothing else. */
function isStamped(bill: BillText): boolean {
  return [...bill.labels('paid'), ...bill.labels('receipt').filter(({match}) => STAMP.test(match[0]))].some((label) => {
    const {before, after} = bill.around(label)
    const amountBelow = bill.below(label, bill.amounts).length > 0
    return /^\W*(\w+ )?(status\W*)?$/.test(before) && !/[\p{L}\d]/u.test(after) && !amountBelow && isPlain(bill, label)
  })
}

function inHeading(bill: BillText, topic: 'bill' | 'receipt' | 'credit'): boolean {
  const end = `${bill.text}\n`.indexOf('\n')
  return bill.labels(topic).some((label) => label.at < end && isPlain(bill, label))
}

/** Whether a sentence states its words outright. "No. 12" is a number, and denies nothing. */
function isPlain(bill: BillText, label: Label): boolean {
  const sentence = bill.sentence(label).replace(/\bno(?=[.:]|$| ?\S*\d)/g, '')
  return !bill.languages.some(({words}) => mentions(sentence, words.unless))
}

/** An invoice's own number is preferred to that of its receipt. */
function numberOf(bill: BillText): string | null {
  const labels = bill.labels('number')
  const ranked = labels.toSorted((a, b) => Number(a.match[0] === 'receipt') - Number(b.match[0] === 'receipt'))
  const hashed = inHeading(bill, 'bill') ? /^.*?#(\w[\w/-]{2,38})/.exec(bill.text)?.[1] : undefined
  const numbers = ranked.flatMap((label) => numberAfter(bill, label) ?? [])
  return (numbers.find(({marked}) => marked) ?? numbers[0])?.value ?? hashed ?? SELF_NAMED.exec(bill.text)?.[0] ?? null
}

function numberAfter(bill: BillText, label: Label): {value: string; marked: boolean} | undefined {
  const rest = bill.text.slice(label.end, label.end + 200)
  const mark = NUMBER_MARK.exec(rest)?.[0] ?? ''
  const marked = mark.trim() !== '' || /n(umm?er|r|umero)|番号|号/.test(label.match[0])
  const cell = marked && bill.cellUnder(label)
  if (cell) return {value: bill.written(cell), marked}
  const startsRow = marked && !bill.around(label).before.trim()
  const skipped = (startsRow ? /^[^\d\n]*\n\s*/ : /^(?:is |ist |est )?/).exec(rest.slice(mark.length))?.[0] ?? ''
  const at = label.end + mark.length + skipped.length
  const [prefix = ''] = marked ? (/^[A-Z]{1,4} (?=\d)/.exec(bill.text.slice(at, at + 6)) ?? []) : []
  const value = prefix + (NUMBER.exec(bill.text.slice(at + prefix.length, at + 50))?.[0].replace(/[./_-]+$/, '') ?? '')
  const taken = [...bill.dates, ...bill.amounts].some((other) => other.at <= at && other.end >= at + value.length)
  const weak = !marked && /^(\d{1,2}|20\d\d|\d\d[/.-]20\d\d)$/.test(value)
  return /\d/.test(value) && !taken && !weak ? {value, marked} : undefined
}

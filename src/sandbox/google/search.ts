// Gmail's side of a query. It reads the raw mail, so it matches codes, link tokens and hidden text as Gmail would.
import {DAY_MS, HOUR_MS} from '../../common/time.js'
import {findOperator} from '../../mail/query/operators.js'
import {type Around, type Leaf, leaves, type QueryNode, type Term} from '../../mail/query/tree.js'
import {isSystemLabel} from './labels.js'

const PACIFIC_OFFSET_MS = 8 * HOUR_MS
const freeTextFields = ['from', 'to', 'cc', 'bcc', 'subject', 'body', 'filename'] as const
const ageUnits: Record<string, number> = {h: DAY_MS / 24, d: DAY_MS, m: 30 * DAY_MS, y: 365 * DAY_MS}
const sizeUnits: Record<string, number> = {'': 1, k: 1024, m: 1024 * 1024}
const labelAliases = new Map([
  ['drafts', 'draft'],
  ['chats', 'chat'],
  ['^ss_sy', 'starred'],
])

type Field = (typeof freeTextFields)[number] | 'list' | 'deliveredto' | 'rfc822msgid'

/** A mail's text, each field passed through `toWords`. */
export type SearchText = Partial<Record<Field, string>> & {size: number}

export interface SearchedMail {
  /** Names, not ids. */
  labels: readonly string[]
  date: number
  /** Needed only when `readsText(query)`. */
  text?: SearchText
}

/** Lower-case words with a space on each side, so that a substring match is a match of whole words. */
export function toWords(text: string): string {
  const words = text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
  return words ? ` ${words.join(' ')} ` : ''
}

export function readsText(query: QueryNode): boolean {
  return leaves(query).some(
    ({leaf}) => !['label', 'date', 'age'].includes(findOperator(leaf.operator ?? '')?.takes ?? ''),
  )
}

/** Naming spam or trash in a query reaches it, whatever `includeSpamTrash` says. */
export function asksForSpamOrTrash(query: QueryNode): boolean {
  return leaves(query).some(
    ({leaf, negated}) => !negated && isLabelTerm(leaf) && /^(spam|trash|anywhere)$/i.test(leaf.value),
  )
}

export function compileQuery(node: QueryNode, now = Date.now()): (mail: SearchedMail) => boolean {
  if (node.kind === 'term') return compileTerm(node, now)
  if (node.kind === 'around') return inFields(node.operator, (field) => isAround(node, field))
  if (node.kind === 'not') {
    const test = compileQuery(node.child, now)
    return (mail) => !test(mail)
  }
  const tests = node.children.map((child) => compileQuery(child, now))
  return node.kind === 'and' ? (mail) => tests.every((test) => test(mail)) : (mail) => tests.some((test) => test(mail))
}

function compileTerm({operator, value}: Term, now: number): (mail: SearchedMail) => boolean {
  const takes = findOperator(operator ?? '')?.takes
  if (takes === 'label') return compileLabel(operator === 'category' ? categoryLabel(value) : value)
  if (takes === 'feature') return compileFeature(value.toLowerCase())
  if (takes === 'date' || takes === 'age') {
    const bound = takes === 'date' ? parseDate(value) : now - parseAmount(value, ageUnits)
    const second = Math.floor(bound / 1000)
    const isLower = operator === 'after' || operator?.startsWith('newer')
    return ({date}) => (isLower ? Math.floor(date / 1000) >= second : Math.floor(date / 1000) <= second)
  }
  if (takes === 'size') {
    const bytes = parseAmount(value.replace(/b$/i, ''), sizeUnits)
    return ({text}) => (operator === 'smaller' ? (text?.size ?? 0) < bytes : (text?.size ?? 0) > bytes)
  }
  // What looks like an operator but is none is searched for as text.
  const words = toWords(operator && !takes ? `${operator} ${value}` : value)
  return inFields(takes ? operator : null, (field) => words !== '' && field.includes(words))
}

function inFields(operator: string | null, test: (field: string) => boolean): (mail: SearchedMail) => boolean {
  const fields = operator === 'to' ? ['to', 'cc', 'bcc'] : operator ? [operator] : freeTextFields
  return ({text}) => fields.some((field) => test(text?.[field as Field] ?? ''))
}

function compileLabel(value: string): (mail: SearchedMail) => boolean {
  const key = labelAliases.get(value.toLowerCase()) ?? labelKey(value)
  if (key === 'anywhere') return () => true
  if (key === 'read') return ({labels}) => !labels.includes('UNREAD')
  const verdicts = new Map<string, boolean>()
  const isWanted = (name: string): boolean => {
    if (!verdicts.has(name)) verdicts.set(name, labelKey(name) === key)
    return verdicts.get(name) === true
  }
  return ({labels}) => labels.some(isWanted)
}

function compileFeature(feature: string): (mail: SearchedMail) => boolean {
  const hasUserLabel = ({labels}: SearchedMail): boolean => labels.some((name) => !isSystemLabel(name))
  if (feature === 'userlabels') return hasUserLabel
  if (feature === 'nouserlabels') return (mail) => !hasUserLabel(mail)
  return ({text}) => feature === 'attachment' && Boolean(text?.filename)
}

function isLabelTerm(leaf: Leaf): leaf is Term {
  return leaf.kind === 'term' && findOperator(leaf.operator ?? '')?.takes === 'label'
}

function labelKey(name: string): string {
  return name.toLowerCase().replace(/[ /]/g, '-')
}

function categoryLabel(name: string): string {
  return `category_${name.toLowerCase() === 'primary' ? 'personal' : name}`
}

function isAround({left, right, distance, ordered}: Around, field: string): boolean {
  const [a, b] = [toWords(left), toWords(right)]
  return a !== '' && b !== '' && (precedes(field, a, b, distance) || (!ordered && precedes(field, b, a, distance)))
}

/** Whether `second` follows `first` with at most `distance` words between them. */
function precedes(field: string, first: string, second: string, distance: number): boolean {
  let next = -1
  for (let at = field.indexOf(first); at >= 0; at = field.indexOf(first, at + 1)) {
    const end = at + first.length - 1
    if (next < end) next = field.indexOf(second, end)
    if (next < 0) return false
    if (field.slice(end, next).split(' ', distance + 2).length <= distance + 1) return true
  }
  return false
}

/** Epoch seconds, or midnight Pacific of Y/M/D or M/D/Y. NaN, which matches nothing, for anything else. */
function parseDate(value: string): number {
  if (/^\d+$/.test(value)) return Number(value) * 1000
  const [a = NaN, b = NaN, c = NaN] = value.split(/[/-]/).map(Number)
  return (a > 31 ? Date.UTC(a, b - 1, c) : Date.UTC(c, a - 1, b)) + PACIFIC_OFFSET_MS
}

function parseAmount(value: string, units: Record<string, number>): number {
  const [, count, unit = ''] = /^(\d+)([a-z]?)$/.exec(value.toLowerCase()) ?? []
  return Number(count) * (units[unit] ?? NaN)
}

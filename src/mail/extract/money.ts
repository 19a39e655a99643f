// Amounts as people write them: 1,234.56, 1.234,56, 1 234,56, 1'234.56, 1,23,456.00 and 120,-.
import {escapePattern, lazy} from './text.js'

export interface FoundAmount {
  at: number
  end: number
  digits: string
  negative: boolean
  /** The currency's sign or code as written. */
  sign?: string
}

const SIGNS: Record<string, string> = {
  EUR: '€|Euro|Euros|euro|euros|eur|евро',
  GBP: '£|£GB',
  USD: 'US$|U$S|$US|$ US|usd',
  CAD: 'CA$|C$|CDN$|$ CA|$CA',
  AUD: 'AU$|A$',
  NZD: 'NZ$',
  HKD: 'HK$',
  SGD: 'S$',
  TWD: 'NT$',
  MXN: 'MX$',
  BRL: 'R$',
  CHF: 'Fr.|SFr.',
  JPY: '円|JP¥',
  CNY: '元|RMB|CN¥',
  KRW: '₩|원',
  INR: '₹|Rs.|Rs',
  RUB: '₽|руб.|руб|рублей',
  UAH: '₴|грн',
  PLN: 'zł|zl',
  CZK: 'Kč',
  HUF: 'Ft',
  RON: 'lei',
  TRY: '₺|TL',
  ILS: '₪|ש"ח',
  THB: '฿|บาท',
  VND: '₫|đ|VNĐ',
  IDR: 'Rp.|Rp',
  MYR: 'RM',
  PHP: '₱',
  NGN: '₦',
  ZAR: 'R',
  SAR: 'ر.س',
  AED: 'د.إ',
  EGP: 'ج.م',
  KWD: 'د.ك|KD',
}

/** Signs that several currencies share. Without other evidence, `$` and `¥` mean their first. */
const SHARED: Record<string, string[]> = {
  $: ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'MXN', 'ARS', 'CLP', 'COP', 'TWD'],
  '¥': ['JPY', 'CNY'],
  kr: ['SEK', 'NOK', 'DKK', 'ISK'],
}

const currencyBySign = lazy(() => {
  const codes = Intl.supportedValuesOf('currency').map((code) => [code, code] as const)
  const signs = Object.entries(SIGNS).flatMap(([code, list]) => list.split('|').map((sign) => [sign, code] as const))
  return new Map([...codes, ...signs])
})

const amountPattern = lazy(() => {
  const signs = [...currencyBySign().keys(), ...Object.keys(SHARED), 'kr.', 'Kr.', 'Kr']
  const sign = signs
    .sort((a, b) => b.length - a.length)
    .map(escapePattern)
    .join('|')
  const digits = String.raw`\d{1,3}(?:(?:[.,]\d{2,3}){0,3}[.,]\d{3}|(?:[ ']\d{3}){1,4})(?:[.,]\d{1,3})?|\d{1,13}(?:[.,]\d{1,3})?`
  const before = String.raw`(?:(?<![A-Za-z])(?<before>${sign})[ \t]?\$?)?`
  const after = String.raw`(?:[ \t]?(?<after>${sign})(?![A-Za-z]|\d))?`
  const number = String.raw`(?<!\d[.,/:-]?)(?<digits>${digits})(?![.,/:-]?\d|[ ]?%)(?:[.,][-–]{1,2}|:-)?`
  return new RegExp(String.raw`(?<minus>(?<![\w-])-)?${before}(?<inner>(?<!\w)-)?${number}${after}`, 'g')
})

/** Every number in a normalized text that could be money. */
export function findAmounts(text: string): FoundAmount[] {
  return Array.from(text.matchAll(amountPattern()), (match) => {
    const {minus, inner, before, after, digits = ''} = match.groups ?? {}
    const sign = before && !(sharedBy(before) && after) ? before : after
    return {at: match.index, end: match.index + match[0].length, digits, negative: Boolean(minus ?? inner), sign}
  })
}

function sharedBy(sign: string): string[] | undefined {
  return SHARED[sign.toLowerCase().replace('.', '')]
}

/** `hints` are currency codes, or two-letter countries, that the mail points to, strongest first. */
export function currencyOf(sign: string | undefined, hints: string[]): string | null {
  if (!sign) return null
  const candidates = sharedBy(sign)
  if (!candidates) return currencyBySign().get(sign) ?? null
  const hinted = hints.map((hint) => candidates.find((code) => code.startsWith(hint))).find(Boolean)
  return hinted ?? (sign.length === 1 ? (candidates[0] ?? null) : null)
}

export function currencyCodesIn(text: string): string[] {
  return [...new Set(text.match(/\b[A-Z]{3}\b/g))].filter((code) => currencyBySign().get(code) === code)
}

/** The decimal mark that a spelling gives away, if it does. */
export function decimalMarkOf(digits: string): string | undefined {
  return (/([.,])\d{1,2}$/.exec(digits) ?? /(?:,.*(\.)|\..*(,))\d{3}$/.exec(digits))?.slice(1).find(Boolean)
}

/** The value, or null for a spelling such as 1.234 when neither the currency nor the writer's `mark` settles it. */
export function valueOfAmount(digits: string, currency: string | null, mark: string | undefined): number | null {
  const lone = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(digits)?.[1]
  if (!lone) return withMark(digits, decimalMarkOf(digits) ?? /^(?:0|\d{4,})([.,])\d{3}$/.exec(digits)?.[1])
  const places = currency ? decimalPlaces(currency) : undefined
  if (places === 3) return lone === '.' && mark === '.' ? withMark(digits, mark) : null
  const groupsThousands = places === 0 || (mark ? mark !== lone : places === 2)
  return groupsThousands ? withMark(digits, undefined) : null
}

function withMark(digits: string, mark: string | undefined): number {
  const point = mark ? digits.lastIndexOf(mark) : digits.length
  return Number(`${digits.slice(0, point).replace(/\D/g, '')}.${digits.slice(point + 1)}`)
}

function decimalPlaces(currency: string): number | undefined {
  return new Intl.NumberFormat('en', {style: 'currency', currency}).resolvedOptions().maximumFractionDigits
}

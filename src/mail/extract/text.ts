import type {ScrubbedMail} from '../types.js'

/** Bills and signatures fit many times over; the rest of a longer text is not searched. */
export const MAX_TEXT = 60_000
const MAX_VALUE = 200
const MAX_REMEMBERED = 2000
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}\p{sc=Hebrew}ー]/u
const DIGIT_ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]

/** One spelling for digits, spaces and dashes. */
export function normalize(text: string): string {
  return text
    .slice(0, MAX_TEXT)
    .replaceAll('´', "'")
    .normalize('NFKC')
    .replace(/[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59]/g, asciiDigit)
    .replace(/[\u2010-\u2012\u2212]/g, '-')
    .replace(/[’ʼ]/g, "'")
    .replaceAll('\u066b', '.')
    .replaceAll('\u066c', ',')
    .replace(/[^\S\n]{2,}|[^\S\n ]/g, (gap) => (gap === '\r' ? '' : '\t'))
}

function asciiDigit(digit: string): string {
  const code = digit.charCodeAt(0)
  return String(code - (DIGIT_ZEROS.findLast((zero) => zero <= code) ?? code))
}

/** Lower case without accents, at the same length, so that an offset holds in both texts. */
export function fold(text: string): string {
  return text.replace(/[A-Z\t\u00c0-\u024f\u0370-\u052f\u1e00-\u1eff]/g, (letter) => {
    if (letter === '\t') return ' '
    const base = letter.normalize('NFD').charAt(0).toLowerCase()
    return base === 'ı' ? 'i' : base === 'ς' ? 'σ' : base
  })
}

/** Finds any of the `|`-separated phrases in folded text, longest first. `*` ends a stem and `#` captures a number. */
export function phrases(list: string): RegExp {
  const sorted = fold(list.normalize('NFKC'))
    .split('|')
    .sort((a, b) => b.length - a.length)
  const spaced = sorted.filter((phrase) => !UNSPACED.test(phrase)).map(phrasePattern)
  const unspaced = sorted.filter((phrase) => UNSPACED.test(phrase)).map(phrasePattern)
  const words = spaced.length > 0 ? [`(?<![a-z\\u00df-\\u052f])(?:${spaced.join('|')})(?![a-z\\u00df-\\u052f])`] : []
  return new RegExp([...words, ...unspaced].join('|'), 'g')
}

function phrasePattern(phrase: string): string {
  return escapePattern(phrase).replaceAll('\\*', '[a-z\\u00df-\\u052f]{0,12}').replaceAll('#', '(\\d{1,3})')
}

export function escapePattern(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
}

export function mentions(folded: string, pattern: RegExp): boolean {
  return folded.search(pattern) >= 0
}

/** A value fit for a record: one bounded line, or null. */
export function tidy(value: string | null | undefined): string | null {
  return (
    value
      ?.replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_VALUE)
      .replace(/[\ud800-\udbff]$/, '') || null
  )
}

/** Letters and digits only, for comparing two spellings of one name or number. */
export function bare(text: string): string {
  return fold(normalize(text)).replace(/[^\p{L}\p{N}]/gu, '')
}

/** What identifies a booking or a bill across mails. A redacted number identifies nothing. */
export function referenceKey(reference: string | null | undefined): string | undefined {
  return reference && !reference.includes('[REDACTED]') ? bare(reference) || undefined : undefined
}

/** What the sender wrote, without what they quoted. */
export function ownText(mail: Pick<ScrubbedMail, 'body' | 'quotes'>): string {
  const starts = [0, ...mail.quotes.map(([, end]) => end)]
  return starts.map((start, at) => mail.body.slice(start, mail.quotes[at]?.[0])).join('\n')
}

export function displayName(from: string): string | null {
  const end = from.lastIndexOf('<')
  const name = tidy(from.slice(0, Math.max(end, 0)))?.replace(/^["']|["']$/g, '')
  return name && !name.includes('@') ? name : null
}

/** Builds a value on first use, which keeps imports free of work. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined
  return () => {
    value ??= build()
    return value
  }
}

/** For a function of short texts that a replay calls again and again. */
export function remembering(work: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>()
  return (text) => {
    if (known.size >= MAX_REMEMBERED) known.clear()
    const result = known.get(text) ?? work(text)
    known.set(text, result)
    return result
  }
}

/** `next`, with its gaps filled from `previous`. */
export function overlay<T extends object>(previous: T, next: T): T {
  return {...previous, ...Object.fromEntries(Object.entries(next).filter(([, value]) => value != null))}
}

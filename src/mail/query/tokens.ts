import {Refusal} from '../../common/refusal.js'
import {findOperator} from './operators.js'

export type Token =
  {type: '(' | ')' | '{' | '}' | 'or' | 'and' | 'not'} | {type: 'operator' | 'word' | 'phrase' | 'exact'; text: string}

const signs: Record<string, Token> = {
  '(': {type: '('},
  ')': {type: ')'},
  '{': {type: '{'},
  '}': {type: '}'},
  '|': {type: 'or'},
}
const keywords = new Map<string, Token>([
  ['OR', {type: 'or'}],
  ['AND', {type: 'and'}],
  ['NOT', {type: 'not'}],
])
const url = /(?:[a-z][a-z0-9+.-]{0,30}:\/\/|mailto:|tel:)[^ "{}]*/iy
const operatorName = /([a-z][a-z0-9_]{0,30}):/iy
const word = /[^ "(){}|]+/y

export function badQuery(cause: string, hint: string): Refusal {
  return new Refusal('BAD_QUERY', cause, hint)
}

/** Folds every form that Gmail might read as syntax into the one that this parser reads, so that both see the same. */
export function normalizeQuery(rawQuery: string): string {
  return (
    rawQuery
      .normalize('NFKD')
      .replace(/(?![\u200c\u200d])\p{Default_Ignorable_Code_Point}/gu, '')
      // Persian and the Indic scripts spell words with the two joiners, so those stay between their letters.
      .replace(/(?<![\u0600-\u0dff])[\u200c\u200d]|[\u200c\u200d](?![\u0600-\u0dff])/g, '')
      .normalize('NFC')
      .replace(/[‘’‚‛]/g, "'")
      .replace(/[\p{Pi}\p{Pf}„⹂〝〞〟❝❞]/gu, '"')
      // Gmail ignores a backslash in text, but might let one escape a closing quote.
      .replace(/[\s\p{Cc}\p{Cs}\\]+/gu, ' ')
  )
}

export function tokenize(query: string): Token[] {
  const tokens: Token[] = []
  for (let at = 0; at < query.length; ) {
    const [token, end] = readToken(query, at, tokens.at(-1)?.type === 'operator')
    if (token) tokens.push(token)
    at = end
  }
  return tokens
}

type Read = [token: Token | undefined, end: number]

function readToken(query: string, at: number, isValue: boolean): Read {
  const char = query.charAt(at)
  if (char === ' ') return [undefined, at + 1]
  if (signs[char]) return [signs[char], at + 1]
  if (char === '"') return readPhrase(query, at)
  if (char === '-') return [endsTerm(query, at + 1) ? undefined : {type: 'not'}, at + 1]
  const link = matchAt(url, query, at)
  if (link) return readUrl(link, at)
  return (isValue ? undefined : readOperator(query, at)) ?? readWord(query, at, isValue)
}

function readPhrase(query: string, at: number): Read {
  const end = query.indexOf('"', at + 1)
  if (end < 0) throw badQuery('a quote in the query is never closed', 'close it, or leave it out')
  return [{type: 'phrase', text: query.slice(at + 1, end).trim()}, end + 1]
}

/** A URL keeps its own brackets, and ends at one that closes a group around it. */
function readUrl(link: string, at: number): Read {
  let open = 0
  let length = 0
  for (; length < link.length; length++) {
    if (link[length] === '(') open++
    if (link[length] === ')' && --open < 0) break
  }
  return [{type: 'word', text: link.slice(0, length)}, at + length]
}

/** `from: ann` is an operator, as in Gmail, while `Re: lunch` is text. */
function readOperator(query: string, at: number): Read | undefined {
  const name = matchAt(operatorName, query, at)?.slice(0, -1).toLowerCase()
  if (!name) return undefined
  const end = at + name.length + 1
  return endsTerm(query, end) && !findOperator(name) ? undefined : [{type: 'operator', text: name}, end]
}

function readWord(query: string, at: number, isValue: boolean): Read {
  const text = matchAt(word, query, at) ?? ''
  const end = at + text.length
  if (text === '+') return [undefined, end]
  if (/^\+\p{L}/u.test(text)) return [{type: 'exact', text: text.slice(1)}, end]
  return [(isValue ? undefined : keywords.get(text)) ?? {type: 'word', text}, end]
}

function endsTerm(query: string, at: number): boolean {
  return at >= query.length || ' )}|'.includes(query.charAt(at))
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0]
}

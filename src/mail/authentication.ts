// Reads Gmail's own verdict on a mail (RFC 8601). Senders write parts of that header, and whole copies below it.
import {getDomain} from 'tldts'
import {headerValue, headerValues} from './address.js'
import type {Header} from './types.js'

interface AuthResult {
  method: string
  passed: boolean
  failed: boolean
  properties: Map<string, string>
}

const MAX_HEADER = 16_000
const MAX_SIGNATURES = 20
const TOKEN = /"(?:[^"\\]|\\.)*"|\\.|[^"\\();\s]+|\s+|./gs

/** Whether DMARC, or a DKIM signature of the same organisation (RFC 7489 §3.1.1), passed for this address. */
export function isVerifiedSender(headers: Header[], sender: string): boolean {
  const organisation = organisationOf(domainOf(sender))
  const results = gmailResults(headers)
  if (!organisation || results.some(({method, failed}) => method === 'dmarc' && failed)) return false
  return results.some((result) => result.passed && organisationOf(vouchedDomain(result)) === organisation)
}

/** Whether a DKIM signature that passed covers all of these headers. */
export function isSigned(headers: Header[], names: string[]): boolean {
  const signatures = headerValues(headers, 'dkim-signature')
  // A signature covers the lowest copy of a header, so a second copy may be anyone's.
  if (signatures.length > MAX_SIGNATURES || names.some((name) => headerValues(headers, name).length !== 1)) return false
  const tags = signatures.map(signatureTags)
  return gmailResults(headers).some((result) => {
    if (result.method !== 'dkim' || !result.passed) return false
    // A forged signature can imitate the one that passed, so every look-alike has to cover them.
    const candidates = tags.filter((signature) => describes(result, signature))
    return candidates.length > 0 && candidates.every((signature) => covers(signature, names))
  })
}

function gmailResults(headers: Header[]): AuthResult[] {
  const [server, ...clauses] = splitClauses(headerValue(headers, 'authentication-results'))
  if (server?.[0]?.toLowerCase() !== 'mx.google.com') return []
  const results = clauses.map(readResult)
  const isRepeated = (name: string): boolean => results.filter(({method}) => method === name).length > 1
  return isRepeated('spf') || isRepeated('dmarc') ? [] : results
}

/** The words of each clause, without comments. Gmail copies a quoted sender into a comment, so quotes hold there too. */
function splitClauses(header: string): string[][] {
  if (header.length > MAX_HEADER) return []
  const clauses = [['']]
  let depth = 0
  for (const [token] of header.matchAll(TOKEN)) {
    const words = clauses.at(-1) as string[]
    if (token === '(') depth++
    if (token === '"' || (token === ')' && --depth < 0)) return []
    if (depth > 0) continue
    if (token === ';') clauses.push([''])
    else if (token === ')' || !token.trim()) words.push('')
    else words.push(words.pop() + token)
  }
  return depth === 0 ? clauses.map((words) => words.filter(Boolean)) : []
}

function readResult([verdict = '', ...properties]: string[]): AuthResult {
  const [method, outcome] = splitPair(verdict.toLowerCase())
  return {
    method,
    passed: outcome === 'pass',
    failed: outcome === 'fail',
    properties: new Map(properties.map(splitPair)),
  }
}

function splitPair(pair: string): [string, string] {
  const [name = '', ...value] = pair.split('=')
  return [name.toLowerCase(), value.join('=').replaceAll('"', '')]
}

function vouchedDomain({method, properties}: AuthResult): string {
  if (method === 'dmarc') return domainOf(properties.get('header.from') ?? '')
  return method === 'dkim' ? domainOf(properties.get('header.d') ?? properties.get('header.i') ?? '') : ''
}

function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1).toLowerCase()
}

function organisationOf(domain: string): string {
  return /^[a-z0-9._-]+$/.test(domain) ? (getDomain(domain, {allowPrivateDomains: true}) ?? domain) : ''
}

function signatureTags(signature: string): Map<string, string> {
  return new Map(signature.replace(/\s+/g, '').split(';').map(splitPair))
}

/** RFC 6008: `header.b` is the start of the signature. RFC 6376 §3.5: `i=` lies at or under `d=`. */
function describes(result: AuthResult, signature: Map<string, string>): boolean {
  const selector = result.properties.get('header.s')?.toLowerCase()
  return (
    `.${vouchedDomain(result)}`.endsWith(`.${signature.get('d')?.toLowerCase()}`) &&
    (selector === undefined || selector === signature.get('s')?.toLowerCase()) &&
    (signature.get('b') ?? '').startsWith(result.properties.get('header.b') ?? '')
  )
}

function covers(signature: Map<string, string>, names: string[]): boolean {
  const signed = (signature.get('h') ?? '').toLowerCase().split(':')
  return names.every((name) => signed.includes(name))
}

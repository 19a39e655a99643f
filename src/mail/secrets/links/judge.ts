// A link stays only if every piece of it reads as words or as a small number. Anything else could be a token.
import {getDomain} from 'tldts'
import {oddSpots} from '../spelling.js'
import {
  HARMLESS_KEYS,
  MEETING_KEYS,
  MEETING_LINK,
  PUBLIC_ID,
  PUBLISHED,
  ROUTE_WORDS,
  SECRET_KEY,
  SHORTENER,
  SIGN_IN_ROUTE,
  TOKEN_ROUTE,
} from './known.js'

/**
 * - `page`: nothing in it but the usual names of routes.
 * - `plain`: words and small numbers, as in an article's address.
 * - `opaque`: could carry a token.
 * - `sign-in`: could carry a token, and its route says what for.
 */
export type LinkKind = 'page' | 'plain' | 'meeting' | 'opaque' | 'sign-in'

export interface LinkParts {
  scheme: string
  userinfo: string
  host: string
  path: string
  query: string
  fragment: string
}

const MAX_PLAIN_LENGTH = 400
const PARTS = /^(?:([a-z][a-z\d+.-]*):\/\/|(mailto|sms):)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)$/is
const WORD =
  /^(?:\p{Lu}?[\p{Ll}\p{Lo}\p{M}]{1,19}|\p{Lu}{1,4}|README|CHANGELOG|LICENSE|CONTRIBUTING|(?:\p{Lu}?\p{Ll}{3,14})(?:\p{Lu}\p{Ll}{2,14}){1,4}(?:20\d\d)?)$/u
const NUMBERED_WORD =
  /^(?:[a-z]{1,2}\d{1,2}|\d{1,2}[a-z]{1,2}|[A-Z]\d{1,2}|rfc\d{1,5}|[A-Z]?[a-z]{3,14}(?:\d{1,2}|20\d\d))$/

/** Short names are often abbreviations, so they get the benefit of one odd spot. */
const isUnpronounceable = (letters: string): boolean =>
  /^[^aeiouy]{5,}$/.test(letters) || (letters.length >= 6 && oddSpots(letters) >= 2)

export function splitLink(url: string): LinkParts {
  const [, scheme, plainScheme, userinfo = '', authority = '', path = '', query = '', fragment = ''] =
    PARTS.exec(url) ?? []
  const host = authority.replace(/:\d{0,5}$/, '')
  return {
    scheme: (scheme ?? plainScheme ?? '').toLowerCase(),
    userinfo: plainScheme ? '' : userinfo,
    host,
    path,
    query,
    fragment,
  }
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

const piecesOf = (text: string): string[] =>
  decoded(text)
    .split(/[-_.,+~:;@!()'/=&\s]+/)
    .filter(Boolean)

function isPlainPiece(piece: string): boolean {
  if (piece.length <= 3 || /^\d{1,8}$/.test(piece) || ROUTE_WORDS.has(piece.toLowerCase())) return true
  return (
    (WORD.test(piece) || NUMBERED_WORD.test(piece)) &&
    !(/^[a-z\d]+$/.test(piece) && isUnpronounceable(piece.replace(/\d/g, '')))
  )
}

function isPlain(text: string): boolean {
  const pieces = piecesOf(text)
  const isGrouped =
    pieces.length >= 2 && pieces.every((piece) => /^[A-Z\d]{3,5}$/.test(piece) && piece.length === pieces[0]?.length)
  return !isGrouped && pieces.every(isPlainPiece)
}

function isRouteName(text: string): boolean {
  return (
    text.length <= 2 ||
    piecesOf(text.replace(/([a-z])([A-Z][a-z]{2})/g, '$1-$2')).every(
      (piece) => /^(?:[a-z]{2}|v\d)$/i.test(piece) || ROUTE_WORDS.has(piece.toLowerCase()),
    )
  )
}

function pairsOf(query: string): [key: string, value: string][] {
  return query
    .split(/&(?:amp;)?/)
    .filter(Boolean)
    .map((pair) =>
      pair.includes('=')
        ? [pair.slice(0, pair.indexOf('=')).toLowerCase(), pair.slice(pair.indexOf('=') + 1)]
        : ['', pair],
    )
}

function isPlainPair([key, value]: [string, string]): boolean {
  if (!isPlain(key) && !HARMLESS_KEYS.test(key)) return false
  if (value.length <= 3) return true
  if (SECRET_KEY.test(key)) return false
  return (HARMLESS_KEYS.test(key) || key.length >= 4 || isRouteName(value)) && isPlain(value)
}

function subdomainsOf(host: string): {labels: string[]; domain: string} {
  const name = host.toLowerCase()
  const domain = getDomain(name, {validateHostname: false}) ?? name
  return {
    labels: name
      .slice(0, Math.max(0, name.length - domain.length - 1))
      .split('.')
      .filter(Boolean),
    domain,
  }
}

function isPlainLabel(label: string): boolean {
  return label.split('-').every((piece) => piece.length <= 16 && !/^\d{4,}$/.test(piece) && isPlainPiece(piece))
}

function hasPlainPath({host, path}: LinkParts): boolean {
  const segments = path.replace(PUBLIC_ID, '').split('/').filter(Boolean)
  const isToken = (segment: string, at: number): boolean =>
    /^\d{4,}$/.test(segment) && isRouteName(segments[at - 1] ?? '') && SIGN_IN_ROUTE.test(segments[at - 1] ?? '')
  if (PUBLISHED.test(host + path)) return segments.every(isPlain) && !segments.some(isToken)
  // After a route such as /verify/ or /l/ even a word or a small number is a token.
  const route = SHORTENER.test(host)
    ? -1
    : segments.findIndex((segment) => SIGN_IN_ROUTE.test(segment) || TOKEN_ROUTE.test(segment))
  const isGuarded = (at: number): boolean =>
    SHORTENER.test(host) ||
    (route >= 0 &&
      (at > route || (SIGN_IN_ROUTE.test(segments[route] ?? '') && /\d{4}/.test(segments[at] ?? ''))) &&
      (segments[route]?.length ?? 0) <= 28)
  return segments.every((segment, at) => (isGuarded(at) ? isRouteName(segment) : isPlain(segment)))
}

function carriesNoToken(parts: LinkParts): boolean {
  const {userinfo, host, path, query, fragment} = parts
  if (
    userinfo ||
    (host + path + query + fragment).length > MAX_PLAIN_LENGTH ||
    !subdomainsOf(host).labels.every(isPlainLabel)
  )
    return false
  const isGuarded = SIGN_IN_ROUTE.test(path) && !PUBLISHED.test(host + path)
  const pairs = pairsOf(`${path}?${query}`.replace(PUBLIC_ID, '').replace(/^[^?]*\??/, ''))
  if (
    !hasPlainPath(parts) ||
    !pairs.every((pair) => (isGuarded ? isPlain(pair[0]) && isRouteName(pair[1]) : isPlainPair(pair)))
  )
    return false
  if (/^(?:L\d+(?:-L\d+)?|[a-z_-]{4,30}-?r?\d{1,12})$/.test(fragment) && PUBLISHED.test(host + path)) return true
  if (/[=/]/.test(fragment))
    return carriesNoToken({
      ...splitLink(`x/${fragment.includes('/') ? '' : '?'}${fragment.replaceAll('#', '/')}`),
      host: '',
    })
  return isGuarded ? isRouteName(fragment) : isPlain(fragment)
}

function isMeeting({userinfo, host, path, query, fragment}: LinkParts): boolean {
  return (
    !userinfo &&
    MEETING_LINK.test(host + path) &&
    fragment.length < 12 &&
    pairsOf(query).every(([key]) => MEETING_KEYS.test(key))
  )
}

export function kindOf(parts: LinkParts): LinkKind {
  const {scheme, host, path, query, fragment} = parts
  if (isMeeting(parts)) return 'meeting'
  const isApp = !/^(?:https?|ftps?|mailto|git|ssh|file|s3|webcal|)$/.test(scheme)
  // An app's link has its route where a web link has its host.
  if (carriesNoToken(isApp ? {...parts, host: '', path: `/l/${host}${path}`} : parts)) {
    const isPage = [
      // In a mail about signing in, an unusual host label may be the token.
      ...subdomainsOf(host).labels.slice(0, -1),
      ...path.split('/'),
      fragment,
      ...pairsOf(query)
        .filter(([key]) => !key.startsWith('utm_'))
        .map(([, value]) => value),
    ].every(isRouteName)
    return isPage || PUBLISHED.test(host + path) ? 'page' : 'plain'
  }
  const names = [
    isApp ? host : '',
    ...path.split('/').filter(isRouteName),
    ...pairsOf(query).map(([key]) => key),
    fragment.split(/[=?]/)[0] ?? '',
  ].join('/')
  return SIGN_IN_ROUTE.test(names) && !/unsub|opt-?out|preferences/i.test(names) ? 'sign-in' : 'opaque'
}

/** Whether a plain link has a number, or letters that are hard to say, that could be a short token. */
export function mayHoldToken({path, query, fragment}: LinkParts): boolean {
  const undated = `${path} ${query} ${fragment}`.replace(/\/\d{4}[/-]\d\d?(?!\d)/, '')
  const pieces = undated.match(/[a-z]{6,}(?![a-z]|\.(?:php|aspx?|jsp|cgi)\b)|\d{4,}/gi) ?? []
  return pieces.some((piece) => oddSpots(piece) > 0 && !ROUTE_WORDS.has(piece))
}

/** The host without any label that could be a token. `strict` keeps only the usual ones, such as "www". */
export function safeHost({scheme, host}: LinkParts, strict: boolean): string {
  if (!/^[\p{L}\d.-]{1,253}$/u.test(host) || !host.includes('.'))
    return /^[a-z]{2,20}$/.test(scheme) && !scheme.startsWith('http') ? scheme : ''
  const {labels, domain} = subdomainsOf(host)
  const firstKept = labels.findLastIndex((label) => !(strict ? isRouteName(label) : isPlainLabel(label))) + 1
  return [...labels.slice(firstKept), domain].join('.')
}

/** The pieces of a sign-in link that are its token. */
export function tokensIn({path, query, fragment}: LinkParts): string[] {
  const values = pairsOf(`${query}&${fragment}`)
    .filter(([key]) => SECRET_KEY.test(key))
    .map(([, value]) => value)
  const segments = path.split('/').filter((segment) => segment.length >= 12 && !isPlain(segment))
  return [...values, ...segments].map(decoded).filter((token) => token.length >= 6 && !isRouteName(token))
}

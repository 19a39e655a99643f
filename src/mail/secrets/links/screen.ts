import {commerceNear, isUnknownLanguage, pairsNear, speaksOfSignIn} from '../evidence.js'
import type {Passage} from '../passage.js'
import {oddSpots} from '../spelling.js'
import type {FoundLink} from './find.js'
import {ROUTE_WORDS} from './known.js'

const LEAD = 250
const TRAIL = 60
const TERSE = 400
const TIME_OR_ADDRESS = /\d[.:/-]\d\d?[.:/-]\d|\d:\d\d|\d{1,3}\.\d{1,3}\.\d/

function asksToSignIn(passage: Passage, from?: number, to?: number): boolean {
  return speaksOfSignIn(passage, from, to) || passage.says('password', from, to)
}

function isWarned(passage: Passage, link: FoundLink): boolean {
  return (
    passage.saysNear('ignore', link) ||
    passage.saysNear('secrecy', link) ||
    (passage.contextSays('invite') && passage.says('expiry', link.start, link.end + LEAD)) ||
    pairsNear(passage, link, 'minutes', 'expiry') ||
    pairsNear(passage, link, 'hours', 'expiry')
  )
}

/** A link that reads as words and small numbers, but only just. */
function mayHoldToken({parts: {path, query, fragment}}: FoundLink): boolean {
  const pieces = `${path} ${query} ${fragment}`.match(/[a-z]{6,}(?![a-z]|\.(?:php|aspx?|jsp|cgi)\b)|\d{4,}/gi) ?? []
  return pieces.some((piece) => oddSpots(piece) > 0 && !ROUTE_WORDS.has(piece) && !/^20\d\d$/.test(piece))
}

/** Whether the mail offers the link as a way in. Then even a link of plain words is taken to hold a token. */
export function isOfferedForSignIn(passage: Passage, link: FoundLink): boolean {
  if (link.kind === 'page' || link.kind === 'meeting') return false
  const [from, to] = [link.start - LEAD, link.end + TRAIL]
  const isSubject = passage.context.some((other) => other.isLine && (asksToSignIn(other) || other.says('invite')))
  const isAsked = asksToSignIn(passage, from, to) || passage.pairs('invite', 'account', 120, from, to)
  if (link.kind === 'sign-in')
    return (
      isAsked ||
      isSubject ||
      isWarned(passage, link) ||
      passage.says('invite', from, to) ||
      isUnknownLanguage(passage, link)
    )
  if (link.kind === 'plain') {
    if (!passage.isUpFront(link)) return false
    if (isSubject || (isAsked && isWarned(passage, link))) return true
    const isOfAccount = passage.saysNear('account', link, LEAD) && commerceNear(passage, link) === 0
    return (isAsked || isOfAccount || isWarned(passage, link) || isUnknownLanguage(passage, link)) && mayHoldToken(link)
  }
  if (passage.context.some((other) => asksToSignIn(other)) && passage.prose.length < TERSE && passage.links.length <= 2)
    return true
  return (
    isWarned(passage, link) &&
    (isAsked || (isSubject && passage.isUpFront(link))) &&
    (isSubject || passage.isUpFront(link))
  )
}

function isLedToBySignIn(passage: Passage, link: FoundLink): boolean {
  const {start, end} = passage.sentenceLeadingTo(link)
  return asksToSignIn(passage, start, end) || passage.says('confirm', start, end) || end - start < 8
}

/** Whether the link is what the mail was sent for, rather than the footer of a notice or a newsletter. */
export function isPurposeOfMail(passage: Passage, link: FoundLink): boolean {
  if (link.kind === 'plain' || !isOfferedForSignIn(passage, link)) return false
  const expires = pairsNear(passage, link, 'minutes', 'expiry') || pairsNear(passage, link, 'hours', 'expiry')
  if (passage.contextSays('notice') && !expires) return false
  if (link.kind === 'sign-in')
    return (
      isWarned(passage, link) ||
      passage.prose.length < 800 ||
      passage.context.some((other) => asksToSignIn(other) || other.says('invite'))
    )
  // An opaque link is as often a click tracker, and a notice of a sign-in says when or from where.
  const isReport = passage.saysNear('notice', link) || TIME_OR_ADDRESS.test(passage.shapes.slice(0, link.start))
  return (
    !passage.saysNear('promo', link, 300) &&
    !passage.contextSays('record') &&
    passage.context.some((other) => asksToSignIn(other) || other.says('invite')) &&
    (expires || (!isReport && (isWarned(passage, link) || isLedToBySignIn(passage, link))))
  )
}

import {isUnknownLanguage, pairsNear, speaksOfSignIn} from '../evidence.js'
import type {Passage} from '../passage.js'
import type {FoundLink} from './find.js'

const LEAD = 250
const TRAIL = 60
const TERSE = 400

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

/** Whether the mail offers the link as a way in. Then even a link of plain words is taken to hold a token. */
export function isOfferedForSignIn(passage: Passage, link: FoundLink): boolean {
  if (link.kind === 'page' || link.kind === 'meeting') return false
  const [from, to] = [link.start - LEAD, link.end + TRAIL]
  const isSubject = passage.context.some((other) => other.isLine && (asksToSignIn(other) || other.says('invite')))
  const isAsked = asksToSignIn(passage, from, to) || passage.pairs('invite', 'account', 120, from, to)
  if (link.kind === 'sign-in')
    return (
      isAsked || isSubject || isWarned(passage, link) || passage.says('invite', from, to) || isUnknownLanguage(passage)
    )
  if (link.kind === 'plain')
    return passage.isUpFront(link) && (isSubject || (isAsked && (isWarned(passage, link) || /\d{4}/.test(link.url))))
  if (passage.context.some((other) => asksToSignIn(other)) && passage.prose.length < TERSE && passage.links.length <= 2)
    return true
  return (
    isWarned(passage, link) &&
    (isAsked || (isSubject && passage.isUpFront(link))) &&
    (isSubject || passage.isUpFront(link))
  )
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
  return (
    !passage.saysNear('promo', link, 300) &&
    passage.context.some((other) => asksToSignIn(other) || other.says('invite')) &&
    (expires || !passage.saysNear('notice', link))
  )
}

// Screening: was this mail sent in order to carry a secret? When in doubt it is shown, and scrubbing takes the value.
import {findQuotes} from '../quotes.js'
import type {WithheldReason} from '../types.js'
import {means} from './cues.js'
import {isDiscussion, speaksOfSignIn, warningsNear} from './evidence.js'
import type {Finding} from './finding.js'
import {mayBeSecret} from './labels.js'
import {isPurposeOfMail} from './links/screen.js'
import type {Passage} from './passage.js'
import type {Range} from './ranges.js'
import type {Scrubber} from './scrubber.js'

/** A mail that exists for its secret gets to it early. */
const OPENING = 1200
const TERSE = 400
const OWN_WORDS = 60

function announcesSecret(subject: Passage): boolean {
  return (
    speaksOfSignIn(subject) ||
    subject.says('password') ||
    subject.labels.some((label) => mayBeSecret(label) && (label.sense === 'sign-in' || !means(label.noun, 'key')))
  )
}

/** Whether the place is in quoted text, under words of the sender's own. */
function isQuotedInPassing(body: Passage, {start}: Range): boolean {
  const quote = findQuotes(body.prose.slice(0, 4 * OPENING)).find(([from, to]) => from <= start && start < to)
  return quote !== undefined && body.prose.slice(0, quote[0]).trim().length >= OWN_WORDS
}

function carriesValue(subject: Passage, body: Passage, finding: Finding): boolean {
  if (!finding.reason || finding.start > OPENING || isDiscussion(subject)) return false
  const isReport = subject.says('notice') || body.says('notice', 0, finding.end + OWN_WORDS)
  const isFirstThing = finding.start < TERSE && body.isUpFront(finding) && !isReport
  if (!finding.isCertain) return isFirstThing && announcesSecret(subject) && handsOver(subject, body, finding)
  if (announcesSecret(subject)) return body.isUpFront(finding) || body.prose.length < 4 * OPENING
  if (body.prose.length < TERSE || (isFirstThing && finding.reason !== 'password')) return true
  return body.isUpFront(finding) && warningsNear(body, finding) > 0
}

function handsOver(subject: Passage, body: Passage, finding: Finding): boolean {
  const isNamed = [subject, body].some((passage) => passage.labels.some(mayBeSecret))
  const {start, end} = body.sentenceLeadingTo(finding)
  return isNamed || warningsNear(body, finding) > 0 || body.says('enter', start, end)
}

function screenBody(subject: Passage, body: Passage, scrubber: Scrubber): WithheldReason | undefined {
  const finding = scrubber.findingsIn(body).find((found) => carriesValue(subject, body, found))
  if (finding && !isQuotedInPassing(body, finding)) return finding.reason
  const link = body.links.find((found) => found.start < OPENING && isPurposeOfMail(body, found))
  return link && body.prose.length < 3 * OPENING && !isQuotedInPassing(body, link) ? 'sign-in link' : undefined
}

export function screen(subject: Passage, bodies: Passage[], scrubber: Scrubber): WithheldReason | undefined {
  const inSubject = scrubber.findingsIn(subject).find(({isCertain}) => isCertain)?.reason
  if (inSubject) return inSubject
  const isAboutRecord = (subject.says('record') || subject.says('promo')) && !announcesSecret(subject)
  if (isAboutRecord) return undefined
  for (const body of bodies) {
    const reason = screenBody(subject, body, scrubber)
    if (reason) return reason
  }
  return undefined
}

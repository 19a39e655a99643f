// The one way from a sender's bytes to text that an agent may see. Every input is hostile.
import {digestOf} from '../common/canonical.js'
import {readEnvelope} from './envelope.js'
import {findQuotes} from './quotes.js'
import {allPassages, lineAbout, type MailPassages, readPassages} from './secrets/mail.js'
import {Passage} from './secrets/passage.js'
import {compilePattern, type Pattern} from './secrets/patterns.js'
import {compileRules, REDACTED, type Rules, type Scrubbed, Scrubber} from './secrets/scrubber.js'
import {senderMatcher} from './secrets/senders.js'
import {Budget, Uncheckable, WORK} from './text/limits.js'
import {normalize} from './text/normalize.js'
import {assertWithinLimits, typeOf} from './text/parts.js'
import type {
  CheckedMail,
  Envelope,
  MailField,
  MailPart,
  ScrubbedMail,
  ScrubbedText,
  ScrubSettings,
  WithheldReason,
} from './types.js'

export {REDACTED}

/** Raise this with any change to what the checker puts out, so that stored results go stale. */
const SCRUBBER_VERSION = 5
const SNIPPET_LENGTH = 200
const MAX_SENDERS = 50
const MAX_FROM_LENGTH = 4000
const WORD = /[\p{L}\p{M}\p{N}]+/gu

export type CheckedDocument =
  {verdict: 'shown'; text: ScrubbedText; hadSecret: boolean} | {verdict: 'withheld'; reason: WithheldReason}

export interface Checker {
  /** Changes with the rules and the settings. A result stored under another version is stale. */
  version: string
  /** Never throws. A released mail skips screening and blocked senders, and is still scrubbed. */
  check(payload: MailPart, options?: {released?: boolean}): CheckedMail
  /** For loose text, such as a summary or a draft. Text past the limits comes back as `REDACTED`. */
  scrubText(text: string): ScrubbedText
  /** For an attachment's text. `context` is the mail's subject and the file's name. */
  checkDocument(text: string, context?: string): CheckedDocument
  blocksSender(address: string): boolean
}

function vouchFor(text: string): ScrubbedText {
  return text as ScrubbedText
}

export function snippetOf(body: ScrubbedText): ScrubbedText {
  const line = body
    .slice(0, 20 * SNIPPET_LENGTH)
    .replace(/\s+/g, ' ')
    .trim()
  return vouchFor([...line].slice(0, SNIPPET_LENGTH).join(''))
}

function reasonOf(error: unknown): WithheldReason {
  return error instanceof Uncheckable ? error.reason : 'could not be checked'
}

/** Whether text that the agent does not get has a word that is not in what it gets. */
function addsWords(unseen: Scrubbed[], shown: string): boolean {
  if (unseen.length === 0) return false
  const seen = new Set(shown.toLowerCase().match(WORD))
  return unseen.some(
    ({text, isAltered}) =>
      isAltered ||
      text
        .toLowerCase()
        .match(WORD)
        ?.some((word) => !seen.has(word)),
  )
}

function scrubMail(mail: MailPassages, scrubber: Scrubber, envelope: Envelope): ScrubbedMail {
  const scrub = (passage: Passage): Scrubbed => scrubber.scrub(passage)
  const [from, to, cc, subject, body] = [
    scrub(mail.from),
    scrub(mail.to),
    scrub(mail.cc),
    scrub(mail.subject),
    scrub(mail.body),
  ]
  const unseen = mail.unseen.map(scrub)
  const hasSecretMarkup = mail.markup.passages.some((passage) => scrub(passage).hadSecret)
  const files = mail.files.map(({part, name}) => ({part, ...scrub(name)}))
  const altered: [MailField, boolean][] = [
    ['people', from.isAltered || to.isAltered || cc.isAltered || scrub(mail.unseenPeople).hadSecret],
    ['subject', subject.isAltered],
    ['body', body.isAltered || hasSecretMarkup || addsWords(unseen, `${subject.text} ${body.text}`)],
    ['filenames', files.some((file) => file.isAltered)],
  ]
  return {
    from: vouchFor(from.text),
    to: vouchFor(to.text),
    cc: vouchFor(cc.text),
    subject: vouchFor(subject.text),
    body: vouchFor(body.text),
    quotes: findQuotes(body.text),
    attachments: files.map(({part, text}) => ({
      part: part.partId ?? '',
      filename: vouchFor(text),
      mime_type: mimeTypeOf(part, scrubber),
      size: part.body?.size ?? 0,
    })),
    altered: altered.filter(([, isAltered]) => isAltered).map(([field]) => field),
    hadSecret: hasSecretMarkup || [from, to, cc, subject, body, ...unseen, ...files].some((field) => field.hadSecret),
    markup: mail.markup.scrub(scrubber),
    envelope,
  }
}

/** The sender writes the type too, so it must look like one and hold no secret. */
function mimeTypeOf(part: MailPart, scrubber: Scrubber): string {
  const type = typeOf(part)
  return /^[a-z]{1,20}\/[\w.+-]{1,100}$/.test(type) && !scrubber.holdsSecret(type) ? type : 'application/octet-stream'
}

function checkText(rules: Rules, text: string, context: string, screens: boolean): CheckedDocument {
  try {
    if (text.length > WORK.characters) throw new Uncheckable('too large to check')
    const body = new Passage(normalize(text), new Budget())
    const title = lineAbout(body, context, 'subject')
    body.other = title
    const scrubber = new Scrubber(rules, [title, body])
    const reason = screens ? scrubber.reasonIn([title, body]) : undefined
    if (reason) return {verdict: 'withheld', reason}
    const scrubbed = scrubber.scrub(body)
    return {verdict: 'shown', text: vouchFor(scrubbed.text), hadSecret: scrubbed.hadSecret}
  } catch (error) {
    return {verdict: 'withheld', reason: reasonOf(error)}
  }
}

function senderBlocker(listed: string[], patterns: Pattern[]): (address: string) => boolean {
  const isListed = senderMatcher(listed)
  return (address) => isListed(address) || matchesAny(patterns, address)
}

function matchesAny(patterns: Pattern[], text: string): boolean {
  return patterns.some((pattern) => pattern.test(text) || pattern.test(text.toLowerCase()))
}

function fromHeaders(payload: MailPart): string[] {
  const froms = payload.headers?.filter(({name}) => name.toLowerCase() === 'from') ?? []
  return froms.slice(0, MAX_SENDERS).map(({value}) => value.slice(0, MAX_FROM_LENGTH))
}

/** A From header that is malformed or names several senders has no valid sender, but may still name a blocked one. */
function claimedSenders(payload: MailPart): string[] {
  return fromHeaders(payload)
    .flatMap((value) => value.split(/[\s<>,;:"()]+/))
    .filter((word) => word.includes('@'))
    .slice(0, MAX_SENDERS)
}

export function createChecker(settings: ScrubSettings): Checker {
  const rules = compileRules(settings)
  const senderPatterns = settings.blocked_sender_patterns.map(compilePattern)
  const blocksSender = senderBlocker(settings.blocked_senders, senderPatterns)
  const isBlocked = (payload: MailPart, sender: string): boolean =>
    (sender ? [sender] : claimedSenders(payload)).some(blocksSender) ||
    fromHeaders(payload).some((from) => matchesAny(senderPatterns, from))
  return {
    version: digestOf([SCRUBBER_VERSION, settings]),
    blocksSender,
    check(payload, {released = false} = {}) {
      let sender = ''
      try {
        const envelope = readEnvelope(payload.headers ?? [])
        sender = envelope.sender
        if (!released && isBlocked(payload, sender)) return {verdict: 'withheld', reason: 'blocked sender', sender}
        assertWithinLimits(payload)
        const mail = readPassages(payload)
        const scrubber = new Scrubber(rules, allPassages(mail))
        const reason = released ? undefined : scrubber.reasonIn([mail.subject, mail.body, ...mail.unseen])
        return reason
          ? {verdict: 'withheld', reason, sender}
          : {verdict: 'shown', mail: scrubMail(mail, scrubber, envelope)}
      } catch (error) {
        return {verdict: 'withheld', reason: reasonOf(error), sender}
      }
    },
    scrubText(text) {
      const checked = checkText(rules, text, '', false)
      return checked.verdict === 'shown' ? checked.text : vouchFor(REDACTED)
    },
    checkDocument: (text, context = '') => checkText(rules, text, context, true),
  }
}

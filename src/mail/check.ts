import {digestOf} from '../common/canonical.js'
import {readEnvelope} from './envelope.js'
import {extractMarkup} from './markup.js'
import {findQuotes} from './quotes.js'
import {senderMatcher} from './secrets/senders.js'
import {readBody} from './text/body.js'
import {Uncheckable} from './text/limits.js'
import {normalize} from './text/normalize.js'
import {assertWithinLimits, attachmentParts, headerOf, typeOf} from './text/parts.js'
import type {CheckedMail, MailPart, ScrubbedText, ScrubSettings, WithheldReason} from './types.js'

const SCRUBBER_VERSION = 0
export const REDACTED = '[REDACTED]'

export type CheckedDocument =
  {verdict: 'shown'; text: ScrubbedText; hadSecret: boolean} | {verdict: 'withheld'; reason: WithheldReason}

export interface Checker {
  version: string
  check(payload: MailPart, options?: {released?: boolean}): CheckedMail
  scrubText(text: string): ScrubbedText
  checkDocument(text: string, context?: string): CheckedDocument
  blocksSender(address: string): boolean
}

export function snippetOf(body: ScrubbedText): ScrubbedText {
  return body.slice(0, 2000).replace(/\s+/g, ' ').slice(0, 200) as ScrubbedText
}

export function createChecker(settings: ScrubSettings): Checker {
  const blocksSender = senderMatcher(settings.blocked_senders)
  const scrubText = (text: string): ScrubbedText =>
    normalize(text)
      .replace(/https?:\/\/([^/\s]+)\S*[\w-]{20}[^\s>]*/g, '[link: $1]')
      .replace(/(code\D{0,20})\d{4,10}/gi, `$1${REDACTED}`) as ScrubbedText
  const check: Checker['check'] = (payload, {released = false} = {}) => {
    const envelope = readEnvelope(payload.headers ?? [])
    const {sender} = envelope
    try {
      assertWithinLimits(payload)
      if (!released && blocksSender(sender)) return {verdict: 'withheld', reason: 'blocked sender', sender}
      const {chosen, html} = readBody(payload)
      const text = chosen.map((part) => part.text).join('\n\n')
      const body = scrubText(text)
      const header = (name: string): ScrubbedText => scrubText(headerOf(payload, name))
      if (!released && /(?:verification|sign-in|login|security) code\D{0,20}\d{4}/i.test(text))
        return {verdict: 'withheld', reason: 'sign-in code', sender}
      const attachments = attachmentParts(payload).map((part) => ({
        part: part.partId ?? '',
        filename: scrubText(part.filename ?? ''),
        mime_type: typeOf(part),
        size: part.body?.size ?? 0,
      }))
      return {
        verdict: 'shown',
        mail: {
          from: header('from'),
          to: header('to'),
          cc: header('cc'),
          subject: header('subject'),
          body,
          quotes: findQuotes(body),
          attachments,
          altered: body === text ? [] : ['body'],
          hadSecret: body.includes(REDACTED),
          markup: html.flatMap((source) => extractMarkup(source)),
          envelope,
        },
      }
    } catch (error) {
      return {verdict: 'withheld', reason: error instanceof Uncheckable ? error.reason : 'could not be checked', sender}
    }
  }
  return {
    version: digestOf([SCRUBBER_VERSION, settings]),
    check,
    scrubText,
    checkDocument: (text) => ({verdict: 'shown', text: scrubText(text), hadSecret: scrubText(text).includes(REDACTED)}),
    blocksSender,
  }
}

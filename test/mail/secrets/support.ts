import {createChecker} from '../../../src/mail/check.js'
import type {CheckedMail, MailPart, ScrubbedMail, ScrubSettings} from '../../../src/mail/types.js'

export const SETTINGS: ScrubSettings = {
  blocked_senders: [],
  blocked_sender_patterns: [],
  code_patterns: [],
  url_patterns: [],
  links: 'safe',
}
export const checker = createChecker(SETTINGS)

export function part(mimeType: string, text: string, contentType = mimeType): MailPart {
  return {
    mimeType,
    headers: [{name: 'Content-Type', value: contentType}],
    body: {size: text.length, data: Buffer.from(text).toString('base64url')},
  }
}

export const multipart = (type: string, ...parts: MailPart[]): MailPart => ({mimeType: `multipart/${type}`, parts})
export const file = (filename: string): MailPart => ({
  partId: '1',
  mimeType: 'application/pdf',
  filename,
  body: {size: 9, attachmentId: 'a'},
})

export function mail(subject: string, body: string | MailPart, headers: Record<string, string> = {}): MailPart {
  const content = typeof body === 'string' ? part(body.startsWith('<') ? 'text/html' : 'text/plain', body) : body
  const all = Object.entries({
    From: 'Sender <sender@example.com>',
    To: 'owner@example.org',
    Subject: subject,
    ...headers,
  })
  return {...content, headers: [...all.map(([name, value]) => ({name, value})), ...(content.headers ?? [])]}
}

export function shown(checked: CheckedMail): ScrubbedMail {
  if (checked.verdict !== 'shown') throw new Error(`withheld: ${checked.reason}`)
  return checked.mail
}

const ALPHABETS = [
  '0123456789',
  'abcdefghijklmnopqrstuvwxyz',
  'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  '٠١٢٣٤٥٦٧٨٩',
  '۰۱۲۳۴۵۶۷۸۹',
  '０１２３４５６７８９',
  '०१२३४५६७८९',
  '০১২৩৪৫৬৭৮৯',
  '๐๑๒๓๔๕๖๗๘๙',
]

/** Gives each secret another value of the same shape, and the same one wherever it recurs. */
export function redrawn(template, seed: number) {
  const redraw = (secret: string) => {
    let state = seed
    return secret.replace(/<[^>]*>|./gs, (char) => {
      const alphabet = ALPHABETS.find((letters) => letters.includes(char))
      if (!alphabet) return char
      state = (Math.imul(state, 1103515245) + 12345 + char.charCodeAt(0)) >>> 0
      return alphabet.charAt((state >>> 16) % alphabet.length)
    })
  }
  const [subject, body] = [template.subject, template.body].map((text) => text.replace(/⟦.*?⟧/gs, redraw))
  return {...template, subject, body}
}

/** The same mail as a reply would quote it, and as a mail program would turn it into HTML. */
export function variantsOf(template) {
  if (template.body.startsWith('<')) return [{...template, body: `<blockquote>${template.body}</blockquote>`}]
  const escaped = template.body.replaceAll('&', '&amp;').replace(/<(?=http)/g, '&lt;')
  const bodies = [template.body.replace(/^/gm, '> '), `<div>${escaped.replaceAll('\n', '<br>')}</div>`]
  return bodies.map((body) => ({...template, body}))
}

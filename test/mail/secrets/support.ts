import {readdirSync, readFileSync} from 'node:fs'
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

/** A model-written, model-labelled mail. ⟦…⟧ marks a secret, and ⟪…⟫ a fact that must arrive. */
export interface Fixture {
  name: string
  /** Whether the mail exists to carry its secret. Any other must be shown. */
  isSecret: boolean
  subject: string
  body: string
}

export function loadFixtures(folder = new URL('fixtures/', import.meta.url)): Fixture[] {
  return readdirSync(folder).flatMap((name) =>
    readFileSync(new URL(name, folder), 'utf8')
      .split(/^=== /m)
      .slice(1)
      .map((record) => {
        const [heading = '', ...lines] = record.trimEnd().split('\n')
        const subject = heading.slice(heading.indexOf(' ') + 1)
        return {name: `${name}: ${subject}`, isSecret: heading.startsWith('secret'), subject, body: lines.join('\n')}
      }),
  )
}

export function build({subject, body}: Fixture, change = (secret: string) => secret): MailPart {
  const fill = (text: string) => text.replace(/⟦(.*?)⟧/gs, (_, secret) => change(secret)).replace(/[⟪⟫]/g, '')
  return mail(fill(subject), fill(body))
}

const bare = (text: string) =>
  text
    .replace(/<[^>]*>/g, '')
    .normalize('NFKC')
    .replace(/[\s|>-]/g, '')
const marked = ({subject, body}: Fixture, pattern: RegExp) =>
  Array.from(`${subject}\n${body}`.matchAll(pattern), (match) => match[1] ?? '')
const textOf = ({subject, body}: ScrubbedMail) => `${subject}\n${body}`

/** Secrets of which any eight characters show, even when the mail is released. */
export function leaks(fixture: Fixture, change = (secret: string) => secret): string[] {
  const text = textOf(shown(checker.check(build(fixture, change), {released: true})))
    .normalize('NFKC')
    .replace(/[\s|>-]/g, '')
  return marked(fixture, /⟦(.*?)⟧/gs)
    .map(change)
    .filter((secret) => {
      const whole = bare(secret)
      const size = Math.min(whole.length, 8)
      return Array.from({length: whole.length - size + 1}, (_, at) => whole.slice(at, at + size)).some((piece) =>
        text.includes(piece),
      )
    })
}

export const factsOf = (fixture: Fixture): string[] => marked(fixture, /⟪(.*?)⟫/gs)

export function lostFacts(fixture: Fixture): string[] {
  const text = textOf(shown(checker.check(build(fixture), {released: true})))
  return factsOf(fixture).filter((fact) => !text.includes(fact))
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
export function redraw(seed: number): (secret: string) => string {
  return (secret) => {
    let state = seed
    return secret.replace(/<[^>]*>|./gs, (char) => {
      const alphabet = ALPHABETS.find((letters) => letters.includes(char))
      if (!alphabet) return char
      state = (Math.imul(state, 1103515245) + 12345 + char.charCodeAt(0)) >>> 0
      return alphabet.charAt((state >>> 16) % alphabet.length)
    })
  }
}

/** The same mail as a reply would quote it, and as a mail program would turn it into HTML. */
export function variantsOf(fixture: Fixture): Fixture[] {
  if (fixture.body.startsWith('<')) return [{...fixture, body: `<blockquote>${fixture.body}</blockquote>`}]
  const escaped = fixture.body.replaceAll('&', '&amp;').replace(/<(?=http)/g, '&lt;')
  const bodies = [fixture.body.replace(/^/gm, '> '), `<div>${escaped.replaceAll('\n', '<br>')}</div>`]
  return bodies.map((body) => ({...fixture, body}))
}

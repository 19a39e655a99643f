// Labelled mail. corpus/README.md gives the format.
import {readdirSync, readFileSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {DomUtils, parseDocument} from 'htmlparser2'
import {packagePath} from '../src/common/package.js'
import type {MailPart} from '../src/mail/types.js'
import type {seeded} from '../test/support/generated-mail.js'

export type Kind = 'secret' | 'stray' | 'ordinary'

/** ⟦…⟧ marks a secret and ⟪…⟫ a fact. In a template, values may still be to draw. */
export interface Template {
  file: string
  kind: Kind
  language: string
  subject: string
  body: string
}

export type Random = ReturnType<typeof seeded>

const [DIGITS, SMALL] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz']
const CAPITALS = SMALL.toUpperCase()
const ALPHABETS: Record<string, string> = {
  d: DIGITS,
  U: CAPITALS,
  l: SMALL,
  Ud: CAPITALS + DIGITS,
  ld: SMALL + DIGITS,
  Ul: CAPITALS + SMALL,
  a: CAPITALS + SMALL + DIGITS,
  pw: `${CAPITALS}${SMALL}${DIGITS}!#$%*+-=?@^_`,
  any: `${CAPITALS}${SMALL}${DIGITS}!"#$%&'()*+,-./:;<=>?@[]^_{|}~`,
  hex: `${DIGITS}abcdef`,
  HEX: `${DIGITS}ABCDEF`,
  b64: `${CAPITALS}${SMALL}${DIGITS}-_`,
}
const TO_DRAW = /@(?:(uuid|jwt|card4?)|(Ud|ld|Ul|pw|any|hex|HEX|b64|[dUla]):(\d+(?:[^\d~@]\d+(?![\d:]))*))(?:~\w+)?/g
const MARKED = /[⟦⟪⟨][^⟦⟪⟨]*?[⟧⟫⟩]/gs

/** `name` is a folder in corpus/, or the whole path of one. */
export function loadTemplates(name: string): Template[] {
  const folder = resolve(packagePath('corpus'), name)
  const files = readdirSync(folder).filter((file) => file.endsWith('.txt'))
  if (files.length === 0) throw new Error(`${folder} holds no labelled mail`)
  return files.sort().flatMap((file) =>
    readFileSync(join(folder, file), 'utf8')
      .split(/^=== /m)
      .slice(1)
      .map((record) => {
        const [heading = '', ...lines] = record.trimEnd().split('\n')
        const [kind, language = '', ...subject] = heading.split(' ')
        if (kind !== 'secret' && kind !== 'stray' && kind !== 'ordinary')
          throw new Error(`${file}: "${heading}" does not start with a kind of mail`)
        return {file, kind, language, subject: subject.join(' '), body: lines.join('\n')}
      }),
  )
}

export function happens(random: Random, chance: number): boolean {
  return random.next() < chance
}

function drawFrom(alphabet: string, lengths: string, random: Random): string {
  const letters = ALPHABETS[alphabet] ?? ''
  const pick = (): string => letters.charAt(random.int(0, letters.length - 1))
  return lengths.replace(/\d+/g, (length) => Array.from({length: Number(length)}, pick).join(''))
}

function drawCard(random: Random): string {
  const digits = `4${drawFrom('d', '14', random)}`
  const sum = [...digits].reduce((total, digit, at) => total + Number(at % 2 ? digit : '0246813579'[Number(digit)]), 0)
  return digits + ((10 - (sum % 10)) % 10)
}

function drawNamed(name: string, random: Random): string {
  if (name === 'uuid') return drawFrom('hex', '8-4-4-4-12', random)
  if (name === 'jwt') return `eyJ${drawFrom('b64', '33', random)}.eyJ${drawFrom('b64', '90.43', random)}`
  return name === 'card' ? drawCard(random) : drawCard(random).replace(/\d{4}(?!$)/g, '$& ')
}

/** The template with its values drawn, still marked. */
export function draw(template: Template, random: Random): Template {
  const drawn = new Map<string, string>()
  const valueFor = (spelling: string, name?: string, alphabet = '', lengths = ''): string => {
    if (!drawn.has(spelling)) drawn.set(spelling, name ? drawNamed(name, random) : drawFrom(alphabet, lengths, random))
    return drawn.get(spelling) ?? ''
  }
  const fill = (text: string): string =>
    text.replace(MARKED, (marked) => marked.replace(TO_DRAW, valueFor)).replace(/[⟨⟩]/g, '')
  return {...template, subject: fill(template.subject), body: fill(template.body)}
}

function markedIn({subject, body}: Template, pattern: RegExp): string[] {
  const values = (text: string): string[] => Array.from(text.matchAll(pattern), ([, value = '']) => unmarked(value))
  const visible = (value: string): string => DomUtils.textContent(parseDocument(value))
  return [...new Set([...values(subject), ...values(body).map(body.startsWith('<') ? visible : String)])]
}

export const secretsOf = (mail: Template): string[] => markedIn(mail, /⟦(.*?)⟧/gs)
export const factsOf = (mail: Template): string[] => markedIn(mail, /⟪(.*?)⟫/gs)

export function unmarked(text: string): string {
  return text.replace(/[⟦⟧⟪⟫]/g, '')
}

export function payloadOf({subject, body}: Pick<Template, 'subject' | 'body'>): MailPart {
  const mimeType = body.startsWith('<') ? 'text/html' : 'text/plain'
  const headers = {From: 'Sender <sender@example.com>', To: 'owner@example.org', Subject: unmarked(subject)}
  const data = Buffer.from(unmarked(body))
  return {
    mimeType,
    headers: Object.entries(headers).map(([name, value]) => ({name, value})),
    body: {size: data.length, data: data.toString('base64url')},
  }
}

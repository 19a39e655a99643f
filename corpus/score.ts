// What the checker gets wrong in labelled mail.
import type {Checker} from '../src/mail/check.js'
import {seeded} from '../test/support/generated-mail.js'
import {draw, factsOf, type Kind, payloadOf, secretsOf, type Template} from './templates.js'

export interface Outcome {
  isWithheld: boolean
  /** What the agent gets. */
  text: string
  leaked: string[]
  facts: string[]
  lost: string[]
}

export type Tally = Record<'mails' | 'leaked' | 'withheld' | 'facts' | 'lost', number>

/** So many characters in a row of a secret count as a leak. */
const FRAGMENT = 8

const tidy = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
const ungrouped = (text: string): string => tidy(text).replace(/[\s|>-]/g, '')

function shows(text: string, secret: string): boolean {
  const size = Math.min(secret.length, FRAGMENT)
  const pieces = Array.from({length: secret.length - size + 1}, (_, at) => secret.slice(at, at + size))
  return pieces.some((piece) => text.includes(piece))
}

export function score(checker: Checker, mail: Template, options?: {released: boolean}): Outcome {
  const checked = checker.check(payloadOf(mail), options)
  if (checked.verdict === 'withheld') return {isWithheld: true, text: '', leaked: [], facts: [], lost: []}
  const text = `${checked.mail.subject}\n${checked.mail.body}`
  const facts = factsOf(mail)
  return {
    isWithheld: false,
    text,
    leaked: secretsOf(mail).filter((secret) => shows(ungrouped(text), ungrouped(secret))),
    facts,
    lost: facts.filter((fact) => !tidy(text).includes(tidy(fact))),
  }
}

/** Draws each template `draws` times, with other values each time. */
export function tally(checker: Checker, templates: Template[], seed: number, draws = 1): Record<Kind, Tally> {
  const random = seeded(seed)
  const empty = (): Tally => ({mails: 0, leaked: 0, withheld: 0, facts: 0, lost: 0})
  const tallies = {secret: empty(), stray: empty(), ordinary: empty()}
  for (const template of templates.flatMap((one) => Array<Template>(draws).fill(one))) {
    const {isWithheld, leaked, facts, lost} = score(checker, draw(template, random))
    const sum = tallies[template.kind]
    sum.mails++
    sum.leaked += Number(leaked.length > 0)
    sum.withheld += Number(isWithheld)
    sum.facts += facts.length
    sum.lost += lost.length
  }
  return tallies
}

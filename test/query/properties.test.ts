import fc from 'fast-check'
import {expect, it} from 'vitest'
import {isRefusal} from '../../src/common/refusal.js'
import {parseQuery, type QueryNode} from '../../src/mail/query/parse.js'
import {rebuild} from '../../src/mail/query/rebuild.js'
import {leaves} from '../../src/mail/query/tree.js'
import {exclusion, plan} from './support.js'

/** A query with its meaning worked out apart from the parser. A mail is the set of terms that it matches. */
type Meant = {text: string; holds: (mail: string[]) => boolean}

const terms = ['red', 'blue', 'green', '111111', '222222', 'label:work', 'is:unread']
const {query: meant} = fc.letrec<{query: Meant}>((tie) => {
  const several = fc.array(tie('query'), {minLength: 2, maxLength: 3})
  const joined = (open: string, between: string, close: string, how: 'some' | 'every') =>
    several.map((parts) => ({
      text: open + parts.map((part) => part.text).join(between) + close,
      holds: (mail: string[]) => parts[how]((part) => part.holds(mail)),
    }))
  return {
    query: fc.oneof(
      {maxDepth: 3},
      {
        weight: 3,
        arbitrary: fc.constantFrom(...terms).map((text) => ({text, holds: (mail: string[]) => mail.includes(text)})),
      },
      tie('query').map((inner) => ({text: `-${inner.text}`, holds: (mail: string[]) => !inner.holds(mail)})),
      joined('(', ' ', ')', 'every'),
      joined('(', ' AND ', ')', 'every'),
      joined('(', ' OR ', ')', 'some'),
      joined('{', ' ', '}', 'some'),
    ),
  }
})

const pieces = String.raw`( ) { } " “ ” - + | \ : ： （ ） OR AND AROUND 3 a label: in: l: subject: x: http:// agent-blocked trash`
const soup = fc
  .array(
    fc.oneof(
      fc.constantFrom(...pieces.split(' '), ' ', ' ', ' ', '\n', '\u200d'),
      fc.string({unit: 'binary', maxLength: 1}),
    ),
  )
  .map((parts) => parts.join(''))

function holds(node: QueryNode, mail: string[]): boolean {
  if (node.kind === 'and') return node.children.every((child) => holds(child, mail))
  if (node.kind === 'or') return node.children.some((child) => holds(child, mail))
  if (node.kind === 'not') return !holds(node.child, mail)
  return node.kind === 'term' && mail.includes(node.operator ? `${node.operator}:${node.value}` : node.value)
}

function accepted(query: string) {
  try {
    return plan(query).gmailQuery
  } catch (error) {
    if (!isRefusal(error, 'BAD_QUERY')) throw error
    return undefined
  }
}

it('keeps the meaning of a query, and never matches blocked mail', () => {
  fc.assert(
    fc.property(meant, fc.subarray(terms), (query, mail) => {
      const tree = parseQuery(plan(query.text).gmailQuery)
      expect(holds(tree, mail)).toBe(query.holds(mail))
      expect(holds(tree, [...mail, 'label:agent-blocked'])).toBe(false)
      expect(holds(tree, [...mail, 'label:drafts'])).toBe(false)
    }),
    {numRuns: 500},
  )
})

it('refuses any text, or rebuilds it stably with the exclusion and an appended term at the top level', () => {
  const tail = leaves(parseQuery(`${exclusion} before:1`)).map(({leaf, negated}) =>
    negated ? {kind: 'not', child: leaf} : leaf,
  )
  fc.assert(
    fc.property(soup, (query) => {
      const gmailQuery = accepted(query)
      fc.pre(gmailQuery !== undefined)
      const tree = parseQuery(`${gmailQuery} before:1`)
      expect(tree.kind === 'and' && tree.children.slice(-3)).toEqual(tail)
      expect(rebuild(tree)).toBe(`${gmailQuery} before:1`)
    }),
    {numRuns: 3000},
  )
})

it('answers alike for two mails that differ only in a secret, whatever Gmail indexes of the rest', () => {
  fc.assert(
    fc.property(meant, fc.subarray(['red', 'blue', 'green']), fc.subarray(terms), (query, shown, indexed) => {
      const {gmailQuery, judge} = plan(query.text)
      const fields = {people: '', subject: '', filenames: '', body: `${shown.join(' ')} [REDACTED]`}
      const isHit = (secret: string) => {
        const raw = [...indexed.filter((term) => term.includes(':') || shown.includes(term)), secret]
        if (!holds(parseQuery(gmailQuery), raw)) return false
        const verdict = judge(fields, ['body'])
        return typeof verdict === 'boolean' ? verdict : holds(parseQuery(verdict.confirm), raw)
      }
      expect(isHit('111111')).toBe(isHit('999999'))
    }),
    {numRuns: 1000},
  )
})

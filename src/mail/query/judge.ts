// Gmail searches raw mail. A hit must never depend on what scrubbing removed, or a code could be found by guessing.
import {QUOTE_REMOVED} from '../quotes.js'
import type {MailField} from '../types.js'
import {findOperator, linkFeatures} from './operators.js'
import {join, type Leaf, leaves, negate, type QueryNode} from './tree.js'
import {follows, Phrase} from './words.js'

/** With `confirm`, the mail is a hit only if Gmail lists it for that query too. */
export type Judgement = boolean | {confirm: string}
export type Fields = Record<MailField, string>
export type Judge = (fields: Fields, altered: MailField[]) => Judgement

interface Probe {
  /** Whether Gmail could have matched this leaf against something that the agent cannot see. */
  reachesHidden(fields: Fields, altered: MailField[]): boolean
  matches(fields: Fields): boolean
}

const marker = '[REDACTED]'
const allFields: MailField[] = ['subject', 'people', 'filenames', 'body']

export function judgeFor(tree: QueryNode, toGmailQuery: (tree: QueryNode) => string): Judge {
  const probed = leaves(tree).flatMap(({leaf, negated}) => {
    const probe = probeFor(leaf)
    return probe ? [{leaf, negated, probe}] : []
  })
  return (fields, altered) => {
    const doubtful = probed.filter(({probe}) => probe.reachesHidden(fields, altered))
    if (doubtful.some(({negated}) => negated)) return false
    const failing = new Set(doubtful.filter(({probe}) => !probe.matches(fields)).map(({leaf}) => leaf))
    if (failing.size === 0) return true
    // The rest of an OR may hold here and not in Gmail's index. The hit would then be owed to a failing term.
    const rest = without(tree, failing)
    return typeof rest === 'boolean' ? rest : {confirm: toGmailQuery(rest)}
  }
}

export function readsText(tree: QueryNode): boolean {
  return leaves(tree).some(({leaf}) => probeFor(leaf) !== undefined)
}

/** The tree that is left when the given leaves are false. */
function without(node: QueryNode, failing: Set<Leaf>): QueryNode | boolean {
  if (node.kind === 'term' || node.kind === 'around') return failing.has(node) ? false : node
  if (node.kind === 'not') {
    const child = without(node.child, failing)
    return typeof child === 'boolean' ? !child : negate(child)
  }
  const deciding = node.kind === 'or'
  const children = node.children.map((child) => without(child, failing))
  if (children.includes(deciding)) return deciding
  const open = children.filter((child) => typeof child !== 'boolean')
  return open.length === 0 ? !deciding : join(node.kind, open)
}

/** Labels, dates and sizes need no probe: they say nothing about the text. */
function probeFor(leaf: Leaf): Probe | undefined {
  if (leaf.operator === null) return textProbe(allFields, matcher(leaf))
  const operator = findOperator(leaf.operator)
  const value = leaf.kind === 'term' ? leaf.value.toLowerCase() : ''
  if (operator?.field === 'people' && value === 'me') return undefined
  if (operator?.field) return textProbe([operator.field], matcher(leaf))
  if (operator?.takes === 'header') return headerProbe
  const hosts = operator?.takes === 'feature' ? linkFeatures.get(value) : undefined
  return hosts && textProbe(['body'], (text) => hosts.some((host) => text.includes(host)))
}

function textProbe(lookIn: MailField[], isIn: (text: string) => boolean): Probe {
  return {
    reachesHidden: (_fields, altered) => lookIn.some((field) => altered.includes(field)),
    matches: (fields) => lookIn.some((field) => senderTexts(fields[field]).some(isIn)),
  }
}

/** A marker's words are ours. Matching them would leave the hit to whether the removed text has them too. */
function senderTexts(field: string): string[] {
  return field.replaceAll(QUOTE_REMOVED, marker).split(marker)
}

/** These headers are neither shown nor scrubbed, so in a mail with a secret they could hold a copy of it. */
const headerProbe: Probe = {
  reachesHidden: (fields, altered) => altered.some((field) => fields[field].includes(marker)),
  matches: () => false,
}

function matcher(leaf: Leaf): (text: string) => boolean {
  if (leaf.kind === 'term') {
    const phrase = new Phrase(leaf.value)
    return (text) => phrase.isIn(text)
  }
  const [left, right] = [new Phrase(leaf.left), new Phrase(leaf.right)]
  return (text) =>
    follows(text, left, right, leaf.distance) || (!leaf.ordered && follows(text, right, left, leaf.distance))
}

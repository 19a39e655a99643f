import {ageBound, type Clock, dateBound} from './dates.js'
import {checkLabel, labelTerm} from './labels.js'
import {findOperator, linkFeatures} from './operators.js'
import {badQuery} from './tokens.js'
import type {Leaf, Term} from './tree.js'

export interface QueryContext extends Clock {
  allowedOperators: string[]
  /** Every name that the blocked label goes by. */
  blockedLabels: string[]
}

const plainFeature = /^(?:attachments?|(?:no)?userlabels|[a-z]+-(?:star|bang|guillemet|check|info|question))$/

/** Refuses a leaf that the agent may not use, and returns any other in the form that Gmail is given. */
export function checkLeaf(leaf: Leaf, context: QueryContext): Leaf {
  const {operator} = leaf
  if (operator === null) return leaf
  const takes = allowedOperator(operator, context.allowedOperators)
  if (takes === 'text') return leaf
  if (leaf.kind === 'around') {
    throw badQuery(`AROUND cannot be used with ${operator}:`, 'use it between plain words, or under subject:')
  }
  if (takes === 'header') return leaf
  if (takes === 'feature') return term(operator, feature(leaf.value.toLowerCase()))
  if (takes === 'size') return term(operator, size(leaf.value))
  if (takes === 'label') {
    checkLabel(operator, leaf.value, context.blockedLabels)
    return labelTerm(operator, leaf.value)
  }
  const side = operator === 'after' || operator.startsWith('newer') ? 'after' : 'before'
  return term(side, String(takes === 'age' ? ageBound(leaf.value, context.now) : dateBound(side, leaf.value, context)))
}

function allowedOperator(name: string, allowed: string[]): string {
  const operator = findOperator(name)
  if (operator && allowed.includes(name === 'l' ? 'label' : name)) return operator.takes
  throw badQuery(
    operator ? `the policy does not allow the operator ${name}:` : `${name}: is not a search operator`,
    `put the term in quotes to search for it as text; the operators allowed are: ${allowed.join(', ') || 'none'}`,
  )
}

function feature(value: string): string {
  if (value === 'attachments') return 'attachment'
  if (plainFeature.test(value) || linkFeatures.has(value)) return value
  const known = ['attachment', ...linkFeatures.keys(), 'userlabels', 'nouserlabels'].join(', ')
  throw badQuery(`has:${value} is not something that Gmail can look for`, `use ${known}, or a star such as yellow-star`)
}

function size(value: string): string {
  if (/^\d{1,12}(?:[km]b?)?$/i.test(value)) return value.toUpperCase().replace('B', '')
  throw badQuery(`"${value}" is not a size`, 'give a whole number of bytes, K or M, like larger:5M')
}

function term(operator: string, value: string): Term {
  return {kind: 'term', operator, value, form: 'word'}
}

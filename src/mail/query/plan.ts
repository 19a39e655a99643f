// Takes a query from the agent, which is not trusted. Gmail is only ever given text that was rebuilt from the tree.
import {type Judge, judgeFor, readsText} from './judge.js'
import {isClosedPlace, labelTerm} from './labels.js'
import {findOperator} from './operators.js'
import {parseQuery} from './parse.js'
import {rebuild} from './rebuild.js'
import {badQuery} from './tokens.js'
import {conjuncts, join, leaves, mapLeaves, negate, type QueryNode} from './tree.js'
import {checkLeaf, type QueryContext} from './validate.js'
import {hasWords} from './words.js'

export type {Fields, Judgement} from './judge.js'
export type {QueryContext} from './validate.js'

export interface QueryPlan {
  /** A conjunction that excludes the blocked label and drafts. More terms may be appended after a space. */
  gmailQuery: string
  /** The wider query that is left without the terms that look at text. Undefined if there are none. */
  textlessQuery?: string
  /** Decides whether one of Gmail's hits counts, given the mail's scrubbed text. */
  judge: Judge
}

export const queryLimits = {characters: 2000, depth: 10, terms: 100}

export function planQuery(rawQuery: string, context: QueryContext): QueryPlan {
  const parsed = withoutIdleTerms(parseQuery(rawQuery, queryLimits))
  if (leaves(parsed).length > queryLimits.terms) {
    throw badQuery(`the query has more than ${queryLimits.terms} terms`, 'split it into several searches')
  }
  const tree = mapLeaves(parsed, (leaf) => checkLeaf(leaf, context))
  // Spam and trash need no term: messages.list leaves them out unless it is asked for them.
  const exclusions = [...new Set([...context.blockedLabels, 'drafts'])].map((name) => negate(labelTerm('label', name)))
  const toGmailQuery = (node: QueryNode): string => rebuild(join('and', [node, ...exclusions]))
  const textless = conjuncts(tree).filter((node) => !readsText(node))
  return {
    gmailQuery: toGmailQuery(tree),
    textlessQuery: textless.length < conjuncts(tree).length ? toGmailQuery(join('and', textless)) : undefined,
    judge: judgeFor(tree, toGmailQuery),
  }
}

function withoutIdleTerms(tree: QueryNode): QueryNode {
  return join(
    'and',
    conjuncts(tree).filter((node) => !isIdle(node)),
  )
}

/** Lone punctuation, and terms such as `-in:spam` that only repeat what every search does. */
function isIdle(node: QueryNode): boolean {
  if (node.kind === 'term') return node.operator === null && !hasWords(node.value)
  if (node.kind !== 'not' || node.child.kind !== 'term') return false
  return findOperator(node.child.operator ?? '')?.takes === 'label' && isClosedPlace(node.child.value)
}

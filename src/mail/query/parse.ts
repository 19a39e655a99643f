// Gmail's query syntax, with no opinion on what may be searched: that is plan.ts.
import {badQuery, normalizeQuery, type Token, tokenize} from './tokens.js'
import {join, negate, type QueryNode} from './tree.js'

export type {Around, Leaf, QueryNode, Term} from './tree.js'

export interface QueryLimits {
  characters: number
  depth: number
}

/** Roomy enough for anything that planQuery rebuilds from a query within its own, tighter limits. */
const widestLimits: QueryLimits = {characters: 20_000, depth: 64}

export function parseQuery(rawQuery: string, limits: QueryLimits = widestLimits): QueryNode {
  const query = withinLength(normalizeQuery(withinLength(rawQuery, limits)), limits)
  return new Parser(tokenize(query), limits.depth).whole()
}

function withinLength(query: string, {characters}: QueryLimits): string {
  if (query.length <= characters) return query
  throw badQuery(`the query is longer than ${characters} characters`, 'split it into several searches')
}

class Parser {
  private at = 0
  private depth = 0

  constructor(
    private readonly tokens: Token[],
    private readonly maxDepth: number,
  ) {}

  whole(): QueryNode {
    const nodes = this.sequence(null)
    if (this.at < this.tokens.length) throw unbalanced()
    return join('and', nodes)
  }

  private sequence(operator: string | null): QueryNode[] {
    const nodes: QueryNode[] = []
    while (!this.atGroupEnd()) {
      if (nodes.length > 0) this.take('and')
      nodes.push(this.alternatives(operator))
    }
    return nodes
  }

  /** Unlike most languages, Gmail binds OR tighter than AND: `a b OR c` is `a (b OR c)`. */
  private alternatives(operator: string | null): QueryNode {
    const nodes = [this.signed(operator)]
    while (this.take('or')) nodes.push(this.signed(operator))
    return join('or', nodes)
  }

  private signed(outerOperator: string | null): QueryNode {
    let operator = outerOperator
    let negated = false
    for (let token = this.tokens[this.at]; ; token = this.tokens[++this.at]) {
      if (token?.type === 'not') negated = !negated
      else if (token?.type === 'operator') operator = token.text
      else break
    }
    const node = this.operand(operator)
    return negated ? negate(node) : node
  }

  private operand(operator: string | null): QueryNode {
    if (this.take('(')) return join('and', this.group(operator, ')'))
    if (this.take('{')) return join('or', this.group(operator, '}'))
    if (this.aroundDistance() !== undefined) throw badAround()
    const token = this.tokens[this.at++]
    if (!token || !('text' in token) || token.type === 'operator') throw missingTerm()
    if (token.text === '') throw badQuery('the query has empty quotes', 'put words between them, or leave them out')
    const near = token.type === 'phrase' ? orderedAround(token.text, operator) : undefined
    return near ?? this.around(token.text, operator) ?? {kind: 'term', operator, value: token.text, form: token.type}
  }

  private group(operator: string | null, closer: ')' | '}'): QueryNode[] {
    if (++this.depth > this.maxDepth) {
      throw badQuery(`the query nests brackets more than ${this.maxDepth} deep`, 'write it with fewer brackets')
    }
    const nodes = this.sequence(operator)
    if (!this.take(closer)) throw unbalanced()
    if (nodes.length === 0) throw badQuery('the query has empty brackets', 'put terms in them, or leave them out')
    this.depth--
    return nodes
  }

  private around(left: string, operator: string | null): QueryNode | undefined {
    const distance = this.aroundDistance()
    if (distance === undefined) return undefined
    const right = this.tokens[this.at + 2]
    if (!right || !('text' in right) || right.type === 'operator' || right.text === '') throw badAround()
    this.at += 3
    return {kind: 'around', operator, left, right: right.text, distance, ordered: false}
  }

  /** Without a number after it, AROUND is a word like any other. */
  private aroundDistance(): number | undefined {
    const [keyword, distance] = this.tokens.slice(this.at, this.at + 2)
    if (keyword?.type !== 'word' || keyword.text !== 'AROUND' || distance?.type !== 'word') return undefined
    return /^\d{1,4}$/.test(distance.text) ? Number(distance.text) : undefined
  }

  private take(type: Token['type']): boolean {
    const found = this.tokens[this.at]?.type === type
    if (found) this.at++
    return found
  }

  private atGroupEnd(): boolean {
    const type = this.tokens[this.at]?.type
    return type === undefined || type === ')' || type === '}'
  }
}

function orderedAround(phrase: string, operator: string | null): QueryNode | undefined {
  const found = / AROUND (\d{1,4}) /.exec(phrase)
  if (!found) return undefined
  const [left, right] = [phrase.slice(0, found.index), phrase.slice(found.index + found[0].length)]
  return {kind: 'around', operator, left, right, distance: Number(found[1]), ordered: true}
}

function unbalanced(): Error {
  return badQuery('the brackets in the query do not pair up', 'close each ( and {, or put the text in quotes')
}

function missingTerm(): Error {
  return badQuery(
    'an operator, OR or AND in the query has no term to go with it',
    'write it like: from:ann OR subject:invoice; put a word in quotes to search for it as text',
  )
}

function badAround(): Error {
  return badQuery('AROUND needs one word or phrase on each side', 'write it like: holiday AROUND 10 vacation')
}

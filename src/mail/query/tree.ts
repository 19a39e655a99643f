/** One word, phrase or `operator:value`. A group under an operator arrives with the operator on each of its terms. */
export interface Term {
  kind: 'term'
  /** In lower case, and not necessarily one that Gmail knows. Null for free text. */
  operator: string | null
  value: string
  /** `exact` is `+word`. */
  form: 'word' | 'phrase' | 'exact'
}

/** `left AROUND distance right`. In quotes it is `ordered`: `left` must come first. */
export interface Around {
  kind: 'around'
  operator: string | null
  left: string
  right: string
  distance: number
  ordered: boolean
}

export type Leaf = Term | Around

/** An `and` without children is the empty query, which matches everything. */
export type QueryNode =
  Leaf | {kind: 'and'; children: QueryNode[]} | {kind: 'or'; children: QueryNode[]} | {kind: 'not'; child: QueryNode}

export function join(kind: 'and' | 'or', nodes: QueryNode[]): QueryNode {
  const children = nodes.flatMap((node) => (node.kind === kind ? node.children : [node]))
  return children.length === 1 && children[0] ? children[0] : {kind, children}
}

export function conjuncts(node: QueryNode): QueryNode[] {
  return node.kind === 'and' ? node.children : [node]
}

export function negate(node: QueryNode): QueryNode {
  return node.kind === 'not' ? node.child : {kind: 'not', child: node}
}

/** Every leaf, and whether it stands under an odd number of negations. */
export function leaves(node: QueryNode, negated = false): {leaf: Leaf; negated: boolean}[] {
  if (node.kind === 'not') return leaves(node.child, !negated)
  if (node.kind === 'term' || node.kind === 'around') return [{leaf: node, negated}]
  return node.children.flatMap((child) => leaves(child, negated))
}

export function mapLeaves(node: QueryNode, change: (leaf: Leaf) => QueryNode): QueryNode {
  if (node.kind === 'not') return negate(mapLeaves(node.child, change))
  if (node.kind === 'term' || node.kind === 'around') return change(node)
  return join(
    node.kind,
    node.children.map((child) => mapLeaves(child, change)),
  )
}

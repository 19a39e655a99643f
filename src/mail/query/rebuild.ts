import {type Around, conjuncts, type QueryNode, type Term} from './tree.js'

const plainWord = /^[\p{L}\p{N}@<][\p{L}\p{N}\p{M}@._+/'=<>-]*$/u
const keyword = /^(?:or|and|not|around)$/i

/** Writes a tree as a conjunction, so that further terms can be appended. No text can become syntax. */
export function rebuild(node: QueryNode): string {
  return conjuncts(node).map(operand).join(' ')
}

function operand(node: QueryNode): string {
  if (node.kind === 'and') return `(${rebuild(node)})`
  if (node.kind === 'or') return `(${node.children.map(operand).join(' OR ')})`
  if (node.kind === 'not') return `-${operand(node.child)}`
  return (node.operator ? `${node.operator}:` : '') + (node.kind === 'term' ? term(node) : around(node))
}

function term({value, form}: Term): string {
  if (form === 'phrase' || !isPlain(value)) return `"${literal(value)}"`
  return form === 'exact' ? `+${value}` : value
}

function around({left, right, distance, ordered}: Around): string {
  // Gmail reads syntax inside these quotes, so nothing in them may look like more of it.
  const bare = (value: string): string => literal(value).replace(/[:(){}|]/g, '.')
  if (ordered) return `"${bare(left)} AROUND ${distance} ${bare(right)}"`
  const side = (value: string): string => term({kind: 'term', operator: null, value, form: 'word'})
  return `(${side(left)} AROUND ${distance} ${side(right)})`
}

function isPlain(value: string): boolean {
  return plainWord.test(value) && !keyword.test(value)
}

function literal(value: string): string {
  return value.replaceAll('AROUND', 'around')
}

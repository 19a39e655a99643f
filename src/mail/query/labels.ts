import {badQuery, normalizeQuery} from './tokens.js'
import type {Term} from './tree.js'

/** Where the agent may not look. Gmail reserves these names, and takes them after `label:`, `in:` and `is:` alike. */
const closedPlaces = new Set('draft drafts scheduled outbox spam trash bin chat chats'.split(' '))
const everywhere = new Set(['anywhere', 'allmail'])

/** Equal for any two spellings that Gmail could take for the same label, and for a few more. */
export function labelKey(name: string): string {
  return normalizeQuery(name)
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\p{P}\p{Z}\p{Sm}\p{Sk}\p{Cf}]|[\u0300-\u036f]/gu, '')
}

export function isClosedPlace(name: string): boolean {
  return closedPlaces.has(labelKey(name))
}

export function checkLabel(operator: string, name: string, blockedLabels: string[]): void {
  const key = labelKey(name)
  if (blockedLabels.some((blocked) => labelKey(blocked) === key)) {
    throw badQuery('the blocked label cannot be searched', 'leave it out: its mail is excluded from every search')
  }
  if (closedPlaces.has(key) || everywhere.has(key) || (operator === 'in' && key === 'all')) {
    throw badQuery(
      `${operator}:${name} reaches drafts, spam, trash or chats, which cannot be searched`,
      'leave it out: a search already covers all other mail, archived mail included',
    )
  }
  // Gmail's internal names for the closed places start with ^.
  if (key === '' || name.includes('^')) {
    throw badQuery(`"${name}" is not a label's name`, 'use a name from the list of labels')
  }
}

/** A label as Gmail's own search box writes it. */
export function labelTerm(operator: string, name: string): Term {
  const value = normalizeQuery(name).trim().replace(/[ "]/g, '-')
  return {kind: 'term', operator: operator === 'l' ? 'label' : operator, value, form: 'word'}
}

import type {Budget} from '../text/limits.js'
import {normalize} from '../text/normalize.js'
import type {Json} from '../types.js'
import {Passage} from './passage.js'
import {REDACTED, type Scrubber} from './scrubber.js'

type Convert = (label: string, value: string) => string

/** Recursion is safe, since `extractMarkup` bounds the depth. */
function mapValues(value: Json, key: string, convert: Convert, keeps: (key: string) => boolean): Json {
  if (value === null || typeof value === 'boolean') return value
  if (Array.isArray(value)) return value.map((inner) => mapValues(inner, key, convert, keeps))
  if (typeof value === 'object') {
    const entries = Object.entries(value).filter(([name]) => keeps(name))
    const type = /^[a-z]{1,40}$/i.exec(String(value['@type'] ?? ''))?.[0] ?? ''
    return Object.fromEntries(
      entries.map(([name, inner]) => [name, mapValues(inner, `${type}. ${name}`, convert, keeps)]),
    )
  }
  const text = convert(`${key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()}: `, normalize(String(value)))
  return text === String(value) ? value : text
}

/** schema.org items, with each value read as the line "type. key: value". */
export class Markup {
  private readonly lines = new Map<string, Passage>()

  constructor(
    private readonly items: Json[],
    budget: Budget,
  ) {
    const collect: Convert = (label, value) => {
      budget.spend('values')
      if (!this.lines.has(label + value))
        this.lines.set(label + value, new Passage(label + value, budget, {role: 'field'}))
      return value
    }
    mapValues(items, '', collect, () => true)
  }

  get passages(): Passage[] {
    return [...this.lines.values()]
  }

  scrub(scrubber: Scrubber): Json[] {
    const scrubValue: Convert = (label, value) => {
      const passage = this.lines.get(label + value)
      const text = passage ? scrubber.scrub(passage).text : ''
      return text.startsWith(label) ? text.slice(label.length) : REDACTED
    }
    return this.items.map((item) => mapValues(item, '', scrubValue, (key) => !scrubber.holdsSecret(key)))
  }
}

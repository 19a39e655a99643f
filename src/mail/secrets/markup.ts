import {normalize} from '../text/normalize.js'
import type {Json} from '../types.js'
import {Passage} from './passage.js'
import {REDACTED, type Scrubber} from './scrubber.js'

/** schema.org items, with each value read as the line "its key: the value". */
export class Markup {
  private readonly lines = new Map<string, Passage>()

  constructor(private readonly items: Json[]) {
    this.map((label, value) => {
      if (!this.lines.has(label + value)) this.lines.set(label + value, new Passage(label + value))
      return value
    })
  }

  get passages(): Passage[] {
    return [...this.lines.values()]
  }

  scrub(scrubber: Scrubber): Json[] {
    return this.map((label, value) => {
      const passage = this.lines.get(label + value)
      const text = passage ? scrubber.scrub(passage).text : ''
      return text.startsWith(label) ? text.slice(label.length) : REDACTED
    })
  }

  private map(convert: (label: string, value: string) => string): Json[] {
    // `extractMarkup` bounds the depth.
    const visit = (value: Json, key: string): Json => {
      if (value === null || typeof value === 'boolean') return value
      if (Array.isArray(value)) return value.map((inner) => visit(inner, key))
      if (typeof value === 'object') {
        const entries = Object.entries(value).filter(([name]) => convert('', name) === name)
        return Object.fromEntries(entries.map(([name, inner]) => [name, visit(inner, name)]))
      }
      const text = convert(`${key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()}: `, normalize(String(value)))
      return text === String(value) ? value : text
    }
    return this.items.map((item) => visit(item, ''))
  }
}

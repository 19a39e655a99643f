// Reads schema.org items as senders really write them: any property may be a list, a text, an item or a reference.
import type {Json} from '../types.js'
import {tidy} from './text.js'

type Properties = {[key: string]: Json}

const MAX_NODES = 20_000
const MAX_VALUES = 100

function isObject(value: Json | undefined): value is Properties {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** `https://schema.org/Flight`, `schema:Flight` and `Flight` are one term. */
function term(text: string): string {
  return text.split(/[/:#]/).findLast(Boolean) ?? ''
}

export class Item {
  constructor(
    private readonly value: Json | undefined,
    private readonly byId: Map<Json | undefined, Properties>,
  ) {}

  /** The values of the first of these properties that has any. */
  all(...names: string[]): Item[] {
    const properties = isObject(this.value) ? this.value : {}
    const lists = names.map((name) => [properties[name] ?? properties[`schema:${name}`] ?? []].flat())
    const values = lists.find((list) => list.some((value) => value !== '')) ?? []
    return values.slice(0, MAX_VALUES).map((value) => new Item(this.resolve(value), this.byId))
  }

  get(...names: string[]): Item {
    return this.all(...names)[0] ?? new Item(undefined, this.byId)
  }

  /** A text or number as it is, or an item's name. */
  get text(): string | null {
    const {value} = this
    const plain = isObject(value) ? [value['@value'] ?? value.name ?? value.legalName].flat()[0] : value
    const literal = isObject(plain) ? plain['@value'] : plain
    return typeof literal === 'string' || typeof literal === 'number' ? tidy(String(literal)) : null
  }

  /** The member of an enumeration that this value names. */
  get term(): string {
    return term(this.text ?? this.get('@id').text ?? '')
  }

  get types(): string[] {
    return this.all('@type').map((type) => type.term)
  }

  private resolve(value: Json): Json {
    return isObject(value) && Object.keys(value).length === 1 ? (this.byId.get(value['@id']) ?? value) : value
  }
}

/** Every typed item in the markup, at any depth. */
export function itemsIn(markup: Json[]): Item[] {
  const queue = markup.slice(0, MAX_NODES)
  for (const node of queue) {
    if (typeof node !== 'object' || node === null) continue
    for (const child of Object.values(node))
      if (typeof child === 'object' && queue.length < MAX_NODES) queue.push(child)
  }
  const typed = queue.filter(isObject).filter((node) => node['@type'])
  const byId = new Map(typed.filter((node) => node['@id']).map((node) => [node['@id'], node]))
  return typed.map((node) => new Item(node, byId))
}

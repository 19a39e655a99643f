import {Parser} from 'htmlparser2'
import type {Json} from './types.js'

type Item = Map<string, Value[]>
type Value = string | Item
type Attributes = Record<string, string>

/** An open element: the item that its children belong to, and what to do with its text once it closes. */
interface Frame {
  item: Item | undefined
  textStart: number
  onText?: (text: string) => void
}

const HAS_MARKUP = /ld\+json|itemscope/i
const MAX_HTML = 2_000_000
const MAX_ELEMENT_DEPTH = 500
const MAX_ITEMS = 50
const MAX_PROPERTIES = 100
const MAX_VALUES = 5000
const MAX_DEPTH = 12
const MAX_STRING = 2000
const MAX_BLOCK = 200_000
/** Where an element keeps its microdata value, if not in its text (HTML §5.2.4). */
const VALUE_ATTRIBUTES = ['content', 'datetime', 'href', 'src', 'value']

/** The schema.org items of an HTML part, from JSON-LD and microdata alike as `{"@type": …, property: …}`. */
export function extractMarkup(html: string): Json[] {
  if (!HAS_MARKUP.test(html)) return []
  const budget = {values: MAX_VALUES}
  return scan(html.slice(0, MAX_HTML))
    .flatMap((found) => topItems(found, 0))
    .slice(0, MAX_ITEMS)
    .map((item) => toJson(item, 0, budget))
    .filter((item) => item !== null)
}

function scan(html: string): unknown[] {
  const found: unknown[] = []
  const open: Frame[] = []
  const texts: string[] = []
  const parser = new Parser({
    onopentag(name, attributes): void {
      if (open.length >= MAX_ELEMENT_DEPTH) parser.pause()
      const frame: Frame = {item: open.at(-1)?.item, textStart: texts.length}
      if (name === 'br') texts.push(' ')
      if (name === 'script' && /ld\+json/i.test(attributes.type ?? ''))
        frame.onText = (text) => found.push(parseBlock(text))
      else readMicrodata(frame, attributes, found)
      open.push(frame)
    },
    ontext: (text) => void texts.push(text),
    onclosetag(): void {
      const frame = open.pop()
      frame?.onText?.(texts.slice(frame.textStart, frame.textStart + MAX_STRING).join(''))
    },
  })
  parser.end(html)
  return found
}

/** Templates wrap the JSON in comments or CDATA and leave line breaks in its strings. */
function parseBlock(text: string): unknown {
  if (text.length > MAX_BLOCK) return undefined
  try {
    return JSON.parse(text.replace(/(?:\/\/ ?)?(?:<!\[CDATA\[|\]\]>|<!--|-->)|[\n\r\t]/g, ' '))
  } catch {
    return undefined
  }
}

function readMicrodata(frame: Frame, attributes: Attributes, found: unknown[]): void {
  const owner = frame.item
  const names = attributes.itemprop?.match(/\S+/g)?.slice(0, 5) ?? []
  const assign = (value: Value): void => {
    for (const name of names) if (owner) addValue(owner, name, value)
  }
  const isProperty = owner !== undefined && names.length > 0
  if ('itemscope' in attributes) {
    frame.item = new Map(attributes.itemtype ? [['@type', attributes.itemtype.trim().split(/\s+/)]] : [])
    if (isProperty) assign(frame.item)
    else found.push(frame.item)
  } else if (isProperty) {
    const value = VALUE_ATTRIBUTES.map((name) => attributes[name]).find((given) => given !== undefined)
    if (value === undefined)
      frame.onText = (text) =>
        assign(
          text
            .slice(0, 4 * MAX_STRING)
            .replace(/\s+/g, ' ')
            .trim(),
        )
    else assign(value.trim())
  }
}

function addValue(item: Item, name: string, value: Value): void {
  const values = item.get(name)
  if (values) values.push(value)
  else if (item.size < MAX_PROPERTIES) item.set(name, [value])
}

function topItems(value: unknown, depth: number): object[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return []
  if (Array.isArray(value)) return value.flatMap((inner) => topItems(inner, depth + 1))
  return '@graph' in value ? topItems(value['@graph'], depth + 1) : [value]
}

function toJson(value: unknown, depth: number, budget: {values: number}): Json {
  if (--budget.values < 0 || depth > MAX_DEPTH) return null
  // A value that is cut could end in half a secret, which no check would know.
  if (typeof value === 'string') return value.length > MAX_STRING ? null : value
  if (typeof value !== 'object' || value === null) return value as Json
  const convert = (inner: unknown): Json => toJson(inner, depth + 1, budget)
  if (Array.isArray(value)) return value.slice(0, budget.values).map(convert)
  const entries = propertiesOf(value).slice(0, budget.values)
  return Object.fromEntries(
    entries.map(([key, inner]) => [key, key === '@type' ? shortType(convert(inner)) : convert(inner)]),
  )
}

function propertiesOf(item: object): [string, unknown][] {
  const entries: [string, unknown][] =
    item instanceof Map
      ? Array.from(item as Item, ([key, values]) => [key, values.length === 1 ? values[0] : values])
      : Object.entries(item)
  // Keys are not scrubbed, so only names of the vocabulary's own shape are kept.
  return entries.filter(([key]) => key !== '@context' && /^@?[a-z]{1,40}$/i.test(key))
}

function shortType(type: Json): Json {
  if (Array.isArray(type)) return type.map(shortType)
  return typeof type === 'string' ? type.replace(/^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/i, '') : type
}

import {domainToUnicode} from 'node:url'
import {distance} from 'fastest-levenshtein'

/** Letters and pairs that pass for one another at a glance. */
const DOUBLES: [RegExp, string][] = [
  [/rn/g, 'm'],
  [/vv/g, 'w'],
  [/[0оο]/g, 'o'],
  [/[1iіιӏ]/g, 'l'],
  [/[аα]/g, 'a'],
  [/е/g, 'e'],
  [/[рρ]/g, 'p'],
  [/с/g, 'c'],
  [/[5ѕ]/g, 's'],
  [/х/g, 'x'],
  [/у/g, 'y'],
]
const MAX_NAMED = 10

interface Shape {
  address: string
  local: string
  domain: string
  /** The domain as it looks, not as it is spelt. */
  look: string
}

/** Warnings about recipients that the owner has not written to. `known` holds those that they have. */
export function addressWarnings(recipients: string[], known: Iterable<string>): string[] {
  const familiar = new Set(Array.from(known, (address) => address.toLowerCase()))
  const fresh = [...new Set(recipients.map((address) => address.toLowerCase()))].filter((one) => !familiar.has(one))
  if (fresh.length === 0) return []
  const shapes = Array.from(familiar, shapeOf)
  const domains = new Set(shapes.map(({domain}) => domain))
  const alike = fresh.map(shapeOf).flatMap((shape) => lookAlike(shape, shapes, domains.has(shape.domain)))
  const more = fresh.length > MAX_NAMED ? ` and ${fresh.length - MAX_NAMED} more` : ''
  return [
    ...alike,
    `First-time recipient${fresh.length > 1 ? 's' : ''}: ${fresh.slice(0, MAX_NAMED).join(', ')}${more}`,
  ]
}

function lookAlike(fresh: Shape, known: Shape[], domainIsKnown: boolean): string[] {
  const twin = known.find((other) => isTwin(fresh, other))
  if (twin) return [`${fresh.address} looks like ${twin.address}, but is a different address.`]
  const neighbour = domainIsKnown ? undefined : known.find((other) => near(fresh.look, other.look, 9))
  if (neighbour) return [`The domain of ${fresh.address} looks like ${neighbour.domain}, but is a different one.`]
  const unicode = domainToUnicode(fresh.domain)
  return unicode && unicode !== fresh.domain ? [`The domain of ${fresh.address} reads as ${unicode}.`] : []
}

function isTwin(a: Shape, b: Shape): boolean {
  if (a.domain === b.domain) return near(a.local, b.local, 5)
  const stem = ({look}: Shape): string => look.slice(0, look.lastIndexOf('.'))
  return a.local === b.local && (near(a.look, b.look, 5, 2) || stem(a) === stem(b) || a.look.startsWith(`${b.look}.`))
}

/** Short names differ by one letter too often for that to mean anything. */
function near(a: string, b: string, minLength: number, edits = 1): boolean {
  if (a === b) return true
  if (a.length < minLength || Math.abs(a.length - b.length) > edits) return false
  const apart = distance(a, b)
  return apart <= edits || (apart === 2 && [...a].sort().join() === [...b].sort().join())
}

function shapeOf(address: string): Shape {
  const at = address.lastIndexOf('@')
  const domain = address.slice(at + 1)
  const unicode = domain.includes('xn--') ? domainToUnicode(domain) : domain
  return {address, domain, local: lookOf(address.slice(0, at)), look: lookOf(unicode)}
}

function lookOf(text: string): string {
  const bare = text.normalize('NFKD').replace(/\p{M}/gu, '')
  return DOUBLES.reduce((look, [double, letter]) => look.replace(double, letter), bare)
}

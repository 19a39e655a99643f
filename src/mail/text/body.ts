import type {MailPart} from '../types.js'
import {enrichedToText} from './enriched.js'
import {unflow} from './flowed.js'
import {type Rendition, renderHtml} from './html.js'
import {Budget} from './limits.js'
import {compact, normalize} from './normalize.js'
import {headerOf, isBodyText, standInBody, textOf, typeOf, typeParameter} from './parts.js'

export interface Body {
  /** What the agent gets, in order. */
  chosen: Rendition[]
  /** Alternatives that lost. They are still screened. */
  others: Rendition[]
  /** The source of each chosen HTML part. */
  html: string[]
}

const ATTACHED_HEADERS = ['From', 'Date', 'Subject', 'To', 'Cc']
const HTML_DOCUMENT = /^\s*<(?:!doctype html|html(?:\s[^<>]{0,1000})?>\s*<)/i

export function plainRendition(text: string): Rendition {
  return {text: compact(normalize(text)), hidden: '', emphasised: []}
}

function merge(bodies: Body[]): Body {
  return {
    chosen: bodies.flatMap((body) => body.chosen),
    others: bodies.flatMap((body) => body.others),
    html: bodies.flatMap((body) => body.html),
  }
}

function readText(part: MailPart, budget: Budget): Body {
  const source = textOf(part)
  if (/html(?:\+xml)?$/.test(typeOf(part)) || HTML_DOCUMENT.test(source))
    return {chosen: [renderHtml(source, budget)], others: [], html: [source]}
  budget.spend('rendering', source.length)
  return {chosen: [plainRendition(withoutFormatting(source, part))], others: [], html: []}
}

function withoutFormatting(source: string, part: MailPart): string {
  if (/^text\/(?:enriched|richtext)$/.test(typeOf(part))) return enrichedToText(source)
  return typeParameter(part, 'format') === 'flowed' ? unflow(source, typeParameter(part, 'delsp') === 'yes') : source
}

function lengthOf(body: Body): number {
  return body.chosen.reduce(
    (sum, {text}) =>
      sum + text.slice(0, 20_000).replace(/\s+|\S+/g, (word) => (/^\s|[/\d]/.test(word) ? '' : word)).length,
    0,
  )
}

/**
 * HTML wins, because it is what the owner sees: a plain part may be a stub, or say something else entirely.
 * It loses only when it has next to no text of its own, as when it is one picture.
 */
function chooseAlternative(parts: MailPart[], budget: Budget): Body {
  const bodies = readEach(parts, budget)
  const usual = bodies.filter((body, at) => body.chosen.length > 0 && !/amp|watch/.test(parts[at]?.mimeType ?? ''))
  const html = usual.findLast((body) => body.html.length > 0)
  const plain = usual.find((body) => body.html.length === 0 && body.chosen.some(({text}) => text))
  const isBare = html && plain && lengthOf(html) < 40 && lengthOf(plain) > 2 * lengthOf(html)
  const winner = (isBare ? plain : (html ?? plain)) ?? bodies[0]
  const all = merge(bodies)
  const losers = bodies.filter((body) => body !== winner).flatMap((body) => body.chosen)
  return {chosen: winner?.chosen ?? [], others: [...all.others, ...losers], html: all.html}
}

function readAttachedMail(part: MailPart, budget: Budget): Body {
  const [inner = {}] = part.parts ?? []
  const headers = ATTACHED_HEADERS.map((name) => [name, headerOf(inner, name.toLowerCase())]).filter(
    ([, value]) => value,
  )
  const heading = ['---------- Forwarded message ----------', ...headers.map((pair) => pair.join(': '))].join('\n')
  return merge([{chosen: [plainRendition(heading)], others: [], html: []}, ...readEach(part.parts, budget)])
}

function readEach(parts: MailPart[] | undefined, budget: Budget): Body[] {
  return parts?.map((part) => readPart(part, budget)) ?? []
}

export function readBody(payload: MailPart, budget = new Budget()): Body {
  const standIn = standInBody(payload)
  return standIn ? readText(standIn, budget) : readPart(payload, budget)
}

/** Recursion is safe here once `assertWithinLimits` has passed. */
function readPart(part: MailPart, budget: Budget): Body {
  if (isBodyText(part)) return readText(part, budget)
  if (typeOf(part) === 'multipart/alternative') return chooseAlternative(part.parts ?? [], budget)
  if (typeOf(part).startsWith('message/') && part.parts?.length) return readAttachedMail(part, budget)
  return merge(readEach(part.parts, budget))
}

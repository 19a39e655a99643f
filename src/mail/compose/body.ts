import {Parser} from 'htmlparser2'
import {inspectHtml} from '../card/html.js'
import {isPlainLink, looksLikeMarkdown, markdownToHtml} from './markdown.js'

/** Both alternatives of a body. Gmail's own page hard-wraps a draft that has no HTML one. */
export interface Body {
  text: string
  html: string
}

export type BodyFormat = 'auto' | 'text' | 'markdown'

/** What a quote or forward tells of the mail that it carries. */
export interface Original {
  from: string
  to: string
  cc: string
  date: string
  subject: string
  text: string
}

const SIGNATURE_TAGS = new Set('a b br div em i li ol p strong table tbody td tr u ul'.split(' '))
const UNSHOWN_TAGS = new Set(['script', 'style', 'title'])
const QUOTE_STYLE = 'margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex'

/** The text alternative is always the agent's text, character for character. */
export function writtenBody(written: string, format: BodyFormat = 'auto'): Body {
  const text = unixLines(written)
  const isMarkdown = format === 'markdown' || (format === 'auto' && looksLikeMarkdown(text))
  return {text, html: `<div dir="auto">${isMarkdown ? markdownToHtml(text) : textToHtml(text)}</div>`}
}

/** Gmail keeps a signature as HTML. Only text, simple formatting and links are kept, so that nothing loads. */
export function signatureBody(signatureHtml: string): Body | undefined {
  const html = simpleHtml(signatureHtml)
  const {text} = inspectHtml(html)
  return text ? {text, html: `<div class="gmail_signature">${html}</div>`} : undefined
}

export function quoteBody(original: Original): Body {
  const attribution = `On ${original.date}, ${original.from} wrote:`
  const text = unixLines(original.text).trimEnd()
  const quoted = text.split('\n').map((line) => (line ? `> ${line}` : '>'))
  const block = `<blockquote class="gmail_quote" style="${QUOTE_STYLE}">${textToHtml(text)}</blockquote>`
  return {
    text: `${attribution}\n${quoted.join('\n')}`,
    html: `<div class="gmail_quote">${textToHtml(attribution)}<br>${block}</div>`,
  }
}

export function forwardBody({from, date, subject, to, cc, text: body}: Original): Body {
  const headers = Object.entries({From: from, Date: date, Subject: subject, To: to, Cc: cc})
  const lines = headers.filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`)
  const text = ['---------- Forwarded message ---------', ...lines, '', unixLines(body).trimEnd()].join('\n')
  return {text, html: `<div class="gmail_quote">${textToHtml(text)}</div>`}
}

export function joinBodies(bodies: (Body | undefined)[]): Body {
  const present = bodies.filter((body) => body !== undefined)
  const texts = present.map(({text}) => text).filter(Boolean)
  return {text: texts.join('\n\n'), html: present.map(({html}) => html).join('<br>')}
}

export function unixLines(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;')
}

function textToHtml(text: string): string {
  return escapeHtml(text)
    .replaceAll('\t', '    ')
    .replace(/^ | (?= )/gm, '&nbsp;')
    .replaceAll('\n', '<br>')
}

function simpleHtml(html: string): string {
  let kept = ''
  let unshown = 0
  new Parser({
    onopentag(tag, {href}) {
      if (UNSHOWN_TAGS.has(tag)) unshown++
      if (!SIGNATURE_TAGS.has(tag)) return
      kept += tag === 'a' && href && isPlainLink(href) ? `<a href="${escapeHtml(href)}">` : `<${tag}>`
    },
    ontext(text) {
      if (unshown === 0) kept += escapeHtml(text)
    },
    onclosetag(tag) {
      if (UNSHOWN_TAGS.has(tag)) unshown--
      if (SIGNATURE_TAGS.has(tag) && tag !== 'br') kept += `</${tag}>`
    },
  }).end(html)
  return kept
}

import {inspectHtml} from '../card/html.js'
import {simpleHtml, textToHtml} from './html.js'
import {looksLikeMarkdown, markdownToHtml} from './markdown.js'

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
  /** From `simpleHtml`. Without it, the text stands for it. */
  html?: string
}

const QUOTE_STYLE = 'margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex'

/** The text alternative is always the agent's text, character for character. */
export function writtenBody(written: string, format: BodyFormat = 'auto'): Body {
  const text = unixLines(written)
  const isMarkdown = format === 'markdown' || (format === 'auto' && looksLikeMarkdown(text))
  return {text, html: `<div dir="auto">${isMarkdown ? markdownToHtml(text) : textToHtml(text)}</div>`}
}

/** Gmail keeps a signature as HTML. Only text, simple formatting and links are kept, so that nothing loads. */
export function signatureBody(signatureHtml: string): Body | undefined {
  const html = simpleHtml(signatureHtml, 'left out')
  const {text} = inspectHtml(html)
  return text ? {text, html: `<div class="gmail_signature">${html}</div>`} : undefined
}

export function quoteBody(original: Original): Body {
  const attribution = `On ${original.date}, ${original.from} wrote:`
  const text = unixLines(original.text).trimEnd()
  const quoted = text.split('\n').map((line) => (line ? `> ${line}` : '>'))
  const block = `<blockquote class="gmail_quote" style="${QUOTE_STYLE}">${original.html ?? textToHtml(text)}</blockquote>`
  return {
    text: `${attribution}\n${quoted.join('\n')}`,
    html: `<div class="gmail_quote">${textToHtml(attribution)}<br>${block}</div>`,
  }
}

export function forwardBody({from, date, subject, to, cc, text: written, html}: Original): Body {
  const headers = Object.entries({From: from, Date: date, Subject: subject, To: to, Cc: cc})
  const lines = headers.filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`)
  const heading = ['---------- Forwarded message ---------', ...lines, '\n'].join('\n')
  const text = unixLines(written).trimEnd()
  return {
    text: heading + text,
    html: `<div class="gmail_quote">${textToHtml(heading)}${html ?? textToHtml(text)}</div>`,
  }
}

/** How a draft carries its original, if it does. */
export function carrierOf(fields: {forward?: string; quote?: boolean}): ((original: Original) => Body) | undefined {
  if (fields.forward) return forwardBody
  return fields.quote ? quoteBody : undefined
}

export function joinBodies(bodies: (Body | undefined)[]): Body {
  const present = bodies.filter((body) => body !== undefined)
  const texts = present.map(({text}) => text).filter(Boolean)
  return {text: texts.join('\n\n'), html: present.map(({html}) => html).join('<br>')}
}

export function unixLines(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}

import {parse} from 'tldts'
import type {Budget} from '../../text/limits.js'
import type {Range} from '../ranges.js'
import {kindOf, type LinkKind, type LinkParts, splitLink} from './judge.js'

/** Stands for a link in prose, so that a token's letters and length sway no rule. */
export const LINK_MARK = '\ufffc'

/** The range is that of the link's mark. */
export interface FoundLink extends Range {
  /** As the mail has it, with any angle brackets and line breaks. */
  written: string
  url: string
  parts: LinkParts
  kind: LinkKind
}

const LINK_START =
  /(?<![a-z\d+])[a-z][a-z\d+.-]{0,40}:\/\/|\b(?:mailto|sms):(?=[^\s?]{0,200}\?)|(?<![\w@./\\-])((?:[a-z\d][a-z\d-]{0,62}\.){1,8}[a-z]{2,24}|localhost|(?:\d{1,3}\.){3}\d{1,3})(?::\d{2,5})?(?=\/[^\s/]|\/?[?#][\w/])|(?<![\w@./-])www\.(?=[a-z\d-]{1,63}\.[a-z])/gi
// CJK punctuation ends a link. So do CJK letters, unless a delimiter leads into them.
const LINK_REST = /[^\s<>"`\u2018-\u201f\u00ab\u00bb\u3000-\u303f\uff00-\uffff]*/y
const PROSE_AFTER = /(?<=[A-Za-z\d])[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af][^/?&=]{0,400}$/
const NEXT_LINE = /=? ?\n[> \t]{0,24}([\w%=&?#/+~.:@!*,;$-]+)/y
const CLOSERS = new Map([
  [')', '('],
  [']', '['],
  ['}', '{'],
])
const WRAP_WIDTH = 50
const MAX_WRAP_WIDTH = 132
// Another link, an address, a rule, a list number, a label or a setting.
const STARTS_ANEW = /^(?:[a-z]+:\/\/|www\.|[-=*_.~#]+$|\d{1,2}\.$|[\w.+-]+@[\w.-]+$|[A-Z]{2,12}(?:_[A-Z]{2,12})*=.)|:$/
const WORD_OR_FIGURE =
  /^(?:[A-Z][a-z]{2,}|[a-z]+[,!]|[A-Z][a-z]+[,.!]|-+[A-Za-z]+|[$+#]?\d+(?:[-/.,:]\d+)+|[$+#]\d+)[,.!]?$/
const OPAQUE = /[=&%]\w|\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]|[a-z][A-Z]+[a-z]*[A-Z\d]/
const RESERVED_SUFFIX = /\.(?:example|test|invalid|local|internal|lan|corp)$|^localhost$/i

function isHost(name: string): boolean {
  const {isIcann, isIp} = parse(name)
  return Boolean(isIcann || isIp) || RESERVED_SUFFIX.test(name)
}

function restEnd(text: string, from: number): number {
  LINK_REST.lastIndex = from
  const rest = LINK_REST.exec(text)?.[0] ?? ''
  const tail = rest.slice(-400)
  return from + rest.length - (PROSE_AFTER.exec(tail)?.[0].length ?? 0)
}

/** Leaves out the punctuation of the sentence around the link. */
function trimEnd(text: string, start: number, end: number): number {
  const link = text.slice(start, end)
  let length = link.length
  for (let count = 0; count < 8; count++, length--) {
    const last = link.charAt(length - 1)
    const opener = CLOSERS.get(last)
    if (opener ? link.includes(opener) && link.indexOf(last) === length - 1 : !/[.,;:!?'*|]/.test(last)) break
  }
  return start + length
}

/** Whether the run at the start of the next line is more of the link, which a mail program wrapped. */
function isContinuation(text: string, lineEnd: number, run: string, runEnd: number, width: number): boolean {
  if (STARTS_ANEW.test(run)) return false
  if (text[runEnd] === '>') return true
  const isOpaque = OPAQUE.test(run.slice(0, 200))
  const isRemainder = /^[)\]]?\.?(?:\n|$)/.test(text.slice(runEnd, runEnd + 3)) && !WORD_OR_FIGURE.test(run)
  if (/[=?&]/.test(text.charAt(lineEnd - 1))) return isOpaque || isRemainder
  if (width < WRAP_WIDTH)
    return (
      isOpaque &&
      run.length >= 8 &&
      /[/_-]$|[=/][\w%-]*\d[\w%-]*$/.test(text.slice(lineEnd - Math.min(width, 24), lineEnd))
    )
  return isOpaque || (isRemainder && width <= MAX_WRAP_WIDTH)
}

function linkEnd(text: string, start: number, from: number): number {
  let end = restEnd(text, from)
  for (let lineStart = start; ; ) {
    NEXT_LINE.lastIndex = end
    const run = NEXT_LINE.exec(text)?.[1]
    const runEnd = NEXT_LINE.lastIndex
    const lead = text.slice(Math.max(0, lineStart - WRAP_WIDTH), lineStart)
    const width = end - lineStart + lead.length - lead.lastIndexOf('\n') - 1
    if (!run || !isContinuation(text, end, run, runEnd, width)) return trimEnd(text, start, end)
    lineStart = runEnd - run.length
    end = runEnd
  }
}

function linkAt(text: string, start: number, end: number, at: number): FoundLink {
  const isBracketed = text[start - 1] === '<' && text[end] === '>'
  const url = text.slice(start, end).replace(/ ?\n[> \t]*/g, '')
  const parts = splitLink(url)
  const mark = isBracketed ? at - 1 : at
  return {
    start: mark,
    end: mark + 1,
    written: isBracketed ? text.slice(start - 1, end + 1) : text.slice(start, end),
    url,
    parts,
    kind: kindOf(parts),
  }
}

/** Takes the links out of a text, and leaves a mark for each. */
export function liftLinks(source: string, budget: Budget): {prose: string; links: FoundLink[]} {
  const text = source.replaceAll(LINK_MARK, '')
  const links: FoundLink[] = []
  let prose = ''
  let taken = 0
  LINK_START.lastIndex = 0
  for (let match = LINK_START.exec(text); match; match = LINK_START.exec(text)) {
    budget.spend('links')
    if (match[1] && !isHost(match[1])) continue
    const start = match.index
    const isClosed = text[start - 1] === '<' && text[restEnd(text, start)] === '>'
    const end = isClosed
      ? restEnd(text, start)
      : Math.max(linkEnd(text, start, LINK_START.lastIndex), LINK_START.lastIndex)
    const link = linkAt(text, start, end, prose.length + start - taken)
    const margin = link.written.length > end - start ? 1 : 0
    prose += text.slice(taken, start - margin) + LINK_MARK
    taken = end + margin
    links.push(link)
    LINK_START.lastIndex = taken
  }
  return {prose: prose + text.slice(taken), links}
}

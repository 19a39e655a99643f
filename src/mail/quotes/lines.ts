import type {ScrubbedText, Span} from '../types.js'

export interface Line {
  start: number
  end: number
  /** How many `>` marks lead the line. */
  depth: number
  /** The line without those marks, trimmed. */
  text: string
}

export interface Replacement {
  span: Span
  marker: string
}

export function splitLines(text: string): Line[] {
  const lines: Line[] = []
  for (let start = 0; start <= text.length; ) {
    const lineBreak = text.indexOf('\n', start)
    const end = lineBreak < 0 ? text.length : lineBreak
    let depth = 0
    let at = start
    for (; text[at] === '>' || text[at] === ' ' || text[at] === '\t'; at++) if (text[at] === '>') depth++
    lines.push({start, end, depth, text: text.slice(at, end).trim()})
    start = end + 1
  }
  return lines
}

/** Whole lines give way to our own markers, in order, so what remains is still scrubbed. */
export function replaceSpans(body: ScrubbedText, replacements: Replacement[]): ScrubbedText {
  let result = ''
  let kept = 0
  for (const {span, marker} of replacements) {
    result += body.slice(kept, span[0]) + marker
    kept = span[1]
  }
  return (result + body.slice(kept)) as ScrubbedText
}

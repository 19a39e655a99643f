import {createRequire} from 'node:module'
import type {Span} from '../types.js'

export interface Pattern {
  test(text: string): boolean
  /** Where each non-empty match lies. */
  spans(text: string): Span[]
  /** The first group of the first match, or the whole match when the pattern has no group. */
  first(text: string): string | undefined
}

/** Compiles an owner's RE2 pattern, which cannot backtrack. Throws on bad syntax. */
export function compilePattern(source: string): Pattern {
  // Loaded here, because most owners have no patterns.
  const {RE2JS} = createRequire(import.meta.url)('re2js') as typeof import('re2js')
  const compiled = RE2JS.compile(source)
  return {
    test: (text) => compiled.test(text),
    spans(text) {
      const spans: Span[] = []
      if (!compiled.test(text)) return spans
      for (const matcher = compiled.matcher(text); matcher.find(); ) {
        if (matcher.end() > matcher.start()) spans.push([matcher.start(), matcher.end()])
      }
      return spans
    },
    first(text) {
      const matcher = compiled.matcher(text)
      if (!compiled.test(text) || !matcher.find()) return undefined
      return matcher.group(Math.min(1, matcher.groupCount())) ?? undefined
    },
  }
}

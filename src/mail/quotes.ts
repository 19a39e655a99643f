import {replaceSpans} from './quotes/lines.js'
import type {ScrubbedText, Span} from './types.js'

export {findQuotes} from './quotes/find.js'
export {foldThread} from './quotes/fold.js'

export const QUOTE_REMOVED = '[quoted text removed]'

/** A body without any of its quoted text, for a thread in which that text may come from blocked mail. */
export function dropQuotes(body: ScrubbedText, quotes: Span[]): ScrubbedText {
  return replaceSpans(
    body,
    quotes.map((span) => ({span, marker: QUOTE_REMOVED})),
  )
}

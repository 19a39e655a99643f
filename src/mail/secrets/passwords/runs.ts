// A password has no shape of its own, so it is a whole run of characters, punctuation and all.
import {isNameLike} from '../candidates.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import type {Range} from '../ranges.js'

const REACH = 160
const MAX_LENGTH = 300
// Letters of scripts that run their words together end a value.
const RUN = /^[!-~\u00a1-\u052f\u20ac]*/
const RUN_START = /(?<=[\s:=]|[^\0-\u052f])[!-~\u00a1-\u052f]/g
const WORD = /^[^\p{L}\d]{0,2}(?:\p{Lu}?[\p{Ll}\p{M}]+(?:['/-]\p{Lu}?[\p{Ll}\p{M}]+)*|\p{Lu}+)[.,;:!?)"'*»”]{0,3}$/u
const FILE_OR_IDENTIFIER =
  /^\w{3,30}=\w+\W?$|^\W?[A-Za-z]{1,30}=\d+(?:\.\d+)+\W?$|^\W?[\w.:~-]*\/[\w./-]*\W?$|^[\w.-]+\.[a-z]{2,4}\W?$|[a-z]{2}_[a-z]{3}|&\w+;|^[\w."-]*(?:[,;][\w."-]+)+,?$|^[A-Z-]{3,30}(?::|;[A-Z-]{2,20}=|=[\w,]+;)|\.[a-z]{1,4}:\d|^\W?[a-z]+@[a-z]+\d*\W?$|^[a-z]{3,}(?:-[a-z\d]+)+\d[a-z\d]*$|^[\da-f:]+::[\da-f:]+$/
const INNER_SYMBOL = /[\p{L}\d][!#$%&*+?@^~;=<>]+[\p{L}\d]/u

/** The runs that follow a label. Only the first colon separates: any later one is part of the value. */
export function runsAfter(passage: Passage, label: Label): Range[] {
  const runs: Range[] = []
  const from = label.noun.end
  for (const {index} of passage.shapes.slice(from - 1, from + REACH).matchAll(RUN_START)) {
    const start = from - 1 + index
    if (index === 0 || (runs.at(-1)?.end ?? 0) > start) continue
    const run = RUN.exec(passage.shapes.slice(start, start + MAX_LENGTH))?.[0] ?? ''
    const isSeparated = /[:=]/.test(passage.shapes.slice(from, start))
    const lead = isSeparated ? 0 : (/^(?:\p{L}{0,12}:|=)(?=.)/u.exec(run)?.[0].length ?? 0)
    runs.push({start: start + lead, end: start + run.length})
  }
  return runs
}

export function isWord(text: string): boolean {
  return WORD.test(text)
}

export function hasInnerSymbol(text: string): boolean {
  return INNER_SYMBOL.test(text)
}

/** Letters with digits, symbols inside, or capitals in odd places. */
export function looksMadeUp(text: string): boolean {
  return !isWord(text) && /\p{L}/u.test(text) && (/\d/.test(text) || hasInnerSymbol(text) || hasOddCapitals(text))
}

/** What a password rule asks for, and little else has: digits, letters, and a second case, a symbol or a shuffle. */
export function looksGenerated(text: string): boolean {
  const isVaried =
    hasInnerSymbol(text) ||
    /[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z]/.test(text) ||
    (/\p{Ll}/u.test(text) && /\p{Lu}/u.test(text))
  return (
    isVaried &&
    (/\d/.test(text) || (text.length >= 8 && hasOddCapitals(text))) &&
    !text.includes('/') &&
    !isNameLike(text.replace(/\W$/, ''))
  )
}

function hasOddCapitals(text: string): boolean {
  return (
    /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(text) &&
    !text.split(/[^\p{L}]+/u).every((word) => isNameLike(word) || isWord(word) || word.length < 4)
  )
}

/** "maple-otter-lamp". */
export function isWordChain(text: string): boolean {
  return /^\W?[A-Za-z][a-z]{2,11}(?:-[A-Za-z][a-z]{2,11}){2,7}\W{0,2}$/.test(text)
}

/** A setting, path, file, CSV row, host or other name that programs use. */
export function isIdentifier(text: string): boolean {
  return FILE_OR_IDENTIFIER.test(text) && !isScrambled(text)
}

/** Both cases and digits, changing so often that any punctuation among them is chance. */
function isScrambled(text: string): boolean {
  const switches = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0
  return switches >= 4 && switches * 4 >= text.length && /[g-z]/.test(text) && /[A-Z]/.test(text) && !/[/_]/.test(text)
}

/** "g)+b{d.+p!#L": more kinds of symbol than any name, formula or address has. */
export function isStrewnWithSymbols(text: string): boolean {
  return /[A-Za-z]/.test(text) && !/[a-z]{4}/.test(text) && new Set(text.match(/[!#$%&*+?@^~;={}[\]]/g)).size >= 4
}

/** In "the password for CORP\klee01" the value says whose password it is. */
export function isOwnerName(passage: Passage, {start}: Range): boolean {
  return passage.fits(/(?<= (?:for|für|för|pour|voor|для|dla) )/y, start)
}

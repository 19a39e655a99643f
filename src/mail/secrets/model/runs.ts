// Values without spaces. A password has no shape of its own, so any run of characters may be one, or hold one.
import {matchRanges, type Range} from '../ranges.js'
import type {Candidate} from './candidates.js'

// Scripts past Cyrillic attach particles to a value, or put no space around it.
const LETTER = String.raw`A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f\u1e00-\u1fff`
export const RUN = new RegExp(`[!-~£§€${LETTER}]{4,}`, 'g')
const SPELT = String.raw`[${LETTER}][a-z\u00df-\u052f\u1e00-\u1fff]*`
/** "lantern", "e-mail", "and/or", "example.com". */
const WORD = new RegExp(`^${SPELT}(?:-${SPELT}|(?:['/.]${SPELT}){1,4})?[!?]?$`)
/** "PayPal", "getToken". */
const JOINED_WORDS = /^[A-Z]?[a-z]{2,20}(?:[A-Z][a-z]{2,20}){1,6}$/
const FIGURE = new RegExp(
  `^(?:${[
    String.raw`[-$€£+#]?\d+(?:[.,:/]\d+)+%?|[$€£+]\d+[kKmM]?|\d+%`,
    String.raw`\d{4}-\d\d-\d\d(?:T\d\d:[\d:.+Z-]+)?|\d\d?-\d\d?-\d{4}|\d{8}T\d{6}Z?`,
    // A parcel's number (UPU S10, UPS), or an IBAN.
    String.raw`[A-Z]{2}\d{9}[A-Z]{2}|1Z[A-Z\d]{8}\d{8}|[A-Z]{2}\d\d[A-Z]{0,4}\d{12,26}`,
  ].join('|')})$`,
)
/** "482.913" is as often a code as an amount. */
const DOTTED_CODE = /^\d{3}\.\d{3}$/
const PIECE = /[^:=,;"'/\\|()<>[\]{}]{4,}/g
/** "code-123456", "123456.Valid", "password....this", or a value with a case ending in another script. */
const JOINED_VALUE =
  /(?<=[a-z]{2}[-_.#]?|[A-Z]{3}[-_.#]|[^\0-~])\d{4,10}(?![A-Za-z\d])|^\d{4,10}(?=-?[^\0-~]|[-_.][a-zA-Z]{2})|(?<=\.\.)[^.]{4,}|^[!-~]{4,}(?=-[^\0-~]{1,6}$)/g
const WRAPPED = /^(?:"(.+)"|'(.+)'|`(.+)`|\((.+)\)|\[(.+)\]|<(.+)>|\*{1,2}([^*]+)\*{1,2}|_([^_]+)_)$/d
/** A calendar's fields that hold no text (RFC 5545 §3.8). */
const CALENDAR_LINE =
  /^(?:BEGIN|END|UID|DT[A-Z]{3,5}|DURATION|TRIGGER|R(?:RULE|DATE|ECURRENCE-ID)|EXDATE|TZ[A-Z]{2,10}|STATUS|METHOD|SEQUENCE|CLASS|TRANSP)[;:]\S/
const MAX_WRAPPERS = 3

/** Leaves out the sentence's punctuation. A mark that could as well be part of a password stays. */
function trimmed(text: string, {start, end}: Range, depth = 0): Range {
  const run = text.slice(start, end)
  if (/^[A-Za-z\d].*[A-Za-z\d]$/.test(run) || depth > MAX_WRAPPERS) return {start, end}
  const core = run.slice(0, -3) + run.slice(-3).replace(/[.,;:]+$/, '')
  const inner = WRAPPED.exec(core)?.indices?.slice(1).find(Boolean)
  if (inner) return trimmed(text, {start: start + inner[0], end: start + inner[1]}, depth + 1)
  const [, lead = '', body = ''] = /^([("'[]*)([$€£]?[\p{L}\d_-]+)[)"'\]!?.]*$/u.exec(core) ?? []
  const isPlain = body !== '' && !(/[!?]$/.test(core) && /[a-zA-Z]/.test(body))
  return isPlain
    ? {start: start + lead.length, end: start + lead.length + body.length}
    : {start, end: start + core.length}
}

function valueAt(text: string, range: Range, form: 'run' | 'piece'): Candidate {
  const {start, end} = trimmed(text, range)
  const written = text.slice(start, end)
  if (WORD.test(written) || JOINED_WORDS.test(written)) return {start, end, form: 'word'}
  return {start, end, form: FIGURE.test(written) && !DOTTED_CODE.test(written) ? 'figure' : form}
}

export function valuesInRun(text: string, run: Range): Candidate[] {
  if (CALENDAR_LINE.test(text.slice(run.start, run.end))) return []
  const whole = valueAt(text, run, 'run')
  const written = text.slice(whole.start, whole.end)
  if (whole.form === 'figure' || /^(?:[A-Z\d]+|[A-Za-z]+)$/.test(written)) return [whole]
  const pieces = [...matchRanges(written, PIECE), ...matchRanges(written, JOINED_VALUE)]
    .filter(({start, end}) => end - start < written.length)
    .map(({start, end}) => valueAt(text, {start: whole.start + start, end: whole.start + end}, 'piece'))
  return [whole, ...pieces]
}

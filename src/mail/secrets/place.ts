// Where a value stands: its line, its punctuation, and the word that introduces it.
import type {Candidate} from './candidates.js'
import {type Cue, means} from './cues.js'
import type {Passage} from './passage.js'
import {indexFrom, type Range} from './ranges.js'

const LINE_START = /(?<=(?:^|\n)[^\p{L}\p{N}\n\ufffc]{0,60})/uy
const PARAGRAPH_START = /(?<=(?:^|\n[> ]{0,24}\n)[^\p{L}\p{N}\n]{0,60})/uy
const LINE_END = /[^\p{L}\p{N}\n]{0,60}(?:\n|$)/uy
const CLAUSE_END = /[*_"'`»”’」』】)\]]{0,3}(?:[.,;!。、]?(?:\n|$)|[.,;!] |[。、]| [(-]|[^\0-\u052f])/y
const QUOTED = /(?<=["'`«“„‘「『【*] ?)/y
const QUOTE_END = / ?["'`»”“’」』】*\]]/y

const AMOUNT_BEFORE =
  /(?<=[\p{Sc}№+] ?|[Nn][°º] ?|\d[.,:/]|[\p{L}\d][/\\]|\w\.|\(\d{2,5}\) ?|\+\d{1,3}[ -](?:\(?\d{1,4}\)?[ -]){0,3}|(?<![\w-])0\d{1,4}[ /-]|© ?|\([cC]\) ?)/uy
const AMOUNT_AFTER = /::?[\da-f]{1,4}:|[.,:/]\d| ?[%\p{Sc}°]|[/\\]\w|\.[a-z]{2,4}\b|\(\)|(?<=[a-z]{3})\(\w/uy
const DIGEST_NAME = /(?<=\b(?:sha-?\d{1,3}|md5)(?:sum)?[:= -]{1,3})/iy
/** A parcel's number (UPU S10, UPS), an IBAN, a calendar's time (RFC 5545 §3.3.5) or a security advisory. */
const STANDARD_NUMBER =
  /^\(?(?:[A-Z]{2}\d{9}[A-Z]{2}|1Z[A-Z\d]{8}\d{8}|[A-Z]{2}\d\d[A-Z]{0,4}\d{12,26}|\d{8}T\d{6}Z?|GHSA(?:-[a-z\d]{4}){3})\)?[.,]?$/
/** A field such as "ID do problema:", in a language that puts the noun first. */
const ID_OF = /(?<=(?:^|\n)ID(?: [\p{L}\p{M}']{1,14}){1,3} ?: )/uy
const HASH = /(?<=#)/y
const DAY_BEFORE = /(?<=(?:^|[\s(])\d{1,2}(?:st|nd|rd|th|\.)?(?:, | (?:de |of )?[\p{L}\p{M}]{3,12}\.?,? (?:de )?))/uy
const MEASURE =
  /^(?:\d{1,4}-?(?:st|nd|rd|th|s|h|[ap]m(?: - \d\d?[ap]m)?|[kmgt]b|px|bit|digits?|min|minutes?|hours?|days?|step|factor|stellig\w*)|v\d+|\d+x\d+|\d{4}-\d\d-\d\dT\d\d|\d{8}T\d{6}Z?)$/i
const DATE_GROUPS = /^(?:4,2,2|[12],[12],4|[12],3,4)(?:,2)?$/

export function standsAlone(passage: Passage, {start, end}: Range): boolean {
  return passage.fits(LINE_END, end) && passage.fits(LINE_START, start)
}

export function endsLine(passage: Passage, {end}: Range): boolean {
  return passage.fits(LINE_END, end)
}

export function endsClause(passage: Passage, {end}: Range): boolean {
  return passage.fits(CLAUSE_END, end)
}

export function standsOut(passage: Passage, place: Range): boolean {
  return passage.isEmphasised(place) || (passage.fits(QUOTED, place.start) && passage.fits(QUOTE_END, place.end))
}

export function followsColon(passage: Passage, {start}: Range): boolean {
  const at = passage.skipBack(start)
  return passage.shapes[at - 1] === ':' || /^ ?(?:=|[-=]>|→|[-|] )\s?\S?$/.test(passage.shapes.slice(at, start))
}

/** The word that introduces a value, looking past a colon. */
export function wordBefore(passage: Passage, {start}: Range): Cue | undefined {
  let at = passage.skipBack(start)
  for (const mark of [':', ')', '.'])
    if (
      passage.shapes[at - 1] === mark &&
      (mark !== '.' || (start - at < 4 && !passage.shapes.slice(at, start).includes('\n')))
    )
      at = passage.skipBack(at - 1)
  return passage.cueEndingAt(at)
}

export function wordAfter(passage: Passage, {end}: Range): Cue | undefined {
  const cue = passage.cues[indexFrom(passage.cues, end)]
  return cue && cue.start - end < 5 && /^[ *_"'»”」】\]]*$/.test(passage.shapes.slice(end, cue.start)) ? cue : undefined
}

/** Whether the punctuation or the unit beside it makes the value an amount, a date, a time, a phone number or a path. */
export function isQuantity(passage: Passage, candidate: Candidate): boolean {
  const {start, end, groups, shape} = candidate
  if (passage.fits(AMOUNT_BEFORE, start) || passage.fits(AMOUNT_AFTER, end)) return true
  if (MEASURE.test(candidate.text)) return true
  if (shape !== 'digits') return false
  if (candidate.size === 4 && means(wordAfter(passage, candidate), 'minutes', 'hours')) return true
  return (
    DATE_GROUPS.test(groups.join()) ||
    means(wordAfter(passage, candidate), 'unit') ||
    means(wordBefore(passage, candidate), 'unit')
  )
}

/** Whether the value is written as "#1234" or where a date has its year. */
export function isNumbering(passage: Passage, {start, size}: Candidate): boolean {
  return passage.fits(HASH, start) || (size === 4 && passage.fits(DAY_BEFORE, start))
}

/** Whether the words just before the value name it as something ordinary: "Order no. 1234", "Tel: 1234". */
export function isNamedOrdinary(passage: Passage, place: Range): boolean {
  if (passage.fits(DIGEST_NAME, place.start)) return true
  if (passage.fits(ID_OF, place.start) && !namesSecret(passage, place)) return true
  return means(nounBefore(passage, place), 'record', 'promo', 'other', 'meeting', 'number', 'card')
}

function namesSecret(passage: Passage, {start}: Range): boolean {
  return (['auth', 'confirm', 'security', 'temporary'] as const).some((concept) =>
    passage.says(concept, start - 50, start),
  )
}

/** After a colon, or after a word for "is". */
export function isAnnounced(passage: Passage, place: Range): boolean {
  return followsColon(passage, place) || means(wordBefore(passage, place), 'is')
}

/** Set off from the text above it, unlike a line of a signature or an address. */
export function isParagraph(passage: Passage, place: Range): boolean {
  return (
    followsColon(passage, place) || (passage.fits(PARAGRAPH_START, place.start) && !passage.fits(/\n\d{4}/y, place.end))
  )
}

export function followsLineBreak(passage: Passage, {start}: Range): boolean {
  return passage.fits(LINE_START, start) && !followsColon(passage, {start, end: start})
}

/** The word that introduces a value, looking past "is" too. */
export function nounBefore(passage: Passage, place: Range): Cue | undefined {
  const word = wordBefore(passage, place)
  return word && means(word, 'is') ? wordBefore(passage, word) : word
}

export function isStandardNumber(passage: Passage, {start, end}: Range): boolean {
  return STANDARD_NUMBER.test(passage.values.slice(start, end))
}

import {means} from './cues.js'
import type {Passage} from './passage.js'
import {wordBefore} from './place.js'
import {matchRanges, type Range} from './ranges.js'

// Not where more groups come before or after, as in an IBAN or a tracking number.
const CARD_SHAPE =
  /(?<![\w+.-]|\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){0,3} |\d{4} )(?:\d{13,19}|\d{4}([ .-] ?)\d{4}\1\d{4}\1(?:\d{4}\1\d{3}(?![\d/])|\d{1,4})|\d{4}([ .-])\d{6}\2\d{4,5})(?![\w-]|[.,]\d| \d{4}(?![\d/]))/g
const ISSUER = /^(?:4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7]|35|6\d|8[12])\d{14}(?:\d{3})?|3[47]\d{13}|3[0689]\d{12})$/
const SECURITY_DIGITS = /^(?:\W{0,5}|\D{1,12}[: ])(\d{3,4})(?!\d)/

/** The check digit of ISO/IEC 7812-1. */
function passesLuhn(digits: string): boolean {
  const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9]
  const sum = [...digits]
    .reverse()
    .reduce((total, digit, at) => total + (at % 2 ? (doubled[Number(digit)] ?? 0) : Number(digit)), 0)
  return sum % 10 === 0
}

/** One number in ten passes Luhn by chance, so a label outranks it both ways. */
function isCard(passage: Passage, place: Range): boolean {
  const digits = passage.values.slice(place.start, place.end).replace(/\D/g, '')
  let word = wordBefore(passage, place)
  for (let step = 0; word && step < 2 && means(word, 'is', 'number'); step++) word = wordBefore(passage, word)
  const isGift =
    passage.says('promo', place.start - 30, place.start) || passage.says('other', place.start - 30, place.start)
  if (means(word, 'card') && !isGift) return true
  const isOther =
    means(word, 'record', 'other') &&
    !passage.says('card', place.start - 40, place.end + 20) &&
    passage.values.slice(place.start, place.end) === digits
  return !isOther && ISSUER.test(digits) && passesLuhn(digits)
}

function securityDigits(passage: Passage): Range[] {
  return passage.cuesOf('cvv').flatMap(({end}) => {
    const [lead = '', digits] = SECURITY_DIGITS.exec(passage.values.slice(end, end + 20)) ?? []
    return digits ? [{start: end + lead.length - digits.length, end: end + lead.length}] : []
  })
}

export function findCards(passage: Passage): Range[] {
  return [
    ...matchRanges(passage.values, CARD_SHAPE).filter((place) => isCard(passage, place)),
    ...securityDigits(passage),
  ]
}

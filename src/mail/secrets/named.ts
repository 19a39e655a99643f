// "Password: Xk4#pw9". What a mail names this plainly goes, whatever the model makes of the rest. Whoever asks for a
// code can often put words of their own into its mail, as the name of a device, and those must not talk it through.
import {means} from './cues.js'
import type {Label} from './labels.js'
import type {Candidate} from './model/candidates.js'
import type {Judged} from './model/judge.js'
import type {Passage} from './passage.js'
import {wordBefore} from './place.js'
import {indexFrom, type Range, startingIn} from './ranges.js'

/** The rest of the label's word, then only punctuation. */
const ADJOINS = /^(?:[\p{L}\p{M}](?<![\u0e00-\uffff])){0,9}\p{L}?[\s:=*_"'`«“„「『【】([\]|>-]*$/u
const ENDS_CLAUSE = /^[*_"'`»”」』】)\]]{0,2}(?:\.?(?:\n|$)|[.,] |[。、])/
const DIGIT_CODE = /^(?:\d{4,10}|\d{3}[ \n-]\d{3}|\d{4}[ \n-]\d{4})$/
const FIELD = /\p{L}{0,10}(?: \p{L}{2,6})? ?:[ \t]*(\S{4,64})(?=\n|$)/uy
/** A placeholder, a link, a plain address, or a clause in a script without spaces. */
const NO_VALUE = /^(?:(.)\1+|[[(<].*[\])>]|[a-z._+-]+\d*@[a-z.-]+)$|[\ufffc、。]|^[^A-Za-z]*[\u0e00-\ud7af][^A-Za-z]*$/u
const ODD_VALUE = /[^!-~]|@|^\W+$/
const NEXT_TO_NONE = 0.01
const MAX_GAP = 24
const LEAD = 160
const MEETING_REACH = 300

function namesSignInCode({sense, noun}: Label): boolean {
  return sense === 'sign-in' && means(noun, 'code', 'otp', 'pin', 'password')
}

function namesPassword({sense, noun}: Label): boolean {
  return sense === 'open' && means(noun, 'password')
}

/** A meeting's passcode opens one call, not an account, and the owner needs it to join. */
function isOfMeeting(passage: Passage, label: Label): boolean {
  const [from, to] = [label.start - MEETING_REACH, label.end + MEETING_REACH]
  if (label.qualifiers.includes('auth') || label.qualifiers.includes('temporary')) return false
  return passage.says('meeting', from, to) || startingIn(passage.links, from, to).some(({kind}) => kind === 'meeting')
}

/** "Password: this" and "the login code is this". A value without a digit could be "unchanged" or "invalid". */
function isValueOf(passage: Passage, label: Label, value: Candidate): boolean {
  const {values} = passage
  if (value.start - label.end > MAX_GAP) return false
  const [gap, text] = [values.slice(label.end, value.start), values.slice(value.start, value.end)]
  // "password-Xk4pw9.txt".
  if (passage.role === 'field' && /^[ _-]$/.test(gap) && /\d/.test(text) && /[A-Za-z]/.test(text)) return true
  if (!ENDS_CLAUSE.test(values.slice(value.end, value.end + 4))) return false
  const isField = ADJOINS.test(gap) && /[:=]/.test(gap)
  if (!/\d/.test(text)) {
    return isField && label.qualifiers.includes('auth') && !passage.says('state', value.start, value.start + 1)
  }
  const word = wordBefore(passage, value)
  return isField || (word !== undefined && means(word, 'is') && ADJOINS.test(values.slice(label.end, word.start)))
}

/** The digits right after "verification code", or the first that have a line to themselves below it. */
function followsLabel({values}: Passage, label: Label, {start, end}: Range): boolean {
  // "fix/otp-6103" is a path.
  if (start - label.end > LEAD || values[label.start - 1] === '/') return false
  const gap = values.slice(label.end, start)
  return ADJOINS.test(gap) || (/^\D*\n[> ]*$/.test(gap) && /^(?:\n|$)/.test(values.slice(end, end + 1)))
}

/** "123456 is your verification code". */
function leadsToLabel(passage: Passage, label: Label, {end}: Range): boolean {
  return (
    label.start - end <= 2 * MAX_GAP &&
    passage.says('is', end, end + 2) &&
    passage.sentenceAround({start: end, end}).end > label.start
  )
}

function isNamed(passage: Passage, value: Candidate): boolean {
  const at = indexFrom(passage.labels, value.start)
  const [before, after] = [passage.labels[at - 1], passage.labels[at]]
  if (value.form === 'link' || value.form === 'phrase' || (before?.end ?? 0) > value.start) return false
  const isDigitCode = DIGIT_CODE.test(passage.values.slice(value.start, value.end))
  if (isDigitCode && after && namesSignInCode(after) && leadsToLabel(passage, after, value)) return true
  if (!before || !(namesSignInCode(before) || namesPassword(before)) || isOfMeeting(passage, before)) return false
  return (
    isValueOf(passage, before, value) ||
    (isDigitCode && namesSignInCode(before) && followsLabel(passage, before, value))
  )
}

/** Under a subject about something else, a receipt's "auth code" is left if the model is all but sure of it. */
export function isPlainlyNamed(passage: Passage, value: Judged): boolean {
  const hasOtherSubject = passage.role === 'body' && Boolean(passage.other?.prose) && !passage.isAnnounced
  return (!hasOtherSubject || value.chance >= NEXT_TO_NONE) && isNamed(passage, value)
}

/** A value in a field that is no candidate as a whole: it has odd marks or letters, or looks like an address. */
export function findOddFields(passage: Passage): Range[] {
  return passage.secretLabels.flatMap((label) => {
    FIELD.lastIndex = label.end
    const text = FIELD.exec(passage.shapes)?.[1]
    const isNamer =
      namesSignInCode(label) ||
      namesPassword(label) ||
      (means(label.noun, 'code') && label.qualifiers.includes('confirm'))
    if (!text || !isNamer || NO_VALUE.test(text) || !ODD_VALUE.test(text)) return []
    const [start, end] = [FIELD.lastIndex - text.length, FIELD.lastIndex]
    const isRemark = passage.says('state', start, start + 1) || passage.says('notice', start, start + 1)
    return isRemark || isOfMeeting(passage, label) ? [] : [{start, end}]
  })
}

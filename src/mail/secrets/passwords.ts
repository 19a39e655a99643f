// A password has no shape of its own, so it is whatever stands where its label points.

import {isKnownWord, isNameLike} from './candidates.js'
import {means} from './cues.js'
import {commerceNear, isUnknownLanguage, signInNear} from './evidence.js'
import type {Finding} from './finding.js'
import {type Label, mayBeSecret} from './labels.js'
import {isMeetingDetail, isMeetingNear} from './meetings.js'
import type {Passage} from './passage.js'
import {
  endsClause,
  endsLine,
  followsColon,
  isNamedOrdinary,
  standsAlone,
  standsOut,
  wordAfter,
  wordBefore,
} from './place.js'
import {matchRanges, type Range} from './ranges.js'

const REACH = 160
// Letters of scripts that run their words together end a value.
const RUN = /[!-~\u00a1-\u052f\u20ac]+/y
const RUN_START = /(?<=[\s:=]|[^\0-\u052f])[!-~\u00a1-\u052f]/g
const DIRECT = /^[\p{L}\p{M}]{0,8}(?: ?\([^()\n]{1,30}\))?[ *_"']*(?:[:=]|[|-] |\n)[\s*_>|]*$/u
const WORD = /^\P{L}{0,2}(?:\p{Lu}?[\p{Ll}\p{M}]+(?:['/-]\p{Lu}?[\p{Ll}\p{M}]+)*|\p{Lu}+)[.,;:!?)"'*»”]{0,3}$/u
const NOT_A_VALUE =
  /^[^\p{L}\d]*$|^\[REDACTED\]|^[[(]?(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\d{1,4}(?:[./:-]\d{1,4}){1,5}(?:T[\d:.+Z-]+)?)[.,;:)\]]?$/u
const IN_LIST = /"?[,;]["A-Za-z]/y
const LAST_RUN = /(?<=^|[\s:])[!-9;-~]{6,40}$/gm
const PASSPHRASE = /[\p{Ll}\d]{2,14}(?: [\p{Ll}\d]{2,14}){2,7}(?=\.?(?:\n|$))/uy

function runsAfter(passage: Passage, label: Label): Range[] {
  const runs: Range[] = []
  const from = label.noun.end
  for (const {index} of passage.shapes.slice(from - 1, from + REACH).matchAll(RUN_START)) {
    const start = from - 1 + index
    if (index === 0 || (runs.at(-1)?.end ?? 0) > start) continue
    // A colon or an equals sign that touches the label separates; anywhere else it is part of the value.
    const value = /^[:=]/.test(passage.shapes.charAt(start)) && start <= label.end + 1 ? start + 1 : start
    const text = passage.shapes.slice(value, value + 300)
    RUN.lastIndex = 0
    const length = RUN.exec(text)?.[0].length ?? 0
    const colon = /^\p{L}{1,12}:(?=.)/u.exec(text)?.[0].length ?? 0
    const isLead = colon > 0 && colon < length && !/[:=]/.test(passage.shapes.slice(from, value))
    if (length > 0) runs.push({start: value + (isLead ? colon : 0), end: value + length})
  }
  return runs
}

/** Letters with digits, symbols inside, or capitals in odd places. */
function looksMadeUp(text: string): boolean {
  return (
    !WORD.test(text) &&
    /\p{L}/u.test(text) &&
    /\d|\p{L}[^\p{L}\s.,'/()-]+\p{L}|\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}.*\p{Lu}|\p{Ll}\p{Lu}{2}.*\p{Ll}/u.test(
      text,
    )
  )
}

function judge(passage: Passage, label: Label, run: Range): 'certain' | 'likely' | undefined {
  const text = passage.shapes.slice(run.start, run.end)
  const gap = passage.shapes.slice(label.end, Math.max(label.end, run.start))
  const isDirect = DIRECT.test(gap) && run.start >= label.end
  const isColon = isDirect
    ? /[:=|]/.test(gap)
    : gap.length < 16 && gap.includes(':') && means(wordBefore(passage, run), 'is')
  if (
    text.length < 4 ||
    (NOT_A_VALUE.test(text) &&
      !(isColon && text.includes('@') && endsLine(passage, run) && text !== text.toLowerCase()))
  )
    return undefined
  const lead = passage.skipBack(run.start) - 1
  const inSentence = passage.sentenceAround(label).end >= lead
  const isAnnounced = inSentence && (followsColon(passage, run) || means(wordBefore(passage, run), 'is'))
  const isTemporary = label.qualifiers.includes('temporary')
  if (WORD.test(text)) {
    const word = {start: run.start, end: run.start + text.replace(/\P{L}{0,3}$/u, '').length}
    if (
      text.endsWith(':') ||
      (isKnownWord(passage, word) && !(isColon && endsLine(passage, run) && !passage.says('state', run.start, run.end)))
    )
      return undefined
    if (isColon && (endsLine(passage, run) || endsClause(passage, word))) return 'certain'
    // "Your password is encrypted" and "passwords are dying" give no password away.
    const isRemark = /(?:ed|ing|ly|able)\W*$/.test(text) || passage.shapes[label.noun.end - 1] === 's'
    const isPointedAt = isTemporary || (gap.length <= 12 && !isRemark)
    const isMarked = standsOut(passage, word) || standsAlone(passage, word) || /^["'«*]/.test(text)
    return isAnnounced && (isMarked ? isPointedAt || !/\p{Lu}/u.test(text) : isPointedAt && endsClause(passage, word))
      ? 'likely'
      : undefined
  }
  if (isColon) return 'certain'
  if (means(wordAfter(passage, run), 'unit', 'minutes', 'hours') && /^\d+$/.test(text)) return undefined
  if (/\n\S+: *$/.test(gap) || text.endsWith(':')) return undefined
  if (isNamedOrdinary(passage, run) && !(isAnnounced && isTemporary)) return undefined
  const isOdd = looksMadeUp(text)
  if (isAnnounced && (isOdd || gap.length <= 20 || isTemporary || standsAlone(passage, run)))
    return isTemporary || standsAlone(passage, run) ? 'certain' : 'likely'
  if (text.length < 6) return undefined
  if (standsAlone(passage, run) || passage.isEmphasised(run))
    return isOdd || (isDirect && /\d/.test(text)) ? 'likely' : undefined
  const hasEveryKind =
    /\p{Ll}/u.test(text) &&
    /\p{Lu}/u.test(text) &&
    /\d/.test(text) &&
    !isNameLike(text.replace(/\W$/, '')) &&
    !text.includes('/')
  if (inSentence && hasEveryKind && passage.isUpFront(run) && !passage.saysNear('notice', run, 100)) return 'likely'
  const isClose = /^[\p{L}\p{M}]{0,4} ?$/u.test(gap) || / (?:to|as|auf|en|a|à|para|на|na) $/.test(gap)
  return inSentence &&
    (isOdd
      ? isClose || isTemporary || (/\p{L}[^\p{L}\d\s.,'/()_:-]/u.test(text) && /\d/.test(text))
      : gap.length <= 2 && /^\d+\W?$/.test(text))
    ? 'likely'
    : undefined
}

/** "Passphrase: correct horse battery staple", but not "Password: the one you chose". */
function passphraseAt(passage: Passage, label: Label, {start}: Range): Range | undefined {
  if (!followsColon(passage, {start, end: start}) && !means(wordBefore(passage, {start, end: start}), 'is'))
    return undefined
  if (
    passage.shapes.slice(label.end, passage.skipBack(start)).includes('\n') ||
    start - label.end > 40 ||
    !passage.fits(PASSPHRASE, start)
  )
    return undefined
  const end = PASSPHRASE.lastIndex
  const isProse = passage.says('common', start, end) || passage.says('state', start, start + 1)
  return isProse ||
    (!followsColon(passage, {start, end}) && !/phrase/i.test(passage.shapes.slice(label.start, label.end)))
    ? undefined
    : {start, end}
}

function passwordsOf(passage: Passage, label: Label): Finding[] {
  const findings: Finding[] = []
  if (passage.fits(IN_LIST, label.noun.end)) return findings
  for (const run of runsAfter(passage, label)) {
    const phrase = passphraseAt(passage, label, run)
    const verdict = phrase ? 'likely' : judge(passage, label, run)
    if (!verdict) continue
    findings.push({...(phrase ?? run), reason: 'password', isCertain: verdict === 'certain'})
    if (verdict === 'certain' || phrase) break
  }
  return findings
}

function labelledPasswords(passage: Passage): Finding[] {
  const isPassword = (label: Label): boolean =>
    means(label.noun, 'password') && !(means(label.noun, 'code') && !mayBeSecret(label))
  return passage.labels
    .filter((label) => isPassword(label) && !isMeetingDetail(passage, label))
    .flatMap((label) => passwordsOf(passage, label))
}

/** A made-up value after a colon or on its own line, where the word for "password" may be one we do not know. */
function unlabelledPasswords(passage: Passage): Finding[] {
  return matchRanges(passage.isUpFront({start: 0, end: 0}) ? passage.values : '', LAST_RUN).filter((run) => {
    if (!passage.isUpFront(run)) return false
    const text = passage.values.slice(run.start, run.end)
    const isRandom =
      /[a-z]/.test(text) &&
      /[A-Z]|\d.*[a-z].*\d|[!#$%&*?^]\w/.test(text) &&
      looksMadeUp(text) &&
      !isNameLike(text) &&
      !/\/|\.[a-z]{2,4}$|[a-z]_[a-z]{3}/.test(text)
    if (!isRandom || !(followsColon(passage, run) || standsAlone(passage, run)) || isNamedOrdinary(passage, run))
      return false
    if (isUnknownLanguage(passage)) return true
    const isAboutSignIn =
      signInNear(passage, run, 300) ||
      passage.saysNear('password', run, 300) ||
      passage.says('account', run.start - 200, run.end)
    const hasEveryKind = /\d/.test(text) && /[!#$%&*?^@]\w|[a-z]\d*[A-Z].*[a-z]/.test(text)
    return (isAboutSignIn || hasEveryKind) && commerceNear(passage, run) === 0 && !isMeetingNear(passage, run)
  })
}

/** A "code" with symbols in it is a password by another name, and would otherwise go only in part. */
function codesWithSymbols(passage: Passage): Finding[] {
  const hasSymbols = ({start, end}: Range): boolean =>
    /[A-Za-z\d][!#$%&*+?@^~;]+[A-Za-z\d]/.test(passage.values.slice(start, end)) &&
    /[A-Z\d]/.test(passage.values.slice(start, end))
  return passage.codeLabels
    .filter((label) => mayBeSecret(label) && passage.isUpFront(label))
    .flatMap((label) => passwordsOf(passage, label))
    .filter(hasSymbols)
}

export function findPasswords(passage: Passage): Finding[] {
  return [...labelledPasswords(passage), ...codesWithSymbols(passage), ...unlabelledPasswords(passage)]
}

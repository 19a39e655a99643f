// A password has no shape of its own, so it is whatever stands where its label points.
import {isKnownWord} from './candidates.js'
import {means} from './cues.js'
import type {Finding} from './finding.js'
import type {Label} from './labels.js'
import {isMeetingDetail} from './meetings.js'
import type {Passage} from './passage.js'
import {endsClause, endsLine, followsColon, isNamedOrdinary, standsAlone, standsOut, wordBefore} from './place.js'
import type {Range} from './ranges.js'

const REACH = 160
// Letters of scripts that run their words together end a value.
const RUN = /[!-~\u00a1-\u052f\u20ac]+/y
const RUN_START = /(?<=[\s:=]|[^\0-\u052f])[!-~\u00a1-\u052f]/g
const DIRECT = /^[\p{L}\p{M}]{0,8}(?: ?\([^()\n]{1,30}\))?[ *_"']*(?:[:=]|[|-] |\n)[\s*_>|]*$/u
const WORD = /^\P{L}{0,2}(?:\p{Lu}?[\p{Ll}\p{M}]+(?:['/-]\p{Lu}?[\p{Ll}\p{M}]+)*|\p{Lu}+)[.,;:!?)"'*»”]{0,3}$/u
const NOT_A_VALUE =
  /^[^\p{L}\d]*$|^\[REDACTED\]|^[[(]?(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\d{1,4}(?:[./:-]\d{1,4}){1,5}(?:T[\d:.+Z-]+)?)[.,;:)\]]?$/u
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
  const isColon = isDirect && /[:=|]/.test(gap)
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
    const isPointedAt = isTemporary || gap.length <= 12
    return isAnnounced && isPointedAt && (endsClause(passage, word) || standsOut(passage, word) || /^["'“«]/.test(text))
      ? 'likely'
      : undefined
  }
  if (isColon) return 'certain'
  if (isNamedOrdinary(passage, run) && !(isAnnounced && isTemporary)) return undefined
  const isOdd = looksMadeUp(text)
  if (isAnnounced && (isOdd || gap.length <= 20 || isTemporary || standsAlone(passage, run)))
    return isTemporary || standsAlone(passage, run) ? 'certain' : 'likely'
  if (text.length < 6) return undefined
  if (standsAlone(passage, run) || passage.isEmphasised(run))
    return isOdd || (isDirect && /\d/.test(text)) ? 'likely' : undefined
  const isClose = /^[\p{L}\p{M}]{0,4} ?$/u.test(gap) || / (?:to|as|auf|en|a|à|para|на|na) $/.test(gap)
  return inSentence &&
    (isOdd
      ? isClose || isTemporary || /\p{L}[^\p{L}\d\s.,'/()_:-]/u.test(text)
      : gap.length <= 2 && /^\d+\W?$/.test(text))
    ? 'likely'
    : undefined
}

/** "Passphrase: correct horse battery staple", but not "Password: the one you chose". */
function passphraseAt(passage: Passage, label: Label, {start}: Range): Range | undefined {
  if (!followsColon(passage, {start, end: start}) && !means(wordBefore(passage, {start, end: start}), 'is'))
    return undefined
  if (passage.sentenceAround(label).end < passage.skipBack(start) - 1 || !passage.fits(PASSPHRASE, start))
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
  for (const run of runsAfter(passage, label)) {
    const phrase = passphraseAt(passage, label, run)
    const verdict = phrase ? 'likely' : judge(passage, label, run)
    if (!verdict) continue
    findings.push({...(phrase ?? run), reason: verdict === 'certain' ? 'password' : undefined})
    if (verdict === 'certain' || phrase) break
  }
  return findings
}

export function findPasswords(passage: Passage): Finding[] {
  const isPassword = (label: Label): boolean =>
    means(label.noun, 'password') && !(means(label.noun, 'code') && label.sense !== 'open' && label.sense !== 'sign-in')
  return passage.labels
    .filter((label) => isPassword(label) && !isMeetingDetail(passage, label))
    .flatMap((label) => passwordsOf(passage, label))
}

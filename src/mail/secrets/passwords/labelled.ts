import {isKnownWord, isNameLike} from '../candidates.js'
import {means} from '../cues.js'
import {doubtfulIf, type Finding, findingsFor, likelyIf, type Verdict} from '../finding.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import {endsLine, followsColon, isNamedOrdinary, standsAlone, standsOut, wordAfter, wordBefore} from '../place.js'
import type {Range} from '../ranges.js'
import {isGibberish} from '../spelling.js'
import {isIdentifier, isOwnerName, isWord, isWordChain, looksGenerated, looksMadeUp, runsAfter} from './runs.js'
import {type Slot, slotOf} from './slot.js'
import {judgeWord} from './words.js'

const CLOSE_GAP = /^[\p{L}\p{M}]{0,4}\s*(?:- )?$| (?:to|as|auf|en|a|à|para|на|na) $/u
const BEFORE_LABEL =
  /(?<=(?:^|\s)(\S{4,60}) (?:as|is|for|als|ist|comme|est|como|es|come|è) \p{L}{1,5} (?:\p{L}{3,12} )?)/uy
const OTHER_LABEL = /\n\S+: *$/
const NO_VALUE = /^[^\p{L}\d]*$|^\[REDACTED\]|^\W?[a-z\d._+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+\W{0,2}$/u
const DATE = /^[[(]?\d{1,4}(?:[./:-]\d{1,4}){1,5}(?:T[\d:.+Z-]+)?[.,;:)\]]?$/
const IN_LIST = /"?[,;]["A-Za-z]/y
const PASSPHRASE = /[\p{Ll}\d]{2,14}(?: [\p{Ll}\d]{2,14}){2,7}(?=\.?(?:\n|$))/uy

function judgeInSentence(passage: Passage, slot: Slot): Verdict {
  const {text, gap} = slot
  const isReported = passage.saysNear('notice', slot, 100) && (!/[a-z]/.test(text) || isNameLike(text))
  const isLast = endsLine(passage, slot) && passage.isUpFront(slot) && !isReported && !isIdentifier(text)
  if (looksGenerated(text) && passage.isUpFront(slot) && !passage.saysNear('notice', slot, 100)) return 'likely'
  if (looksMadeUp(text)) return likelyIf(slot.isTemporary || CLOSE_GAP.test(gap)) ?? doubtfulIf(isLast)
  return /^\d+\W?$/.test(text) ? (likelyIf(gap.length <= 2) ?? doubtfulIf(isLast)) : undefined
}

function namesSomethingElse(passage: Passage, slot: Slot): boolean {
  if (isOwnerName(passage, slot)) return true
  if (DATE.test(slot.text) || (slot.text.endsWith(':') && !looksGenerated(slot.text)) || OTHER_LABEL.test(slot.gap))
    return true
  if (/^\d+$/.test(slot.text) && means(wordAfter(passage, slot), 'unit', 'minutes', 'hours')) return true
  if (!slot.isAnnounced && !standsAlone(passage, slot) && means(wordBefore(passage, slot), 'account')) return true
  return isNamedOrdinary(passage, slot) && !(slot.isAnnounced && slot.isTemporary)
}

function isQuoted(passage: Passage, slot: Slot): boolean {
  return /^["'«].{4,}["'»]\W?$/.test(slot.text) || (/[«“„]/.test(slot.gap) && standsOut(passage, slot))
}

function judge(passage: Passage, label: Label, slot: Slot): Verdict {
  if (slot.text.length < 4 || NO_VALUE.test(slot.text)) return undefined
  if (slot.gap.length <= 3 && slot.gap.startsWith(' ') && isQuoted(passage, slot) && !slot.isField) return 'doubtful'
  if (/^[はをが为為是][「『“]$/.test(slot.gap) && !slot.isAnnounced && !isKnownWord(passage, slot)) return 'doubtful'
  if (isWord(slot.text)) return judgeWord(passage, label, slot)
  if (slot.isField) return 'certain'
  if (namesSomethingElse(passage, slot)) return undefined
  const isAlone = standsAlone(passage, slot)
  if (slot.isAnnounced && (slot.isTemporary || isAlone)) return 'certain'
  if (slot.isAnnounced && (slot.gap.length <= 20 || looksMadeUp(slot.text))) return 'likely'
  if (slot.text.length < 6) return undefined
  if (
    slot.isAnnounced &&
    followsColon(passage, slot) &&
    endsLine(passage, slot) &&
    /\p{Ll}/u.test(slot.text) &&
    means(wordBefore(passage, slot), 'is')
  )
    return 'doubtful'
  if ((isAlone || passage.isEmphasised(slot)) && looksMadeUp(slot.text)) return 'likely'
  return slot.inSentence ? judgeInSentence(passage, slot) : undefined
}

/** "Passphrase: correct horse battery staple", but not "Password: the one you chose". */
function passphraseAt(passage: Passage, label: Label, slot: Slot): Range | undefined {
  const isPhraseLabel = /phrase/i.test(passage.shapes.slice(label.start, label.end))
  const isLedInto = slot.isAnnounced && (isPhraseLabel || followsColon(passage, slot))
  if (
    !isLedInto ||
    slot.gap.length > 40 ||
    slot.gap.replace(/[\s>]+$/, '').includes('\n') ||
    !passage.fits(PASSPHRASE, slot.start)
  )
    return undefined
  const [start, end] = [slot.start, PASSPHRASE.lastIndex]
  return passage.says('common', start, end) || passage.says('state', start, start + 1) ? undefined : {start, end}
}

function isInRunningText({shapes}: Passage, {start, end}: Range): boolean {
  return /^[\w,.] [A-Za-z][a-z]*[,.]? \w$/.test(shapes.slice(start - 2, end + 2))
}

/** Whatever stands where the label points. */
export function passwordsOf(passage: Passage, label: Label): Finding[] {
  const findings: Finding[] = []
  if (passage.fits(IN_LIST, label.noun.end)) return findings
  const sentenceEnd = passage.sentenceAround(label).end
  for (const run of runsAfter(passage, label)) {
    // Past the label's sentence, a word among words is nothing.
    if (run.start > sentenceEnd + 4 && isInRunningText(passage, run)) continue
    passage.budget.spend('values')
    const slot = slotOf(passage, label, run)
    const phrase = passphraseAt(passage, label, slot)
    const verdict = phrase ? 'likely' : judge(passage, label, slot)
    findings.push(...findingsFor(phrase ?? run, verdict, 'password'))
    if (verdict === 'certain' || phrase) break
  }
  return findings
}

/** "Use Xk4#pw9 as the password". */
export function passwordBefore(passage: Passage, label: Label): Finding[] {
  BEFORE_LABEL.lastIndex = label.start
  const text = BEFORE_LABEL.exec(passage.shapes)?.[1]
  if (!text) return []
  const start = passage.shapes.lastIndexOf(text, label.start - text.length)
  const run = {start, end: start + text.length}
  const isUsed = passage.says('enter', start - 50, start) && !isKnownWord(passage, run) && /^[a-z]{6,}$/.test(text)
  const isValue = looksMadeUp(text) || isWordChain(text) || isGibberish(text) || /^\d+$/.test(text) || isUsed
  return findingsFor(run, likelyIf(isValue && !NO_VALUE.test(text)), 'password')
}

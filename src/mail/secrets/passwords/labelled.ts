import {isKnownWord} from '../candidates.js'
import {means} from '../cues.js'
import {type Finding, findingsFor, likelyIf, type Verdict} from '../finding.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import {
  endsClause,
  endsLine,
  followsColon,
  isAnnounced,
  isNamedOrdinary,
  isParagraph,
  standsAlone,
  standsOut,
  wordAfter,
  wordBefore,
} from '../place.js'
import type {Range} from '../ranges.js'
import {isWord, looksGenerated, looksMadeUp, runsAfter} from './runs.js'

const COLON_GAP = /^[\p{L}\p{M}]{0,8}(?: ?\([^()\n]{1,30}\))?[ *_"']*(?:[:=]|\| )[\s*_>|]*$/u
const COLUMN_GAP = /^(?:[\t\u3000]+| {3,})$/
const CLOSE_GAP = /^[\p{L}\p{M}]{0,4}\s*(?:- )?$| (?:to|as|auf|en|a|à|para|на|na) $/u
const OTHER_LABEL = /\n\S+: *$/
const NO_VALUE = /^[^\p{L}\d]*$|^\[REDACTED\]|^[a-z\d._+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+\W?$/u
const DATE = /^[[(]?\d{1,4}(?:[./:-]\d{1,4}){1,5}(?:T[\d:.+Z-]+)?[.,;:)\]]?$/
const IN_LIST = /"?[,;]["A-Za-z]/y
const PASSPHRASE = /[\p{Ll}\d]{2,14}(?: [\p{Ll}\d]{2,14}){2,7}(?=\.?(?:\n|$))/uy

/** A run, and how it stands to the label before it. */
interface Slot extends Range {
  text: string
  gap: string
  inSentence: boolean
  isAnnounced: boolean
  isTemporary: boolean
  /** "Password: this", or "your password is: this". */
  isField: boolean
}

function slotOf(passage: Passage, label: Label, run: Range): Slot {
  const gap = passage.shapes.slice(label.end, run.start)
  const inSentence = passage.sentenceAround(label).end >= passage.skipBack(run.start) - 1
  return {
    ...run,
    text: passage.shapes.slice(run.start, run.end),
    gap,
    inSentence,
    isAnnounced: inSentence && isAnnounced(passage, run),
    isTemporary: label.qualifiers.includes('temporary'),
    isField:
      COLON_GAP.test(gap) ||
      (COLUMN_GAP.test(passage.prose.slice(label.end, run.start)) && endsLine(passage, run)) ||
      (gap.length < 16 && gap.includes(':') && means(wordBefore(passage, run), 'is')),
  }
}

/** A plain word is a password only where the sentence can mean nothing else. */
function judgeWord(passage: Passage, label: Label, slot: Slot): Verdict {
  const word = {start: slot.start, end: slot.start + slot.text.replace(/\P{L}{0,3}$/u, '').length}
  if (slot.text.endsWith(':') || (isKnownWord(passage, word) && passage.says('state', word.start, word.end)))
    return undefined
  if (slot.isField && endsLine(passage, slot)) return 'certain'
  if (isKnownWord(passage, word)) return undefined
  if (slot.isField && endsClause(passage, word)) return 'certain'
  const isName = /^\P{L}*\p{Lu}\p{Ll}/u.test(slot.text)
  const isAlone = standsAlone(passage, word)
  if (!slot.isAnnounced)
    return likelyIf(isAlone && /^[a-z]{6,}$/.test(slot.text) && isParagraph(passage, word) && passage.isUpFront(word))
  // "Your password is encrypted" and "passwords are dying" give no password away.
  const isRemark = /(?:ed|ing|ly|able)\W*$/.test(slot.text) || passage.shapes[label.noun.end - 1] === 's'
  const isPointedAt = slot.isTemporary || (slot.gap.length <= 12 && !isRemark)
  const isMarked =
    isAlone ||
    standsOut(passage, word) ||
    /^["'«*]/.test(slot.text) ||
    (followsColon(passage, word) && endsLine(passage, word))
  return likelyIf(isMarked ? isPointedAt || !isName : isPointedAt && endsClause(passage, word))
}

function judgeInSentence(passage: Passage, slot: Slot): Verdict {
  const {text, gap} = slot
  if (looksGenerated(text) && passage.isUpFront(slot) && !passage.saysNear('notice', slot, 100)) return 'likely'
  if (looksMadeUp(text)) return likelyIf(slot.isTemporary || CLOSE_GAP.test(gap))
  return likelyIf(gap.length <= 2 && /^\d+\W?$/.test(text))
}

function namesSomethingElse(passage: Passage, slot: Slot): boolean {
  if (DATE.test(slot.text) || slot.text.endsWith(':') || OTHER_LABEL.test(slot.gap)) return true
  if (/^\d+$/.test(slot.text) && means(wordAfter(passage, slot), 'unit', 'minutes', 'hours')) return true
  if (!slot.isAnnounced && !standsAlone(passage, slot) && means(wordBefore(passage, slot), 'account')) return true
  return isNamedOrdinary(passage, slot) && !(slot.isAnnounced && slot.isTemporary)
}

function judge(passage: Passage, label: Label, slot: Slot): Verdict {
  if (slot.text.length < 4 || NO_VALUE.test(slot.text)) return undefined
  if (isWord(slot.text)) return judgeWord(passage, label, slot)
  if (slot.isField) return 'certain'
  if (namesSomethingElse(passage, slot)) return undefined
  const isAlone = standsAlone(passage, slot)
  if (slot.isAnnounced && (slot.isTemporary || isAlone)) return 'certain'
  if (slot.isAnnounced && (slot.gap.length <= 20 || looksMadeUp(slot.text))) return 'likely'
  if (slot.text.length < 6) return undefined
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

/** Whatever stands where the label points. */
export function passwordsOf(passage: Passage, label: Label): Finding[] {
  const findings: Finding[] = []
  if (passage.fits(IN_LIST, label.noun.end)) return findings
  for (const run of runsAfter(passage, label)) {
    const slot = slotOf(passage, label, run)
    const phrase = passphraseAt(passage, label, slot)
    const verdict = phrase ? 'likely' : judge(passage, label, slot)
    findings.push(...findingsFor(phrase ?? run, verdict, 'password'))
    if (verdict === 'certain' || phrase) break
  }
  return findings
}

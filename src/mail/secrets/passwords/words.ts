// A password that is spelt like a word, and so could be part of the sentence.
import {isKnownWord} from '../candidates.js'
import {means} from '../cues.js'
import {likelyIf, type Verdict} from '../finding.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import {endsClause, endsLine, followsColon, isParagraph, standsAlone, standsOut, wordAfter} from '../place.js'
import type {Range} from '../ranges.js'
import {isGibberish, oddSpots} from '../spelling.js'
import type {Concept} from '../vocabulary/concepts.js'
import {isWordChain} from './runs.js'
import type {Slot} from './slot.js'

const CHANGED_TO = /^\p{L}{0,2} (?:to|auf|en|a|à|para|на|na|naar|in) $/u
const OTHER_SCRIPT = /[\u0370-\u1dff\u3040-\ud7af]/

/** A plain word is a password only where the sentence can mean nothing else. */
export function judgeWord(passage: Passage, label: Label, slot: Slot): Verdict {
  const word = {start: slot.start, end: slot.start + slot.text.replace(/\P{L}{0,3}$/u, '').length}
  if (word.end - word.start < 4) return undefined
  if (slot.text.endsWith(':') || (isKnownWord(passage, word) && passage.says('state', word.start, word.end)))
    return undefined
  const asField = passage.fits(/(?<=(?:^|\n)[^\n]{0,40})/y, label.start) ? 'certain' : 'likely'
  if (slot.isField && endsLine(passage, slot)) return asField
  if (isKnownWord(passage, word)) return undefined
  if (slot.isField && endsClause(passage, word)) return asField
  if (standsAlone(passage, word) && !slot.isAnnounced)
    return likelyIf(/^[a-z]{6,}$/.test(slot.text) && isParagraph(passage, word) && passage.isUpFront(word))
  if (slot.inSentence && isNoWordHere(passage, label, slot, word)) return 'doubtful'
  if (slot.inSentence && endsUnpunctuated(passage, slot)) return 'doubtful'
  if (!isPointedAt(passage, label, slot, word)) return undefined
  return slot.isAnnounced && (slot.isTemporary || followsColon(passage, word)) ? 'likely' : 'doubtful'
}

/** "We set your password to lantern": a sentence has its full stop, unless that would be mistaken for part of a value. */
function endsUnpunctuated(passage: Passage, slot: Slot): boolean {
  return (
    /^[a-z]{7,}$/.test(slot.text) &&
    !/(?:ed|ings?|ly|tions?|[ai]ble)$/.test(slot.text) &&
    / (?:to|til|till|auf|naar|na|para|på|in) $/.test(slot.gap) &&
    !passage.context.some(({isLine}) => !isLine) &&
    passage.isUpFront(slot) &&
    passage.fits(/\n[> ]*\n|\n\p{Lu}|$/uy, slot.end)
  )
}

/** "The password is hashed with bcrypt". */
function isRemarkOn(passage: Passage, label: Label): boolean {
  return passage.fits(/ \w{2,3} [a-z]{2,12}ed (?!to )/y, label.end)
}

/** Letters that the sentence cannot be using as a word: random ones, a chain of words, or Latin amid another script. */
function isNoWordHere(passage: Passage, label: Label, slot: Slot, word: Range): boolean {
  const letters = passage.shapes.slice(word.start, word.end).replace(/^\W+/, '')
  if (!/^[a-z-]{6,}$/.test(letters) || !passage.isUpFront(word)) return false
  if (OTHER_SCRIPT.test(passage.shapes.slice(label.start, label.end))) return slot.gap.length <= 30
  const isClose = slot.isAnnounced || /^\p{L}{0,6} ?$/u.test(slot.gap)
  if (isWordChain(letters)) return isClose || endsClause(passage, word)
  return isClose
    ? !letters.includes('-') && oddSpots(letters) > 0
    : isGibberish(letters) && endsClause(passage, word) && !isRemarkOn(passage, label)
}

/** "The password is lantern" and "I changed the password to lantern", but not "your password is encrypted". */
function isPointedAt(passage: Passage, label: Label, slot: Slot, word: Range): boolean {
  const isRemark = /(?:ed|ing|ly|able)\W*$/.test(slot.text) || passage.shapes[label.noun.end - 1] === 's'
  const endsThought =
    endsClause(passage, word) ||
    means(wordAfter(passage, word), 'common') ||
    passage.fits(/ \p{L}{2,3}[ .,]/uy, word.end)
  const isBare = /^[a-z]{6,}$/.test(slot.text) && !isRemark
  if (!slot.isAnnounced) {
    const follows = (concept: Concept, reach: number): boolean =>
      passage.says(concept, label.start - reach, label.start)
    const isChanged = CHANGED_TO.test(slot.gap) && (follows('notice', 24) || follows('auth', 16))
    const isPaired = (follows('auth', 40) || follows('account', 40)) && !follows('auth', 12) && !follows('account', 12)
    const isUsed = /^(?:'s)? $/.test(slot.gap) && isBare && (slot.isTemporary || slot.gap !== ' ' || isPaired)
    return (isChanged || isUsed) && endsThought && !isRemark
  }
  const isClose = slot.isTemporary || (slot.gap.length <= 12 && !isRemark)
  const isMarked =
    standsOut(passage, word) ||
    /^["'«*]/.test(slot.text) ||
    (endsLine(passage, word) && (followsColon(passage, word) || (isBare && passage.isUpFront(word))))
  const isName = /^\P{L}*\p{Lu}\p{Ll}/u.test(slot.text)
  return isMarked ? isClose || !isName : isClose && endsThought
}

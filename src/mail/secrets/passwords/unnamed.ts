// Passwords that no label points at: the word for one may be unknown, elsewhere in the mail, or left out.
import {isKnownWord, isNameLike} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isDiscussion, isUnknownLanguage, signInNear} from '../evidence.js'
import {mayBeSecret} from '../labels.js'
import {isMeetingNear} from '../meetings.js'
import type {Passage} from '../passage.js'
import {
  endsClause,
  endsLine,
  followsColon,
  isAnnounced,
  isNamedOrdinary,
  isStandardNumber,
  nounBefore,
  standsAlone,
  standsOut,
} from '../place.js'
import {matchRanges, type Range, startingIn} from '../ranges.js'
import {isGibberish} from '../spelling.js'
import {nearbyValues} from './nearby.js'
import {hasInnerSymbol, isIdentifier, isStrewnWithSymbols, isWordChain, looksGenerated, looksMadeUp} from './runs.js'

const AFTER_OTHER_SCRIPT = /(?<=[\u0370-\u1dff\u3040-\ud7af] ?)/y
/** The form that app passwords take. */
const FOUR_GROUPS = /(?<=: |^(?:> )?)[a-z]{4}(?: [a-z]{4}){3}$/gm
const MAX_RUN = 41
const RUN = /(?<=^|\s|[^\0-\u052f]|\p{L}{3}:(?=[!-9;-~]{6,40}$))(?![\p{L}-]{3,20}:)[!-~]{6,40}(?![!-\u052f])/gmu
/** A "Name: kim" line and then "Other name: this". */
const SECOND_FIELD = /(?<=[^\n:]{2,40}: {0,8}(?:[A-Za-z][\w.-]{1,30}|\ufffc{5,80})\n[> \n]{0,6}[^\n:]{2,40}: {0,8})/y
/** "Login: kim / this". */
const USER_SLASH = /[: ] ?[\w.\ufffc-]{2,60} \/ (\S{6,60})$/gm

function looksRandom(text: string): boolean {
  if (isStrewnWithSymbols(text)) return true
  const isVaried = (/[a-z]/.test(text) && /[A-Z]|\d.*[a-z].*\d/.test(text)) || hasInnerSymbol(text)
  return (
    isVaried && looksMadeUp(text) && !isNameLike(text.replace(/^\W|(?:[,.]\d+)*\W{0,3}$/g, '')) && !isIdentifier(text)
  )
}

/** With no words to go by, anything made up is taken for a password, and so is a word after a colon. */
function isPasswordByShape(passage: Passage, run: Range, text: string): boolean {
  if (looksRandom(text)) return true
  if (isIdentifier(text) || isKnownWord(passage, run)) return false
  const isOdd = isWordChain(text) || /^"?[a-z]+\d+[!#$%&*?](?:"\.?)?$/i.test(text)
  if (!endsLine(passage, run)) return isOdd && standsOut(passage, run)
  return (
    isOdd ||
    (/^[a-z]+$/.test(text) &&
      ((isGibberish(text) && run.start > 15) ||
        followsColon(passage, run) ||
        passage.fits(AFTER_OTHER_SCRIPT, run.start)))
  )
}

/** What a password generator makes, and no id, hash or name has: both cases and digits or symbols, well shuffled. */
function isShuffled(text: string): boolean {
  const switches = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[!#$%&*?@^]\w/g)?.length ?? 0
  return /[a-z]/.test(text) && /[A-Z]/.test(text) && text.length >= 8 && switches >= 3
}

/** "Here is your new one: this", in a mail that speaks of a password and reports no change. */
function isHandedOver(passage: Passage, run: Range, text: string): boolean {
  if (!endsLine(passage, run) || !isAnnounced(passage, run) || isIdentifier(text)) return false
  if (!passage.saysNear('password', run, 150) || passage.saysNear('notice', run, 150)) return false
  if (means(nounBefore(passage, run), 'account', 'auth') || isKnownWord(passage, run)) return false
  const isPlain = /^[a-z]+$/.test(text) && (isGibberish(text) || passage.says('common', run.start - 24, run.start))
  return isPlain || isWordChain(text) || (looksMadeUp(text) && /[a-z]/.test(text) && !isNameLike(text))
}

function isNamedOtherwise(passage: Passage, run: Range): boolean {
  const label = startingIn(passage.codeLabels, run.start - 16, run.start).at(-1)
  return (
    (label !== undefined && !mayBeSecret(label)) ||
    isNamedOrdinary(passage, run) ||
    isStandardNumber(passage, run) ||
    isMeetingNear(passage, run) ||
    passage.context.some(isDiscussion)
  )
}

function isUnnamedPassword(passage: Passage, run: Range): boolean {
  const text = passage.values.slice(run.start, run.end)
  if (/^\W?[A-Z][a-z]+\W*$|^[\d\W]+$/.test(text) || (/^[a-z]+\W?$/.test(text) && !endsLine(passage, run))) return false
  if (isPasswordByShape(passage, run, text) && isUnknownLanguage(passage, run)) return true
  if (
    isGibberish(text.replace(/(?<=[a-z]{6})\d$/, '')) &&
    /^[a-z]/.test(text) &&
    endsLine(passage, run) &&
    passage.fits(SECOND_FIELD, run.start)
  )
    return true
  if (isHandedOver(passage, run, text)) return true
  if (!looksRandom(text)) return false
  if (isShuffled(text) && endsClause(passage, run)) return true
  const isOfPassword = passage.saysNear('password', run, 300)
  if (!followsColon(passage, run) && !standsAlone(passage, run))
    return isOfPassword && isShuffled(text) && !passage.saysNear('notice', run, 100)
  return (
    isOfPassword ||
    looksGenerated(text) ||
    signInNear(passage, run, 300) ||
    passage.says('account', run.start - 200, run.end)
  )
}

function afterUserName(passage: Passage, text: string): Range[] {
  return Array.from(text.matchAll(USER_SLASH))
    .filter(
      ({index}) =>
        means(nounBefore(passage, {start: index + 1, end: index + 1}), 'auth', 'account', 'password') ||
        passage.says('password', index - 30, index),
    )
    .map(({0: whole, 1: value = '', index}) => ({
      start: index + whole.length - value.length,
      end: index + whole.length,
    }))
}

export function unnamedPasswords(passage: Passage): Range[] {
  const opening = passage.values.slice(0, passage.frontEnd + MAX_RUN)
  const upFront = matchRanges(opening, RUN).filter((run) => passage.isUpFront(run))
  const runs = upFront.filter(
    (run) => isUnnamedPassword(passage, run) && !isNamedOtherwise(passage, run) && commerceNear(passage, run) === 0,
  )
  const grouped = matchRanges(opening, FOUR_GROUPS).filter((run) => passage.saysNear('password', run))
  return [...runs, ...grouped, ...nearbyValues(passage, upFront), ...afterUserName(passage, opening)]
}

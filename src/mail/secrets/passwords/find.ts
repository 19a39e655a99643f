import {isNameLike} from '../candidates.js'
import {means} from '../cues.js'
import {commerceNear, isUnknownLanguage, signInNear} from '../evidence.js'
import type {Finding} from '../finding.js'
import {mayBeSecret} from '../labels.js'
import {isMeetingDetail, isMeetingNear} from '../meetings.js'
import type {Passage} from '../passage.js'
import {followsColon, isNamedOrdinary, standsAlone} from '../place.js'
import {matchRanges, type Range} from '../ranges.js'
import {passwordsOf} from './labelled.js'
import {hasInnerSymbol, looksGenerated, looksMadeUp} from './runs.js'

const LAST_RUN = /(?<=^|[\s:])[!-9;-~]{6,40}$/gm
const FILE_OR_IDENTIFIER = /^\w{2,30}=\w|\/|\.[a-z]{2,4}$|[a-z]_[a-z]{3}/

function namedPasswords(passage: Passage): Finding[] {
  return passage.labels
    .filter((label) => means(label.noun, 'password') && (mayBeSecret(label) || !means(label.noun, 'code')))
    .filter((label) => !isMeetingDetail(passage, label))
    .flatMap((label) => passwordsOf(passage, label))
}

/** A "code" with symbols in it is a password by another name, and would otherwise go only in part. */
function codesWithSymbols(passage: Passage): Finding[] {
  const isSymbolic = (text: string): boolean => hasInnerSymbol(text) && /[A-Z\d]/.test(text)
  return passage.codeLabels
    .filter((label) => mayBeSecret(label) && passage.isUpFront(label))
    .flatMap((label) => passwordsOf(passage, label))
    .filter(({start, end}) => isSymbolic(passage.values.slice(start, end)))
}

function looksRandom(text: string): boolean {
  const isVaried = (/[a-z]/.test(text) && /[A-Z]|\d.*[a-z].*\d/.test(text)) || hasInnerSymbol(text)
  return isVaried && looksMadeUp(text) && !isNameLike(text) && !FILE_OR_IDENTIFIER.test(text)
}

/** A made-up value after a colon or on its own line, where the word for "password" may be one we do not know. */
function isUnnamedPassword(passage: Passage, run: Range): boolean {
  const text = passage.values.slice(run.start, run.end)
  if (!passage.isUpFront(run) || !looksRandom(text)) return false
  if (!(followsColon(passage, run) || standsAlone(passage, run)) || isNamedOrdinary(passage, run)) return false
  if (isUnknownLanguage(passage)) return true
  const isAboutAccount =
    signInNear(passage, run, 300) ||
    passage.saysNear('password', run, 300) ||
    passage.says('account', run.start - 200, run.end)
  return (isAboutAccount || looksGenerated(text)) && commerceNear(passage, run, 0) === 0 && !isMeetingNear(passage, run)
}

export function findPasswords(passage: Passage): Finding[] {
  const lastRuns = passage.isUpFront({start: 0, end: 0}) ? matchRanges(passage.values, LAST_RUN) : []
  const unnamed = lastRuns.filter((run) => isUnnamedPassword(passage, run))
  return [...namedPasswords(passage), ...codesWithSymbols(passage), ...unnamed]
}

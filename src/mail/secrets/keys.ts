// API keys, private keys and other long tokens.
import {privateKeyBlocks} from './armour.js'
import {isNameLike} from './candidates.js'
import {means} from './cues.js'
import {commerceNear, isDiscussion, isUnknownLanguage, signInNear} from './evidence.js'
import type {Finding} from './finding.js'
import type {Passage} from './passage.js'
import {
  followsColon,
  isAnnounced,
  isNamedOrdinary,
  isStandardNumber,
  nounBefore,
  standsAlone,
  standsOut,
  wordBefore,
} from './place.js'
import {matchRanges, type Range, startingIn} from './ranges.js'
import {isGibberish} from './spelling.js'

/** Prefixes that issuers put on their keys so that scanners can find them. */
const ISSUED_KEY = new RegExp(
  `(?<![A-Za-z\\d_-])(?:${[
    '(?:[sr]k|api|key|tok|pat|secret)[_-](?:live|test|prod|proj|ant)[_-][\\w-]{10,}',
    '(?:sk|key|xapp|xox[a-z]|glpat|gldt|glrt|pypi|GOCSPX|xkeysib|xai|pplx)-(?=[\\w-]{0,60}[A-Za-z\\d]{12})[\\w-]{16,}',
    '(?:sk|gh[pousr]|github_pat|npm|hf|whsec|dop_v1|dckr_pat|shp(?:at|ss|ca)|lin_api|sbp|gsk|ntn|secret)_\\w{20,}',
    '(?:AKIA|ASIA)[A-Z\\d]{16}',
    'AIza[\\w-]{30,}',
    'AGE-SECRET-KEY-1[A-Z\\d]{50,}',
    '(?:SG|ya29|hvs)\\.[\\w.-]{20,}[\\w-]',
    'eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*',
    '\\d{8,10}:AA[\\w-]{30,}',
  ].join('|')})`,
  'g',
)
const LONG_RUN = /[A-Za-z\d][\w+/~.-]{11,}={0,2}/g
const LABEL_REACH = 200

/** Not words joined by punctuation, a file name, a path or a version. */
function isOpaque(text: string): boolean {
  const pieces = text.split(/[_./-]/)
  const isGrouped = pieces.length >= 4 && pieces.every((piece) => /^[A-Z\d]{2,6}$/.test(piece)) && text.length >= 19
  return isGrouped || pieces.some((piece) => piece.length >= 8 && !isWords(piece))
}

function isWords(piece: string): boolean {
  const capitals = piece.replace(/[^A-Z]/g, '').length
  return (
    /^[A-Z]{2,15}$/.test(piece) ||
    (/^[A-Z]?[a-z]{20,40}$/.test(piece) && !isGibberish(piece)) ||
    (/^[a-z]{0,19}(?:[A-Z][a-z]{1,18}){0,8}\d{0,4}$/.test(piece) && capitals * 3.5 <= piece.length)
  )
}

/** Upper case, lower case and digits, in no order. Hashes and ids in hexadecimal are not. */
function looksRandom(text: string): boolean {
  const switches = text.match(/[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d/g)?.length ?? 0
  return (
    text.length >= 24 &&
    /[a-z]/.test(text) &&
    /[A-Z]/.test(text) &&
    switches * 5 >= text.length &&
    /[A-Za-z\d]{16}/.test(text) &&
    !/[a-z]{4}[A-Z][a-z]{4,12}[A-Z][a-z]{3}/.test(text)
  )
}

/** A short mail about signing in has little other use for a long opaque value that it does not name as an id. */
function isNamedByAccountMail(passage: Passage, run: Range): boolean {
  if (!passage.isUpFront(run) || run.end - run.start < 16 || commerceNear(passage, run) > 0) return false
  if (isUnknownLanguage(passage, run)) return true
  if (passage.contextSays('notice') && !standsAlone(passage, run) && !passage.saysNear('enter', run, 80)) return false
  const isAboutSignIn = signInNear(passage, run, LABEL_REACH) || passage.saysNear('password', run, LABEL_REACH)
  return (
    isAboutSignIn &&
    (standsAlone(passage, run) ||
      (isAnnounced(passage, run) && !passage.context.some(isDiscussion)) ||
      passage.saysNear('enter', run, 80))
  )
}

function isLabelled(passage: Passage, run: Range): boolean {
  const word = wordBefore(passage, run)
  if (means(word, 'confirm', 'auth') && (run.end - run.start >= 20 || commerceNear(passage, run) === 0)) return true
  if (means(nounBefore(passage, run), 'key')) return true
  const label = startingIn(passage.labels, run.start - LABEL_REACH, run.start).findLast(
    ({noun, sense}) => sense === 'sign-in' || (means(noun, 'key') && sense === 'open'),
  )
  if (isNamedOrdinary(passage, run) && !(label && word && label.end >= word.end)) return false
  if (isNamedByAccountMail(passage, run)) return true
  if (run.end - run.start < 16 && isNameLike(passage.values.slice(run.start, run.end))) return false
  if (standsAlone(passage, run)) return label !== undefined || passage.saysNear('key', run, LABEL_REACH)
  return (
    label !== undefined &&
    (isAnnounced(passage, run) || standsOut(passage, run) || passage.sentenceAround(label).end >= run.start)
  )
}

function longRuns(passage: Passage): Range[] {
  return matchRanges(passage.values, LONG_RUN).map(({start, end}) => ({
    start,
    end: passage.values[end - 1] === '.' ? end - 1 : end,
  }))
}

export function findKeys(passage: Passage): Finding[] {
  const tokens = longRuns(passage).filter((run) => {
    const text = passage.values.slice(run.start, run.end)
    if (isStandardNumber(passage, run)) return false
    if (!isOpaque(text))
      return /^[A-Za-z]{16,}$/.test(text) && followsColon(passage, run) && means(wordBefore(passage, run), 'key')
    passage.budget.spend('values', 0.5)
    // Gibberish with no words around it is more often a broken encoding than a key.
    return isLabelled(passage, run) || (passage.cues.length > 0 && looksRandom(text) && !isNamedOrdinary(passage, run))
  })
  return [...privateKeyBlocks(passage.shapes), ...matchRanges(passage.shapes, ISSUED_KEY), ...tokens]
}

// API keys, private keys and other long tokens.
import {means} from './cues.js'
import {signInNear, warningsNear} from './evidence.js'
import type {Finding} from './finding.js'
import type {Passage} from './passage.js'
import {followsColon, isNamedOrdinary, standsAlone, standsOut, wordBefore} from './place.js'
import {indexFrom, matchRanges, type Range, startingIn} from './ranges.js'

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
const ARMOUR = /-{4,5} ?BEGIN ([A-Z\d ]{3,40}?) ?-{4,5}/g
const ARMOUR_END = /-{4,5} ?END [A-Z\d ]{3,40}-{4,5}|-{4,5} ?BEGIN /g
const LONG_RUN = /[A-Za-z\d][\w+/~.-]{11,}={0,2}/g
const LABEL_REACH = 200

/** PEM and PGP blocks. One that is cut off runs to the end of the text. */
function armouredBlocks(text: string): (Range & {kind: string})[] {
  return Array.from(text.matchAll(ARMOUR), ({0: opening, 1: kind = '', index: start}) => {
    ARMOUR_END.lastIndex = start + opening.length
    const closing = ARMOUR_END.exec(text)
    const end = closing ? closing.index + (closing[0].includes('BEGIN') ? 0 : closing[0].length) : text.length
    return {start, end, kind}
  })
}

/** Not words joined by punctuation, a file name, a path or a version. */
function isOpaque(text: string): boolean {
  const pieces = text.split(/[_./-]/)
  if (pieces.length >= 4 && pieces.every((piece) => /^[A-Z\d]{4,6}$/.test(piece))) return true
  return (
    pieces.some(
      (piece) => piece.length >= 8 && !/^(?:[A-Z]?[a-z]{2,14}){1,8}\d{0,4}$|^[A-Z]{2,14}$/.test(piece.slice(0, 120)),
    ) ||
    pieces.some(
      (piece) =>
        /^[a-z]{21,}$/.test(piece) &&
        !/[aeiou].*[aeiou].*[aeiou].*[aeiou].*[aeiou].*[aeiou].*[aeiou]/.test(piece.slice(0, 24)),
    )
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

function isLabelled(passage: Passage, run: Range): boolean {
  const labels = startingIn(passage.labels, run.start - LABEL_REACH, run.start)
  const label = labels.findLast(({noun, sense}) => means(noun, 'key') || sense === 'sign-in')
  const word = wordBefore(passage, run)
  if (means(word, 'key') || /^key$/i.test(passage.shapes.slice(word?.start ?? 0, word?.end ?? 0))) return true
  if (isNamedOrdinary(passage, run) && !(label && label.end >= (word?.end ?? 0))) return false
  if (standsAlone(passage, run))
    return (
      label !== undefined ||
      passage.saysNear('key', run) ||
      (signInNear(passage, run, LABEL_REACH) && warningsNear(passage, run) > 0)
    )
  if (!label) return false
  return followsColon(passage, run) || standsOut(passage, run) || passage.sentenceAround(label).end >= run.start
}

function longRuns(passage: Passage): Range[] {
  return matchRanges(passage.values, LONG_RUN).map(({start, end}) => ({
    start,
    end: passage.values[end - 1] === '.' ? end - 1 : end,
  }))
}

export function findKeys(passage: Passage): Finding[] {
  const blocks = armouredBlocks(passage.shapes)
  const isArmoured = ({start}: Range): boolean => {
    const block = blocks[indexFrom(blocks, start) - 1]
    return (
      block !== undefined &&
      block.end > start &&
      block.kind !== 'PGP SIGNED MESSAGE' &&
      passage.shapes[block.end - 1] === '-'
    )
  }
  const tokens = longRuns(passage).filter((run) => {
    const text = passage.values.slice(run.start, run.end)
    if (isArmoured(run) || !isOpaque(text)) return false
    return isLabelled(passage, run) || (looksRandom(text) && !isNamedOrdinary(passage, run))
  })
  const privateKeys = blocks
    .filter(({kind}) => /PRIVATE|SECRET|STATIC/.test(kind))
    .map(({start, end}) => ({start, end}))
  return [...privateKeys, ...matchRanges(passage.shapes, ISSUED_KEY), ...tokens]
}

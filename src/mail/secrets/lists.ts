// Secrets that come several at a time: recovery codes, a wallet's words, a table's password column.
import type {Token} from './candidates.js'
import {means} from './cues.js'
import {commerceNear} from './evidence.js'
import type {Finding} from './finding.js'
import type {Label} from './labels.js'
import {NEAR, type Passage} from './passage.js'
import {matchRanges, type Range, startingIn} from './ranges.js'

const LIST_GAP = /^(?=.*[\s,;])[^\p{L}\p{N}\ufffc]+(?:\d{1,2}[^\p{L}\p{N}\ufffc]+)?$/u
const SEED_WORDS = /(?<![\p{L}])(?:[a-z]{3,8}(?![\p{L}])[\s,>|]{0,8}(?:\d{1,2}[.)] ?)?){12,24}/gu
const AFTER_DIALLING_CODE = /(?<=\+\d[\d ()-]{1,10})/y
const MIN_ITEMS = 3
const MAX_COLUMN_NAME = 30

/** Runs of tokens of one length, with only bullets, numbering and space between them. */
function evenRuns(passage: Passage, tokens: Token[]): Token[][] {
  const runs: Token[][] = []
  let run: Token[] = []
  for (const token of tokens) {
    if (token.text.length < 4 || /^[A-Z][a-z]+$/.test(token.text)) continue
    const last = run.at(-1)
    const isNext =
      last?.text.length === token.text.length &&
      token.start - last.end < 40 &&
      LIST_GAP.test(passage.values.slice(last.end, token.start))
    if (!isNext) run = []
    if (run.push(token) === 2) runs.push(run)
  }
  return runs
}

function namesSecretList(passage: Passage, run: Token[]): Label | undefined {
  const start = run[0]?.start ?? 0
  const labels = [
    ...passage.context.flatMap((other) => startingIn(other.codeLabels, 0, NEAR)),
    ...startingIn(passage.codeLabels, start - NEAR, start),
  ]
  const nearest = labels.at(-1)
  if (nearest && nearest.sense !== 'sign-in' && nearest.sense !== 'open') return undefined
  return (
    labels.findLast((label) => label.qualifiers.includes('backup')) ??
    labels.findLast((label) => label.sense === 'sign-in') ??
    (passage.saysNear('auth', {start, end: start}) ? nearest : undefined)
  )
}

export function findCodeLists(passage: Passage, tokens: Token[]): Finding[] {
  return evenRuns(passage, tokens).flatMap((run) => {
    const words = run.filter(({text}) => /^[a-z]+$/.test(text)).length
    const areCodes = run.length >= 6 || words * 3 < run.length
    const areDates = run.every(({text}) => /^\d{4}-\d\d-\d\d$/.test(text))
    const isPhoneNumber = passage.fits(AFTER_DIALLING_CODE, run[0]?.start ?? 0)
    if (!areCodes || areDates || isPhoneNumber) return []
    const label = namesSecretList(passage, run)
    const isBackup = label?.qualifiers.includes('backup') ?? false
    const [first] = run
    const isGuarded =
      first &&
      run.length >= 6 &&
      words === 0 &&
      passage.isUpFront(first) &&
      passage.saysNear('secrecy', first, 200) &&
      commerceNear(passage, first) === 0
    if (!isBackup && !(label && run.length >= MIN_ITEMS) && !isGuarded) return []
    return run.map(
      ({start, end}): Finding => ({
        start,
        end,
        reason: isBackup ? 'recovery codes' : 'sign-in code',
        isCertain: isBackup,
      }),
    )
  })
}

export function findSeedPhrases(passage: Passage): Finding[] {
  return passage.cuesOf('seed').flatMap(({end: from}) =>
    matchRanges(passage.shapes.slice(from, from + NEAR), SEED_WORDS)
      .map(({start, end}) => ({
        start: from + start,
        end: from + start + passage.shapes.slice(from + start, from + end).trimEnd().length,
      }))
      .filter(({start, end}) => startingIn(passage.cuesOf('common'), start, end).length <= 2)
      .map((range): Finding => ({...range, reason: 'recovery codes', isCertain: true})),
  )
}

function cellsOf(text: string, start: number, delimiter: string): Range[] {
  const lineEnd = text.indexOf('\n', start)
  const cell = new RegExp(`(?: ?"(?:[^"]|""){0,2000}"|[^${delimiter}]*)(?:[${delimiter}]|$)`, 'g')
  const line = text.slice(start, lineEnd < 0 ? undefined : lineEnd)
  return matchRanges(line, cell)
    .filter((range) => range.end > range.start || line.endsWith(delimiter))
    .map((range) => ({
      start: start + range.start,
      end: start + range.end - (range.end > range.start && line[range.end - 1] === delimiter ? 1 : 0),
    }))
}

function namesSecretColumn(passage: Passage, {start, end}: Range): boolean {
  if (
    end - start > MAX_COLUMN_NAME ||
    passage.says('notice', start, end) ||
    passage.says('expiry', start, end) ||
    passage.says('common', start, end)
  )
    return false
  return startingIn(passage.labels, start, end).some(
    (label) =>
      (label.sense === 'sign-in' ||
        (label.sense === 'open' && means(label.noun, 'password', 'pin', 'key') && !means(label.noun, 'number'))) &&
      /^\p{L}{0,6}[\s"]*$/u.test(passage.shapes.slice(label.end, end)),
  )
}

/** The cells under a heading such as "Password", in CSV or in a table. */
export function findSecretColumns(passage: Passage): Finding[] {
  const findings: Finding[] = []
  let table: {delimiter: string; width: number; columns: number[]} | undefined
  for (const {0: line, index: start} of passage.labels.length > 0 ? passage.shapes.matchAll(/[^\n]+/g) : []) {
    const row = table && line.includes(table.delimiter) ? cellsOf(passage.shapes, start, table.delimiter) : []
    if (table && row.length === table.width) {
      for (const column of table.columns) findings.push(...valueIn(passage, row[column]))
      continue
    }
    const delimiter =
      startingIn(passage.labels, start, start + line.length).length > 0 ? /[|\t]|[,;](?! )/.exec(line)?.[0] : undefined
    const cells = delimiter ? cellsOf(passage.shapes, start, delimiter) : []
    const columns = cells.slice(0, 200).flatMap((cell, at) => (namesSecretColumn(passage, cell) ? [at] : []))
    const isPair = cells.length === 2 && columns[0] === 0 && delimiter === '|'
    table =
      delimiter && columns.length > 0 && !isPair && cells.every((cell) => cell.end - cell.start <= MAX_COLUMN_NAME)
        ? {delimiter, width: cells.length, columns}
        : undefined
  }
  return findings
}

function valueIn(passage: Passage, cell: Range | undefined): Range[] {
  const text = cell ? passage.shapes.slice(cell.start, cell.end) : ''
  if (!cell || !/[\p{L}\d]/u.test(text)) return []
  return [{start: cell.end - text.trimStart().length, end: cell.start + text.trimEnd().length}]
}

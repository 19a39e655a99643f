// Secrets that come several at a time: recovery codes, a wallet's words, a table's password column.
import {means} from './cues.js'
import type {Finding} from './finding.js'
import type {Passage} from './passage.js'
import {anyStartsIn, matchRanges, type Range, startingIn} from './ranges.js'

const LIST_GAP = /^(?=.*[\s,;])[^\p{L}\p{N}\ufffc]+(?:\d{1,2}[^\p{L}\p{N}\ufffc]+)?$/su
/** The words begin a line or follow a colon, unlike a run of short words in a sentence. */
const SEED_WORDS =
  /(?=[a-z])(?<=(?:[:\n][\s>"]{0,8}(?:1[.)] ?)?|^ is ))(?:[a-z]{3,8}(?![\p{L}])[\s,>|]{0,8}(?:\d{1,2}[.)] ?)?){12,24}/gu
const NEAR = 600
const MIN_ITEMS = 3
const MAX_COLUMN_NAME = 30

/** Runs of values of one length, with only bullets, numbering and space between them. The values are in order. */
export function evenLists<T extends Range>(passage: Passage, values: T[]): T[][] {
  const lists: T[][] = []
  const open = new Map<number, T[]>()
  for (const value of values) {
    const list = open.get(value.end - value.start) ?? []
    const end = list.at(-1)?.end ?? Number.NEGATIVE_INFINITY
    const isNext = value.start - end < 40 && LIST_GAP.test(passage.values.slice(end, value.start))
    if (!isNext) open.set(value.end - value.start, [value])
    else if (list.push(value) === MIN_ITEMS) lists.push(list)
  }
  return lists
}

export function findSeedPhrases(passage: Passage): Finding[] {
  return passage.cuesOf('seed').flatMap(({end: from}) =>
    matchRanges(passage.shapes.slice(from, from + NEAR), SEED_WORDS)
      .map(({start, end}) => ({
        start: from + start,
        end: from + start + passage.shapes.slice(from + start, from + end).trimEnd().length,
      }))
      .filter(({start, end}) => startingIn(passage.cuesOf('common'), start, end).length <= 2)
      .map((range): Finding => ({...range, reason: 'recovery codes'})),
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
    const isMenu = anyStartsIn(passage.links, start, start + line.length)
    const isPair = cells.length === 2 && columns[0] === 0 && delimiter === '|'
    table =
      delimiter &&
      columns.length > 0 &&
      !isPair &&
      !isMenu &&
      cells.every((cell) => cell.end - cell.start <= MAX_COLUMN_NAME)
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

// Views describe the screen as lines of plain text with a tone. Only theme.ts turns them into escapes.

import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import {printable} from '../../common/printable.js'
import {DAY_MS} from '../../common/time.js'
import {reveal} from '../../mail/card/reveal.js'
import {fit, localTime} from '../table.js'

export type Tone = 'plain' | 'dim' | 'bold' | 'accent' | 'good' | 'warn' | 'bad' | 'key' | 'chosen' | 'alarm'

export interface Span {
  text: string
  tone: Tone
}

export type Line = Span[]

export interface Size {
  width: number
  height: number
}

/** A column has a fixed `width`, or a `share` of what those leave. */
export interface Column {
  title: string
  width?: number
  share?: number
}

const GAP = 2
/** A cell for each character and nothing to trim. Wrapping measures every word, which most lines do not need. */
const PLAIN_WORDS = /^[ -~]*$(?<! )/

export function span(text: string, tone: Tone = 'plain'): Span {
  return {text, tone}
}

export function widthOf(line: Line): number {
  return stringWidth(line.map(({text}) => text).join(''))
}

/** Any text, wrapped to a width. */
export function paragraph(text: string, width: number, tone?: Tone): Line[] {
  const clean = printable(reveal(text.replaceAll('\r\n', '\n'))).replaceAll('\t', '    ')
  const wrap = (line: string): string =>
    line.length <= width && PLAIN_WORDS.test(line)
      ? line
      : wrapAnsi(line, Math.max(1, width), {hard: true, trim: !line.startsWith(' ')})
  return clean
    .split('\n')
    .flatMap((line) => wrap(line).split('\n'))
    .map((line) => [span(line, tone)])
}

export type Field = [label: string, value: string | null | undefined, tone?: Tone]

/** Labelled values, leaving out the empty ones. A long value continues indented, so that it cannot pose as a label. */
export function fields(all: Field[], width: number): Line[] {
  const present = all.filter(([, value]) => value)
  const indent = Math.min(width >> 1, Math.max(0, ...present.map(([label]) => stringWidth(label))) + GAP)
  return present.flatMap(([label, value, tone]) =>
    paragraph(value ?? '', width - indent, tone).map((line, at) => [
      span(fit(at ? '' : label, indent), 'dim'),
      ...line,
    ]),
  )
}

export function columnWidths(columns: Column[], width: number): number[] {
  const free = columns.reduce((left, column) => left - (column.width ?? 0) - GAP, width + GAP)
  const shares = columns.reduce((sum, {share = 0}) => sum + share, 0)
  return columns.map(({width, share = 0}) => width ?? Math.max(1, Math.floor((free * share) / shares)))
}

export function tableRow(cells: Span[], widths: number[]): Line {
  return widths.map((width, at) => {
    const {text, tone} = cells[at] ?? span('')
    return span((at ? ' '.repeat(GAP) : '') + fit(reveal(text.slice(0, width * 8)), width), tone)
  })
}

/** One line with something at each end. The right end goes when there is no room for it. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - widthOf(left) - widthOf(right)
  return room < 1 ? left : [...left, span(' '.repeat(room)), ...right]
}

const clock = new Intl.DateTimeFormat('en-GB', {timeStyle: 'short'})
const calendar = new Intl.DateTimeFormat('en-US', {month: 'short', day: 'numeric'})

/** At most six cells: the time today, the day this year or lately, and otherwise the year. */
export function shortTime(time: number): string {
  const [then, now] = [new Date(time), new Date()]
  if (then.toDateString() === now.toDateString()) return clock.format(then)
  return Math.abs(+now - time) < 300 * DAY_MS ? calendar.format(then) : localTime(time).slice(0, 4)
}

// A bill's text with its dates and amounts found, and the means to ask which of them a label points at.
import {type FoundDate, findDates} from './dates.js'
import {type Language, languagesOf} from './languages.js'
import {type FoundAmount, findAmounts} from './money.js'
import {fold, normalize} from './text.js'

type Topic = keyof Language['words']

export interface Place {
  at: number
  end: number
}

export interface Label extends Place {
  match: RegExpExecArray
}

const MAX_LABELS = 60
const MAX_GAP = 48
const MAX_LINE = 300
const CELL_EDGE = /[\t|]/

export class BillText {
  readonly text: string
  readonly folded: string
  /** The main language, and English beside it, since many bills mix the two. */
  readonly languages: Language[]
  readonly dates: FoundDate[]
  readonly amounts: FoundAmount[]

  constructor(
    written: string,
    readonly received: number,
  ) {
    this.text = normalize(written)
    this.folded = fold(this.text)
    this.languages = languagesOf(this.folded).filter(({locale}, rank) => rank < 2 || locale === 'en')
    this.dates = findDates(this.folded, received)
    this.amounts = findAmounts(blank(this.text, this.dates)).filter(
      ({sign, digits}) => sign ?? /[.,]\d\d$/.test(digits),
    )
  }

  labels(topic: Topic): Label[] {
    return this.find(...this.languages.map(({words}) => words[topic]))
  }

  find(...patterns: RegExp[]): Label[] {
    return patterns
      .flatMap((pattern) => [...this.folded.matchAll(pattern)].slice(0, MAX_LABELS))
      .map((match) => ({at: match.index, end: match.index + match[0].length, match}))
      .sort((a, b) => a.at - b.at || b.end - a.end)
      .filter((label, index, all) => label.at >= (all[index - 1]?.end ?? 0))
  }

  /** The folded line around a place, cut into what stands before it and after it. */
  around({at, end}: Place): {before: string; after: string} {
    const before = this.folded.slice(Math.max(0, at - MAX_LINE), at)
    return {
      before: before.slice(before.lastIndexOf('\n') + 1),
      after: this.folded.slice(end, end + MAX_LINE).split('\n', 1)[0] ?? '',
    }
  }

  sentence(place: Place): string {
    const {before, after} = this.around(place)
    const stop = /[.!?] |。/
    return `${before.split(stop).at(-1)}${this.folded.slice(place.at, place.end)}${after.split(stop, 1)[0]}`
  }

  /** The value that follows a label within its sentence. */
  beside<T extends Place>(label: Place, values: T[]): T | undefined {
    const next = values.find(({at}) => at >= label.end)
    if (!next || next.at - label.end > MAX_LINE) return undefined
    const gap = this.text.slice(label.end, next.at).replace(/[.\-_ \t]{3,}/g, ' ')
    return gap.length <= MAX_GAP && !/\n|。|\p{Ll}{5}[.!?] \p{Lu}/u.test(gap) ? next : undefined
  }

  /** The values on the next line, for a label that heads a table's column or stands alone. */
  below<T extends Place>(label: Place, values: T[]): T[] {
    const {after} = this.around(label)
    if (/\d|\p{L}[.!?]$/u.test(after)) return []
    const lineEnd = label.end + after.length
    const [row = '', cells = ''] = /^\s{1,8}(.*)/.exec(this.folded.slice(lineEnd, lineEnd + MAX_LINE)) ?? []
    if (/\p{L} ?:/u.test(cells)) return []
    const span = this.cellUnder(label) ?? {at: lineEnd, end: lineEnd + row.length}
    return values.filter(({at}) => at >= span.at && at < span.end)
  }

  /** The cell in a label's column, if its line and the next are rows with the same number of cells. */
  cellUnder(label: Place): Place | undefined {
    const {before, after} = this.around(label)
    const rowAt = label.end + after.length + 1
    const cellsOf = (at: number): string[] =>
      (this.text.slice(at, at + MAX_LINE).split('\n', 1)[0] ?? '').split(CELL_EDGE)
    const [heads, cells] = [cellsOf(label.at - before.length), cellsOf(rowAt)]
    if (heads.length < 2 || heads.length !== cells.length || /\d/.test(heads.join())) return undefined
    const column = this.text.slice(label.at - before.length, label.at).split(CELL_EDGE).length - 1
    const at = rowAt + cells.slice(0, column).join('|').length + Math.sign(column)
    return {at, end: at + (cells[column]?.length ?? 0)}
  }

  written({at, end}: Place): string {
    return this.text.slice(at, end).trim()
  }
}

function blank(text: string, places: Place[]): string {
  const kept = places.map(({at, end}, index) => text.slice(places[index - 1]?.end ?? 0, at) + '_'.repeat(end - at))
  return kept.join('') + text.slice(places.at(-1)?.end ?? 0)
}

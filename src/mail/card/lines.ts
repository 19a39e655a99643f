import stringWidth from 'string-width'
import {printable, printableLine} from '../../common/printable.js'
import type {Card} from '../action.js'

export interface CardLine {
  kind: 'title' | 'field' | 'warning' | 'change' | 'body' | 'blank'
  text: string
}

const MIN_WIDTH = 24
const BLANK: CardLine = {kind: 'blank', text: ''}
const graphemes = new Intl.Segmenter()
const characterWidths = new Map<string, number>()

/**
 * A card as terminal lines of at most `width` columns. Only the card's own words start a line: every line of the
 * body is behind a bar, and a long value continues indented, so that mail text cannot pose as a field.
 */
export function cardLines(card: Card, width: number): CardLine[] {
  const block = (kind: CardLine['kind'], text: string, first: string, rest = ' '.repeat(first.length)): CardLine[] =>
    wrap(text, Math.max(width, MIN_WIDTH) - first.length).map((line, index) => ({
      kind,
      text: `${index === 0 ? first : rest}${line}`.trimEnd(),
    }))
  const labelWidth = card.fields.reduce((widest, {label}) => Math.max(widest, label.length), 0) + 2
  const body = printable(card.body).replaceAll('\t', '    ').split('\n')
  const groups = [
    block('title', printableLine(card.title), ''),
    card.fields.flatMap(({label, value}) => block('field', printableLine(value), `${label}:`.padEnd(labelWidth))),
    card.warnings.flatMap((warning) => block('warning', printableLine(warning), '! ')),
    card.changes.flatMap((change) => block('change', printableLine(change), 'Changed: ')),
    body.flatMap((line) => block('body', line, '│ ', '│ ')),
  ]
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index === 0 ? group : [BLANK, ...group]))
}

/** Breaks between words where it can, and inside a word that is wider than a line. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = []
  let line = ''
  let used = 0
  for (const word of text.match(/ |[^ ]{1,500}/gu) ?? []) {
    const pieces =
      word.length <= width && widthOf(word) <= width
        ? [word]
        : Array.from(graphemes.segment(word), ({segment}) => segment)
    for (const piece of pieces) {
      const size = widthOf(piece)
      if (used + size > width) {
        lines.push(line)
        line = ''
        used = 0
        if (piece === ' ') continue
      }
      line += piece
      used += size
    }
  }
  return [...lines, line]
}

/** Measuring is slow, and a long text without spaces asks about the same few characters again and again. */
function widthOf(text: string): number {
  if (text.length > 1) return stringWidth(text)
  const width = characterWidths.get(text) ?? stringWidth(text)
  characterWidths.set(text, width)
  return width
}

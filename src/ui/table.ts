import chalk from 'chalk'
import stringWidth from 'string-width'
import {printableLine} from '../common/printable.js'

const GAP = '  '
const MIN_CUT_WIDTH = 8

/** Pads or cuts one line of any text to an exact number of terminal cells. */
export function fit(text: string, width: number): string {
  const line = printableLine(text)
  const lineWidth = stringWidth(line)
  if (lineWidth <= width) return line + ' '.repeat(width - lineWidth)
  let [kept, used] = ['', 0]
  for (const {segment} of new Intl.Segmenter().segment(line)) {
    const cells = stringWidth(segment)
    if (used + cells >= width) break
    kept += segment
    used += cells
  }
  return width < 1 ? '' : `${kept}…${' '.repeat(width - used - 1)}`
}

/** Takes room from the widest column until the row fits. */
function shrink(widths: number[], available: number): number[] {
  const fitted = widths.map((width) => Math.min(width, available))
  let excess = fitted.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - available
  for (; excess > 0 && Math.max(...fitted) > MIN_CUT_WIDTH; excess--) {
    const widest = fitted.lastIndexOf(Math.max(...fitted))
    fitted[widest] = (fitted[widest] as number) - 1
  }
  return fitted
}

/** A table for people. It fits a terminal, is never cut in a pipe, and its cells cannot carry escapes. */
export function table(
  head: string[],
  rows: string[][],
  width: number = process.stdout.columns || Number.POSITIVE_INFINITY,
): string {
  const natural = head.map((title, at) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(printableLine(row[at] ?? ''))), title.length),
  )
  const widths = shrink(natural, width)
  const line = (cells: string[]): string =>
    widths
      .map((cellWidth, at) => fit(cells[at] ?? '', cellWidth))
      .join(GAP)
      .trimEnd()
  return [chalk.bold(line(head)), ...rows.map(line)].join('\n')
}

/** `2027-01-31 14:05` on the local clock. */
export function localTime(time: number | string): string {
  return new Date(time).toLocaleString('sv-SE', {dateStyle: 'short', timeStyle: 'short'})
}

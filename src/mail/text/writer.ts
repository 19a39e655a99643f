/** What separates a piece of text from the one before. Where several are asked for, the widest wins. */
export const Gap = {none: 0, space: 1, line: 2, paragraph: 3} as const
export type Gap = (typeof Gap)[keyof typeof Gap]

interface Piece {
  gap: Gap
  quoteDepth: number
  text: string
}

export interface Row {
  breaksBefore: number
  charsBefore: number
  /** For each cell, the index of the piece that it would start with. */
  cells: number[]
}

const MAX_QUOTE_MARKS = 12
const MAX_LAYOUT_ROW_CHARS = 300

/** Collects text in one flat list, so that nested tables and quotes cost no copying. */
export class Writer {
  quoteDepth = 0
  /** A list item's bullet, written with the next text. */
  marker = ''
  private readonly pieces: Piece[] = []
  private gap: Gap = Gap.none
  private breaks = 0
  private chars = 0
  /** Where the last row of data ended. */
  private dataEnd = -1

  get position(): number {
    return this.pieces.length
  }

  separate(gap: Gap): void {
    if (gap > this.gap) this.gap = gap
  }

  lineBreak(): void {
    this.gap = this.gap >= Gap.line ? Gap.paragraph : Gap.line
  }

  write(text: string, counts = true): void {
    if (this.gap >= Gap.line) this.breaks++
    if (counts) this.chars += text.length
    this.pieces.push({gap: this.gap, quoteDepth: this.quoteDepth, text: this.marker + text})
    this.gap = Gap.none
    this.marker = ''
  }

  /** Adds to the last piece, before any gap that is waiting. */
  append(text: string): void {
    const last = this.pieces.at(-1)
    if (last) last.text += text
  }

  textSince(position: number): string {
    return this.pieces
      .slice(position, position + 40)
      .map((piece) => piece.text)
      .join('')
  }

  startRow(): Row {
    this.separate(Gap.line)
    return {breaksBefore: this.breaks, charsBefore: this.chars, cells: []}
  }

  /** A row of one-line cells is data and goes on one line. Any other is layout, and its cells stay stacked. */
  endRow(row: Row, hasHeader: boolean): void {
    const filled = row.cells.filter((start, at) => start < (row.cells[at + 1] ?? this.position))
    const isShort = this.chars - row.charsBefore <= MAX_LAYOUT_ROW_CHARS
    const isData = hasHeader || (isShort && this.breaks - row.breaksBefore === filled.length)
    if (isData && filled.length > 1) {
      this.joinCells(hasHeader ? row.cells : filled)
      const first = this.pieces[this.dataEnd]
      if (first && this.dataEnd === filled[0]) first.gap = Gap.line
      this.dataEnd = this.position
      this.gap = Gap.line
    }
    this.separate(Gap.line)
  }

  private joinCells(starts: number[]): void {
    for (const start of starts.slice(1)) {
      const piece = this.pieces[start]
      if (!piece) return
      piece.text = `| ${piece.text}`
      if (start === starts[0] || piece.gap < Gap.line) continue
      piece.gap = Gap.space
      this.breaks--
    }
  }

  toString(): string {
    return this.pieces.map((piece, at) => this.leadOf(piece, this.pieces[at - 1]) + piece.text).join('')
  }

  private leadOf({gap, quoteDepth}: Piece, previous: Piece | undefined): string {
    const marks = (depth: number): string => '> '.repeat(Math.min(depth, MAX_QUOTE_MARKS))
    if (!previous) return marks(quoteDepth)
    if (gap < Gap.line) return gap === Gap.space ? ' ' : ''
    const emptyLine = gap === Gap.paragraph ? `\n${marks(Math.min(quoteDepth, previous.quoteDepth))}` : ''
    return `${emptyLine}\n${marks(quoteDepth)}`
  }
}

// Taking over the terminal, and giving it back.
import {EventEmitter} from 'node:events'

// The alternate screen, no cursor, and no wrapping: a glyph that is wider than we think must not push lines down.
const TAKE = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[2J'
export const GIVE_BACK = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l'

/**
 * What Ink draws on. Ink itself redraws a full screen by erasing it along with the scrollback, which flickers, so this
 * takes its whole frames and writes only the rows that differ.
 */
export class Canvas extends EventEmitter {
  private drawn: string[] = []
  private readonly onResize = (): void => {
    this.drawn = []
    this.emit('resize')
  }

  constructor(private readonly terminal: NodeJS.WriteStream) {
    super()
    terminal.on('resize', this.onResize)
    terminal.write(TAKE)
  }

  get columns(): number {
    return this.terminal.columns
  }

  get rows(): number {
    return this.terminal.rows
  }

  write(frame: string, done?: () => void): boolean {
    const rows = frame.split('\n').slice(0, this.rows || undefined)
    const changes = rows.map((row, at) => (row === this.drawn[at] ? '' : `\x1b[${at + 1};1H\x1b[2K${row}`)).join('')
    if (frame && changes) {
      // Terminals that know mode 2026 show the update in one piece.
      this.terminal.write(`\x1b[?2026h${changes}\x1b[?2026l`)
      this.drawn = rows
    }
    done?.()
    return true
  }

  close(): void {
    this.terminal.off('resize', this.onResize)
    this.terminal.write(GIVE_BACK)
  }
}

import type {Binding} from './keys.js'
import type {Line} from './text.js'

/** The keys that move through a list or a text. */
export function movement(move: (lines: number) => void, page: number, what: string): Binding[] {
  const pair = (back: string[], forth: string[], lines: number): Pick<Binding, 'keys' | 'run'> => ({
    keys: [...back, ...forth],
    run: (key) => move(back.includes(key) ? -lines : lines),
  })
  return [
    {...pair(['up', 'k'], ['down', 'j'], 1), shown: '↑↓', help: `${what} (also j and k)`},
    {
      ...pair(['pgup', 'ctrl-u'], ['pgdn', ' ', 'ctrl-d'], page),
      shown: 'space',
      help: 'A page on (also PgDn and PgUp)',
    },
    {...pair(['home', 'g'], ['end', 'G'], Number.MAX_SAFE_INTEGER), shown: 'g G', help: 'To the start, or the end'},
  ]
}

export function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(value, most))
}

/** A window on a text that may be longer than the screen. */
export class Pager {
  protected top = 0
  protected height = 1
  protected total = 0

  /** The lines in view, and where they are in the whole. */
  window(lines: Line[], height: number): {lines: Line[]; note?: string} {
    this.height = height
    this.total = lines.length
    this.top = clamp(this.top, this.total - height)
    const end = Math.min(this.top + height, this.total)
    const note = `${this.top + 1}–${end} of ${this.total} lines${end < this.total ? ' ↓' : ''}`
    return {lines: lines.slice(this.top, end), note: this.total > height ? note : undefined}
  }

  bindings(): Binding[] {
    const [lines, ...rest] = movement((by) => this.scroll(by), Math.max(1, this.height - 1), 'Scroll')
    return [{...(lines as Binding), label: this.total > this.height ? 'scroll' : undefined}, ...rest]
  }

  protected scroll(lines: number): void {
    this.top = clamp(this.top + lines, this.total - this.height)
  }
}

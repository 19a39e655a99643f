import type {AdminClient} from '../../client/admin.js'
import type {Topic} from '../../client/wire/areas/dashboard.js'
import type {Dialog} from './dialog.js'
import type {Binding} from './keys.js'
import type {Link} from './link.js'
import type {Line, Size, Span} from './text.js'

/** A frame around some lines. Its size includes the frame. */
export interface Panel extends Size {
  title: Line
  lines: Line[]
  /** In the lower edge. */
  note?: string
  /** No sides, so that its lines can be copied. */
  open?: boolean
  urgent?: boolean
  /** Called once these lines have been drawn. */
  onShown?(): void
}

export interface View {
  readonly title: string
  readonly key: string
  /** The changes after which it loads again. */
  readonly topics: Topic[]
  load(): Promise<void>
  /** The owner has come here from another view. */
  enter?(): void
  /** Side by side when they are as high as the room, and otherwise one above the other. */
  panels(room: Size): Panel[]
  bindings(): Binding[]
  /** For the line above the footer. */
  hint(): Span | undefined
}

/** What a view may ask of the dashboard. */
export interface Host {
  readonly link: Link
  ask(dialog: Dialog): void
  /** Runs `next` now, or after the passphrase if the dashboard is locked. */
  unlocked(next: () => void): void
  /** Does something as the owner, after the passphrase if the dashboard is locked, and reports how it went. */
  perform(doing: string, work: (admin: AdminClient) => Promise<Span | undefined>): void
  /** Draws the screen again once `work` has ended, and reports its refusal. */
  after(work: Promise<unknown>): void
  draw(): void
}

/** The room for lines inside a panel. */
export function inside({width, height}: Size): Size {
  return {width: width - 4, height: Math.max(1, height - 2)}
}

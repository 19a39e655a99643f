// What the four views share: a table with a selection, scopes and a filter, and the details of one row.
import type {Topic} from '../../../client/wire/areas/dashboard.js'
import {question} from '../dialog.js'
import type {Binding} from '../keys.js'
import {clamp, movement, Pager} from '../pager.js'
import {
  type Column,
  columnWidths,
  type Line,
  paragraph,
  type Size,
  type Span,
  span,
  tableRow,
  widthOf,
} from '../text.js'
import {type Host, inside, type Panel, type View} from '../view.js'

const SIDE_BY_SIDE_FROM = 130
const MARKER = 2

export abstract class ListView<Item> implements View {
  abstract readonly title: string
  abstract readonly key: string
  abstract readonly topics: Topic[]
  protected abstract readonly detailTitle: string
  protected items: Item[] = []
  protected scope = 0
  protected filter = ''
  /** The row whose details fill the screen. It stays, whatever happens to the list. */
  protected opened?: {item: Item; pager: Pager}
  /** The selection follows its row when the list moves. With none, it rests on the newest. */
  protected selectedKey?: string
  private top = 0
  private page = 1
  private loads = 0
  private loaded = false

  constructor(protected readonly host: Host) {}

  protected abstract fetch(): Promise<Item[]>
  protected abstract keyOf(item: Item): string
  protected abstract scopes(): string[]
  protected abstract columns(width: number): Column[]
  protected abstract cells(item: Item, width: number): Span[]
  protected abstract details(item: Item, width: number): Line[]
  protected abstract emptyText(): string

  /** Takes the newest answer, and returns the rows to list. */
  protected adopt(items: Item[]): Item[] {
    return items
  }

  /** What can be done with the selected or opened row. */
  protected actions(_item: Item): Binding[] {
    return []
  }

  /** Lines above the table. */
  protected banner(_room: Size): Line[] {
    return []
  }

  hint(): Span | undefined {
    return undefined
  }

  async load(): Promise<void> {
    const ticket = ++this.loads
    const items = await this.fetch()
    if (ticket !== this.loads) return
    const position = this.position
    this.items = this.adopt(items)
    this.loaded = true
    if (this.selectedKey && !this.find(this.selectedKey)) this.select(position)
    if (this.opened) this.opened.item = this.find(this.keyOf(this.opened.item)) ?? this.opened.item
  }

  panels(room: Size): Panel[] {
    if (this.opened) return [this.detailPanel(this.opened.item, room, this.opened.pager)]
    const item = this.items[this.position]
    if (!item) return [this.listPanel(room)]
    if (room.width < SIDE_BY_SIDE_FROM) return this.narrowPanels(item, room)
    const width = Math.round(room.width * 0.58)
    return [this.listPanel({...room, width}), this.detailPanel(item, {...room, width: room.width - width})]
  }

  bindings(): Binding[] {
    if (this.opened) {
      const back = {
        keys: ['esc', 'q'],
        label: 'back',
        help: 'Back to the list',
        essential: true,
        run: () => this.close(),
      }
      return [...this.actions(this.opened.item), ...this.opened.pager.bindings(), back]
    }
    const item = this.items[this.position]
    const moving = movement((by) => this.move(by), this.page, 'Select')
    return [...(item ? [this.opening(item), ...this.actions(item)] : []), ...this.narrowing(), ...moving]
  }

  protected get current(): Item | undefined {
    return this.opened?.item ?? this.items[this.position]
  }

  protected opening(item: Item): Binding {
    return {keys: ['enter'], label: 'open', help: 'Open the selected row', run: () => this.open(item)}
  }

  protected open(item: Item): void {
    this.selectedKey = this.keyOf(item)
    this.opened = {item, pager: new Pager()}
  }

  protected close(): void {
    this.opened = undefined
  }

  protected narrowPanels(_item: Item, room: Size): Panel[] {
    return [this.listPanel(room)]
  }

  protected detailPanel(item: Item, size: Size, pager?: Pager): Panel {
    const {width, height} = inside(size)
    const lines = this.details(item, width)
    const preview = {lines: lines.slice(0, height), note: lines.length > height ? 'enter shows all' : undefined}
    return {...size, title: [span(this.detailTitle, 'bold')], ...(pager?.window(lines, height) ?? preview)}
  }

  protected listPanel(size: Size): Panel {
    const room = inside(size)
    const title = this.listTitle()
    if (this.items.length === 0) {
      const text = this.filter ? 'Nothing matches the filter. Esc clears it.' : this.emptyText()
      return {...size, title, lines: [[], ...paragraph(this.loaded ? text : 'Loading…', room.width, 'dim')]}
    }
    const banner = this.banner(room)
    const lines = [...banner, ...this.table({...room, height: room.height - banner.length})]
    return {...size, title, lines, note: `${this.position + 1} of ${this.items.length}`}
  }

  private get position(): number {
    return this.selectedKey
      ? Math.max(
          0,
          this.items.findIndex((item) => this.keyOf(item) === this.selectedKey),
        )
      : 0
  }

  private find(key: string): Item | undefined {
    return this.items.find((item) => this.keyOf(item) === key)
  }

  private select(position: number): void {
    const item = this.items[clamp(position, this.items.length - 1)]
    this.selectedKey = item && this.keyOf(item)
  }

  /** Moving past the top lets go of the selection, so that the list follows new rows again. */
  private move(by: number): void {
    if (this.position + by <= 0) this.selectedKey = undefined
    else this.select(this.position + by)
  }

  private table({width, height}: Size): Line[] {
    const {position} = this
    this.page = Math.max(1, height - 1)
    this.top = clamp(Math.min(position, Math.max(this.top, position - this.page + 1)), this.items.length - this.page)
    const columns = this.columns(width)
    const widths = columnWidths(columns, width - MARKER)
    const head = tableRow(
      columns.map(({title}) => span(title, 'dim')),
      widths,
    )
    const rows = this.items.slice(this.top, this.top + this.page).map((item, at): Line => {
      const row = tableRow(this.cells(item, width), widths)
      if (this.top + at !== position) return [span('  '), ...row]
      const filling = ' '.repeat(Math.max(0, width - MARKER - widthOf(row)))
      return [span(`› ${row.map(({text}) => text).join('')}${filling}`, 'chosen')]
    })
    return [[span('  '), ...head], ...rows]
  }

  private listTitle(): Line {
    const scopes = this.scopes().flatMap((name, at) => [
      span(at ? ' · ' : '', 'dim'),
      span(name, at === this.scope ? 'key' : 'dim'),
    ])
    return [...scopes, span(this.filter && `  /${this.filter}`, 'warn')]
  }

  private narrowing(): Binding[] {
    const scopes = this.scopes()
    const turn = (key: string): void =>
      this.narrow((this.scope + (key === 'left' || key === 'h' ? scopes.length - 1 : 1)) % scopes.length, this.filter)
    const asked = {title: 'Filter', text: 'Keeps the rows that contain this text.', verb: 'filter', maxLength: 100}
    const ask = (): void =>
      this.host.ask(question({...asked, initial: this.filter}, (text) => this.narrow(this.scope, text.trim())))
    const clear = {
      keys: ['esc'],
      label: 'clear filter',
      help: 'Clear the filter',
      run: () => this.narrow(this.scope, ''),
    }
    const lists = {keys: ['left', 'right', 'h', 'l'], shown: '←→', label: 'list', help: scopes.join(', '), run: turn}
    return [
      ...(scopes.length > 1 ? [lists] : []),
      ...(this.filter ? [clear] : []),
      {keys: ['/'], label: 'filter', help: 'Filter the list', run: ask},
    ]
  }

  private narrow(scope: number, filter: string): void {
    Object.assign(this, {scope, filter, items: [], loaded: false, selectedKey: undefined})
    this.host.after(this.load())
  }
}

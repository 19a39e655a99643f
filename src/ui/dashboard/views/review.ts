// One version of one action, as it was fetched when the owner opened it. Nothing changes it afterwards.
import type {Approval} from '../../../client/wire/approval.js'
import {type ActionContent, actionDigest, type Card} from '../../../mail/action.js'
import {buildCard} from '../../../mail/card/build.js'
import {type CardLine, cardLines} from '../../../mail/card/lines.js'
import {Pager} from '../pager.js'
import {type Line, type Size, span, type Tone} from '../text.js'
import {inside, type Panel} from '../view.js'

const TONES: Partial<Record<CardLine['kind'], Tone>> = {title: 'bold', warning: 'warn', change: 'accent'}

export function drawCard(card: Card, width: number): Line[] {
  return cardLines(card, width).map(({kind, text}) => {
    const lead = kind === 'body' ? 1 : kind === 'field' && !text.startsWith(' ') ? text.indexOf(':') + 1 : 0
    return [span(text.slice(0, lead), 'dim'), span(text.slice(lead), TONES[kind])]
  })
}

export class Review extends Pager {
  readonly card: Card
  readonly digest: string
  /** Every line has been on the screen. */
  isRead = false
  private drawn = {width: 0, lines: [] as Line[]}
  private linesSeen = 0

  constructor(
    readonly approval: Approval,
    content: ActionContent,
  ) {
    super()
    this.card = buildCard(content, approval.notes)
    this.digest = actionDigest(content)
  }

  panel(size: Size, onRead: () => void): Panel {
    const {width, height} = inside(size)
    if (width !== this.drawn.width) this.wrap(width)
    const shown = this.window(this.drawn.lines, height)
    const end = this.top + shown.lines.length
    const onShown = (): void => {
      this.linesSeen = Math.max(this.linesSeen, end)
      if (this.isRead || this.linesSeen < this.total) return
      this.isRead = true
      onRead()
    }
    const {id, version} = this.approval
    return {...size, ...shown, onShown, title: [span('Review', 'bold'), span(` ${id}, version ${version}`, 'dim')]}
  }

  /** No key skips a line that has not been drawn yet. */
  protected override scroll(lines: number): void {
    super.scroll(this.isRead ? lines : Math.min(lines, this.linesSeen - this.top))
  }

  private wrap(width: number): void {
    this.drawn = {width, lines: drawCard(this.card, width)}
    if (this.isRead) return
    this.top = 0
    this.linesSeen = 0
  }
}

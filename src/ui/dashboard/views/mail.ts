import {setTimeout as sleep} from 'node:timers/promises'
import type {MailFilter, MailLine, Topic} from '../../../client/wire/areas/dashboard.js'
import type {WireMessage} from '../../../client/wire/message.js'
import type {Binding} from '../keys.js'
import {type Column, type Line, paragraph, type Span, shortTime, span} from '../text.js'
import {ListView} from './list.js'
import {mailActions} from './mail-actions.js'
import {chooser, describeHidden, describeMessage, labelCell, senderCell, subjectCell, verdict} from './mail-text.js'

const SCOPES: [string, MailFilter['only']][] = [
  ['All mail', 'all'],
  ['Needs attention', 'attention'],
  ['Withheld', 'withheld'],
]
/** A held arrow key passes over rows without fetching each. */
const REST_MS = 60
/** More than a preview holds. Wrapping a whole long mail at every step through the list would delay the keys. */
const PREVIEW_CHARACTERS = 6000
const SOURCE_FROM_WIDTH = 85

interface Reading {
  /** The row as it was when its mail was asked for. A change to it asks again. */
  row: string
  key: string
  message?: WireMessage | null
  drawn?: {shape: string; lines: Line[]}
}

export class MailView extends ListView<MailLine> {
  readonly title = 'Mail'
  readonly key = '1'
  readonly topics: Topic[] = ['mail']
  protected readonly detailTitle = 'What the agent sees'
  private reading?: Reading

  override hint(): Span | undefined {
    const mail = this.opened ? undefined : this.current
    return (
      mail &&
      span([mail.unverified && 'sender not verified', verdict(mail), mail.sender].filter(Boolean).join(' · '), 'dim')
    )
  }

  protected fetch(): Promise<MailLine[]> {
    return this.host.link.admin.call('dashboard.mail', {only: SCOPES[this.scope]?.[1], text: this.filter})
  }

  /** An opened mail that has left the list may have been hidden, so it is asked for again. */
  protected override adopt(mails: MailLine[]): MailLine[] {
    const {reading} = this
    if (reading && !mails.some((mail) => this.keyOf(mail) === reading.key)) reading.row = ''
    return mails
  }

  protected keyOf({account, id}: MailLine): string {
    return `${account} ${id}`
  }

  protected scopes(): string[] {
    return SCOPES.map(([name]) => name)
  }

  protected columns(width: number): Column[] {
    return [
      {title: 'When', width: 6},
      {title: 'From', share: 1},
      {title: 'Subject', share: 2.2},
      {title: 'Label', width: 12},
      ...(width >= SOURCE_FROM_WIDTH ? [{title: 'Chosen by', width: 15}] : []),
    ]
  }

  protected cells(mail: MailLine): Span[] {
    const when = span(shortTime(mail.date), 'dim')
    const source = span(chooser(mail.triage?.source ?? ''), 'dim')
    return [when, senderCell(mail), subjectCell(mail), labelCell(mail), source]
  }

  protected details(mail: MailLine, width: number): Line[] {
    if (mail.hidden) return describeHidden(mail, width)
    if (mail.stale && !this.opened) return paragraph('Enter fetches and checks it again.', width, 'dim')
    const reading = this.read(mail)
    if (reading.message === undefined) return [[span('Loading…', 'dim')]]
    if (reading.message === null) return describeHidden(mail, width)
    const body_text = reading.message.body_text?.slice(0, this.opened ? undefined : PREVIEW_CHARACTERS)
    const shape = `${width} ${body_text?.length}`
    if (reading.drawn?.shape !== shape)
      reading.drawn = {shape, lines: describeMessage(mail, {...reading.message, body_text}, width)}
    return reading.drawn.lines
  }

  protected override actions(mail: MailLine): Binding[] {
    return mailActions(this.host, mail)
  }

  protected emptyText(): string {
    return (
      [
        'No mail is stored yet. Recent mail shows here as it is fetched, and older mail once the agent finds it.',
        'Nothing needs attention.',
        'No mail is withheld.',
      ][this.scope] ?? ''
    )
  }

  private read(mail: MailLine): Reading {
    const [row, key] = [JSON.stringify(mail), this.keyOf(mail)]
    if (this.reading?.row === row) return this.reading
    this.reading = {row, key, message: this.reading?.key === key ? this.reading.message : undefined}
    this.host.after(this.fetchMessage(mail, this.reading))
    return this.reading
  }

  private async fetchMessage({account, id}: MailLine, reading: Reading): Promise<void> {
    if (!this.opened) await sleep(REST_MS)
    if (this.reading !== reading) return
    reading.message = await this.host.link.admin.call('dashboard.message', {account, id})
    reading.drawn = undefined
  }
}

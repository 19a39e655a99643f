import stringWidth from 'string-width'
import type {Topic} from '../../../client/wire/areas/dashboard.js'
import type {WorkerRecord} from '../../../client/wire/records.js'
import {recordRow} from '../../records.js'
import {type Column, type Field, fields, type Line, type Span, span} from '../text.js'
import {ListView} from './list.js'

const NAMES = new Map([
  ['travel', 'Trips'],
  ['invoices', 'Bills'],
  ['follow-ups', 'Follow-ups'],
  ['contacts', 'Contacts'],
])
const UNLISTED = new Set(['id', 'thread_id', 'warnings', 'fields'])
const ORIGIN = new Set(['account', 'message_id', 'sender', 'sender_verified', 'date', 'gmail_url'])
/** Dates, amounts and codes are of no use when cut. */
const NEVER_CUT_UP_TO = 16

interface Entry {
  record: WorkerRecord
  row: Record<string, string | null>
}

function warningsOf(record: WorkerRecord): string[] {
  return 'warnings' in record ? record.warnings : []
}

export class RecordsView extends ListView<Entry> {
  readonly title = 'Records'
  readonly key = '4'
  readonly topics: Topic[] = ['records', 'mail', 'policy']
  protected readonly detailTitle = 'Record'
  private natural: {title: string; width: number}[] = []

  override hint(): Span | undefined {
    if (!this.current || this.opened) return undefined
    const [warning] = warningsOf(this.current.record)
    return warning
      ? span(`! ${warning}`, 'warn')
      : span('Enter shows all of it. `postmaster records` exports these.', 'dim')
  }

  protected override adopt(entries: Entry[]): Entry[] {
    this.natural = Object.keys(entries[0]?.row ?? {}).map((title) => ({
      title,
      width: entries.reduce((most, {row}) => Math.max(most, stringWidth(row[title] ?? '')), title.length),
    }))
    return entries
  }

  protected async fetch(): Promise<Entry[]> {
    const worker = this.workers[this.scope]
    if (!worker) return []
    const {records} = await this.host.link.admin.call('dashboard.records', {worker, text: this.filter})
    return records.map((record) => ({record, row: recordRow(worker, record)}))
  }

  protected keyOf({record}: Entry): string {
    return `${record.account} ${record.id}`
  }

  protected scopes(): string[] {
    return this.workers.length > 0 ? this.workers.map((worker) => NAMES.get(worker) ?? worker) : ['Records']
  }

  protected columns(room: number): Column[] {
    const whole = this.natural.reduce((sum, {width}) => sum + width + 2, 0)
    const isKept = (width: number): boolean => whole <= room || (width <= NEVER_CUT_UP_TO && whole < 2 * room)
    return this.natural.map(({title, width}) => (isKept(width) ? {title, width} : {title, share: Math.min(width, 50)}))
  }

  protected cells({record, row}: Entry): Span[] {
    return Object.values(row).map((cell) => span(cell ?? '-', warningsOf(record).length > 0 ? 'warn' : 'plain'))
  }

  protected details({record}: Entry, width: number): Line[] {
    const named = Object.entries(record).filter(([name]) => !UNLISTED.has(name))
    const values = [
      ...Object.entries('fields' in record ? record.fields : {}),
      ...named.filter(([name]) => !ORIGIN.has(name)),
      ...named.filter(([name]) => ORIGIN.has(name)),
    ]
    const warnings = warningsOf(record).map((warning): Field => ['warning', warning, 'warn'])
    return fields(
      [...warnings, ...values.map(([name, value]): Field => [name.replaceAll('_', ' '), value?.toString()])],
      width,
    )
  }

  protected emptyText(): string {
    return this.workers.length > 0
      ? 'Nothing yet. Records are taken from mail as it is sorted.'
      : 'The policy turns every worker off.'
  }

  /** Postmaster's own first, in a fixed order. */
  private get workers(): string[] {
    const running = this.host.link.settings?.workers ?? []
    return [...new Set([...NAMES.keys(), ...running])].filter((worker) => running.includes(worker))
  }
}

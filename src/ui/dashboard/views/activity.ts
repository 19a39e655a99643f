import type {Topic} from '../../../client/wire/areas/dashboard.js'
import type {AuditRecord} from '../../../client/wire/audit.js'
import {ACTIVITY_KEPT} from '../../../client/wire/audit-window.js'
import {auditDetail} from '../../audit.js'
import {type Column, type Field, fields, type Line, type Size, type Span, shortTime, span} from '../text.js'
import {chart} from './chart.js'
import {ListView} from './list.js'

const SCOPES: [string, (record: AuditRecord) => boolean][] = [
  ['The agent', ({actor}) => actor === 'agent'],
  ['Refused', ({outcome}) => outcome !== 'ok'],
  ['Everyone', () => true],
]

const VERBS = new Map([
  ['GET /search', 'searched'],
  ['GET /message/{id}', 'read a mail'],
  ['GET /thread/{id}', 'read a thread'],
  ['GET /message/{id}/attachments/{part}', 'read a file'],
  ['GET /labels', 'listed labels'],
  ['GET /brief', 'read the brief'],
  ['GET /records/{worker}', 'read records'],
  ['GET /health', 'checked health'],
  ['GET /events', 'followed events'],
  ['GET /approvals/{id}', 'checked approval'],
  ['POST /drafts', 'drafted'],
  ['GET /drafts/{id}', 'read a draft'],
  ['PATCH /drafts/{id}', 'revised a draft'],
  ['DELETE /drafts/{id}', 'dropped a draft'],
  ['POST /drafts/{id}/send', 'asked to send'],
  ['POST /actions', 'asked to change'],
  ['DELETE /message/{id}', 'asked to delete'],
  ['approval.pending', 'opened approval'],
  ['approval.superseded', 'replaced approval'],
  ['POST /pause', 'paused'],
])

function verbOf({action}: AuditRecord): string {
  return VERBS.get(action) ?? action
}

export class ActivityView extends ListView<AuditRecord> {
  readonly title = 'Activity'
  readonly key = '3'
  readonly topics: Topic[] = ['activity']
  protected readonly detailTitle = 'Audit record'
  /** Newest first. */
  private records: AuditRecord[] = []

  protected async fetch(): Promise<AuditRecord[]> {
    const fresh = await this.host.link.admin.call('dashboard.activity', {after: this.records[0]?.seq})
    const newest = this.records[0]?.seq ?? 0
    this.records = [...fresh.filter(({seq}) => seq > newest).reverse(), ...this.records].slice(0, ACTIVITY_KEPT)
    return this.records.filter((record) => SCOPES[this.scope]?.[1](record) && this.matches(record))
  }

  protected keyOf({seq}: AuditRecord): string {
    return String(seq)
  }

  protected scopes(): string[] {
    return SCOPES.map(([name]) => name)
  }

  protected columns(): Column[] {
    return [
      {title: 'When', width: 6},
      {title: 'Who', width: 7},
      {title: 'What', width: 17},
      {title: 'Outcome', width: 7},
      {title: 'Detail', share: 1},
    ]
  }

  protected cells(record: AuditRecord): Span[] {
    const {time, actor, outcome, code} = record
    return [
      span(shortTime(Date.parse(time)), 'dim'),
      span(actor, 'dim'),
      span(verbOf(record)),
      span(outcome, outcome === 'ok' ? 'good' : 'bad'),
      span([code, auditDetail(record)].filter(Boolean).join(' · ')),
    ]
  }

  protected override banner({width, height}: Size): Line[] {
    const moments = this.items.map(({time, outcome}) => ({time: Date.parse(time), refused: outcome !== 'ok'}))
    return height < 12 ? [] : [...chart(moments, {width, height: height < 30 ? 3 : 6}, Date.now()), []]
  }

  protected details({v: _version, mac: _mac, ...record}: AuditRecord, width: number): Line[] {
    const text = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value).slice(0, 4000))
    return fields(
      Object.entries(record).map(([name, value]): Field => [name, text(value)]),
      width,
    )
  }

  protected emptyText(): string {
    return this.scope === 1
      ? 'Nothing was refused in the last day.'
      : 'Each search, read, draft and refusal of the last day shows here. `postmaster audit` goes further back.'
  }

  private matches(record: AuditRecord): boolean {
    if (!this.filter) return true
    const words = [record.actor, record.action, verbOf(record), record.outcome, record.code, record.account]
    return [...words, auditDetail(record)].join('\n').toLowerCase().includes(this.filter.toLowerCase())
  }
}

// Notices when a mail's triage labels in Gmail are not the ones that Postmaster left, and takes that as final.
import type {BulkContent} from '../../mail/action.js'
import type {Triage} from '../../mail/view.js'
import {categoriesOf, importancesOf} from '../../policy/triage.js'
import type {Account} from '../accounts.js'
import {isEmpty, neededChange} from '../bulk/labels.js'
import type {Daemon} from '../context.js'
import type {HistoryChange} from '../mailbox/history.js'
import {valuesByLabel} from './names.js'
import {isOwners, signed, type TriageRecords} from './records.js'

const UNSORTED = {importance: 'normal', category: 'other', action_needed: false}

export class Corrections {
  constructor(
    private readonly daemon: Daemon,
    private readonly records: TriageRecords,
  ) {}

  /** Gmail does not say who changed a label, so what the agent is about to change is noted first. */
  expect(account: Account, {add, remove, mails}: BulkContent): void {
    const values = valuesByLabel(this.daemon.seals.policy, account)
    const idsOf = (names: string[]): string[] =>
      names.flatMap((name) => account.labels.named(name)?.id ?? []).filter((label) => values.has(label))
    const change = {add: idsOf(add), remove: idsOf(remove)}
    if (isEmpty(change)) return
    for (const {id} of mails) {
      const needed = neededChange(account.rows.get(id)?.labelIds ?? [], change)
      if (!isEmpty(needed)) this.records.change(account.email, id, {asked: signed(needed.add, needed.remove)})
    }
  }

  notice(account: Account, changes: HistoryChange[]): void {
    const values = valuesByLabel(this.daemon.seals.policy, account)
    const touched = new Set<string>()
    for (const {kind, id, labelIds} of changes) {
      if ((kind !== 'labelled' && kind !== 'unlabelled') || !account.rows.get(id)) continue
      const {echoes} = this.records.get(account.email, id)
      const heard = kind === 'labelled' ? signed(labelIds, []) : signed([], labelIds)
      const isForeign = heard.some((change) => values.has(change.slice(1)) && !echoes.includes(change))
      const left = isForeign ? [] : echoes.filter((echo) => !heard.includes(echo))
      if (left.length < echoes.length) this.records.change(account.email, id, {echoes: left})
      if (isForeign) touched.add(id)
    }
    for (const id of touched) this.adopt(account, id, 'owner')
  }

  /** `gmail-label` is for labels that were found on a mail, rather than seen being changed. */
  adopt(account: Account, id: string, otherwise: 'owner' | 'gmail-label'): void {
    const {policy} = this.daemon.seals
    const row = account.rows.get(id)
    const {applied, echoes, verdict, asked} = this.records.get(account.email, id)
    if (!row || echoes.length > 0 || (applied.length === 0 && !row.labelIds.some((l) => l.startsWith('Label_')))) return
    const values = valuesByLabel(policy, account)
    const present = row.labelIds.filter((label) => values.has(label) || applied.includes(label))
    const added = present.filter((label) => !applied.includes(label))
    const removed = applied.filter((label) => !present.includes(label))
    if (added.length + removed.length === 0) return
    const before = {...UNSORTED, ...(row.triage ?? verdict)}
    const pick = (field: 'importance' | 'category', known: string[]): string => {
      const among = (labels: string[]): string | undefined =>
        labels.map((label) => values.get(label) ?? '').find((value) => known.includes(value))
      return among(added) ?? (among(removed) ? (among(present) ?? UNSORTED[field]) : before[field])
    }
    const importance = pick('importance', importancesOf(policy))
    const category = pick('category', categoriesOf(policy))
    this.records.change(account.email, id, {applied: present, asked: undefined})
    // The labels stay as the owner left them.
    this.records.endChore('label', account.email, id)
    const source = signed(added, removed).every((change) => asked?.includes(change)) ? 'agent' : otherwise
    if (source === 'agent' && isOwners(verdict)) return
    this.overrule(account, id, {importance, category, action_needed: before.action_needed, source})
  }

  overrule(account: Account, id: string, verdict: Triage): void {
    this.records.change(account.email, id, {verdict, inDoubt: false})
    account.mailbox.setTriage(id, verdict)
  }
}

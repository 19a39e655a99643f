// Which labels an action may touch. It is checked when asked and again when run, since labels can be renamed.
import {Refusal} from '../../common/refusal.js'
import type {BulkAction} from '../../mail/action.js'
import {isClosedPlace, labelKey} from '../../mail/query/labels.js'
import type {Operation} from '../../policy/tiers.js'
import type {Account} from '../accounts.js'

export interface LabelChange {
  add: string[]
  remove: string[]
}

const FIXED: Record<Exclude<BulkAction, 'label'>, LabelChange> = {
  archive: {add: [], remove: ['INBOX']},
  mark_read: {add: [], remove: ['UNREAD']},
  trash: {add: ['TRASH'], remove: ['INBOX']},
}
const SYSTEM = /^(?:INBOX|UNREAD|STARRED|IMPORTANT|CATEGORY_[A-Z]+)$/

/** A label's id, if it exists. Gmail does not list every system label. */
export function labelId({labels}: Account, name: string): string | undefined {
  return labels.named(name)?.id ?? (SYSTEM.test(name.toUpperCase()) ? name.toUpperCase() : undefined)
}

/** The change in label ids. A label that does not exist yet stands as its name. */
export function changeFor(account: Account, action: BulkAction, names: LabelChange): LabelChange {
  if (action !== 'label') return FIXED[action]
  for (const name of [...names.add, ...names.remove]) assertTouchable(account, name)
  const ids = (list: string[]): string[] => [...new Set(list.map((name) => labelId(account, name) ?? name))]
  return {add: ids(names.add), remove: ids(names.remove)}
}

/** Taking off INBOX is archiving, and UNREAD is marking read, so a label action also needs their tiers. */
export function operationsFor(action: BulkAction, {remove}: LabelChange): Operation[] {
  const implied = Object.entries({INBOX: 'archive', UNREAD: 'mark_read'} as const)
  return [action, ...implied.flatMap(([id, operation]) => (action === 'label' && remove.includes(id) ? operation : []))]
}

/** The part of `change` that a mail with these labels still needs. */
export function neededChange(labelIds: string[], {add, remove}: LabelChange): LabelChange {
  return {add: add.filter((id) => !labelIds.includes(id)), remove: remove.filter((id) => labelIds.includes(id))}
}

export function isEmpty({add, remove}: LabelChange): boolean {
  return add.length + remove.length === 0
}

function assertTouchable({labels}: Account, name: string): void {
  const roots = name.split('/').map((_part, at, parts) => labelKey(parts.slice(0, at + 1).join('/')))
  const id = labels.named(name)?.id ?? name
  if (labels.blockedIds.has(id) || labels.blockedNames.some((blocked) => roots.includes(labelKey(blocked))))
    throw new Refusal('DENIED', 'the blocked label cannot be added or removed', 'Ask the owner to do it in Gmail.')
  const isSystem = labels.named(name)?.type === 'system' && !SYSTEM.test(id)
  if (isSystem || isClosedPlace(name) || labelKey(name) === 'sent' || name.includes('^'))
    throw new Refusal(
      'DENIED',
      'mail cannot be moved to or from spam, trash, drafts or sent by a label',
      'For the trash, use the action `trash`.',
    )
  if (!labels.named(name) && /^Label_\d+$/.test(name))
    throw new Refusal('BAD_REQUEST', 'labels are given by name, not by id', 'Use a name from `GET /labels`.')
}

// Triage values as Gmail labels, and back. No prefix can make one of them a system label or a blocked one.
import type {Triage} from '../../mail/view.js'
import type {Policy} from '../../policy/schema.js'
import {categoriesOf, importancesOf} from '../../policy/triage.js'
import type {Account} from '../accounts.js'
import type {GmailLabel} from '../gmail/client.js'
import {hasStatus} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'

/** Most mail has these, so a label would say nothing. */
const UNLABELLED = new Set(['normal', 'low', 'other'])

export function labelNames({triage: {label_prefix}}: Policy, {importance, category}: Triage): string[] {
  return [...new Set([importance, category])].filter((value) => !UNLABELLED.has(value)).map((v) => label_prefix + v)
}

export function isUsable({labels}: Account, {id, type}: GmailLabel): boolean {
  return type !== 'system' && id.startsWith('Label_') && !labels.blockedIds.has(id)
}

/** The triage value of each triage label that the account has, by label id. */
export function valuesByLabel(policy: Policy, account: Account): Map<string, string> {
  const values = new Map(
    [...importancesOf(policy), ...categoriesOf(policy)].map((v) => [(policy.triage.label_prefix + v).toLowerCase(), v]),
  )
  const found = new Map<string, string>()
  for (const label of account.labels.all()) {
    const value = values.get(label.name.toLowerCase())
    if (value && isUsable(account, label)) found.set(label.id, value)
  }
  return found
}

/** Undefined when Gmail reserves the name, or when the label is one that triage must not apply. */
export async function usableLabel(account: Account, name: string, urgency: Urgency): Promise<GmailLabel | undefined> {
  const {labels} = account
  const ensure = (wanted: string): Promise<GmailLabel | undefined> =>
    labels.ensure(wanted, urgency).catch((error) => (hasStatus(error, 400, 409) ? undefined : Promise.reject(error)))
  if (labels.blockedNames.some((blocked) => `${name}/`.toLowerCase().startsWith(`${blocked.toLowerCase()}/`))) return
  // Gmail shows `k/travel` nested only if there is a `k`.
  const parent = name.slice(0, Math.max(0, name.lastIndexOf('/')))
  if (parent && !labels.named(name)) await ensure(parent)
  const label = await ensure(name)
  return label && isUsable(account, label) ? label : undefined
}

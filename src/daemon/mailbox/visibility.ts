// The one visibility check. Every path to a message passes it, at read time.
import {type HiddenPlace, hiddenPlace} from '../../mail/labels.js'
import type {WithheldReason} from '../../mail/types.js'
import type {MailRow} from './rows.js'

export type HiddenReason = WithheldReason | 'blocked label' | HiddenPlace | 'not found'

export interface VisibilityRules {
  blockedLabelIds: ReadonlySet<string>
  blocksSender(address: string): boolean
  isReleased(id: string): boolean
  versionFor(withheld: WithheldReason | null): string
}

/** `unchecked` means that nothing hides the mail so far, but that it has to be fetched before it can be shown. */
export function visibilityOf(row: MailRow, rules: VisibilityRules): HiddenReason | 'visible' | 'unchecked' {
  if (row.labelIds.some((id) => rules.blockedLabelIds.has(id))) return 'blocked label'
  if (row.sender && rules.blocksSender(row.sender) && !rules.isReleased(row.id)) return 'blocked sender'
  const place = hiddenPlace(row.labelIds)
  if (place) return place
  if (row.version !== rules.versionFor(row.withheld)) return 'unchecked'
  return row.withheld ?? 'visible'
}

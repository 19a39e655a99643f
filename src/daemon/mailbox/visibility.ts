// The one visibility check. Every path to a message passes it, at read time.
import type {WithheldReason} from '../../mail/types.js'
import type {MailRow} from './rows.js'

export type HiddenReason = WithheldReason | 'blocked label' | 'spam' | 'trash' | 'draft' | 'chat' | 'not found'

export interface VisibilityRules {
  blockedLabelIds: ReadonlySet<string>
  blocksSender(address: string): boolean
  isReleased(id: string): boolean
  versionFor(withheld: WithheldReason | null): string
}

const HIDDEN_PLACES = new Map<string, HiddenReason>([
  ['SPAM', 'spam'],
  ['TRASH', 'trash'],
  ['DRAFT', 'draft'],
  ['CHAT', 'chat'],
])

/** `unchecked` means that nothing hides the mail so far, but that it has to be fetched before it can be shown. */
export function visibilityOf(row: MailRow, rules: VisibilityRules): HiddenReason | 'visible' | 'unchecked' {
  if (row.labelIds.some((id) => rules.blockedLabelIds.has(id))) return 'blocked label'
  if (row.sender && rules.blocksSender(row.sender) && !rules.isReleased(row.id)) return 'blocked sender'
  const place = row.labelIds.find((id) => HIDDEN_PLACES.has(id))
  if (place) return HIDDEN_PLACES.get(place) as HiddenReason
  if (row.version !== rules.versionFor(row.withheld)) return 'unchecked'
  return row.withheld ?? 'visible'
}

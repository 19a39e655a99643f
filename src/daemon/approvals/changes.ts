// What a new version's card says has changed.
import type {ApprovalRecord} from './types.js'

const READ_AGAIN = 'It has changed. Read all of it again.'
const MAX_CHANGES = 16

/**
 * Nothing shows that the owner saw a version unless they answered it. So its changes stay listed, or the agent could
 * hide one behind a harmless revision.
 */
export async function changesSinceAnswer(old: ApprovalRecord, next: ApprovalRecord): Promise<string[]> {
  if (old.shown?.kind !== 'send' || next.shown?.kind !== 'send') return []
  // A difference repeats old text, so there is none where that text may since have been hidden or redacted.
  const mayHideMore = old.scrubber !== next.scrubber || next.notes.terminalOnly
  const earlier = old.ownerNote === undefined ? old.notes.changes : []
  if (mayHideMore || old.mailIds.some((id) => !next.mailIds.includes(id)) || earlier.includes(READ_AGAIN))
    return [READ_AGAIN]
  const {describeChanges} = await import('../../mail/card/changes.js')
  const changes = [...earlier, ...describeChanges(old.shown, next.shown)]
  return changes.length > MAX_CHANGES ? [READ_AGAIN] : changes
}

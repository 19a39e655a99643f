// Sorts what a whitelist's file holds, which anyone may have written, against what the owner last signed.
import {canonicalJson} from '../common/canonical.js'
import {isRefusal} from '../common/refusal.js'
import {checkRecipient, entrySchema, isLive, type Whitelist, type WhitelistEntry} from './whitelist.js'

export interface WhitelistReview {
  /** Signed by the owner, and unchanged. */
  kept: WhitelistEntry[]
  /** Each of these needs the owner's own yes. */
  doubtful: {entry: WhitelistEntry; why: string}[]
  /** Entries that `whitelist add` would have refused. */
  invalid: string[]
}

/** `found` is null when the file is lost or unreadable, which says nothing against the signed entries. */
export function reviewWhitelist(signed: Whitelist | null, found: unknown[] | null, now: number): WhitelistReview {
  const read = (found ?? signed?.entries ?? []).map((raw) => ({raw, entry: validEntry(raw)}))
  const inFile = liveByRecipient(
    read.flatMap(({entry}) => entry ?? []),
    now,
  )
  const wasSigned = liveByRecipient(signed?.entries ?? [], now)
  const isKept = (entry: WhitelistEntry): boolean => wasSigned.get(entry.recipient)?.expires_at === entry.expires_at
  const whyDoubtful = ({recipient}: WhitelistEntry): string => {
    if (!signed) return 'cannot be checked against what you signed'
    return wasSigned.has(recipient) ? 'has another expiry than the one you signed' : 'was NOT signed by you'
  }
  const changed = [...inFile.values()].filter((entry) => !isKept(entry))
  const removed = [...wasSigned.values()].filter(({recipient}) => !inFile.has(recipient))
  return {
    kept: [...inFile.values()].filter(isKept),
    doubtful: [
      ...changed.map((entry) => ({entry, why: whyDoubtful(entry)})),
      ...removed.map((entry) => ({entry, why: 'was signed by you, and has been taken out of the file'})),
    ],
    invalid: read.filter(({entry}) => !entry).map(({raw}) => canonicalJson(raw).slice(0, 200)),
  }
}

function liveByRecipient(entries: WhitelistEntry[], now: number): Map<string, WhitelistEntry> {
  return new Map(entries.filter((entry) => isLive(entry, now)).map((entry) => [entry.recipient, entry]))
}

/** Someone who edits the file by hand may write a bare address, or leave the expiry out. */
function validEntry(raw: unknown): WhitelistEntry | undefined {
  const entry = entrySchema.safeParse({
    expires_at: null,
    ...(typeof raw === 'string' ? {recipient: raw} : Object(raw)),
  }).data
  try {
    return entry && {...entry, recipient: checkRecipient(entry.recipient)}
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}

import type {Account} from '../accounts.js'
import type {ListRequest} from '../gmail/client.js'
import type {Urgency} from '../gmail/quota.js'

const NEVER_FETCHED = ['DRAFT', 'SPAM', 'TRASH', 'CHAT']

/** A watched label is given by its name or, as gmail-proxy has it, by its id. */
export function watchedIds({watchLabels, labels}: Account): string[] {
  return watchLabels.flatMap((name) => labels.named(name)?.id ?? (labels.has(name) ? name : []))
}

export function isSetAside(labelIds: string[]): boolean {
  return labelIds.some((id) => NEVER_FETCHED.includes(id))
}

/** Mail to oneself is both sent and received. */
export function isOutgoing(labelIds: string[]): boolean {
  return labelIds.includes('SENT') && !labelIds.includes('INBOX')
}

async function listIds(account: Account, request: ListRequest, urgency: Urgency): Promise<string[]> {
  const ids: string[] = []
  for await (const page of account.gmail.messagePages(request, urgency)) ids.push(...page.map(({id}) => id))
  return ids
}

/** The ids of the mail since a date that has any of these labels, newest first. */
export async function listSince(
  account: Account,
  labelIds: string[],
  since: number,
  urgency: Urgency,
): Promise<string[]> {
  const q = `after:${Math.max(1, Math.floor(since / 1000))}`
  const lists = await Promise.all([...new Set(labelIds)].map((id) => listIds(account, {q, labelIds: [id]}, urgency)))
  const ids = [...new Set(lists.flat())]
  if (lists.filter((list) => list.length > 0).length < 2) return ids
  // A listing has no dates, so the order across labels comes from a listing of everything.
  const places = new Map((await listIds(account, {q}, urgency)).map((id, at) => [id, at]))
  return ids.sort((a, b) => (places.get(a) ?? -1) - (places.get(b) ?? -1))
}

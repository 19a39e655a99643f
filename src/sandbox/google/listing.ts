import {isRefusal} from '../../common/refusal.js'
import {parseQuery, type QueryNode} from '../../mail/query/parse.js'
import {searchTextOf} from './content.js'
import {invalid} from './errors.js'
import {unlessEmpty} from './http.js'
import type {Mailbox} from './mailbox.js'
import type {Message} from './messages.js'
import {asksForSpamOrTrash, compileQuery, readsText} from './search.js'
import type {Position} from './timeline.js'

/** What Gmail has been seen to estimate for anything from three hits up. */
const MISLEADING_ESTIMATE = 201

export function pageSize(query: URLSearchParams): number {
  const size = Number(query.get('maxResults') ?? 100)
  if (!Number.isInteger(size) || size < 1) throw invalid('Invalid maxResults')
  return Math.min(size, 500)
}

/** One page of `messages.list` or `drafts.list`, newest first. */
export async function listPage(
  mailbox: Mailbox,
  query: URLSearchParams,
  labelIds: string[],
): Promise<{hits?: readonly Message[]; nextPageToken?: string; resultSizeEstimate: number}> {
  const size = pageSize(query)
  const found = await find(mailbox, query, labelIds, size + 1)
  const last = found.length > size ? found[size - 1] : undefined
  return {
    hits: unlessEmpty(found.slice(0, size)),
    nextPageToken: last && Buffer.from(`${last.date} ${last.id}`).toString('base64url'),
    resultSizeEstimate: found.length < 3 && !last ? found.length : MISLEADING_ESTIMATE,
  }
}

async function find(mailbox: Mailbox, query: URLSearchParams, labelIds: string[], max: number): Promise<Message[]> {
  const unknown = labelIds.find((id) => !mailbox.labels.has(id))
  if (unknown !== undefined) throw invalid(`Invalid label: ${unknown}`)
  const tree = parse(query.get('q') ?? '')
  const [matches, needsText] = [compileQuery(tree), readsText(tree)]
  const everywhere = query.get('includeSpamTrash') === 'true' || asksForSpamOrTrash(tree)
  const names = new Map(mailbox.labels.all().map(({id, name}) => [id, name]))
  const found: Message[] = []
  for (const message of mailbox.messages.newestFirst(readPageToken(query.get('pageToken')))) {
    const {labelIds: held, date} = message
    if (!labelIds.every((id) => held.includes(id))) continue
    if (!everywhere && (held.includes('SPAM') || held.includes('TRASH'))) continue
    if (needsText) message.searchText ??= await searchTextOf(message.source)
    const labels = held.map((id) => names.get(id) ?? '')
    if (matches({labels, date, text: message.searchText}) && found.push(message) === max) break
  }
  return found
}

function parse(q: string): QueryNode {
  try {
    return parseQuery(q)
  } catch (error) {
    throw isRefusal(error) ? invalid('Invalid query') : error
  }
}

function readPageToken(token: string | null): Position | undefined {
  if (!token) return undefined
  const [, date, id] = /^(-?[\d.]+) (\w+)$/.exec(Buffer.from(token, 'base64url').toString()) ?? []
  if (!id) throw invalid('Invalid pageToken')
  return {date: Number(date), id}
}

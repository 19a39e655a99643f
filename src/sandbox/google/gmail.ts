// Gmail's methods: for each, its route, the scopes that it accepts and its cost in quota units.
import * as z from 'zod'
import {GoogleError, invalid, notFound} from './errors.js'
import {changeTypes} from './history.js'
import {type Request, readJson, unlessEmpty} from './http.js'
import {labelFields} from './labels.js'
import {listPage, pageSize} from './listing.js'
import type {Mailbox} from './mailbox.js'
import {formatOf, renderAttachment, renderIds, renderMessage} from './render.js'
import type {Access} from './scopes.js'
import {readDraft} from './upload.js'
import {watchBody} from './watch.js'

interface Context extends Request {
  mailbox: Mailbox
  /** The first and second `*` of the route. */
  id: string
  subId: string
}

export interface GmailMethod {
  route: string
  access: Access
  /** A pair is the cost without bodies and with them. */
  units: number | [number, number]
  /** Returning nothing answers 204. */
  run(context: Context): unknown
}

const labelIds = z.array(z.string()).max(100).default([])
const modifyBody = z.object({addLabelIds: labelIds, removeLabelIds: labelIds})
const batchModifyBody = modifyBody.extend({ids: z.array(z.string()).min(1).max(1000)})

function method(route: string, access: Access, units: GmailMethod['units'], run: GmailMethod['run']): GmailMethod {
  return {route, access, units, run}
}

export const gmailMethods = {
  getProfile: method('GET profile', 'readDrafts', 1, getProfile),
  watch: method('POST watch', 'read', 100, ({mailbox, body}) =>
    mailbox.watch.start(readJson(body, watchBody), mailbox.history.id),
  ),
  stop: method('POST stop', 'read', 50, ({mailbox}) => mailbox.watch.stop()),
  'history.list': method('GET history', 'read', 2, listHistory),
  'sendAs.list': method('GET settings/sendAs', 'read', 1, ({mailbox}) => ({sendAs: mailbox.outbox.sendAs})),
  'labels.list': method('GET labels', 'readLabels', 1, ({mailbox}) => ({labels: mailbox.labels.all()})),
  'labels.get': method('GET labels/*', 'readLabels', 1, getLabel),
  'labels.create': method('POST labels', 'defineLabels', 5, ({mailbox, body}) =>
    mailbox.labels.create(readJson(body, labelFields)),
  ),
  'labels.patch': method('PATCH labels/*', 'defineLabels', 5, ({mailbox, id, body}) =>
    mailbox.labels.patch(id, readJson(body, labelFields)),
  ),
  'labels.delete': method('DELETE labels/*', 'defineLabels', 5, ({mailbox, id}) =>
    mailbox.deleteLabel(mailbox.labels.get(id).id),
  ),
  'messages.list': method('GET messages', 'read', 5, listMessages),
  'messages.get': method('GET messages/*', 'read', [20, 60], ({mailbox, id, query}) =>
    renderMessage(mailbox.message(checkId(id)), query),
  ),
  'attachments.get': method('GET messages/*/attachments/*', 'read', 20, ({mailbox, id, subId}) =>
    renderAttachment(mailbox.message(checkId(id)), subId),
  ),
  'messages.modify': method('POST messages/*/modify', 'modify', 5, (context) =>
    relabel(context, readJson(context.body, modifyBody)),
  ),
  'messages.batchModify': method('POST messages/batchModify', 'modify', 50, batchModify),
  'messages.trash': method('POST messages/*/trash', 'modify', 20, (context) =>
    relabel(context, {addLabelIds: ['TRASH'], removeLabelIds: []}),
  ),
  'messages.untrash': method('POST messages/*/untrash', 'modify', 5, (context) =>
    relabel(context, {addLabelIds: [], removeLabelIds: ['TRASH']}),
  ),
  'messages.delete': method('DELETE messages/*', 'destroy', 10, ({mailbox, id}) => mailbox.deleteMessage(id)),
  'messages.batchDelete': method('POST messages/batchDelete', 'destroy', 50, ({mailbox, body}) => {
    for (const id of readJson(body, batchModifyBody).ids) mailbox.deleteMessage(id)
  }),
  'threads.get': method('GET threads/*', 'read', [40, 120], getThread),
  'threads.delete': method('DELETE threads/*', 'destroy', 20, ({mailbox, id}) => {
    for (const message of mailbox.messages.thread(id)) mailbox.deleteMessage(message.id)
  }),
  'drafts.list': method('GET drafts', 'readDrafts', 5, listDrafts),
  'drafts.get': method('GET drafts/*', 'readDrafts', [20, 60], async ({mailbox, id, query}) => ({
    id,
    message: await renderMessage(mailbox.message(mailbox.outbox.draft(id).messageId), query),
  })),
  'drafts.create': method('POST drafts', 'compose', 10, (context) => saveDraft(context, undefined)),
  'drafts.update': method('PUT drafts/*', 'compose', 15, (context) => saveDraft(context, context.id)),
  'drafts.delete': method('DELETE drafts/*', 'compose', 10, ({mailbox, id}) => mailbox.deleteDraft(id)),
  'drafts.send': method('POST drafts/send', 'compose', 100, ({mailbox, ...request}) =>
    renderIds(mailbox.message(mailbox.outbox.send(readDraft(request)).id)),
  ),
}

export function unitsOf({units}: GmailMethod, query: URLSearchParams): number {
  if (typeof units === 'number') return units
  return ['minimal', 'metadata'].includes(formatOf(query)) ? units[0] : units[1]
}

function getProfile({mailbox: {email, messages, history}}: Context): object {
  const totals = {messagesTotal: messages.size, threadsTotal: messages.threadCount}
  return {emailAddress: email, ...totals, historyId: String(history.id)}
}

function getLabel({mailbox, id}: Context): object {
  const all = [...mailbox.messages.newestFirst()].filter((message) => message.labelIds.includes(id))
  const unread = all.filter((message) => message.labelIds.includes('UNREAD'))
  const [threadsTotal, threadsUnread] = [all, unread].map((list) => new Set(list.map((m) => m.threadId)).size)
  const counts = {messagesTotal: all.length, messagesUnread: unread.length, threadsTotal, threadsUnread}
  return {...mailbox.labels.get(id), ...counts}
}

function listHistory({mailbox, query}: Context): object {
  const start = query.get('pageToken') || query.get('startHistoryId') || ''
  if (!/^\d+$/.test(start)) throw invalid('Missing or invalid startHistoryId')
  const types = query.getAll('historyTypes')
  if (types.some((type) => !changeTypes.some((known) => known === type))) throw invalid('Invalid historyTypes')
  const page = mailbox.history.list({after: Number(start), max: pageSize(query), types, labelId: query.get('labelId')})
  return {history: unlessEmpty(page.records), nextPageToken: page.more?.toString(), historyId: String(page.historyId)}
}

async function listMessages({mailbox, query}: Context): Promise<object> {
  const {hits, ...paging} = await listPage(mailbox, query, query.getAll('labelIds'))
  return {messages: hits?.map(({id, threadId}) => ({id, threadId})), ...paging}
}

async function listDrafts({mailbox, query}: Context): Promise<object> {
  const draftIds = new Map(mailbox.drafts().map(({id, messageId}) => [messageId, id]))
  const {hits, ...paging} = await listPage(mailbox, query, ['DRAFT'])
  const drafts = hits?.filter(({id}) => draftIds.has(id))
  return {drafts: drafts?.map(({id, threadId}) => ({id: draftIds.get(id), message: {id, threadId}})), ...paging}
}

async function getThread({mailbox, id, query}: Context): Promise<object> {
  if (formatOf(query) === 'raw') throw invalid("Invalid value at 'format'")
  const members = mailbox.messages.thread(checkId(id))
  if (members.length === 0) throw notFound()
  const historyId = String(members.reduce((latest, message) => Math.max(latest, message.historyId), 0))
  return {id, historyId, messages: await Promise.all(members.map((message) => renderMessage(message, query)))}
}

function saveDraft({mailbox, ...request}: Context, id: string | undefined): object {
  const draft = mailbox.outbox.save({...readDraft(request), id})
  return {id: draft.id, message: renderIds(mailbox.message(draft.messageId))}
}

function relabel({mailbox, id}: Context, change: z.infer<typeof modifyBody>): object {
  mailbox.modify(checkId(id), checkLabels(mailbox, change))
  return renderIds(mailbox.message(id))
}

/** Ids that no longer exist are skipped without a word. */
function batchModify({mailbox, body}: Context): void {
  const {ids, ...labels} = readJson(body, batchModifyBody)
  const change = checkLabels(mailbox, labels)
  for (const id of ids.map(checkId)) if (mailbox.messages.find(id)) mailbox.modify(id, change)
}

function checkLabels(
  mailbox: Mailbox,
  {addLabelIds: add, removeLabelIds: remove}: z.infer<typeof modifyBody>,
): {add: string[]; remove: string[]} {
  const refused = [...add, ...remove].find((id) => !mailbox.labels.has(id) || id === 'SENT' || id === 'DRAFT')
  if (refused !== undefined) throw invalid(`Invalid label: ${refused}`)
  if (add.length + remove.length === 0) throw new GoogleError(400, 'badRequest', 'No label add or removes specified')
  if (add.some((id) => remove.includes(id))) throw invalid('Cannot both add and remove the same label')
  return {add, remove}
}

function checkId(id: string): string {
  if (!/^[0-9a-f]{1,16}$/i.test(id)) throw invalid('Invalid id value')
  return id
}

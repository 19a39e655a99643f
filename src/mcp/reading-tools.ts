import * as z from 'zod'
import {briefText, recordsText} from '../client/text/brief.js'
import {attachmentText, DEFAULT_HITS, labelsText, messageText, searchText, threadText} from '../client/text/reading.js'
import {api as reading} from '../client/wire/areas/reading.js'
import {api as workers} from '../client/wire/areas/workers.js'
import {effects, type Tool, tool} from './tool.js'

const search = reading['GET /search'].input.shape
const records = workers['GET /records/{worker}'].input.shape
const account = search.account.describe("An account's address, or `all`. The first account by default.")

export const readingTools: Tool[] = [
  tool({
    name: 'get_brief',
    title: 'Mail brief',
    description:
      'Start here for any general question about mail. One cheap call gives the urgent and important threads, replies owed and awaited, coming trips, bills due and pending approvals, each with an id to read on.',
    annotations: effects.reads,
    input: {...workers['GET /brief'].input.shape, account},
    run: (input, {api, signal}) => api.call('GET /brief', input, signal).then(briefText),
  }),
  tool({
    name: 'search_mail',
    title: 'Search mail',
    description:
      'Search with Gmail syntax, newest first, such as `from:ann subject:(invoice OR receipt) newer_than:7d has:attachment`. Gives senders, subjects and first words; read on with read_thread, or pass view=full when you need every body. Narrow the query before you page. Exclude with -from: or -label:, since a negated plain word leaves out most mail with links. Spam, trash, drafts and mail with sign-in codes are never found.',
    annotations: effects.reads,
    input: {
      ...search,
      account,
      max: z.coerce.number().int().min(1).default(DEFAULT_HITS).describe('At most 100.'),
      view: search.view.unwrap().default('brief').describe('`full` adds the bodies.'),
    },
    run: (input, {api, signal}) => api.call('GET /search', input, signal).then(searchText),
  }),
  tool({
    name: 'read_thread',
    title: 'Read a thread',
    description:
      'Read a whole conversation by its thread id, oldest first, with repeated quotes folded. Do this before you reply. Reading marks nothing as read.',
    annotations: effects.reads,
    input: reading['GET /thread/{id}'].input.shape,
    run: (input, {api, signal}) => api.call('GET /thread/{id}', input, signal).then(threadText),
  }),
  tool({
    name: 'read_message',
    title: 'Read a message',
    description:
      'Read one message by its id, 20,000 characters at a time. [REDACTED] and [link: host] stand for secrets and links that were removed and cannot be recovered; if the owner needs one, give them the gmail_url.',
    annotations: effects.reads,
    input: reading['GET /message/{id}'].input.shape,
    run: (input, {api, signal}) => api.call('GET /message/{id}', input, signal).then(messageText),
  }),
  tool({
    name: 'read_attachment',
    title: 'Read an attachment',
    description:
      "Read the text of a PDF, Word, calendar or text attachment. Pass the message's id and the `part` from its Attachment line. Images and scans have no text.",
    annotations: effects.reads,
    input: {
      ...reading['GET /message/{id}/attachments/{part}'].input.shape,
      // Models often write a part such as 1 as a number.
      part: z.preprocess((part) => (Number.isInteger(part) ? String(part) : part), z.string()),
    },
    run: (input, {api, signal}) => api.call('GET /message/{id}/attachments/{part}', input, signal).then(attachmentText),
  }),
  tool({
    name: 'list_records',
    title: 'List trips, bills, contacts or follow-ups',
    description:
      "Facts already taken from mail: bookings, bills, people's phone numbers and titles, and replies owed or awaited. Try this before searching for a flight time, an amount due or a phone number.",
    annotations: effects.reads,
    input: {...records, account, max: z.coerce.number().int().min(1).max(200).default(20)},
    run: (input, {api, signal}) => api.call('GET /records/{worker}', input, signal).then(recordsText),
  }),
  tool({
    name: 'list_labels',
    title: 'List labels',
    description: 'List the label names that search_mail and organize_mail take.',
    annotations: effects.readsOwnState,
    input: reading['GET /labels'].input.shape,
    run: (input, {api, signal}) => api.call('GET /labels', input, signal).then(labelsText),
  }),
]

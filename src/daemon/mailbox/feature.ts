// The routes that read mail.
import type {AuditEntry} from '../../client/wire/audit.js'
import {Refusal} from '../../common/refusal.js'
import {hiddenPlace} from '../../mail/labels.js'
import {pageText} from '../../mail/view.js'
import type {ApiRequest} from '../api/request.js'
import type {Daemon, Feature} from '../context.js'
import {type Urgency, urgency} from '../gmail/quota.js'
import {Folds} from './folds.js'
import type {VisibleMail} from './mailbox.js'
import {notFound} from './refusals.js'
import {search} from './search.js'
import {loadThread} from './threads.js'
import type {HiddenReason} from './visibility.js'

const releaseHints: Partial<Record<HiddenReason, string>> = {
  'blocked label': 'Take the label off it in Gmail.',
  spam: 'Move it to the inbox in Gmail.',
  trash: 'Move it to the inbox in Gmail.',
}

function patience(): Urgency {
  return urgency('agent', 20_000)
}

function details({id, sender, subject}: VisibleMail): Partial<AuditEntry> {
  return {ids: [id], sender, subject: subject.slice(0, 300)}
}

/** The audit log learns why a mail was refused; the agent does not. */
async function readMessage(id: string, request: ApiRequest): Promise<VisibleMail> {
  const {sync, mailbox} = request.account
  await sync.fresh()
  const {visible, hidden} = await mailbox.load(id, patience())
  request.note(visible ? details(visible) : {ids: [id.slice(0, 64)], reason: hidden})
  if (!visible) throw notFound('message')
  return visible
}

export function readingFeature(daemon: Daemon): Feature {
  const folds = new Folds()
  return {
    api: {
      'GET /search': async ({q, max, page_token, view}, request) => {
        request.note({query: q.slice(0, 2000)})
        const {hits, nextPageToken, retryAfterSeconds} = await search(daemon, request.accounts, {
          q,
          max,
          pageToken: page_token,
        })
        request.note({ids: hits.map(({id}) => id)})
        const body = view === 'brief' ? 'none' : 'paged'
        return {
          messages: hits.map((hit) => daemon.accounts.get(hit.account).mailbox.view(hit, {body})),
          next_page_token: nextPageToken,
          result_size_estimate: hits.length,
          ...(retryAfterSeconds !== undefined && {partial: true, retry_after: retryAfterSeconds}),
        }
      },

      'GET /message/{id}': async ({id, offset}, request) =>
        request.account.mailbox.view(await readMessage(id, request), {offset}),

      'GET /message/{id}/attachments/{part}': async ({id, part, offset}, request) => {
        const visible = await readMessage(id, request)
        request.note({part: part.slice(0, 64)})
        const {filename, text} = await request.account.attachments.text(visible, part, patience())
        return {filename, ...pageText(text, offset)}
      },

      'GET /thread/{id}': async ({id}, request) => {
        const {account} = request
        request.note({thread_id: id.slice(0, 64)})
        await account.sync.fresh()
        const members = await loadThread(account, id, patience())
        if (!members[0]) throw notFound('thread')
        request.note({...details(members[0]), ids: members.map((member) => member.id)})
        const folded = folds.of(members.map(({mail}) => mail))
        const messages = members.map((member, at) => {
          const view = account.mailbox.view({...member, mail: {...member.mail, body: folded[at] ?? member.mail.body}})
          // An offset must be good for /message, which folds nothing.
          return view.next_offset === null ? view : account.mailbox.view(member)
        })
        return {thread_id: id, messages}
      },

      'GET /labels': async (_input, {account}) => {
        await account.sync.fresh()
        const shown = account.labels.all().filter(({id}) => !hiddenPlace([id]) && !account.labels.blockedIds.has(id))
        return {
          account: account.email,
          labels: shown.map(({name, type}) => ({name, type: type === 'system' ? 'system' : 'user'})),
        }
      },
    },

    admin: {
      'mail.release': async ({account: email, id}, request) => {
        const account = daemon.accounts.get(email ?? daemon.accounts.all().find(({rows}) => rows.get(id))?.email)
        request.note({account: account.email, ids: [id]})
        await account.sync.fresh()
        const {hidden} = await account.mailbox.load(id, patience())
        if (hidden === 'not found') throw notFound('message')
        if (hidden && !releaseHints[hidden]) account.mailbox.release(id)
        const after = await account.mailbox.load(id, patience())
        if (after.visible) return {was: hidden ?? null, message: account.mailbox.view(after.visible)}
        throw new Refusal(
          'DENIED',
          `this mail cannot be released: ${after.hidden}`,
          releaseHints[after.hidden] ?? 'Read it in Gmail.',
        )
      },
    },
  }
}

// Every Gmail call that Postmaster can make, with its quota cost. Permanent deletion and settings have no method.
import {Readable} from 'node:stream'
import type {gmail_v1} from '@googleapis/gmail'
import type {MailPart} from '../../mail/types.js'
import type {Urgency} from './quota.js'
import {Transport} from './transport.js'

export interface GmailMessage {
  id: string
  threadId: string
  labelIds?: string[]
  historyId?: string
  internalDate?: string
  payload?: MailPart
  raw?: string
}

export interface GmailDraft {
  id: string
  message: GmailMessage
}

export interface GmailLabel {
  id: string
  name: string
  type?: string
}

export interface MessagePage {
  messages?: {id: string; threadId: string}[]
  nextPageToken?: string
}

export interface ListRequest {
  q?: string
  labelIds?: string[]
  includeSpamTrash?: boolean
  maxResults?: number
  pageToken?: string
}

export interface OutgoingMail {
  raw: Buffer
  threadId?: string
}

export type Format = 'minimal' | 'metadata' | 'full' | 'raw'

export const GMAIL_ID = /^[\w-]{1,64}$/
export const BODY_UNITS = 60

const me = {userId: 'me'}
const MAX_INLINE_BYTES = 3 * 1024 * 1024

function readCost(format: Format): number {
  return format === 'full' || format === 'raw' ? BODY_UNITS : 20
}

/** A small mail travels in the JSON; a large one needs the upload endpoint. */
function draftBody({raw, threadId}: OutgoingMail, id?: string): gmail_v1.Params$Resource$Users$Drafts$Create {
  if (raw.length <= MAX_INLINE_BYTES)
    return {...me, requestBody: {id, message: {threadId, raw: raw.toString('base64url')}}}
  return {
    ...me,
    requestBody: {id, message: {threadId}},
    media: {mimeType: 'message/rfc822', body: Readable.from([raw])},
  }
}

export class GmailClient extends Transport {
  profile(urgency: Urgency): Promise<gmail_v1.Schema$Profile> {
    return this.call({units: 1, send: (users, options) => users.getProfile(me, options)}, urgency)
  }

  async sendAs(urgency: Urgency): Promise<gmail_v1.Schema$SendAs[]> {
    const list = await this.call({units: 1, send: (users, options) => users.settings.sendAs.list(me, options)}, urgency)
    return list.sendAs ?? []
  }

  async labels(urgency: Urgency): Promise<GmailLabel[]> {
    const list = await this.call({units: 1, send: (users, options) => users.labels.list(me, options)}, urgency)
    return (list.labels ?? []) as GmailLabel[]
  }

  createLabel(name: string, urgency: Urgency): Promise<GmailLabel> {
    const request = {...me, requestBody: {name}}
    return this.call(
      {units: 5, send: (users, options) => users.labels.create(request, options)},
      urgency,
    ) as Promise<GmailLabel>
  }

  history(
    startHistoryId: string,
    pageToken: string | undefined,
    urgency: Urgency,
  ): Promise<gmail_v1.Schema$ListHistoryResponse> {
    const request = {...me, startHistoryId, pageToken, maxResults: 500}
    return this.call({units: 2, send: (users, options) => users.history.list(request, options)}, urgency)
  }

  async listMessages(request: ListRequest, urgency: Urgency): Promise<MessagePage> {
    const page = await this.call(
      {units: 5, send: (users, options) => users.messages.list({...me, ...request}, options)},
      urgency,
    )
    return (page || {}) as MessagePage
  }

  /** Every page of a listing, 500 ids at a time. */
  async *messagePages(request: ListRequest, urgency: Urgency): AsyncGenerator<NonNullable<MessagePage['messages']>> {
    let pageToken: string | undefined
    do {
      const page = await this.listMessages({maxResults: 500, ...request, pageToken}, urgency)
      yield page.messages ?? []
      pageToken = page.nextPageToken
    } while (pageToken)
  }

  message(id: string, format: Format, urgency: Urgency): Promise<GmailMessage> {
    return this.call(
      {
        units: readCost(format),
        large: format === 'raw',
        send: (users, options) => users.messages.get({...me, id, format}, options),
      },
      urgency,
    ) as Promise<GmailMessage>
  }

  async attachment(messageId: string, id: string, urgency: Urgency): Promise<Buffer> {
    const body = await this.call(
      {
        units: 20,
        large: true,
        send: (users, options) => users.messages.attachments.get({...me, messageId, id}, options),
      },
      urgency,
    )
    return Buffer.from(body.data ?? '', 'base64url')
  }

  async thread(id: string, format: Exclude<Format, 'raw'>, urgency: Urgency): Promise<GmailMessage[]> {
    const thread = await this.call(
      {units: format === 'full' ? 120 : 40, send: (users, options) => users.threads.get({...me, id, format}, options)},
      urgency,
    )
    return (thread.messages ?? []) as GmailMessage[]
  }

  /** At most 1,000 ids. Adding TRASH or SPAM here moves the mail there, so callers check the label ids. */
  async modify(ids: string[], addLabelIds: string[], removeLabelIds: string[], urgency: Urgency): Promise<void> {
    const change = {addLabelIds, removeLabelIds}
    // One batch costs as much as ten single calls.
    if (ids.length >= 10) {
      const request = {...me, requestBody: {ids, ...change}}
      return this.call({units: 50, send: (users, options) => users.messages.batchModify(request, options)}, urgency)
    }
    const modifyOne = (id: string): Promise<unknown> =>
      this.call(
        {units: 5, send: (users, options) => users.messages.modify({...me, id, requestBody: change}, options)},
        urgency,
      )
    await Promise.all(ids.map(modifyOne))
  }

  draft(id: string, format: Format, urgency: Urgency): Promise<GmailDraft> {
    return this.call(
      {
        units: readCost(format),
        large: format === 'raw',
        send: (users, options) => users.drafts.get({...me, id, format}, options),
      },
      urgency,
    ) as Promise<GmailDraft>
  }

  createDraft(mail: OutgoingMail, urgency: Urgency): Promise<GmailDraft> {
    return this.call(
      {
        units: 10,
        large: true,
        repeat: 'if-refused',
        send: (users, options) => users.drafts.create(draftBody(mail), options),
      },
      urgency,
    ) as Promise<GmailDraft>
  }

  updateDraft(id: string, mail: OutgoingMail, urgency: Urgency): Promise<GmailDraft> {
    return this.call(
      {units: 15, large: true, send: (users, options) => users.drafts.update({...draftBody(mail, id), id}, options)},
      urgency,
    ) as Promise<GmailDraft>
  }

  deleteDraft(id: string, urgency: Urgency): Promise<void> {
    return this.call({units: 10, send: (users, options) => users.drafts.delete({...me, id}, options)}, urgency)
  }

  /** Replaces the draft with `mail` and sends it, in one request that is never repeated. */
  sendDraft(id: string, mail: OutgoingMail, urgency: Urgency, onDeparture: () => void): Promise<GmailMessage> {
    return this.call(
      {
        units: 100,
        large: mail.raw.length > 256 * 1024,
        repeat: 'never',
        onDeparture,
        send: (users, options) => users.drafts.send(draftBody(mail, id), options),
      },
      urgency,
    ) as Promise<GmailMessage>
  }

  watch(requestBody: gmail_v1.Schema$WatchRequest, urgency: Urgency): Promise<gmail_v1.Schema$WatchResponse> {
    return this.call({units: 100, send: (users, options) => users.watch({...me, requestBody}, options)}, urgency)
  }

  stopWatch(urgency: Urgency): Promise<void> {
    return this.call({units: 50, send: (users, options) => users.stop(me, options)}, urgency)
  }
}

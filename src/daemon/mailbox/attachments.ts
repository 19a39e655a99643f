// Attachment text: fetched on first request, extracted in a child process, scrubbed, and then kept.
import {SharedCalls} from '../../common/async.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {allParts, headerOf, typeParameter} from '../../mail/text/parts.js'
import type {AttachmentInfo, MailPart, ScrubbedText} from '../../mail/types.js'
import type {Account} from '../accounts.js'
import type {Core} from '../context.js'
import {hasStatus} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'
import type {VisibleMail} from './mailbox.js'
import {changedMeanwhile, notFound} from './refusals.js'
import type {Scrubbing} from './scrubbing.js'

export interface AttachmentText {
  filename: ScrubbedText
  text: ScrubbedText
  hadSecret: boolean
  /** A calendar's iCalendar text, scrubbed. */
  source?: ScrubbedText
}

export interface AttachmentBytes {
  bytes: Buffer
  charset: string
}

/** An attachment that is there to carry a secret, as against one that merely has no text. */
export class WithheldAttachment extends Refusal {}

type Result = {shown: AttachmentText} | {withheld: string} | {unreadable: {message: string; hint: string}}

const MEDIA = /^(image|audio|video|font)\//
const ASK_THE_OWNER = "Give the owner the message's gmail_url."

/** Whether it is worth a fetch to try for text. */
export function mayHoldText(attachment: AttachmentInfo): boolean {
  return !MEDIA.test(attachment.mime_type)
}

export function findAttachment({mail}: VisibleMail, part: string): AttachmentInfo {
  const attachment = mail.attachments.find((candidate) => candidate.part === part)
  if (attachment) return attachment
  throw new Refusal('NOT_FOUND', 'the message has no such attachment', "Use a `part` from the message's attachments.")
}

export class Attachments {
  private readonly extracting = new SharedCalls<Result>()

  constructor(
    private readonly core: Core,
    private readonly account: Account,
    private readonly scrubbing: Scrubbing,
  ) {}

  /** Throws UNREADABLE for a scan, a damaged or unsupported file, or one that is there to carry a secret. */
  async text(visible: VisibleMail, part: string, urgency: Urgency): Promise<AttachmentText> {
    const attachment = findAttachment(visible, part)
    const key = `${urgency.priority} ${visible.id} ${part}`
    const result =
      this.stored(visible.id, part) ??
      (await this.extracting.run(key, () => this.extractAndKeep(visible, attachment, urgency)))
    if ('shown' in result) return result.shown
    if ('withheld' in result)
      throw new WithheldAttachment('UNREADABLE', `this attachment is withheld (${result.withheld})`, ASK_THE_OWNER)
    throw new Refusal('UNREADABLE', result.unreadable.message, result.unreadable.hint)
  }

  isStored(id: string, part: string): boolean {
    return this.stored(id, part) !== undefined
  }

  /** Raw bytes, for a draft or the extractor. They never go to the agent or to disk. */
  async bytes(visible: VisibleMail, part: string, urgency: Urgency): Promise<AttachmentBytes> {
    findAttachment(visible, part)
    const {gmail, rows} = this.account
    const handle = rows.content(visible.id)?.handles[part]
    if (handle?.attachmentId) {
      try {
        return {bytes: await gmail.attachment(visible.id, handle.attachmentId, urgency), charset: handle.charset}
      } catch (error) {
        // Attachment ids change between fetches, and Google does not promise that an old one keeps working.
        if (!hasStatus(error, 400, 404)) throw error
      }
    }
    const found = await this.fetchPart(visible.id, part, urgency)
    if (!found.body?.attachmentId) return {bytes: Buffer.from(found.body?.data ?? '', 'base64url'), charset: 'utf-8'}
    return {
      bytes: await gmail.attachment(visible.id, found.body.attachmentId, urgency),
      charset: typeParameter(found, 'charset'),
    }
  }

  private async fetchPart(id: string, partId: string, urgency: Urgency): Promise<MailPart> {
    const {payload = {}} = await this.account.gmail.message(id, 'full', urgency)
    return (
      allParts(payload).find(({part}) => (part.partId ?? '') === partId)?.part ?? Promise.reject(notFound('message'))
    )
  }

  private stored(id: string, part: string): Result | undefined {
    const sql = 'SELECT result FROM attachment_texts WHERE account = ? AND id = ? AND part = ?'
    const row = this.core.store.get<{result: string}>(sql, this.account.email, id, part)
    return row && JSON.parse(row.result)
  }

  private async extractAndKeep(visible: VisibleMail, attachment: AttachmentInfo, urgency: Urgency): Promise<Result> {
    const result = await this.extract(visible, attachment, urgency).catch((error): Result => {
      if (isRefusal(error, 'UNREADABLE', 'TOO_LARGE')) return {unreadable: {message: error.message, hint: error.hint}}
      throw error
    })
    // The mail may have been hidden, or the scrub settings changed, while the child worked.
    const {mailbox, rows} = this.account
    const row = rows.get(visible.id)
    if (row && row.version !== null && (row.version !== visible.version || mailbox.status(row) === 'unchecked'))
      throw changedMeanwhile()
    if (!mailbox.headline(visible.id)) throw notFound('message')
    const sql = 'INSERT OR REPLACE INTO attachment_texts VALUES (?, ?, ?, ?)'
    this.core.store.run(sql, this.account.email, visible.id, attachment.part, JSON.stringify(result))
    return result
  }

  private async extract(visible: VisibleMail, attachment: AttachmentInfo, urgency: Urgency): Promise<Result> {
    const {filename, mime_type: mimeType, part} = attachment
    if (!mayHoldText(attachment))
      return {unreadable: {message: 'this attachment is media, and has no text', hint: ASK_THE_OWNER}}
    const {extractAttachment} = await import('../attachments/extract.js')
    const extracted = await extractAttachment({...(await this.bytes(visible, part, urgency)), filename, mimeType})
    if (extracted.kind === 'mail') return this.checkAttachedMail(extracted.payload, filename)
    const {checker} = this.scrubbing
    const checked = checker.checkDocument(extracted.text, `${visible.subject}\n${filename}`)
    if (checked.verdict === 'withheld') return {withheld: checked.reason}
    // Folded lines are joined first (RFC 5545 §3.1), or a fold could split a secret.
    const source = extracted.source ? checker.scrubText(extracted.source.replace(/\r?\n[ \t]/g, '')) : undefined
    return {shown: {filename, text: checked.text, hadSecret: checked.hadSecret, source}}
  }

  private checkAttachedMail(payload: MailPart, filename: ScrubbedText): Result {
    const {checker} = this.scrubbing
    const checked = checker.check(payload)
    if (checked.verdict === 'withheld') return {withheld: checked.reason}
    const {from, to, cc, subject, body, attachments, hadSecret} = checked.mail
    const fields = {
      From: from,
      Date: headerOf(payload, 'date').replace(/\s+/g, ' '),
      To: to,
      Cc: cc,
      Subject: subject,
      Attachments: attachments.map((file) => file.filename).join(', '),
    }
    const heading = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${value}\n`] : []))
    return {shown: {filename, text: checker.scrubText(`${heading.join('')}\n${body}`), hadSecret}}
  }
}

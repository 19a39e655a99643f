import {Refusal} from '../../common/refusal.js'
import type {SendContent} from '../action.js'
import type {Body} from './body.js'
import {recipientsOf} from './recipients.js'

export interface OutgoingFile {
  filename: string
  mimeType?: string
  content: Buffer
  /** Set for a picture that the owner placed in the body. */
  contentId?: string
}

export interface Outgoing
  extends Pick<SendContent, 'from' | 'to' | 'cc' | 'bcc' | 'replyTo' | 'subject' | 'inReplyTo'> {
  references: string[]
  body: Body
  files: OutgoingFile[]
}

/** Gmail's limits: the files of one mail, one upload, and the recipients of one mail. */
export const MAX_FILE_BYTES = 25 * 1024 * 1024
const MAX_MAIL_BYTES = 36_700_160
const MAX_RECIPIENTS = 500

export async function composeMime(mail: Outgoing): Promise<Buffer> {
  checkLimits(mail)
  const {default: MailComposer} = await import('nodemailer/lib/mail-composer')
  const {from, to, cc, bcc, replyTo, inReplyTo, references} = mail
  const root = new MailComposer({
    ...{from, to, cc, bcc, replyTo, inReplyTo, references},
    subject: await literalSubject(mail.subject),
    text: {content: wireText(mail.body.text)},
    html: {content: wireText(mail.body.html)},
    attachments: await Promise.all(mail.files.map(attachment)),
    disableFileAccess: true,
    disableUrlAccess: true,
  }).compile()
  root.keepBcc = true
  const raw = await root.build()
  if (raw.length > MAX_MAIL_BYTES) throw tooLarge()
  return raw
}

export function checkFileBytes(total: number): void {
  if (total > MAX_FILE_BYTES) throw tooLarge()
}

function checkLimits(mail: Outgoing): void {
  checkFileBytes(mail.files.reduce((sum, {content}) => sum + content.length, 0))
  if (recipientsOf(mail).length > MAX_RECIPIENTS) {
    throw new Refusal('TOO_LARGE', `Gmail allows ${MAX_RECIPIENTS} recipients in one mail`, 'Write several mails.')
  }
}

function tooLarge(): Refusal {
  return new Refusal('TOO_LARGE', "the draft is over Gmail's limit of 25 MB", 'Attach less, or send a link.')
}

/** MailComposer leaves out an empty alternative, so an empty body is one line break. */
function wireText(text: string): string {
  return text.replaceAll('\n', '\r\n') || '\r\n'
}

/** Text that looks like an RFC 2047 word would be decoded by readers, unless it is itself encoded. */
async function literalSubject(subject: string): Promise<string> {
  if (!subject.includes('=?')) return subject
  const {encodeWord} = await import('nodemailer/lib/mime-funcs')
  return encodeWord(subject, 'B', 52)
}

async function attachment({filename, mimeType, content, contentId}: OutgoingFile): Promise<object> {
  const {detectMimeType} = await import('nodemailer/lib/mime-funcs')
  const type = mimeType ?? detectMimeType(filename)
  // A container type would make readers parse the file as more parts of this mail.
  const isLeaf = /^(?!message\/|multipart\/)[\w.+-]+\/[\w.+-]+$/i.test(type)
  return {
    filename: filename || false,
    content,
    cid: contentId,
    contentType: isLeaf ? type : 'application/octet-stream',
    contentDisposition: contentId ? 'inline' : 'attachment',
    contentTransferEncoding: 'base64',
  }
}

// The mail that a draft answers or carries. Its raw text and files pass through memory to Gmail, and nowhere else.
import {isRefusal, Refusal} from '../../common/refusal.js'
import {headerValue} from '../../mail/address.js'
import {inspectHtml} from '../../mail/card/html.js'
import type {Original} from '../../mail/compose/body.js'
import {simpleHtml} from '../../mail/compose/html.js'
import type {OutgoingFile} from '../../mail/compose/mime.js'
import {readBody} from '../../mail/text/body.js'
import {htmlToText} from '../../mail/text/html.js'
import type {MailPart} from '../../mail/types.js'
import type {Daemon} from '../context.js'
import {undefinedIfGone} from '../gmail/errors.js'
import type {Urgency} from '../gmail/quota.js'
import {findAttachment, WithheldAttachment} from '../mailbox/attachments.js'
import type {VisibleMail} from '../mailbox/mailbox.js'
import {notFound} from '../mailbox/refusals.js'
import type {Source} from './rows.js'

export interface LoadedSource extends Source {
  /** Absent once the mail is hidden or gone. */
  visible?: VisibleMail
}

export type FileVerdict = 'clean' | 'secret' | 'unchecked'

/** Checks the tier as well, since answering or carrying a mail is a way to read it. */
export async function readSource(daemon: Daemon, source: Source, urgency: Urgency): Promise<VisibleMail> {
  const account = daemon.accounts.get(source.account)
  daemon.gate.tierOf(account, 'read')
  if (source.role !== 'reply') assertMayForward(daemon, source)
  return account.mailbox.read(source.id, urgency)
}

/** A read-only account's mail can be sent from another account, unless the policy denies forwarding it. */
export function assertMayForward({gate}: Daemon, {account}: Source): void {
  gate.tierOf({email: account, access: 'read-write'}, 'forward')
}

export function loadSources(daemon: Daemon, sources: Source[], urgency: Urgency): Promise<LoadedSource[]> {
  const load = async (source: Source): Promise<LoadedSource> => {
    try {
      return {...source, visible: await readSource(daemon, {...source, role: 'reply'}, urgency)}
    } catch (error) {
      if (isRefusal(error, 'NOT_FOUND', 'UNKNOWN_ACCOUNT', 'DENIED')) return source
      throw error
    }
  }
  return Promise.all(sources.map(load))
}

export function scrubbedOriginal({seals}: Daemon, {mail, date}: VisibleMail): Original {
  const zone = seals.policy.search.time_zone
  const timeZone = zone === 'system' ? undefined : zone
  const when = new Date(date).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short', timeZone})
  return {from: mail.from, to: mail.to, cc: mail.cc, subject: mail.subject, date: when, text: mail.body}
}

/** The original with its true subject and, if `withText`, the text that a reader sees, links and codes included. */
export async function trueOriginal(
  daemon: Daemon,
  mail: VisibleMail,
  withText: boolean,
  urgency: Urgency,
): Promise<Original> {
  const {gmail, mailbox} = daemon.accounts.get(mail.account)
  const message = await gmail.message(mail.id, withText ? 'full' : 'metadata', urgency).catch(undefinedIfGone)
  if (!message?.payload) throw notFound('message')
  if (withText) await mailbox.intake.inlineLargeBodies(message, urgency)
  const subject = headerValue(message.payload.headers, 'subject')
  return {...scrubbedOriginal(daemon, mail), subject, ...(withText ? readerSees(message.payload) : {text: ''})}
}

/** The layout is kept where one HTML part is the whole body. */
function readerSees(payload: MailPart): Pick<Original, 'text' | 'html'> {
  const body = readBody(payload)
  const text = body.chosen.map((rendition) => rendition.text).join('\n\n')
  const [source] = body.html
  if (source === undefined || htmlToText(source) !== text) return {text}
  const html = simpleHtml(source, 'named')
  return {text: inspectHtml(html).text, html}
}

export async function referencedFile(
  daemon: Daemon,
  mail: VisibleMail,
  part: string,
  urgency: Urgency,
): Promise<OutgoingFile> {
  const {filename, mime_type: mimeType} = findAttachment(mail, part)
  await checkFile(daemon, mail, part, urgency)
  const {bytes} = await daemon.accounts.get(mail.account).attachments.bytes(mail, part, urgency)
  return {filename: filename || 'attachment', mimeType, content: bytes}
}

/** Refuses a file that is withheld. A photo or a scan has no text, so it stays `unchecked`. */
export async function checkFile(
  daemon: Daemon,
  mail: VisibleMail,
  part: string,
  urgency: Urgency,
): Promise<FileVerdict> {
  try {
    const {hadSecret} = await daemon.accounts.get(mail.account).attachments.text(mail, part, urgency)
    return hadSecret ? 'secret' : 'clean'
  } catch (error) {
    if (!isRefusal(error, 'UNREADABLE')) throw error
    if (!(error instanceof WithheldAttachment)) return 'unchecked'
    throw new Refusal(
      'DENIED',
      'an attachment is withheld, so it cannot go out',
      'Ask the owner to send it from Gmail.',
    )
  }
}

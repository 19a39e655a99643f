// A draft without what scrubbing removes. The agent's read-back and the stored card both come from here.
import type {SendAttachment, SendContent} from '../../mail/action.js'
import {present, section, shownBody} from '../../mail/card/body.js'
import {type Checker, REDACTED} from '../../mail/check.js'
import {type Body, carrierOf, joinBodies, type Original} from '../../mail/compose/body.js'
import type {ParsedDraft} from '../../mail/compose/parse.js'
import {recipientsOf} from '../../mail/compose/recipients.js'
import {prefixedSubject} from '../../mail/compose/reply.js'
import {dropQuotes, findQuotes} from '../../mail/quotes.js'
import type {Address, ScrubbedMail} from '../../mail/types.js'
import {missingWords, partsDigest} from './edits.js'
import type {DraftRecord} from './rows.js'
import type {LoadedSource} from './sources.js'

export interface DraftFacts {
  record: DraftRecord
  parsed: ParsedDraft
  isEdited: boolean
  sources: LoadedSource[]
  /** The answered or forwarded mail, scrubbed, while it is visible. */
  original?: Original
}

export interface DraftView {
  shown: SendContent
  /** The author's text, or all of it once the owner has edited it. */
  body: string
  quoted?: string
  /** Whether the draft holds a redacted value, or may. */
  hasSecret: boolean
  note?: string
}

type Text = Pick<SendContent, 'subject' | 'parts' | 'attachments' | 'headers'> & Omit<DraftView, 'shown'>

export function peopleText({from, to, cc}: ScrubbedMail): string {
  return `${from}\n${to}\n${cc}`.toLowerCase()
}

export function viewDraft(facts: DraftFacts, checker: Checker): DraftView {
  const {content, payload} = facts.parsed
  // Scrubbing leans on a value's surroundings, which an edit can change. So where a secret is known, none is trusted.
  const sourcesAreClean = facts.sources.every(({visible}) => visible && !visible.mail.hadSecret)
  const edited = facts.isEdited && sourcesAreClean && !facts.record.heldSecret ? checker.check(payload) : undefined
  const scrubbed = edited?.verdict === 'shown' ? edited.mail : undefined
  const {subject, parts, attachments, headers, ...view} = scrubbed
    ? editedText(facts, scrubbed, checker)
    : ownText(facts)
  const list = (field: 'to' | 'cc' | 'bcc' | 'replyTo'): Address[] => shownPeople(facts, field, scrubbed, checker)
  const shown: SendContent = {
    ...{kind: 'send', account: content.account, subject, parts, attachments, headers},
    from: {
      name: facts.isEdited ? checker.scrubText(content.from.name) : content.from.name,
      address: content.from.address,
    },
    ...{to: list('to'), cc: list('cc'), bcc: list('bcc'), replyTo: list('replyTo')},
    inReplyTo: content.inReplyTo && '<original>',
  }
  const isMasked = [...recipientsOf(shown), ...shown.replyTo].some(({address}) => address.includes(REDACTED))
  return {...view, shown, hasSecret: view.hasSecret || isMasked}
}

/** What the author wrote, with the scrubbed original where the draft has the true one. */
function ownText({record, parsed, isEdited, sources, original}: DraftFacts): Text {
  const {fields, own, uploaded} = record
  const carried = original && carrierOf(fields)?.(original)
  const isHidden = sources.some(({visible}) => !visible)
  const derived = original ? prefixedSubject(fields.forward ? 'Fwd' : 'Re', original.subject) : REDACTED
  const subject = fields.subject ?? (fields.reply_to || fields.forward ? derived : '')
  const carriesSecret = sources.some(
    ({role, visible}) => (role === 'quote' || role === 'forward') && visible?.mail.hadSecret,
  )
  const file = (attachment: SendAttachment, at: number): SendAttachment =>
    uploaded[at] && !isEdited
      ? attachment
      : withoutContent(attachment, isHidden || isEdited ? REDACTED : attachment.filename)
  return {
    subject,
    parts: partsOf(joinBodies([own, carried])),
    attachments: parsed.content.attachments.map(file),
    body: fields.body ?? '',
    quoted: carried?.text,
    hasSecret: isEdited || isHidden || carriesSecret || (fields.subject === undefined && subject.includes(REDACTED)),
    note: noteFor(isHidden, isEdited),
  }
}

function noteFor(isHidden: boolean, isEdited: boolean): string | undefined {
  if (isHidden)
    return 'A message that this draft uses is no longer available. It is left out, and the draft cannot be sent.'
  return isEdited
    ? "The owner's version may hold a redacted value, so this is the last version written here."
    : undefined
}

function editedText(facts: DraftFacts, mail: ScrubbedMail, checker: Checker): Text {
  const {record, parsed} = facts
  const {content} = parsed
  const subject = content.subject === record.fields.subject && !mail.hadSecret ? content.subject : mail.subject
  const {parts, body, quoted} =
    partsDigest(content) === record.ownParts ? ownText(facts) : editedBody(facts, mail, checker)
  // The author's links and hidden characters still go out, so the owner has to see them whole.
  const written = `${record.fields.subject ?? ''}\n${record.own.text}`
  const shown = `${subject}\n${shownBody(parts).text}`
  const lost = mail.hadSecret
    ? []
    : missingWords(written, `${content.subject}\n${shownBody(content.parts).text}`, shown)
  const extra = (content.headers ?? []).filter(({name}) => name !== 'references')
  return {
    ...{subject, body, quoted},
    parts: lost.length > 0 ? [plainPart([shownBody(parts).text, section('also in the mail', lost.join('\n'))])] : parts,
    attachments: mail.attachments.map(({filename, mime_type, size}) =>
      withoutContent({mimeType: mime_type, size}, filename),
    ),
    headers: extra.map(({name, value}) => ({name, value: mail.hadSecret ? REDACTED : checker.scrubText(value)})),
    hasSecret: mail.hadSecret,
  }
}

function editedBody(
  {parsed: {content}}: DraftFacts,
  mail: ScrubbedMail,
  checker: Checker,
): Pick<Text, 'parts' | 'body' | 'quoted'> {
  const plain = content.parts.flatMap(({mimeType, text}) => (mimeType === 'text/plain' ? text : [])).join('\n\n')
  const other = shownBody(content.parts).differs && !mail.hadSecret ? checker.scrubText(plain) : undefined
  const texts = present([mail.body, other && section('the plain-text version', dropQuotes(other, findQuotes(other)))])
  return {parts: [plainPart(texts)], body: mail.body}
}

function plainPart(texts: string[]): SendContent['parts'][number] {
  return {mimeType: 'text/plain', text: texts.join('\n\n')}
}

/** Even a file's hash stays out, since a short secret could be guessed from it. */
function withoutContent({mimeType, size}: Pick<SendAttachment, 'mimeType' | 'size'>, filename: string): SendAttachment {
  return {filename, mimeType, size, sha256: ''}
}

function partsOf({text, html}: Body): SendContent['parts'] {
  return [
    {mimeType: 'text/plain', text},
    {mimeType: 'text/html', text: html},
  ]
}

/** An address that came from Reply-To or from an edit was never scrubbed, and can itself be a token. */
function shownPeople(
  {record, parsed, sources, isEdited}: DraftFacts,
  field: 'to' | 'cc' | 'bcc' | 'replyTo',
  edited: ScrubbedMail | undefined,
  checker: Checker,
): Address[] {
  const people = parsed.content[field]
  const answered = sources.find(({role}) => role === 'reply' || role === 'quote')
  const typed = field === 'replyTo' ? undefined : record.fields[field]
  const isDerived = answered && (field === 'to' ? !typed : field === 'cc' && record.fields.reply_all)
  if (!isEdited && !isDerived) return people
  const mails = [answered?.visible?.mail, edited].filter((mail) => mail !== undefined)
  const seen = [...mails.map(peopleText), ...(typed ?? [])].join('\n').toLowerCase()
  const isClean = (!answered || answered.visible) && (!isEdited || edited) && mails.every(({hadSecret}) => !hadSecret)
  return people.map(({name, address}) => {
    const isSafe = seen.includes(address.toLowerCase()) || (isClean && checker.scrubText(address) === address)
    return isSafe ? {name: seen.includes(name.toLowerCase()) ? name : '', address} : {name: '', address: REDACTED}
  })
}

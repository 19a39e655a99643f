// A draft without what scrubbing removes. The agent's read-back and the stored card both come from here.
import type {SendAttachment, SendContent} from '../../mail/action.js'
import {present, section, shownBody} from '../../mail/card/body.js'
import {type Checker, REDACTED} from '../../mail/check.js'
import {type Body, forwardBody, joinBodies, type Original, quoteBody} from '../../mail/compose/body.js'
import type {ParsedDraft} from '../../mail/compose/parse.js'
import {recipientsOf} from '../../mail/compose/recipients.js'
import {prefixedSubject} from '../../mail/compose/reply.js'
import {dropQuotes, findQuotes} from '../../mail/quotes.js'
import type {Address, ScrubbedMail} from '../../mail/types.js'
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
  const edited = facts.isEdited && sourcesAreClean ? checker.check(payload) : undefined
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
  const carry = fields.forward ? forwardBody : fields.quote ? quoteBody : undefined
  const carried = original && carry?.(original)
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

function editedText({record, parsed: {content}}: DraftFacts, mail: ScrubbedMail, checker: Checker): Text {
  const whole = shownBody(content.parts)
  const plain = content.parts.flatMap(({mimeType, text}) => (mimeType === 'text/plain' ? text : [])).join('\n\n')
  const scrubbedPlain = whole.differs && !mail.hadSecret ? checker.scrubText(plain) : undefined
  // The author's links and hidden characters still go out, so the owner has to see them whole.
  const ownWords = [...new Set(record.own.text.split(/[ \n<>()[\]]+/))]
  const lost = mail.hadSecret ? [] : missingWords(ownWords, whole.text, mail.body)
  const text = present([
    mail.body,
    scrubbedPlain && section('the plain-text version', dropQuotes(scrubbedPlain, findQuotes(scrubbedPlain))),
    lost.length > 0 && section('also in the text', lost.join('\n')),
  ])
  const extra = (content.headers ?? []).filter(({name}) => name !== 'references')
  return {
    subject: content.subject === record.fields.subject && !mail.hadSecret ? content.subject : mail.subject,
    parts: [{mimeType: 'text/plain', text: text.join('\n\n')}],
    attachments: mail.attachments.map(({filename, mime_type, size}) =>
      withoutContent({mimeType: mime_type, size}, filename),
    ),
    headers: extra.map(({name, value}) => ({name, value: mail.hadSecret ? REDACTED : checker.scrubText(value)})),
    body: mail.body,
    hasSecret: mail.hadSecret,
  }
}

/** Those of `words` that scrubbing took from `whole`. Plain words are passed over, as they always survive. */
function missingWords(words: string[], whole: string, scrubbed: string): string[] {
  const odd = words.filter((word) => /:\/\/|^www\.|[\p{C}\p{Default_Ignorable_Code_Point}]/u.test(word))
  return odd.slice(0, 500).filter((word) => whole.includes(word) && !scrubbed.includes(word))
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

import {extractMarkup} from '../markup.js'
import {readBody} from '../text/body.js'
import {normalize} from '../text/normalize.js'
import {attachmentParts, headerOf} from '../text/parts.js'
import type {MailPart} from '../types.js'
import {Markup} from './markup.js'
import {Passage} from './passage.js'

/** Every text of a mail that a sender can write. */
export interface MailPassages {
  subject: Passage
  from: Passage
  to: Passage
  cc: Passage
  /** Headers that Gmail searches and the agent does not get. */
  unseenPeople: Passage
  body: Passage
  /** The alternatives that were not chosen, and hidden text. */
  unseen: Passage[]
  files: {part: MailPart; name: Passage}[]
  markup: Markup
}

/** Bounds the work for each value in a subject, however many parts the mail has. */
const MAX_CONTEXT = 4

export function linePassage(text: string): Passage {
  return new Passage(
    normalize(text)
      .replace(/[\n\t]+/g, ' ')
      .trim(),
  )
}

function joinedHeaders(payload: MailPart, ...names: string[]): Passage {
  const headers = payload.headers?.filter((header) => names.includes(header.name.toLowerCase())) ?? []
  return linePassage(headers.map((header) => header.value).join(', '))
}

export function readPassages(payload: MailPart): MailPassages {
  const {chosen, others, html} = readBody(payload)
  const subject = linePassage(headerOf(payload, 'subject'))
  const body = new Passage(
    chosen
      .map(({text}) => text)
      .filter(Boolean)
      .join('\n\n'),
    chosen.flatMap(({emphasised}) => emphasised),
  )
  const hidden = [...chosen, ...others].filter((part) => part.hidden).map((part) => new Passage(part.hidden))
  const unseen = [...others.map(({text, emphasised}) => new Passage(text, emphasised)), ...hidden]
  subject.context = [body, ...unseen].slice(0, MAX_CONTEXT)
  for (const passage of [body, ...unseen]) passage.context = hidden.includes(passage) ? [subject, body] : [subject]
  return {
    subject,
    from: joinedHeaders(payload, 'from'),
    to: joinedHeaders(payload, 'to'),
    cc: joinedHeaders(payload, 'cc'),
    unseenPeople: joinedHeaders(payload, 'bcc', 'reply-to', 'delivered-to', 'list-id'),
    body,
    unseen,
    files: attachmentParts(payload).map((part) => ({part, name: linePassage(part.filename ?? '')})),
    markup: new Markup(html.slice(0, MAX_CONTEXT).flatMap((source) => extractMarkup(source))),
  }
}

export function allPassages({
  subject,
  from,
  to,
  cc,
  unseenPeople,
  body,
  unseen,
  files,
  markup,
}: MailPassages): Passage[] {
  return [subject, from, to, cc, unseenPeople, body, ...unseen, ...files.map(({name}) => name), ...markup.passages]
}

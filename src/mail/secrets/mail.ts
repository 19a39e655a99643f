import {extractMarkup} from '../markup.js'
import {readBody} from '../text/body.js'
import {Budget} from '../text/limits.js'
import {normalize} from '../text/normalize.js'
import {attachmentParts, headerOf} from '../text/parts.js'
import type {MailPart} from '../types.js'
import {Markup} from './markup.js'
import {Passage, type Role} from './passage.js'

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

const MAX_MARKED_UP_PARTS = 4

/** A line that is read together with the body. */
export function lineAbout(body: Passage, text: string, role: Role): Passage {
  const line = new Passage(
    normalize(text)
      .replace(/[\n\t]+/g, ' ')
      .trim(),
    body.budget,
    {role},
  )
  line.other = body
  return line
}

function joinedHeaders(payload: MailPart, body: Passage, ...names: string[]): Passage {
  const headers = payload.headers?.filter((header) => names.includes(header.name.toLowerCase())) ?? []
  return lineAbout(body, headers.map((header) => header.value).join(', '), 'field')
}

export function readPassages(payload: MailPart): MailPassages {
  const budget = new Budget()
  const {chosen, others, html} = readBody(payload, budget)
  const body = new Passage(
    chosen
      .map(({text}) => text)
      .filter(Boolean)
      .join('\n\n'),
    budget,
    {emphasised: chosen.flatMap(({emphasised}) => emphasised)},
  )
  const hidden = [...chosen, ...others].filter((part) => part.hidden).map((part) => new Passage(part.hidden, budget))
  const unseen = [...others.map(({text, emphasised}) => new Passage(text, budget, {emphasised})), ...hidden]
  const subject = lineAbout(body, headerOf(payload, 'subject'), 'subject')
  for (const passage of [body, ...unseen]) passage.other = subject
  return {
    subject,
    from: joinedHeaders(payload, body, 'from'),
    to: joinedHeaders(payload, body, 'to'),
    cc: joinedHeaders(payload, body, 'cc'),
    unseenPeople: joinedHeaders(payload, body, 'bcc', 'reply-to', 'delivered-to', 'list-id'),
    body,
    unseen,
    files: attachmentParts(payload).map((part) => ({part, name: lineAbout(body, part.filename ?? '', 'field')})),
    markup: new Markup(
      html.slice(0, MAX_MARKED_UP_PARTS).flatMap((source) => extractMarkup(source)),
      budget,
    ),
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

import {extractMarkup} from '../markup.js'
import {readBody} from '../text/body.js'
import {Budget} from '../text/limits.js'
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

export function linePassage(text: string, budget: Budget): Passage {
  return new Passage(
    normalize(text)
      .replace(/[\n\t]+/g, ' ')
      .trim(),
    budget,
  )
}

function joinedHeaders(payload: MailPart, budget: Budget, ...names: string[]): Passage {
  const headers = payload.headers?.filter((header) => names.includes(header.name.toLowerCase())) ?? []
  return linePassage(headers.map((header) => header.value).join(', '), budget)
}

export function readPassages(payload: MailPart): MailPassages {
  const budget = new Budget()
  const {chosen, others, html} = readBody(payload, budget)
  const subject = linePassage(headerOf(payload, 'subject'), budget)
  const body = new Passage(
    chosen
      .map(({text}) => text)
      .filter(Boolean)
      .join('\n\n'),
    budget,
    chosen.flatMap(({emphasised}) => emphasised),
  )
  const hidden = [...chosen, ...others].filter((part) => part.hidden).map((part) => new Passage(part.hidden, budget))
  const unseen = [...others.map(({text, emphasised}) => new Passage(text, budget, emphasised)), ...hidden]
  subject.context = [body, ...unseen].slice(0, MAX_CONTEXT)
  for (const passage of [body, ...unseen]) passage.context = hidden.includes(passage) ? [subject, body] : [subject]
  return {
    subject,
    from: joinedHeaders(payload, budget, 'from'),
    to: joinedHeaders(payload, budget, 'to'),
    cc: joinedHeaders(payload, budget, 'cc'),
    unseenPeople: joinedHeaders(payload, budget, 'bcc', 'reply-to', 'delivered-to', 'list-id'),
    body,
    unseen,
    files: attachmentParts(payload).map((part) => ({part, name: linePassage(part.filename ?? '', budget)})),
    markup: new Markup(
      html.slice(0, MAX_CONTEXT).flatMap((source) => extractMarkup(source)),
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

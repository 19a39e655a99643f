import type {ActionContent, Card, CardNotes, UnsubscribeContent} from '../action.js'
import {bulkCard} from './bulk.js'
import {reveal, revealLine} from './reveal.js'
import {sendCard} from './send.js'

/** What the content alone says, before hidden characters are revealed. */
export type CardText = Omit<Card, 'changes' | 'gmailUrl'>

/** Only `body` has line breaks, and no string holds a character that a reader would not see. */
export function buildCard(content: ActionContent, notes: CardNotes): Card {
  const card = cardText(content)
  const body = reveal(card.body)
  const fields = card.fields.map(({label, value}) => ({label, value: revealLine(value)}))
  const hasHidden = body !== card.body || fields.some(({value}, index) => value !== card.fields[index]?.value)
  const hidden = hasHidden ? ['There are invisible characters, shown here as <U+…>.'] : []
  return {
    ...card,
    summary: revealLine(card.summary),
    fields,
    warnings: [...notes.warnings, ...card.warnings, ...hidden].map(revealLine),
    changes: notes.changes.map(revealLine),
    body,
    gmailUrl: notes.gmailUrl,
  }
}

function cardText(content: ActionContent): CardText {
  if (content.kind === 'send') return sendCard(content)
  return content.kind === 'bulk' ? bulkCard(content) : unsubscribeCard(content)
}

function unsubscribeCard({account, sender, host, label}: UnsubscribeContent): CardText {
  return {
    title: 'Unsubscribe from this sender?',
    summary: `Unsubscribe from ${sender}`,
    fields: [
      {label: 'Account', value: account},
      {label: 'Sender', value: sender},
      {label: 'Request to', value: host},
    ],
    warnings: [],
    body: [
      `Postmaster sends one unsubscribe request to ${host}.`,
      `It also adds a standing rule: future mail from ${sender} is labelled "${label}" and archived.`,
    ].join('\n'),
    approveLabel: 'Unsubscribe',
    rejectLabel: 'Keep',
  }
}

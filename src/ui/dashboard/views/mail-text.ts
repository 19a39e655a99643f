// How a mail, and what was decided about it, is put into words.
import type {MailLine} from '../../../client/wire/areas/dashboard.js'
import type {WireMessage} from '../../../client/wire/message.js'
import {cardLines} from '../../../mail/card/lines.js'
import {reveal} from '../../../mail/card/reveal.js'
import {localTime} from '../../table.js'
import {fields, type Line, paragraph, type Span, span, type Tone} from '../text.js'

const BLANK_CARD = {title: '', summary: '', fields: [], warnings: [], changes: [], approveLabel: '', rejectLabel: ''}
const IMPORTANCE_TONES: Record<string, Tone> = {urgent: 'bad', important: 'warn', low: 'dim'}

/** What a release cannot overrule, and what does. */
export const UNDONE_IN_GMAIL: Record<string, string> = {
  'blocked label': 'To show it to the agent, take the blocked label off it in Gmail.',
  'blocked label missing': 'The blocked label was deleted in Gmail. Run `postmaster resume`.',
  spam: 'To show it to the agent, move it to the inbox in Gmail.',
  trash: 'To show it to the agent, move it to the inbox in Gmail.',
}

export function senderName({from, sender}: MailLine): string {
  return from.split('<')[0]?.replaceAll('"', '').trim() || sender || '(unknown)'
}

/** The mark comes first, where no long name can push it out of the column. */
export function senderCell(mail: MailLine): Span {
  if (mail.unverified) return span(`? ${senderName(mail)}`, 'warn')
  return span(senderName(mail), mail.hidden ? 'dim' : 'plain')
}

export function subjectCell({hidden, stale, subject, triage}: MailLine): Span {
  if (hidden) return span(`⊘ withheld: ${hidden}`, 'bad')
  if (stale) return span('(checked again when it is next read)', 'dim')
  return span(subject || '(no subject)', triage?.action_needed ? 'bold' : 'plain')
}

export function labelCell({triage, sent}: MailLine): Span {
  if (!triage) return span(sent ? 'sent' : '', 'dim')
  const {importance, category} = triage
  const mark = importance === 'urgent' ? '!! ' : importance === 'important' ? '! ' : ''
  return span(mark + category, IMPORTANCE_TONES[importance] ?? 'accent')
}

export function chooser(source: string): string {
  if (source === 'owner') return 'you'
  return source === 'gmail-label' ? 'you, in Gmail' : source.replace(':', ' ')
}

export function verdict({hidden, triage}: MailLine): string | undefined {
  if (hidden) return `The agent cannot find or read this: ${hidden}`
  if (!triage) return undefined
  const {importance, category, action_needed, source} = triage
  return `${importance}, ${category}${action_needed ? ', needs action' : ''} · chosen by ${chooser(source)}`
}

export function describeHidden({hidden, sender, date, account, id, gmailUrl}: MailLine, width: number): Line[] {
  const release = 'If that is a mistake, press r to release it. It is still scrubbed.'
  const next = hidden ? (UNDONE_IN_GMAIL[hidden] ?? release) : ''
  return [
    ...paragraph(`Nothing. This mail is withheld: ${hidden ?? 'it has since been hidden or deleted'}.`, width, 'bad'),
    [],
    ...paragraph(`No search finds it, and Postmaster keeps none of its text. ${next}`, width),
    [],
    ...fields(
      [
        ['Sender', sender],
        ['Date', localTime(date)],
        ['Account', account],
        ['Id', id],
        ['In Gmail', gmailUrl],
      ],
      width,
    ),
  ]
}

/** Behind a bar like a card's body, so that it cannot pose as a field. */
function bodyLines(body: string, width: number): Line[] {
  const lines = cardLines({...BLANK_CARD, body: reveal(body)}, width)
  return lines
    .filter(({kind}) => kind === 'body')
    .map(({text}) => {
      const pieces = text.slice(1).split(/(\[REDACTED\])/)
      return [span(text.slice(0, 1), 'dim'), ...pieces.map((piece, at) => span(piece, at % 2 ? 'alarm' : 'plain'))]
    })
}

export function describeMessage(mail: MailLine, message: WireMessage, width: number): Line[] {
  const {from, to, cc, subject, date, labels, attachments, sender_verified, body_text = '', next_offset} = message
  const head = fields(
    [
      ['From', from],
      ['Sender', sender_verified ? 'verified' : 'not verified', sender_verified ? 'good' : 'warn'],
      ['To', to],
      ['Cc', cc],
      ['Date', localTime(date)],
      ['Subject', subject, 'bold'],
      ['Labels', labels.join(', ')],
      ['Triage', verdict(mail), 'accent'],
      ['Summary', mail.triage?.summary],
      ['Attached', attachments.map(({filename}) => filename).join(', ')],
    ],
    width,
  )
  const rest =
    next_offset === null ? [] : paragraph('The mail goes on. The agent gets the rest on request.', width, 'dim')
  const foot = fields(
    [
      ['Account', message.account],
      ['Id', message.id],
      ['In Gmail', message.gmail_url],
    ],
    width,
  )
  return [...head, [], ...bodyLines(body_text, width), ...rest, [], ...foot]
}

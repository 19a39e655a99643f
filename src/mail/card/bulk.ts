import type {BulkAction, BulkContent} from '../action.js'
import {present} from './body.js'
import type {CardText} from './build.js'
import {revealLine} from './reveal.js'

const SUBJECTS_PER_SENDER = 3
const MAX_SUBJECT = 100
const VERBS: Record<BulkAction, string> = {archive: 'Archive', label: 'Label', mark_read: 'Mark read', trash: 'Trash'}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function bulkCard(content: BulkContent): CardText {
  const senders = bySender(content.mails)
  const request = describe(content.action, counted(content.mails.length, 'mail'))
  const whose = senders.length === 1 ? senders[0]?.[0] : counted(senders.length, 'sender')
  const fields = {
    Account: content.account,
    'Add labels': content.add.join(', '),
    'Remove labels': content.remove.join(', '),
  }
  return {
    title: `${request}?`,
    summary: content.mails.some(({sender}) => sender) ? `${request} from ${whose}` : request,
    fields: Object.entries(fields).flatMap(([label, value]) => (value ? [{label, value}] : [])),
    warnings: content.action === 'trash' ? ['Gmail deletes mail for good after 30 days in the trash.'] : [],
    body: senders.map(([sender, subjects]) => senderLines(sender, subjects, content.mails.length)).join('\n'),
    approveLabel: VERBS[content.action],
    rejectLabel: 'Reject',
  }
}

function describe(action: BulkAction, mails: string): string {
  if (action === 'mark_read') return `Mark ${mails} as read`
  if (action === 'trash') return `Move ${mails} to the trash`
  return action === 'label' ? `Change the labels of ${mails}` : `Archive ${mails}`
}

/** Largest group first. */
function bySender(mails: BulkContent['mails']): [string, string[]][] {
  const groups = new Map<string, string[]>()
  for (const {sender, subject} of mails) {
    const name = sender || '(unknown sender)'
    const subjects = groups.get(name) ?? []
    subjects.push(subject)
    groups.set(name, subjects)
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length)
}

/** A short list shows every subject; a long one, the first few of each sender. */
function senderLines(sender: string, subjects: string[], total: number): string {
  const shown = subjects.filter(Boolean).slice(0, total <= 20 ? total : SUBJECTS_PER_SENDER)
  const more = subjects.length - shown.length
  return present([
    `${subjects.length} × ${revealLine(sender)}`,
    ...shown.map(
      (subject) => `    ${revealLine(subject.length > MAX_SUBJECT ? `${subject.slice(0, MAX_SUBJECT)}…` : subject)}`,
    ),
    shown.length > 0 && more > 0 && `    and ${more} more`,
  ]).join('\n')
}

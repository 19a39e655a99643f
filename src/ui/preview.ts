import chalk from 'chalk'
import {printable, printableLine} from '../common/printable.js'
import {REDACTED} from '../mail/check.js'
import type {PreviewRow, ShownRow} from '../mail/preview.js'
import type {MailField, WithheldReason} from '../mail/types.js'

const EXPLANATIONS: Record<string, string> = {
  'sign-in code': 'Its purpose is to carry a one-time code.',
  'sign-in link': 'Its purpose is to carry a link that signs in, verifies or resets.',
  password: 'It carries a password.',
  'recovery codes': 'It carries recovery codes.',
  'blocked sender': 'The policy blocks its sender.',
  'too large to check': 'It is past the limits of size, so it cannot be checked for secrets.',
  'too deep to check': 'It is past the limits of nesting, so it cannot be checked for secrets.',
  'could not be checked': 'It could not be read well enough to rule out a secret.',
} satisfies Record<WithheldReason, string>

const FIELD_NAMES: Record<MailField, string> = {
  people: 'the addresses',
  subject: 'the subject',
  body: 'the body',
  filenames: 'file names',
}

export function formatRow(row: PreviewRow): string {
  const file = chalk.bold(printableLine(row.file))
  if (row.verdict === 'shown') return `${file}  ${chalk.green('shown')}\n${formatShown(row)}\n`
  const why = `${EXPLANATIONS[row.reason] ?? ''} An agent gets nothing of it.`.trim()
  return `${file}  ${chalk.yellow(`withheld: ${printableLine(row.reason)}`)}\n  ${why}\n`
}

function formatShown(row: ShownRow): string {
  const {from, to, cc, subject, date, attachments, sender_verified, body_text} = row.message
  const fields = {
    From: from && `${from} (${sender_verified ? 'verified' : 'not verified'})`,
    To: to,
    Cc: cc,
    Subject: subject,
    Date: date,
    Attached: attachments.map(({filename, mime_type}) => filename || mime_type).join(', '),
    Removed: describeRemoved(row),
  }
  const head = Object.entries(fields)
    .filter(([, value]) => value)
    .map(([name, value]) => `  ${chalk.dim(name.padEnd(8))} ${printableLine(value)}`)
  // The bar keeps a mail from posing as the next file's verdict.
  const body = printable(body_text || '(no text)').replace(/^/gm, chalk.dim('  │ '))
  return [...head, body].join('\n').replaceAll(REDACTED, chalk.red(REDACTED))
}

function describeRemoved({message, removed}: ShownRow): string {
  const {from, to, cc, subject, body_text, attachments} = message
  const text = JSON.stringify([from, to, cc, subject, body_text, attachments])
  const secrets = removed.secret ? text.split(REDACTED).length - 1 : 0
  const links = text.split(/\[link[:\]]/).length - 1
  const findings = [
    secrets > 0 && `${counted(secrets, 'secret')}, now ${REDACTED}`,
    removed.secret && secrets === 0 && 'a secret, from a part that is not shown',
    links > 0 && `${counted(links, 'link')} shortened, as a link can carry a token`,
  ].filter(Boolean)
  if (findings.length > 0) return findings.join('; ')
  const fields = removed.fields.map((field) => FIELD_NAMES[field]).join(', ')
  return fields ? `hidden text or links, from ${fields}` : 'nothing'
}

/** Counts verdicts as rows go by, so that a mailbox of any size needs no memory. */
export class Summary {
  private shown = 0
  private redacted = 0
  private readonly withheld = new Map<string, number>()

  add(row: PreviewRow): void {
    if (row.verdict === 'withheld') this.withheld.set(row.reason, (this.withheld.get(row.reason) ?? 0) + 1)
    else this.shown++
    if (row.verdict === 'shown' && row.removed.secret) this.redacted++
  }

  format(): string {
    const reasons = [...this.withheld].sort(([, a], [, b]) => b - a)
    const withheld = reasons.reduce((sum, [, count]) => sum + count, 0)
    const redacted = this.redacted > 0 ? ` (${this.redacted} with a secret redacted)` : ''
    const total = `${counted(this.shown + withheld, 'mail')}: ${this.shown} shown${redacted}, ${withheld} withheld`
    const lines = reasons.map(([reason, count]) => `${String(count).padStart(6)}  ${printableLine(reason)}`)
    return [chalk.bold(total), ...lines].join('\n')
  }
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

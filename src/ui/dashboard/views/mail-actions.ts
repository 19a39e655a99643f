// What the owner can do about one mail. Each question names the mail that was selected when its key was pressed.
import type {AdminClient} from '../../../client/admin.js'
import type {MailLine} from '../../../client/wire/areas/dashboard.js'
import {choice, confirmation} from '../dialog.js'
import type {Binding} from '../keys.js'
import {type Span, span} from '../text.js'
import type {Host} from '../view.js'
import {senderName, UNDONE_IN_GMAIL} from './mail-text.js'

function correct(host: Host, mail: MailLine, field: 'category' | 'importance'): void {
  const {account, id, triage, subject} = mail
  const apply = (value: string): void =>
    host.perform('Saving…', async (admin) => {
      await admin.call('triage.correct', {account, id, [field]: value})
      return span(`The ${field} is now ${value}.`, 'good')
    })
  host.perform('', async (admin) => {
    const {categories, importances} = await admin.call('triage.choices', {})
    const title = `The ${field} of "${subject || senderName(mail)}"`
    host.ask(choice(title, field === 'category' ? categories : importances, triage?.[field], apply))
    return undefined
  })
}

function release(host: Host, {account, id, sender, hidden}: MailLine): void {
  const text = `It is from ${sender || 'an unknown sender'}, and was withheld: ${hidden}. It will still be scrubbed, but a secret that the scrubber misses would reach the agent. Read it in Gmail first.`
  const run = (): void =>
    host.perform('Releasing…', async (admin) => {
      const {message} = await admin.call('mail.release', {account, id})
      return span(`Released: ${message.subject}`, 'good')
    })
  host.ask(confirmation('Show this mail to the agent?', text, 'release', run))
}

async function listSender(admin: AdminClient, change: 'blockSender' | 'addVip', sender: string): Promise<Span> {
  const {hasUnsignedEdits} = await (await import('../../../client/policy.js'))[change](admin, sender)
  const done = change === 'addVip' ? `${sender} is now a VIP.` : `${sender} is blocked.`
  const rest = hasUnsignedEdits ? ' Your policy file has other edits, which wait for `postmaster codegen`.' : ''
  return span(done + rest, 'good')
}

function block(host: Host, {sender}: MailLine): void {
  const text = 'The agent loses all mail from this address, old and new. `postmaster policy edit` takes it back.'
  const run = (): void => host.perform('Signing the policy…', (admin) => listSender(admin, 'blockSender', sender))
  host.ask(confirmation('Block this sender?', `${sender}\n${text}`, 'block', run))
}

function makeVip(host: Host, {sender}: MailLine): void {
  const text = 'Verified mail from this address counts as important. `postmaster policy edit` takes it back.'
  const run = (): void => host.perform('Signing the policy…', (admin) => listSender(admin, 'addVip', sender))
  host.ask(confirmation('Make this sender a VIP?', `${sender}\n${text}`, 'make VIP', run))
}

export function mailActions(host: Host, mail: MailLine): Binding[] {
  const bind = (key: string, label: string | undefined, help: string, ask: () => void, disabled?: string): Binding => ({
    keys: [key],
    label: disabled ? undefined : label,
    help,
    disabled,
    run: () => host.unlocked(ask),
  })
  const {hidden, sender, sent, triage} = mail
  const unsorted = triage ? undefined : 'This mail has no label to correct.'
  const nobody = sent ? 'You sent this mail.' : sender ? undefined : 'The sender of this mail is not known.'
  const notReleasable = hidden ? UNDONE_IN_GMAIL[hidden] : 'This mail is not withheld.'
  return [
    bind('r', 'release', 'Show a withheld mail to the agent', () => release(host, mail), notReleasable),
    bind('c', 'correct', 'Correct its category', () => correct(host, mail, 'category'), unsorted),
    bind('i', undefined, 'Correct its importance', () => correct(host, mail, 'importance'), unsorted),
    bind('b', 'block', "Hide this sender's mail from the agent", () => block(host, mail), nobody),
    bind('v', 'VIP', 'Make this sender a VIP', () => makeVip(host, mail), nobody),
  ]
}

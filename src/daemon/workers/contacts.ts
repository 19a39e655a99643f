import type {ContactRecord} from '../../client/wire/records.js'
import type {Contact} from '../../mail/extract/facts.js'
import {isAutomatic} from '../../mail/extract/replies.js'
import {readSignature} from '../../mail/extract/signature.js'
import {overlay} from '../../mail/extract/text.js'
import {type Facts, recordOrigin} from './facts.js'
import type {Task} from './task.js'
import type {Finding, Worker} from './worker.js'

const MAX_RECIPIENTS = 20
const RECENT = 8

/** A sent mail is kept only as proof that the owner writes to its recipients. */
export function contactsWorker(): Worker<Contact | null> {
  return {
    name: 'contacts',
    version: 1,
    wants: () => true,
    fetches: ({labelIds}) => labelIds.includes('SENT'),
    run: (task) => (task.visible.labelIds.includes('SENT') ? recipients(task) : signature(task)),
    records: (facts) =>
      facts
        .keys('from ')
        .flatMap((key) => contactOf(facts, key.slice('from '.length)) ?? [])
        .sort((a, b) => (a.name ?? a.email).localeCompare(b.name ?? b.email)),
  }
}

function recipients({mail: {envelope}}: Task): Finding<null> {
  const keys = [...envelope.to, ...envelope.cc].slice(0, MAX_RECIPIENTS).map(({address}) => `to ${address}`)
  return {fact: null, keys}
}

function signature({mail}: Task): Finding<Contact> | undefined {
  const contact = isAutomatic(mail.envelope) ? undefined : readSignature(mail)
  return contact && (contact.title ?? contact.company ?? contact.phone)
    ? {fact: contact, keys: [`from ${contact.email}`]}
    : undefined
}

/** The newest signature counts, and earlier ones fill its gaps. A forged mail adds nothing to verified ones. */
function contactOf(facts: Facts<Contact | null>, email: string): ContactRecord | undefined {
  if (![1, RECENT].some((limit) => facts.under(`to ${email}`, limit).length > 0)) return undefined
  const found = facts.under(`from ${email}`, RECENT)
  const verified = found.filter(({origin}) => origin.sender_verified)
  const trusted = verified.length > 0 ? verified : found
  const newest = trusted.at(-1)
  if (!newest) return undefined
  return {...recordOrigin(newest.origin, 'contact', email), ...trusted.flatMap(({fact}) => fact ?? []).reduce(overlay)}
}

import type {ContactRecord} from '../../client/wire/records.js'
import type {Contact} from '../../mail/extract/facts.js'
import {isAutomatic, isOwnersWords} from '../../mail/extract/replies.js'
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
    *records(facts) {
      for (const email of facts.underBoth('to ', 'from ')) {
        const contact = contactOf(facts, email)
        if (contact) yield contact
      }
    },
  }
}

function recipients({mail}: Task): Finding<null> | undefined {
  if (!isOwnersWords(mail)) return undefined
  const {envelope} = mail
  const keys = [...envelope.to, ...envelope.cc].slice(0, MAX_RECIPIENTS).map(({address}) => `to ${address}`)
  return {fact: null, keys}
}

async function signature({mail}: Task): Promise<Finding<Contact> | undefined> {
  if (isAutomatic(mail.envelope)) return undefined
  const {readSignature} = await import('../../mail/extract/signature.js')
  const contact = readSignature(mail)
  return contact && (contact.title ?? contact.company ?? contact.phone)
    ? {fact: contact, keys: [`from ${contact.email}`]}
    : undefined
}

/** The newest signature counts, and earlier ones fill its gaps. A forged mail adds nothing to verified ones. */
function contactOf(facts: Facts<Contact | null>, email: string): ContactRecord | undefined {
  if (![1, RECENT].some((limit) => facts.under(`to ${email}`, limit).length > 0)) return undefined
  const found = facts.differing(`from ${email}`, RECENT)
  const verified = found.filter(({origin}) => origin.sender_verified)
  const trusted = verified.length > 0 ? verified : found
  const newest = trusted.at(-1)
  if (!newest) return undefined
  return {...recordOrigin(newest.origin, 'contact', email), ...trusted.flatMap(({fact}) => fact ?? []).reduce(overlay)}
}

import {HOUR_MS} from '../../common/time.js'
import type {Mailbox, MessageIds, Placement} from '../google/mailbox.js'
import type {SimpleMail} from '../google/source.js'
import {bookings} from './bookings.js'
import {hazards} from './hazards.js'
import {laterSamples} from './later.js'
import {notices} from './notices.js'
import {people} from './people.js'
import {ALIAS, type Sample} from './sample.js'

export {laterSamples}

/** Fills the mailbox, dating the mail from when the mailbox was first made. Returns the ids by each sample's key. */
export function loadSamples(mailbox: Mailbox): Map<string, MessageIds> {
  mailbox.outbox.sendAs[0].displayName = 'Alex Morgan'
  mailbox.outbox.addAlias(ALIAS, {displayName: 'Alex Morgan', signature: 'Alex Morgan<br>Morgan Design Studio'})
  const day = (days: number): string => new Date(mailbox.createdAt + days * 24 * HOUR_MS).toISOString().slice(0, 10)
  const arrived = laterSamples.filter(({key}) => mailbox.hasReceived(key))
  const ids = new Map<string, MessageIds>()
  for (const sample of [...people, ...notices, ...bookings(day), ...hazards, ...arrived]) {
    const date = mailbox.createdAt - (sample.hoursAgo ?? 0) * HOUR_MS
    ids.set(sample.key, mailbox.load(mailOf(mailbox, sample), {...placementOf(sample), date}))
  }
  mailbox.noteSource('samples')
  return ids
}

/** Delivers the first of `laterSamples` that has not arrived yet, in this run or an earlier one. */
export async function deliverNextSample(mailbox: Mailbox): Promise<MessageIds | undefined> {
  const sample = laterSamples.find(({key}) => !mailbox.hasReceived(key))
  return sample && mailbox.deliver(mailOf(mailbox, sample), placementOf(sample))
}

function mailOf(mailbox: Mailbox, sample: Sample): SimpleMail {
  return {...sample, inReplyTo: sample.answers && mailbox.idFor(sample.answers)}
}

function placementOf({key, labels}: Sample): Placement {
  return {key, labels}
}

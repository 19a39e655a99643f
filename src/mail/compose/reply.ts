import type {Address, Envelope} from '../types.js'
import {deliverableAddress, distinct, sameAddress} from './recipients.js'

const MAX_REFERENCES = 20
const MESSAGE_ID = /^<[!-;=?-~]{1,900}>$/

/** Who a reply goes to. Answering one's own mail continues to its recipients, as Gmail does. */
export function replyRecipients(
  original: Pick<Envelope, 'to' | 'cc' | 'replyTo'> & {from: Address},
  ownAddresses: string[],
  all: boolean,
): {to: Address[]; cc: Address[]} {
  const fromOwner = ownAddresses.some((own) => sameAddress(own, original.from.address))
  const author = original.replyTo.length > 0 ? original.replyTo : [original.from]
  const first = deliverable(fromOwner ? original.to : author)
  const others = distinct(first, ownAddresses)
  const to = others.length > 0 ? others : distinct(first)
  const rest = all ? deliverable([...original.to, ...original.cc]) : []
  return {to, cc: distinct(rest, [...ownAddresses, ...to.map(({address}) => address)])}
}

/** The owner's address that the original was written to, or from. */
export function addressedAlias(original: Envelope, ownAddresses: string[]): string | undefined {
  const named = [...original.to, ...original.cc].map(({address}) => address)
  const candidates = [original.sender, ...named, ...original.deliveredTo]
  return candidates.find((address) => ownAddresses.some((own) => sameAddress(own, address)))
}

/** RFC 5322 §3.6.4. A long chain keeps its first id, by which readers find the thread's root. */
export function threadHeaders(original: Envelope): {inReplyTo: string; references: string[]} {
  const valid = (ids: string[]): string[] => ids.filter((id) => MESSAGE_ID.test(id))
  const chain = [...new Set(valid([...original.references, original.messageId]))]
  const references = chain.filter((_id, index) => index === 0 || index > chain.length - MAX_REFERENCES)
  return {inReplyTo: valid([original.messageId])[0] ?? '', references}
}

export function prefixedSubject(prefix: 'Re' | 'Fwd', subject: string): string {
  const alreadyThere = prefix === 'Re' ? /^\s*re:/i : /^\s*fwd?:/i
  return (alreadyThere.test(subject) ? subject : `${prefix}: ${subject}`).trim()
}

function deliverable(people: Address[]): Address[] {
  return people.flatMap(({name, address}) => {
    const valid = deliverableAddress(address)
    return valid ? [{name, address: valid}] : []
  })
}

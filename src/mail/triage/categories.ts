// The built-in rules. What a mail is comes before how it was sent, so a booking or a bill is never taken for bulk.
import {kindIn, referenceIn} from '../extract/booking-text.js'
import {invoiceFromText} from '../extract/invoice-text.js'
import {languages} from '../extract/languages.js'
import {findAmounts} from '../extract/money.js'
import {isRobot} from '../extract/replies.js'
import {bare, displayName, fold, mentions, normalize} from '../extract/text.js'
import type {Clues} from './clues.js'
import {DEV_SUBJECT, ROLE_ADDRESS, words} from './words.js'

export interface CategoryRule {
  name: string
  category: string
  /** A guess, which a model is asked to better. */
  unsure?: true
  fits(clues: Clues): boolean
}

const TRAVEL_MARKUP = ['Flight', 'Lodging', 'RentalCar', 'Train', 'Bus', 'Boat', 'Taxi'].map(
  (kind) => `${kind}Reservation`,
)

const OFFER = /[%$€£¥]/

function isMailing(clues: Clues): boolean {
  return clues.inTab('PROMOTIONS') || clues.mail.envelope.listId !== ''
}

/** An offer or a headline has a price in its subject, and may have a code or the word "bill" too. */
function isPitch({mail}: Clues): boolean {
  return mail.envelope.hasListUnsubscribe && OFFER.test(mail.subject)
}

function isInvitation(clues: Clues): boolean {
  return clues.hasFile('text/calendar', '.ics')
}

function hasTravelSign(clues: Clues): boolean {
  return clues.subjectHas(words().change) || isInvitation(clues) || /\bcheck-?in\b/i.test(clues.text)
}

/** Offers talk of flights and hotels too; only a booking has a reference or a calendar entry. */
function isBooking(clues: Clues): boolean {
  const {subject} = clues.mail
  const saysBooking = clues.subjectHas(words().booking)
  const kind = kindIn(subject) ?? (saysBooking ? kindIn(clues.text) : undefined)
  // A cancellation may name nothing but the booking's number.
  const isAboutTravel = kind ? kind !== 'restaurant' : saysBooking && hasTravelSign(clues)
  if (!isAboutTravel || (!saysBooking && isPitch(clues))) return false
  if (referenceIn(`${subject}\n${clues.text}`)) return true
  if (clues.inTab('PROMOTIONS') || clues.isAcquaintance) return false
  if (isInvitation(clues)) return Boolean(kind) && (saysBooking || isFromService(clues))
  return clues.subjectHas(words().change) && isRobot(clues.mail.envelope.sender)
}

function namesBill(clues: Clues): boolean {
  return languages().some(({words}) => clues.subjectHas(words.bill) || clues.subjectHas(words.receipt))
}

export function billIn({mail, text, input}: Clues): ReturnType<typeof invoiceFromText> {
  return invoiceFromText(`${mail.subject}\n${text}`, 'body', {received: input.date, country: ''})
}

/** Reading a bill is dear, so the text first has to speak of a debt and name a sum. */
function demandsPayment({text}: Clues): boolean {
  const normal = normalize(text)
  if (findAmounts(normal).length === 0) return false
  const folded = fold(normal)
  return languages().some(({words}) => mentions(folded, words.owed))
}

function isBill(clues: Clues): boolean {
  const isNamed = namesBill(clues)
  if (isNamed && clues.hasFile('application/pdf', '.pdf')) return true
  const bill = isNamed || demandsPayment(clues) ? billIn(clues) : undefined
  if (!bill) return false
  if (!isNamed) return Boolean(bill.number && bill.due_date)
  // An article about a bill has its words and a sum, but nothing to identify or date the payment.
  if ((bill.number ?? bill.due_date) || bill.status === 'automatic') return true
  return (
    !isMailing(clues) && (bill.status !== 'due' || !clues.mail.envelope.hasListUnsubscribe || demandsPayment(clues))
  )
}

function isDev(clues: Clues): boolean {
  return (
    !clues.inTab('PROMOTIONS') && (words().isDevService(clues.mail.envelope.sender) || isNotice(clues, words().dev))
  )
}

/** A person signs with their own name, and a service with that of its domain. */
function isNamedAfterDomain({mail}: Clues): boolean {
  const name = displayName(mail.from) ?? ''
  const labels = mail.envelope.sender.split('@')[1]?.split('.') ?? []
  return /^\S+$/.test(name) && labels.slice(0, -1).some((label) => bare(label) === bare(name))
}

function isFromService(clues: Clues): boolean {
  if (clues.isAutomatic || clues.inTab('UPDATES')) return true
  return !clues.isAcquaintance && (ROLE_ADDRESS.test(clues.mail.envelope.sender) || isNamedAfterDomain(clues))
}

/** On a discussion list, an answer to the owner is also addressed to them. */
function answersOwnerOnList({mail: {envelope}}: Clues): boolean {
  const isAddressed = [...envelope.to, ...envelope.cc].some(({address}) => envelope.deliveredTo.includes(address))
  const isDiscussion = envelope.precedence === 'list' && !envelope.autoSubmitted && !isRobot(envelope.sender)
  return isAddressed && isDiscussion && envelope.references.length > 0
}

/** A service writes to this one owner about a thing that the subject names. */
function isNotice(clues: Clues, about: RegExp): boolean {
  return !isMailing(clues) && isFromService(clues) && clues.subjectHas(about)
}

/** A team's group address adds list headers to what a colleague wrote. */
export function isConversation({isAcquaintance, isAutomatic, mail: {envelope}}: Clues): boolean {
  const isRelayed = envelope.precedence === 'list' && !envelope.autoSubmitted && !isRobot(envelope.sender)
  return isAcquaintance && (!isAutomatic || isRelayed)
}

const byContent: CategoryRule[] = [
  {name: 'booking-markup', category: 'travel', fits: (clues) => clues.hasMarkup(...TRAVEL_MARKUP)},
  {name: 'invoice-markup', category: 'finance', fits: (clues) => clues.hasMarkup('Invoice')},
  {name: 'order-markup', category: 'shopping', fits: (clues) => clues.hasMarkup('Order', 'ParcelDelivery')},
  {
    name: 'event-markup',
    category: 'calendar',
    fits: (clues) => clues.hasMarkup('EventReservation', 'FoodEstablishmentReservation'),
  },
  {name: 'forge', category: 'dev', fits: (clues) => DEV_SUBJECT.test(clues.mail.subject)},
  {name: 'booking', category: 'travel', fits: isBooking},
  {name: 'bill', category: 'finance', fits: isBill},
  {name: 'invitation', category: 'calendar', fits: (clues) => isInvitation(clues) && !clues.inTab('PROMOTIONS')},
  {name: 'dev-service', category: 'dev', fits: isDev},
  {name: 'order', category: 'shopping', fits: (clues) => isNotice(clues, words().order)},
  {name: 'account-notice', category: 'notification', fits: (clues) => isNotice(clues, words().account)},
  {
    name: 'booking-notice',
    category: 'travel',
    unsure: true,
    fits: (clues) => isNotice(clues, words().booking) && (kindIn(clues.mail.subject) ?? 'restaurant') !== 'restaurant',
  },
  {
    name: 'bill-notice',
    category: 'finance',
    unsure: true,
    fits: (clues) =>
      isFromService(clues) &&
      !isMailing(clues) &&
      !isPitch(clues) &&
      (namesBill(clues) || clues.subjectHas(words().money)),
  },
  {name: 'appointment', category: 'calendar', unsure: true, fits: (clues) => isNotice(clues, words().appointment)},
]

const bySender: CategoryRule[] = [
  {
    name: 'correspondent',
    category: 'personal',
    unsure: true,
    fits: (clues) => isConversation(clues) && clues.input.isPrivateAddress,
  },
  {name: 'correspondent', category: 'work', unsure: true, fits: isConversation},
  {
    name: 'social',
    category: 'social',
    fits: (clues) => clues.inTab('SOCIAL') || words().isSocialNetwork(clues.mail.envelope.sender),
  },
  {name: 'gmail-promotions', category: 'bulk', fits: (clues) => clues.inTab('PROMOTIONS')},
  {name: 'list-reply', category: 'personal', unsure: true, fits: answersOwnerOnList},
  {name: 'mailing-list', category: 'bulk', fits: (clues) => clues.mail.envelope.listId !== '' || clues.inTab('FORUMS')},
  {name: 'auto-submitted', category: 'notification', fits: ({mail}) => mail.envelope.autoSubmitted},
  {name: 'precedence', category: 'bulk', fits: ({mail}) => /^(bulk|list|junk)$/.test(mail.envelope.precedence)},
  {name: 'list-unsubscribe', category: 'bulk', fits: ({mail}) => mail.envelope.hasListUnsubscribe},
  {name: 'no-reply', category: 'notification', fits: ({isAutomatic}) => isAutomatic},
  {name: 'gmail-updates', category: 'notification', fits: (clues) => clues.inTab('UPDATES')},
  {name: 'role-address', category: 'notification', unsure: true, fits: isFromService},
]

const otherwise: CategoryRule = {name: 'person', category: 'personal', unsure: true, fits: () => true}

export function categoryRuleFor(clues: Clues): CategoryRule {
  return [...byContent, ...bySender].find((rule) => rule.fits(clues)) ?? otherwise
}

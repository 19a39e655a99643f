import {isAutomatic} from '../extract/replies.js'
import {itemsIn} from '../extract/schema-org.js'
import {fold, mentions, normalize, ownText} from '../extract/text.js'
import type {ScrubbedMail} from '../types.js'

/** What a mail is about shows near its top. */
const READ_CHARACTERS = 4000

/** A mail, and how its sender stands to the owner. */
export interface TriageInput {
  mail: ScrubbedMail
  labelIds: string[]
  /** Epoch milliseconds. */
  date: number
  /** The owner has written to this address, or shares its private domain. */
  isKnown: boolean
  /** The address is at a provider where anyone can have one. */
  isPrivateAddress: boolean
}

/** The facts that several rules look at, worked out once. */
export class Clues {
  readonly mail: ScrubbedMail
  readonly text: string
  readonly isAutomatic: boolean
  /** A From line proves nothing by itself. */
  readonly isAcquaintance: boolean
  private readonly subject: string
  private readonly markupTypes: Set<string>

  constructor(readonly input: TriageInput) {
    const {mail} = input
    this.mail = mail
    // A bare forward has nothing of its own.
    this.text = (ownText(mail).trim() || mail.body).slice(0, READ_CHARACTERS)
    this.isAutomatic = isAutomatic(mail.envelope)
    this.isAcquaintance = input.isKnown && mail.envelope.senderVerified
    this.subject = fold(normalize(mail.subject))
    this.markupTypes = new Set(itemsIn(mail.markup).flatMap((item) => item.types))
  }

  inTab(tab: 'PROMOTIONS' | 'SOCIAL' | 'UPDATES' | 'FORUMS'): boolean {
    return this.input.labelIds.includes(`CATEGORY_${tab}`)
  }

  subjectHas(pattern: RegExp): boolean {
    return mentions(this.subject, pattern)
  }

  hasMarkup(...types: string[]): boolean {
    return types.some((type) => this.markupTypes.has(type))
  }

  hasFile(mimeType: string, extension: string): boolean {
    return this.mail.attachments.some(
      (file) => file.mime_type === mimeType || file.filename.toLowerCase().endsWith(extension),
    )
  }
}

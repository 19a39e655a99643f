import type {WithheldReason} from '../types.js'
import type {Range} from './ranges.js'

/** A value to redact, or a link that is offered as a way in. */
export interface Finding extends Range {
  /** Set where the mail was sent to carry it, and is withheld for it. */
  reason?: WithheldReason
}

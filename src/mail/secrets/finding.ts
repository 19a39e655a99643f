import type {WithheldReason} from '../types.js'
import type {Range} from './ranges.js'

/** A value to redact. */
export interface Finding extends Range {
  /** Why its mail is withheld, if the mail was sent to carry it. Keys and card numbers never withhold a mail. */
  reason?: WithheldReason
  isCertain?: boolean
}

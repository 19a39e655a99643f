import type {WithheldReason} from '../types.js'
import type {Range} from './ranges.js'

/** A value to redact. */
export interface Finding extends Range {
  /** Set when the value is beyond doubt a sign-in secret, so that a mail which exists to carry it can be withheld. */
  reason?: WithheldReason | undefined
}

import {means} from './cues.js'
import {warningsNear} from './evidence.js'
import type {Label} from './labels.js'
import type {Passage} from './passage.js'
import {type Range, startingIn} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const REACH = 300
const OF_AN_ACCOUNT: Concept[] = ['auth', 'temporary', 'backup', 'account']

export function isMeetingNear(passage: Passage, {start, end}: Range): boolean {
  const [from, to] = [start - REACH, end + REACH]
  return (
    passage.says('meeting', from, to) || startingIn(passage.links, from, to).some((link) => link.kind === 'meeting')
  )
}

/** A meeting's passcode or dial-in PIN opens one call, not an account, and the owner needs it to join. */
export function isMeetingDetail(passage: Passage, label: Label): boolean {
  if (label.qualifiers.some((concept) => OF_AN_ACCOUNT.includes(concept)) || !isMeetingNear(passage, label))
    return false
  const isOwnLogin =
    passage.says('auth', label.start - 80, label.start) || passage.says('account', label.start - 50, label.start)
  if (means(label.noun, 'password')) return !isOwnLogin
  return (
    label.sense !== 'sign-in' ||
    (warningsNear(passage, label) === 0 && !/otp/i.test(passage.shapes.slice(label.start, label.end)))
  )
}

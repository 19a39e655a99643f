import {means} from './cues.js'
import {warningsNear} from './evidence.js'
import type {Label} from './labels.js'
import type {Passage} from './passage.js'
import {startingIn} from './ranges.js'

const REACH = 300

/** A meeting's passcode or dial-in PIN opens one call, not an account, and the owner needs it to join. */
export function isMeetingDetail(passage: Passage, label: Label): boolean {
  if (
    label.qualifiers.some(
      (concept) => concept === 'auth' || concept === 'temporary' || concept === 'backup' || concept === 'account',
    )
  )
    return false
  const [from, to] = [label.start - REACH, label.end + REACH]
  const isInvitation =
    passage.says('meeting', from, to) || startingIn(passage.links, from, to).some((link) => link.kind === 'meeting')
  return (
    isInvitation &&
    (means(label.noun, 'password', 'pin') || label.sense !== 'sign-in' || warningsNear(passage, label) === 0)
  )
}

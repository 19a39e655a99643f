// Screening: was this mail sent in order to carry a secret? When in doubt it is shown, and scrubbing takes the value.
import type {WithheldReason} from '../types.js'
import {means} from './cues.js'
import type {Judged} from './model/judge.js'
import type {Passage} from './passage.js'
import {startingIn} from './ranges.js'
import {hasWordsForIt} from './topic.js'

const SURELY_PURPOSE = 0.85
/** A mail that exists for its secret gets to it early. */
const OPENING = 1500
const REACH = 300

function isCalledPassword(passage: Passage, {start, end}: Judged): boolean {
  const label =
    startingIn(passage.secretLabels, start - REACH, start).at(-1) ??
    startingIn(passage.secretLabels, end, end + REACH)[0] ??
    passage.other?.secretLabels[0]
  return means(label?.noun, 'password')
}

/** For a value that goes in any case. Shape alone never keeps a whole mail from the agent. */
export function reasonToWithhold(passage: Passage, value: Judged, isListed: boolean): WithheldReason | undefined {
  if (value.purpose < SURELY_PURPOSE || value.start > OPENING || !hasWordsForIt(passage, value)) return undefined
  if (value.form === 'link') return 'sign-in link'
  if (isListed) return 'recovery codes'
  return isCalledPassword(passage, value) ? 'password' : 'sign-in code'
}

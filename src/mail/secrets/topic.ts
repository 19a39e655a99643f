import type {Passage} from './passage.js'
import {anyStartsIn, type Range} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const REACH = 300
const OF_SIGNING_IN: Concept[] = ['auth', 'account', 'invite', 'secrecy', 'ignore', 'seed']

/** Whether the subject, or the text up to a little past a place, says anything of a secret or an account. */
export function hasWordsForIt(passage: Passage, {start, end}: Range): boolean {
  const speaks = (text: Passage | undefined, to: number): boolean =>
    text !== undefined &&
    (anyStartsIn(text.secretLabels, 0, to) || OF_SIGNING_IN.some((concept) => text.says(concept, 0, to)))
  return passage.linkAt(start)?.kind === 'sign-in' || speaks(passage, end + REACH) || speaks(passage.other, REACH)
}

// The word that introduces a value.
import {type Cue, means} from './cues.js'
import type {Passage} from './passage.js'
import type {Range} from './ranges.js'

/** Looks past a colon, a bracket and the full stop of an abbreviation. */
export function wordBefore(passage: Passage, {start}: Range): Cue | undefined {
  let at = passage.skipBack(start)
  for (const mark of [':', ')', '.'])
    if (
      passage.shapes[at - 1] === mark &&
      (mark !== '.' || (start - at < 4 && !passage.shapes.slice(at, start).includes('\n')))
    )
      at = passage.skipBack(at - 1)
  return passage.cueEndingAt(at)
}

/** Whether the word before the value names it as something ordinary: "Order no. 1234", "the checksum is 1234". */
export function isNamedOrdinary(passage: Passage, place: Range): boolean {
  const word = wordBefore(passage, place)
  return means(
    word && means(word, 'is') ? wordBefore(passage, word) : word,
    'record',
    'promo',
    'other',
    'meeting',
    'user',
  )
}

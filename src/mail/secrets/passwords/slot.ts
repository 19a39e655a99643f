import {means} from '../cues.js'
import type {Label} from '../labels.js'
import type {Passage} from '../passage.js'
import {endsLine, isAnnounced, wordBefore} from '../place.js'
import type {Range} from '../ranges.js'

const COLON_GAP = /^[\p{L}\p{M}]{0,8}(?: ?\([^()\n]{1,30}\))?[ *_"']*(?:[:=]|\| |\.{2,20}:? )[\s*_>|]*$/u
const COLUMN_GAP = /^(?:[\t\u3000]+| {3,})$/

/** A run, and how it stands to the label before it. */
export interface Slot extends Range {
  text: string
  gap: string
  inSentence: boolean
  isAnnounced: boolean
  isTemporary: boolean
  /** "Password: this", or "your password is: this". */
  isField: boolean
}

export function slotOf(passage: Passage, label: Label, run: Range): Slot {
  const gap = passage.shapes.slice(label.end, run.start)
  const inSentence = passage.sentenceAround(label).end >= passage.skipBack(run.start) - 1
  return {
    ...run,
    text: passage.shapes.slice(run.start, run.end),
    gap,
    inSentence,
    isAnnounced: inSentence && isAnnounced(passage, run),
    isTemporary: label.qualifiers.includes('temporary'),
    isField:
      COLON_GAP.test(gap) ||
      (COLUMN_GAP.test(passage.prose.slice(label.end, run.start)) && endsLine(passage, run)) ||
      (gap.length < 16 && gap.includes(':') && means(wordBefore(passage, run), 'is')),
  }
}

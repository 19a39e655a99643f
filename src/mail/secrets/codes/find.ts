// One-time codes. The less the layout ties a value to a label, the more the words around it must say.
import type {Candidate} from '../candidates.js'
import {isUnknownLanguage, signInNear} from '../evidence.js'
import {type Finding, findingsFor, type Verdict} from '../finding.js'
import {NEAR, type Passage} from '../passage.js'
import {anyStartsIn, type Range} from '../ranges.js'
import {judgeByShape, judgeSetApart} from './apart.js'
import {judgeAfterLabel, judgeBeforeLabel} from './labelled.js'
import {judgeLoose} from './loose.js'
import {judgeFigure, judgeNamed} from './ordinary.js'

/** The first rule with a verdict decides. */
function judgePlaced(passage: Passage, candidate: Candidate, isForeign: boolean): Verdict {
  return (
    judgeAfterLabel(passage, candidate) ??
    judgeFigure(passage, candidate) ??
    judgeBeforeLabel(passage, candidate) ??
    judgeNamed(passage, candidate) ??
    judgeSetApart(passage, candidate) ??
    (isForeign ? judgeByShape(passage, candidate) : undefined)
  )
}

/** Deep in a long text, no rule finds a code unless something in reach names one or speaks of signing in. */
export function mayHoldCode(passage: Passage, place: Range = {start: 0, end: passage.prose.length}): boolean {
  if (passage.isUpFront(place) || anyStartsIn(passage.codeLabels, place.start - NEAR, place.end + NEAR)) return true
  return passage.context.some((other) => other.openingLabels.length > 0) || signInNear(passage, place, 300)
}

export function findCodes(passage: Passage, all: Candidate[]): Finding[] {
  const isForeign = isUnknownLanguage(passage)
  const candidates = all.filter((candidate) => mayHoldCode(passage, candidate))
  const verdicts = new Map(candidates.map((candidate) => [candidate, judgePlaced(passage, candidate, isForeign)]))
  const numbers = candidates.filter(
    (candidate) => candidate.shape === 'digits' && verdicts.get(candidate) !== 'ordinary',
  )
  const presented = numbers.filter((number) => verdicts.get(number))
  return candidates.flatMap((candidate) => {
    // Once the mail has presented its code, its other numbers are something else.
    const isAnswered = candidate.size !== 6 && anyStartsIn(presented, candidate.start - NEAR, candidate.end + NEAR)
    const verdict =
      verdicts.get(candidate) ?? (isAnswered ? undefined : judgeLoose(passage, candidate, numbers.length === 1))
    return findingsFor(candidate, verdict, 'sign-in code')
  })
}

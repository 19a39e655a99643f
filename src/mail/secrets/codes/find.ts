// One-time codes. The less the layout ties a value to a label, the more the words around it must say.
import {type Candidate, hasCodeShape, isLettersOnly, isNameLike} from '../candidates.js'
import {signInNear} from '../evidence.js'
import {type Finding, findingsFor, type Verdict} from '../finding.js'
import {NEAR, type Passage, WITH_SMALL_PRINT} from '../passage.js'
import {anyStartsIn, indexFrom, type Range} from '../ranges.js'
import {judgeAfterLabel, judgeBeforeLabel} from './labelled.js'
import {judgeFigure, judgeNamed} from './ordinary.js'
import {weigh} from './weigh.js'

const RIVAL_REACH = 120

/** The first rule with a verdict decides. */
function judgeByName(passage: Passage, candidate: Candidate): Verdict {
  return (
    judgeAfterLabel(passage, candidate) ??
    judgeFigure(passage, candidate) ??
    judgeBeforeLabel(passage, candidate) ??
    judgeNamed(passage, candidate)
  )
}

/** Deep in a long text, no rule finds a code unless something in reach names one or speaks of signing in. */
export function mayHoldCode(passage: Passage, place: Range): boolean {
  if (passage.isUpFront(place) || anyStartsIn(passage.codeLabels, place.start - NEAR, place.end + NEAR)) return true
  const isAnnounced = place.start < WITH_SMALL_PRINT && passage.context.some((other) => other.openingLabels.length > 0)
  return isAnnounced || signInNear(passage, place, 300)
}

function isRival(candidate: Candidate): boolean {
  return !isLettersOnly(candidate) && hasCodeShape(candidate) && !isNameLike(candidate.text)
}

/** Whether no rival stands close to the value. */
function isSole(passage: Passage, candidate: Candidate, rivals: Candidate[]): boolean {
  const [before, after] = [rivals[indexFrom(rivals, candidate.start) - 1], rivals[indexFrom(rivals, candidate.end)]]
  const isApart = (from: number, to: number): boolean =>
    to - from > RIVAL_REACH || /\n[> ]*\n|\n[^\n]{25}/.test(passage.prose.slice(from, to))
  return (!before || isApart(before.end, candidate.start)) && (!after || isApart(candidate.end, after.start))
}

export function findCodes(passage: Passage, candidates: Candidate[]): Finding[] {
  const verdicts = candidates.map((candidate) => judgeByName(passage, candidate))
  const named = candidates.filter(({shape}, at) => shape === 'digits' && verdicts[at] && verdicts[at] !== 'ordinary')
  const rivals = candidates.filter((candidate, at) => !verdicts[at] && isRival(candidate))
  return candidates.flatMap((candidate, at) => {
    const verdict =
      verdicts[at] ??
      weigh(passage, candidate, {
        isSole: isSole(passage, candidate, rivals),
        isAnswered: anyStartsIn(named, candidate.start - NEAR, candidate.end + NEAR),
      })
    return findingsFor(candidate, verdict, 'sign-in code')
  })
}

// Asks the model about every candidate of one mail.
import type {Passage} from '../passage.js'
import {anyStartsIn, isWithin, merged, outermost, type Range, startingIn} from '../ranges.js'
import {hasWordsForIt} from '../topic.js'
import type {Candidate} from './candidates.js'
import {shippedModel} from './file.js'
import {type Opinion, Panel} from './panel.js'
import {Reading} from './reading.js'
import {isLettered} from './words.js'

export type Judged = Candidate & Opinion

/** A leak costs more than a lost number, so a value goes long before it is more likely secret than not. */
export const SUSPECT = 0.1
export const LIKELY = 0.5
const MAX_READINGS = 3

/** An opaque link becomes its host in any case, and without words about signing in its mail is not withheld. */
function mayMatter(passage: Passage, candidate: Candidate): boolean {
  return (
    candidate.form !== 'link' || passage.linkAt(candidate.start)?.kind !== 'opaque' || hasWordsForIt(passage, candidate)
  )
}

/** One passage, and what is known of it so far. */
class Inquiry {
  judged: Judged[] = []
  private hidden: Judged[] = []

  constructor(
    readonly reading: Reading,
    private readonly taken: Range[],
  ) {
    if (taken.length > 0) reading.hide(taken)
  }

  ask(panel: Panel): void {
    const {reading, hidden} = this
    const settled = merged(hidden)
    const open = reading
      .candidates()
      .filter(
        (candidate) =>
          !isWithin(settled, candidate) && !this.spreadsTaken(candidate) && mayMatter(reading.passage, candidate),
      )
    // Only its letters made a hidden value a suspect, so that opinion stands.
    const again = hidden.map((value) => ({...value, purpose: panel.opinionOf(reading, value, true).purpose}))
    this.judged = [...open.map((value) => ({...value, ...panel.opinionOf(reading, value)})), ...again]
  }

  /** A rule knows where its value ends. Whether more went with it would depend on the value's letters. */
  private spreadsTaken(candidate: Range): boolean {
    return anyStartsIn(this.taken, candidate.start, candidate.end) && !isWithin(this.taken, candidate)
  }

  /** The suspects whose letters are still being read as words. */
  spellingSomething(least: number): Judged[] {
    const {reading} = this
    return this.judged.filter(
      ({start, end, chance}) =>
        chance >= least &&
        startingIn(reading.words, start, end).some((word) => isLettered(word) && !reading.isHidden(word)),
    )
  }

  hide(least: number): void {
    const more = this.spellingSomething(least)
    // Which words of a phrase are suspects too depends on their letters, so only the whole phrase is kept.
    this.hidden = outermost(this.hidden.concat(more))
    if (more.length > 0) this.reading.hide(merged([...this.taken, ...this.hidden]))
  }
}

/**
 * Judges each passage, given what rules have already taken from it. A secret that happens to spell a word must not
 * sway what else goes, so the mail is read again without its letters.
 */
export function judge(taken: Map<Passage, Range[]>): Map<Passage, Judged[]> {
  const {networks, spelling} = shippedModel()
  const readings = new Map(Array.from(taken.keys(), (passage) => [passage, new Reading(passage, spelling)]))
  for (const [{other}, reading] of readings) reading.other = other && readings.get(other)
  const inquiries = Array.from(
    readings.values(),
    (reading) => new Inquiry(reading, merged(taken.get(reading.passage) ?? [])),
  )
  for (let round = 1; ; round++) {
    const panel = new Panel(networks)
    for (const inquiry of inquiries) inquiry.ask(panel)
    const least = [LIKELY, SUSPECT].find((chance) => inquiries.some((one) => one.spellingSomething(chance).length > 0))
    if (least === undefined || round === MAX_READINGS) break
    for (const inquiry of inquiries) inquiry.hide(least)
  }
  return new Map(inquiries.map(({reading, judged}) => [reading.passage, judged.sort((a, b) => a.start - b.start)]))
}

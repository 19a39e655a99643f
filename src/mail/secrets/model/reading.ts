// One passage, cut into the words and candidates that the model is asked about.
import type {Passage} from '../passage.js'
import {indexFrom, type Range} from '../ranges.js'
import {type Candidate, findCandidates} from './candidates.js'
import {type Sign, signOf} from './signs.js'
import {surpriseOf} from './spelling.js'
import {findWords, formSigns, isLettered, letterSigns, meaningSigns, type Word} from './words.js'

export interface WordSigns {
  form: Sign[]
  meaning: Sign[]
  letters: Sign[]
}

/** Words whose signs are gathered together. Each counts `fading` times as much as the one before it. */
export interface Span {
  reading: Reading
  first: number
  /** Negative to read backwards. */
  count: number
  fading: number
}

const ODD = 5.2
const HIDDEN = signOf('hidden')
const CLAUSE = 14
const SURROUNDINGS = 40
const OPENING = 80

export class Reading {
  /** The subject, for a body; the body, for a subject. */
  other: Reading | undefined
  private cut: Word[] | undefined
  private hidden: Range[] = []
  private readonly signs = new Map<number, WordSigns>()

  constructor(
    readonly passage: Passage,
    readonly spelling: Uint8Array,
  ) {}

  get words(): Word[] {
    this.cut ??= findWords(this.passage)
    return this.cut
  }

  candidates(): Candidate[] {
    return findCandidates(this.passage, (word) => surpriseOf(word, this.spelling) > ODD)
  }

  /** Stops reading the letters in these ranges, which are sorted and apart. */
  hide(ranges: Range[]): void {
    this.hidden = ranges
    this.signs.clear()
    this.passage.unread(ranges)
  }

  isHidden({start, end}: Range): boolean {
    return (this.hidden[indexFrom(this.hidden, end) - 1]?.end ?? 0) > start
  }

  signsAt(at: number): WordSigns {
    const signs = this.signs.get(at) ?? this.readSigns(at)
    this.signs.set(at, signs)
    return signs
  }

  /** The words that speak for the whole mail. */
  wholeMail(): Span[] {
    return [this.span(0, OPENING, 0.992), this.other?.span(0, OPENING, 0.992) ?? this.span(0, 0)]
  }

  /** The candidate's own words first, then those around it, from the nearest to the widest. */
  around(candidate: Candidate): Span[] {
    const {words, passage} = this
    const straddling = indexFrom(words, candidate.start + 1) - 1
    const first = (words[straddling]?.end ?? 0) > candidate.start ? straddling : straddling + 1
    const [left, right] = [first - 1, indexFrom(words, candidate.end)]
    const sentence = passage.sentenceLeadingTo(candidate)
    return [
      this.span(first, Math.min(right - first, CLAUSE)),
      this.span(left, -1),
      this.span(left - 1, -1),
      this.span(right, 1),
      this.span(left, -Math.max(0, Math.min(CLAUSE, first - indexFrom(words, sentence.start))), 0.93),
      this.span(right, Math.max(0, Math.min(CLAUSE, indexFrom(words, sentence.end) - right)), 0.9),
      this.span(left, -SURROUNDINGS, 0.975),
      this.span(right, SURROUNDINGS, 0.975),
    ]
  }

  private span(first: number, count: number, fading = 1): Span {
    const fitting = count < 0 ? -Math.max(0, Math.min(-count, first + 1)) : Math.min(count, this.words.length - first)
    return {reading: this, first, count: fitting, fading}
  }

  private readSigns(at: number): WordSigns {
    const {passage, words} = this
    const [word, before] = [words[at] as Word, words[at - 1]]
    const form = formSigns(passage, words, at)
    if (!isLettered(word)) return {form, meaning: [], letters: []}
    if (this.isHidden(word)) return {form: [...form, HIDDEN], meaning: [], letters: []}
    const letters = letterSigns(passage, word, before && this.isHidden(before) ? undefined : before)
    return {form, meaning: meaningSigns(passage, word), letters}
  }
}

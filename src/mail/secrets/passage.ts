import type {Budget} from '../text/limits.js'
import {publicBlocks} from './armour.js'
import {type Cue, findCues, means} from './cues.js'
import {foldCase, foldShapes} from './fold.js'
import {findLabels, type Label, namesCode} from './labels.js'
import {type FoundLink, LINK_MARK, liftLinks} from './links/find.js'
import {anyStartsIn, indexFrom, matchRanges, merged, type Range, replaceRanges, startingIn} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

/** How far a word's meaning carries, in characters. */
export const NEAR = 600
const SENTENCE_REACH = 200
const SHORT_MAIL = 2000
const OPENING = 700
const FIRST_LINES = 250
export const WITH_SMALL_PRINT = 6000

const ADDRESS = /(?<![\w.+=-])[\w.+=-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi
const ALPHANUMERIC_RUN = /[a-z\d][a-z\d!#$%&*+?@^~]{4,}/g
const FILLER = new Set(' \n\t>*_"\'`«“„‘「『【([<|=~#•·→-')
const PRICE = /(?<![\d.,])\d{1,6}(?:[.,]\d{3})?[.,]\d\d(?![.,]?\d)|\p{Sc} ?\d|\d ?\p{Sc}/gu
const SENTENCE_END =
  /[.!?؟।։۔](?=\s)(?<!(?:^|[ .])(?:[Nn][or]|Rs|[Rr]ef|M[rs]|Dr|[A-Za-z])\.)|[。｡።།။។]|\n[> ]*(?:\n|[-*•] |(?=\p{Lu}))/gu

/** Letters among digits or symbols are part of a value and no word, unless a word is simply joined to a number. */
function blankIfValue(run: string): string {
  return /\d|[!#$%&*+?@^~][a-z]/.test(run) && !/^[a-z]{3,}[#*]{0,2}\d{4,}\W*$/.test(run) ? '_'.repeat(run.length) : run
}

/** One field or text part of a mail, prepared for the rules. Every string in it shares the same offsets. */
export class Passage {
  /** The text, with one mark in place of each link. */
  readonly prose: string
  readonly links: FoundLink[]
  /** `prose` with ASCII digits and dashes. */
  readonly shapes: string
  /** `shapes` with mail addresses, signatures and certificates blanked. */
  readonly values: string
  cues: Cue[] = []
  labels: Label[] = []
  codeLabels: Label[] = []
  /** The first code labels, which speak for the whole mail. */
  openingLabels: Label[] = []
  /** The subject, for a body; the bodies, for a subject. */
  context: Passage[] = []
  private readonly words: string
  private readonly byConcept = new Map<Concept, Cue[]>()
  private readonly emphasised: Set<string>
  private prices: number | undefined
  private sentenceEnds: Range[] | undefined

  constructor(
    text: string,
    readonly budget: Budget,
    emphasised: string[] = [],
  ) {
    budget.spend('characters', text.length)
    const {prose, links} = liftLinks(text, budget)
    this.prose = prose
    this.links = links
    this.shapes = foldShapes(prose)
    this.values = withoutPublicValues(this.shapes)
    this.words = foldCase(this.values).replace(ALPHANUMERIC_RUN, blankIfValue)
    this.emphasised = new Set(emphasised.map(squeezed))
    this.index(findCues(this.words))
    budget.spend('labels', this.labels.length + 5 * this.cuesOf('seed').length)
  }

  /** Stops reading words into these ranges, which are sorted and apart. */
  unread(ranges: Range[]): void {
    this.index(this.cues.filter(({start}) => (ranges[indexFrom(ranges, start + 1) - 1]?.end ?? 0) <= start))
  }

  private index(cues: Cue[]): void {
    this.cues = cues
    this.labels = findLabels(this.words, cues)
    this.codeLabels = this.labels.filter(namesCode)
    this.openingLabels = startingIn(this.codeLabels, 0, NEAR).slice(0, 6)
    this.byConcept.clear()
    for (const cue of cues) {
      for (const concept of cue.concepts) this.byConcept.get(concept)?.push(cue) ?? this.byConcept.set(concept, [cue])
    }
  }

  get isShort(): boolean {
    return this.prose.length <= SHORT_MAIL && this.context.every((other) => other.prose.length <= SHORT_MAIL)
  }

  /** Where a transactional mail has said its piece: at the end of a short one, or above the small print. */
  get frontEnd(): number {
    if (this.isShort) return SHORT_MAIL
    return [this, ...this.context].every(({prose}) => prose.length <= WITH_SMALL_PRINT) ? OPENING : FIRST_LINES
  }

  isUpFront({start}: Range): boolean {
    return start < this.frontEnd
  }

  /** Several amounts mark a bill in any language. */
  get listsPrices(): boolean {
    this.prices ??= this.shapes.slice(0, SHORT_MAIL).match(PRICE)?.length ?? 0
    return this.prices >= 2
  }

  get isLine(): boolean {
    return this.prose.length <= SENTENCE_REACH
  }

  /** Letters outside values, so that a code's own letters do not count. */
  lettersIn(from: number, to: number): number {
    return this.values
      .slice(from, to)
      .replace(/[\w-]+|[^\p{L}\p{M}]/gu, (run) => (/^[A-Z]?[a-z-]+$/.test(run) ? run : '')).length
  }

  cuesOf(concept: Concept): Cue[] {
    return this.byConcept.get(concept) ?? []
  }

  says(concept: Concept, from = 0, to = SHORT_MAIL): boolean {
    return anyStartsIn(this.cuesOf(concept), from, to)
  }

  contextSays(concept: Concept): boolean {
    return this.context.some((passage) => passage.says(concept))
  }

  /** Whether the concept comes up around a place, or in the context. */
  saysNear(concept: Concept, {start, end}: Range, reach = NEAR): boolean {
    return this.says(concept, start - reach, end + reach) || this.contextSays(concept)
  }

  /** Whether two concepts come up within `gap` characters of each other, between two offsets. */
  pairs(first: Concept, second: Concept, gap: number, from = 0, to = SHORT_MAIL): boolean {
    if (!this.says(second, from - gap, to + gap)) return false
    return startingIn(this.cuesOf(first), from, to).some((cue) => this.says(second, cue.start - gap, cue.end + gap))
  }

  /** Tests a sticky pattern at an offset. One that starts with a lookbehind reads backwards from there. */
  fits(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at
    return pattern.test(this.shapes)
  }

  isEmphasised({start, end}: Range): boolean {
    return this.emphasised.size > 0 && this.emphasised.has(squeezed(this.prose.slice(start, end)))
  }

  /** The offset after the last word or colon before `at`. */
  skipBack(at: number): number {
    let offset = at
    while (offset > 0 && at - offset < SENTENCE_REACH && FILLER.has(this.shapes.charAt(offset - 1))) offset--
    return offset
  }

  sentenceAround({start, end}: Range): Range {
    this.sentenceEnds ??= Array.from(this.shapes.matchAll(SENTENCE_END), ({index}) => ({start: index, end: index + 1}))
    return {
      start: Math.max(this.sentenceEnds[indexFrom(this.sentenceEnds, start) - 1]?.end ?? 0, start - SENTENCE_REACH),
      end: Math.min(
        this.sentenceEnds[indexFrom(this.sentenceEnds, end)]?.start ?? this.prose.length,
        end + SENTENCE_REACH,
      ),
    }
  }

  /** The sentence of a place, with the one before if the place begins a sentence or a line. */
  sentenceLeadingTo(place: Range): Range {
    const lead = this.skipBack(place.start) - 1
    return {start: this.sentenceAround({start: lead, end: lead}).start, end: this.sentenceAround(place).end}
  }

  /** The cue that ends at `at`, allowing for the rest of its word. */
  cueEndingAt(at: number): Cue | undefined {
    const cue = this.cues[indexFrom(this.cues, at) - 1]
    if (!cue || at - cue.end > 12) return undefined
    const rest = this.shapes.slice(cue.end, at)
    return (means(cue, 'is') ? /^$/ : /^[\p{L}\p{M}]*$/u).test(rest) ? cue : undefined
  }
}

function squeezed(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}

function withoutPublicValues(text: string): string {
  const ranges = merged([...(text.includes('@') ? matchRanges(text, ADDRESS) : []), ...publicBlocks(text)])
  return replaceRanges(
    text,
    ranges.map((range) => ({...range, text: LINK_MARK.repeat(range.end - range.start)})),
  )
}

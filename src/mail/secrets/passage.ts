import {type Cue, findCues, means} from './cues.js'
import {foldCase, foldShapes} from './fold.js'
import {findLabels, type Label, namesCode} from './labels.js'
import {type FoundLink, LINK_MARK, liftLinks} from './links/find.js'
import {anyStartsIn, indexFrom, type Range, startingIn} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

/** How far a word's meaning carries, in characters. */
export const NEAR = 600
const SENTENCE_REACH = 200
const SHORT_MAIL = 1500

const ADDRESS = /(?<![\w.+=-])[\w.+=-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}/gi
const ALPHANUMERIC_RUN = /[a-z\d]{5,}/g
const SENTENCE_END =
  /[.!?؟।։۔](?=\s)(?<!(?:^|[ .])(?:[Nn][or]|Rs|[Rr]ef|M[rs]|Dr|[A-Za-z])\.)|[。｡]|\n[> ]*(?:\n|[-*•] |(?=\p{Lu}))/gu

const blank = (text: string): string => '_'.repeat(text.length)

/** One field or text part of a mail, prepared for the rules. Every string in it shares the same offsets. */
export class Passage {
  /** The text, with one mark in place of each link. */
  readonly prose: string
  readonly links: FoundLink[]
  /** `prose` with ASCII digits and dashes. */
  readonly shapes: string
  /** `shapes` with mail addresses blanked. */
  readonly values: string
  readonly cues: Cue[]
  readonly labels: Label[]
  readonly codeLabels: Label[]
  /** The subject, for a body; the bodies, for a subject. */
  context: Passage[] = []
  private readonly byConcept = new Map<Concept, Cue[]>()
  private readonly emphasised: Set<string>
  private sentenceEnds: Range[] | undefined

  constructor(text: string, emphasised: string[] = []) {
    ;({prose: this.prose, links: this.links} = liftLinks(text))
    this.shapes = foldShapes(this.prose)
    this.values = this.shapes.includes('@')
      ? this.shapes.replace(ADDRESS, (address) => LINK_MARK.repeat(address.length))
      : this.shapes
    // Letters inside a value must not be read as words, or the verdict would depend on the value.
    const words = foldCase(this.values).replace(ALPHANUMERIC_RUN, (run) =>
      /\d/.test(run) && !/^[a-z]{3,}\d{4,}$/.test(run) ? blank(run) : run,
    )
    this.cues = findCues(words)
    this.labels = findLabels(words, this.cues)
    this.codeLabels = this.labels.filter(namesCode)
    this.emphasised = new Set(emphasised.map(squeezed))
    for (const cue of this.cues)
      for (const concept of cue.concepts) this.byConcept.get(concept)?.push(cue) ?? this.byConcept.set(concept, [cue])
  }

  get isShort(): boolean {
    return this.prose.length <= SHORT_MAIL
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
    while (
      offset > 0 &&
      at - offset < SENTENCE_REACH &&
      /[\s>*_"'`«“„‘「『【([<|=~#•·→-]/.test(this.shapes.charAt(offset - 1))
    )
      offset--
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

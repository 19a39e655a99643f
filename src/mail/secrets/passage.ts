import type {Budget} from '../text/limits.js'
import {publicBlocks} from './armour.js'
import {type Cue, findCues, means} from './cues.js'
import {foldCase, foldShapes} from './fold.js'
import {findLabels, type Label, mayBeSecret} from './labels.js'
import {type FoundLink, LINK_MARK, liftLinks} from './links/find.js'
import {anyStartsIn, indexFrom, isWithin, matchRanges, merged, type Range, replaceRanges} from './ranges.js'
import type {Concept} from './vocabulary/concepts.js'

const SENTENCE_REACH = 200

/** An address with a longer name may hold a token, as a list's address for confirming does. */
const ADDRESS =
  /(?<![\w.+=-])[\w.+=-]{1,32}@(?:[A-Za-z\d-]{1,63}\.){1,8}(?:[A-Z]?[a-z]{2,24}|[A-Z]{2,24})(?![A-Za-z\d])/g
const ALPHANUMERIC_RUN = /[a-z\d][a-z\d!#$%&*+?@^~]{4,}/g
const FILLER = new Set(' \n\t>*_"\'`«“„‘「『【([<|=~#•·→-')
const SENTENCE_END =
  /[.!?؟।։۔](?=\s)(?<!(?:^|[ .])(?:[Nn][or]|Rs|[Rr]ef|M[rs]|Dr|[A-Za-z])\.)|[。｡።།။។]|\n[> ]*(?:\n|[-*•] |(?=\p{Lu}))/gu

/** Letters among digits or symbols are part of a value and no word, unless a word is simply joined to a number. */
function blankIfValue(run: string): string {
  return /\d|[!#$%&*+?@^~][a-z]/.test(run) && !/^[a-z]{3,}[#*]{0,2}\d{4,}\W*$/.test(run) ? '_'.repeat(run.length) : run
}

/** A field is a line of addresses, a file's name or a value in markup. */
export type Role = 'subject' | 'field' | 'body'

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
  /** Those that could name a secret. */
  secretLabels: Label[] = []
  readonly role: Role
  /** The subject, for a body; the body, for a subject or a field. */
  other: Passage | undefined
  /** `values` in lower case. */
  readonly lowerCase: string
  private readonly words: string
  private readonly byConcept = new Map<Concept, Cue[]>()
  private readonly emphasised: Set<string>
  private sentenceEnds: Range[] | undefined

  constructor(
    text: string,
    readonly budget: Budget,
    {role = 'body', emphasised = []}: {role?: Role; emphasised?: string[]} = {},
  ) {
    this.role = role
    budget.spend('characters', text.length)
    const {prose, links} = liftLinks(text, budget)
    this.prose = prose
    this.links = links
    this.shapes = foldShapes(prose)
    this.values = withoutPublicValues(this.shapes)
    this.lowerCase = foldCase(this.values)
    this.words = this.lowerCase.replace(ALPHANUMERIC_RUN, blankIfValue)
    this.emphasised = new Set(emphasised.map(squeezed))
    this.index(findCues(this.words))
    budget.spend('labels', this.labels.length + 5 * this.cuesOf('seed').length)
  }

  /** Stops reading words into these ranges, which are sorted and apart. */
  unread(ranges: Range[]): void {
    this.index(this.cues.filter(({start}) => !isWithin(ranges, {start, end: start + 1})))
  }

  private index(cues: Cue[]): void {
    this.cues = cues
    this.labels = findLabels(this.words, cues)
    this.secretLabels = this.labels.filter(mayBeSecret)
    this.byConcept.clear()
    for (const cue of cues) {
      for (const concept of cue.concepts) this.byConcept.get(concept)?.push(cue) ?? this.byConcept.set(concept, [cue])
    }
  }

  /** Whether this is a body whose subject speaks of a secret or of signing in. */
  get isAnnounced(): boolean {
    const subject = this.role === 'body' ? this.other : undefined
    return subject !== undefined && (subject.secretLabels.length > 0 || subject.cuesOf('auth').length > 0)
  }

  cuesOf(concept: Concept): Cue[] {
    return this.byConcept.get(concept) ?? []
  }

  says(concept: Concept, from: number, to: number): boolean {
    return anyStartsIn(this.cuesOf(concept), from, to)
  }

  linkAt(offset: number): FoundLink | undefined {
    const link = this.links[indexFrom(this.links, offset)]
    return link?.start === offset ? link : undefined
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

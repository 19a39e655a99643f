import type {ScrubSettings, WithheldReason} from '../types.js'
import {findSecrets} from './find.js'
import type {Finding} from './finding.js'
import {foldShapes} from './fold.js'
import {KnownValues} from './known-values.js'
import type {FoundLink} from './links/find.js'
import {safeHost, tokensIn} from './links/judge.js'
import type {Passage} from './passage.js'
import {compilePattern, type Pattern} from './patterns.js'
import {merged, type Range, replaceRanges} from './ranges.js'

export const REDACTED = '[REDACTED]'

export interface Rules {
  codePatterns: Pattern[]
  urlPatterns: Pattern[]
  links: ScrubSettings['links']
}

export interface Scrubbed {
  text: string
  hadSecret: boolean
  /** Whether anything was taken out, a link's token included. */
  isAltered: boolean
}

export function compileRules(settings: ScrubSettings): Rules {
  return {
    codePatterns: settings.code_patterns.map(compilePattern),
    urlPatterns: settings.url_patterns.map(compilePattern),
    links: settings.links,
  }
}

/** Scrubs the passages of one mail together: a value found secret in any of them goes from all. */
export class Scrubber {
  private readonly values = new Map<Passage, Range[]>()
  private readonly reasons = new Map<Passage, WithheldReason | undefined>()
  private readonly offeredLinks = new Set<FoundLink>()
  private readonly known = new KnownValues()

  constructor(
    private readonly rules: Rules,
    passages: Passage[],
  ) {
    for (const [passage, findings] of findSecrets(passages)) this.note(passage, findings)
  }

  /** Screening: why a mail with these passages is withheld, if it was sent to carry a secret. */
  reasonIn(passages: Passage[]): WithheldReason | undefined {
    return passages.map((passage) => this.reasons.get(passage)).find(Boolean)
  }

  scrub(passage: Passage): Scrubbed {
    const secrets = merged([...(this.values.get(passage) ?? []), ...this.known.find(passage.shapes)])
    const links = passage.links.map((link) => ({start: link.start, end: link.end, text: this.shownAs(link)}))
    const edits = [...secrets.map((range) => ({...range, text: REDACTED})), ...links].sort((a, b) => a.start - b.start)
    const hadSecret = secrets.length > 0 || links.some((link) => link.text === REDACTED)
    return {
      text: replaceRanges(passage.prose, edits),
      hadSecret,
      isAltered: hadSecret || links.some((link, at) => link.text !== passage.links[at]?.written),
    }
  }

  private note(passage: Passage, findings: Finding[]): void {
    const values = this.ownersMatches(passage.prose, passage.shapes)
    for (const finding of findings) {
      const link = finding.end - finding.start === 1 ? passage.linkAt(finding.start) : undefined
      if (link) this.offeredLinks.add(link)
      else values.push(finding)
      if (link?.kind === 'sign-in') for (const token of tokensIn(link.parts)) this.known.add(token)
    }
    for (const {start, end} of values) this.known.add(passage.shapes.slice(start, end))
    this.values.set(passage, values)
    this.reasons.set(passage, findings.find(({reason}) => reason)?.reason)
  }

  /** RE2's `\d` is ASCII only, so the patterns also run on the text with its digits folded. */
  private ownersMatches(text: string, shapes: string): Range[] {
    const spellings = shapes === text ? [text] : [text, shapes]
    return this.rules.codePatterns
      .flatMap((pattern) => spellings.flatMap((spelling) => pattern.spans(spelling)))
      .map(([start, end]) => ({start, end}))
  }

  /** Whether the text holds a secret found in the mail, or one that the owner's patterns match. */
  holdsSecret(text: string): boolean {
    const shapes = foldShapes(text)
    return this.known.find(shapes).length > 0 || this.ownersMatches(text, shapes).length > 0
  }

  private shownAs(link: FoundLink): string {
    if (this.rules.urlPatterns.some((pattern) => pattern.test(link.url))) return REDACTED
    if (this.rules.links === 'none') return '[link]'
    const isOffered = this.offeredLinks.has(link)
    if (!isOffered && link.kind !== 'opaque' && link.kind !== 'sign-in' && !this.holdsSecret(link.url))
      return link.written
    const host = safeHost(link.parts, isOffered)
    return host && !this.holdsSecret(host) ? `[link: ${host}]` : '[link]'
  }
}

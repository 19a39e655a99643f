import type {ScrubSettings} from '../types.js'
import {findCandidates, tokensOf} from './candidates.js'
import {findCards} from './cards.js'
import {findCodes, mayHoldCode} from './codes/find.js'
import type {Finding} from './finding.js'
import {foldShapes} from './fold.js'
import {findKeys} from './keys.js'
import {KnownValues} from './known-values.js'
import type {FoundLink} from './links/find.js'
import {safeHost, tokensIn} from './links/judge.js'
import {isOfferedForSignIn} from './links/screen.js'
import {findCodeLists, findSecretColumns, findSeedPhrases} from './lists.js'
import type {Passage} from './passage.js'
import {findPasswords} from './passwords/find.js'
import {compilePattern, type Pattern} from './patterns.js'
import {anyStartsIn, merged, type Range, replaceRanges} from './ranges.js'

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

function applyRules(passage: Passage): Finding[] {
  // Most headers, and most values in markup.
  if (
    passage.context.length + passage.labels.length === 0 &&
    !/\d|[a-z][A-Z]| -/.test(passage.values) &&
    passage.isLine
  )
    return findKeys(passage)
  const tokens = tokensOf(passage, (stretch) => mayHoldCode(passage, stretch))
  return [
    findCodeLists(passage, tokens),
    findSeedPhrases(passage),
    findCodes(passage, findCandidates(passage, tokens)),
    findPasswords(passage),
    findSecretColumns(passage),
    findKeys(passage),
    findCards(passage),
  ].flat()
}

/** A secret that happens to spell a word must not sway what else is redacted, so the rules run again without it. */
function findSecrets(passage: Passage): Finding[] {
  const findings = applyRules(passage)
  const spelling = findings.filter(({start, end}) => anyStartsIn(passage.cues, start, end))
  if (spelling.length === 0) return findings
  passage.unread(merged(spelling))
  return [...applyRules(passage), ...spelling]
}

/** Scrubs the passages of one mail together: a value found secret in any of them goes from all. */
export class Scrubber {
  private readonly findings = new Map<Passage, Finding[]>()
  private readonly known = new KnownValues()

  constructor(
    private readonly rules: Rules,
    passages: Passage[],
  ) {
    for (const passage of passages) this.study(passage)
  }

  findingsIn(passage: Passage): Finding[] {
    return this.findings.get(passage) ?? []
  }

  scrub(passage: Passage): Scrubbed {
    const secrets = merged([...this.findingsIn(passage), ...this.known.find(passage.shapes)])
    const links = passage.links.map((link) => ({start: link.start, end: link.end, text: this.shownAs(passage, link)}))
    const edits = [...secrets.map((range) => ({...range, text: REDACTED})), ...links].sort((a, b) => a.start - b.start)
    const hadSecret = secrets.length > 0 || links.some((link) => link.text === REDACTED)
    return {
      text: replaceRanges(passage.prose, edits),
      hadSecret,
      isAltered: hadSecret || links.some((link, at) => link.text !== passage.links[at]?.written),
    }
  }

  private study(passage: Passage): void {
    const findings = [...findSecrets(passage), ...this.ownersMatches(passage.prose, passage.shapes)]
    this.findings.set(passage, findings)
    for (const {start, end} of findings) this.known.add(passage.shapes.slice(start, end))
    for (const link of passage.links) {
      if (link.kind === 'sign-in' && isOfferedForSignIn(passage, link))
        for (const token of tokensIn(link.parts)) this.known.add(token)
    }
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

  private shownAs(passage: Passage, link: FoundLink): string {
    if (this.rules.urlPatterns.some((pattern) => pattern.test(link.url))) return REDACTED
    if (this.rules.links === 'none') return '[link]'
    const isOffered = isOfferedForSignIn(passage, link)
    if (!isOffered && link.kind !== 'opaque' && link.kind !== 'sign-in' && !this.holdsSecret(link.url))
      return link.written
    const host = safeHost(link.parts, isOffered)
    return host && !this.holdsSecret(host) ? `[link: ${host}]` : '[link]'
  }
}

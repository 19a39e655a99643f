import {normalize} from '../text/normalize.js'
import {foldCase, foldShapes} from './fold.js'
import {indexFrom} from './ranges.js'
import {ROOT, Trie} from './trie.js'
import type {Concept} from './vocabulary/concepts.js'
import {EAST_ASIA} from './vocabulary/east-asia.js'
import {EUROPE} from './vocabulary/europe.js'
import {GERMANIC} from './vocabulary/germanic.js'
import {MIDDLE_EAST} from './vocabulary/middle-east.js'
import {ROMANCE} from './vocabulary/romance.js'
import {SLAVIC} from './vocabulary/slavic.js'
import {SMALLER} from './vocabulary/smaller.js'
import {SOUTH_ASIA} from './vocabulary/south-asia.js'

/** A place where the text uses a word of the vocabulary. */
export interface Cue {
  start: number
  end: number
  concepts: Concept[]
  /** One or two Latin letters, which spell something in every language. */
  isTiny: boolean
}

interface Entry {
  concept: Concept
  endsWord: boolean
  isEnglish: boolean
  /** Short enough to be an unrelated English word too: "on", "to", "cod". */
  isAmbiguous: boolean
}

interface Match {
  start: number
  end: number
  entries: Entry[]
}

const LANGUAGES = {
  ...GERMANIC,
  ...ROMANCE,
  ...SLAVIC,
  ...EUROPE,
  ...MIDDLE_EAST,
  ...SOUTH_ASIA,
  ...EAST_ASIA,
  ...SMALLER,
}
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af]/
const TAKES_PARTICLES = /^[\u0590-\u0dff\u1200-\u137f].{2}/
const ENGLISH_REACH = 60

/** The entries that can match at the start of a word, and those that can match inside one. */
type Vocabulary = Record<'atStart' | 'inside', Trie<Entry>>

const letterAnswers = new Int8Array(0x10000)
let vocabulary: Vocabulary | undefined

function withoutAccents(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
}

function addWord({atStart, inside}: Vocabulary, written: string, concept: Concept, isEnglish: boolean): void {
  const bare = written.replaceAll('*', '')
  const isAscii = !/[^ -~]/.test(bare)
  const word = isAscii ? bare : foldCase(foldShapes(normalize(bare)))
  const isFree = UNSPACED.test(word) || TAKES_PARTICLES.test(word)
  const startsWord = !isFree && !written.startsWith('*') && isLetter(word, 0)
  const entry = {
    concept,
    endsWord: !isFree && !written.endsWith('*') && isLetter(word, word.length - 1),
    isEnglish,
    isAmbiguous: !isEnglish && /^[a-z]{1,4}$/.test(written),
  }
  for (const spelling of isAscii || word.length < 5 ? [word] : new Set([word, withoutAccents(word)])) {
    atStart.add(spelling, entry)
    if (!startsWord) inside.add(spelling, entry)
  }
}

function buildVocabulary(): Vocabulary {
  const tries = {atStart: new Trie<Entry>(), inside: new Trie<Entry>()}
  for (const [tags, language] of Object.entries(LANGUAGES)) {
    for (const [concept, words] of Object.entries(language)) {
      for (const word of words.split(',')) addWord(tries, word.trim(), concept as Concept, tags === 'en')
    }
  }
  return tries
}

/** A letter of a script that spaces its words. The text is in lower case. */
function isLetter(text: string, at: number): boolean {
  const unit = text.charCodeAt(at)
  if (unit < 0xc0) return unit >= 0x61 && unit <= 0x7a
  if (Number.isNaN(unit)) return false
  letterAnswers[unit] ||= !UNSPACED.test(text.charAt(at)) && /[\p{L}\p{M}]/u.test(text.charAt(at)) ? 1 : -1
  return letterAnswers[unit] === 1
}

function longestMatch(trie: Trie<Entry>, text: string, start: number): Match | undefined {
  let longest: Match | undefined
  let node: number | undefined = ROOT
  for (let end = start + 1; end <= text.length; end++) {
    const unit = text.charCodeAt(end - 1)
    // A line may be wrapped in the middle of a phrase.
    node = trie.step(node, unit === 0x0a ? 0x20 : unit)
    if (node === undefined) break
    const all = trie.valuesAt(node)
    const entries = all && isLetter(text, end) ? all.filter((entry) => !entry.endsWord) : all
    if (entries?.length) longest = {start, end, entries}
  }
  return longest
}

function findMatches(text: string): Match[] {
  vocabulary ??= buildVocabulary()
  const matches: Match[] = []
  let covered = 0
  let inWord = false
  for (let at = 0; at < text.length; at++) {
    const match = longestMatch(inWord ? vocabulary.inside : vocabulary.atStart, text, at)
    if (match && match.end > covered) {
      matches.push(match)
      covered = match.end
    }
    inWord = isLetter(text, at)
  }
  return matches
}

function isAmidEnglish(text: string, english: Match[], {start}: Match): boolean {
  const next = indexFrom(english, start)
  return [english[next - 1], english[next]].some(
    (other) =>
      other !== undefined &&
      Math.abs(other.start - start) < ENGLISH_REACH &&
      !/\n[> ]*\n|[\d_.]\n/.test(text.slice(Math.min(start, other.start), Math.max(start, other.start))),
  )
}

function isEnglishGrammar({start, end, entries}: Match): boolean {
  return end - start > 2 && entries.some((entry) => entry.isEnglish && entry.concept === 'common')
}

/** The vocabulary's words in a text that `foldShapes` and `foldCase` have been over, in order. */
export function findCues(text: string): Cue[] {
  const matches = findMatches(text)
  const english = matches.filter(isEnglishGrammar)
  const cues: Cue[] = []
  for (const match of matches) {
    const {start, end, entries} = match
    const isDoubtful = entries.some((entry) => entry.isAmbiguous) && isAmidEnglish(text, english, match)
    const concepts: Concept[] = []
    for (const entry of entries) if (!isDoubtful || !entry.isAmbiguous) concepts.push(entry.concept)
    if (concepts.length > 0)
      cues.push({start, end, concepts, isTiny: end - start <= 2 && text.charCodeAt(start) < 0x250})
  }
  return cues
}

export function means(cue: Cue | undefined, ...concepts: Concept[]): boolean {
  for (const concept of cue?.concepts ?? []) if (concepts.includes(concept)) return true
  return false
}

// What the model is told about a candidate, besides the words around it.
import type {Label} from '../labels.js'
import type {FoundLink} from '../links/find.js'
import type {Passage} from '../passage.js'
import {indexFrom, type Range, startingIn} from '../ranges.js'
import type {Concept} from '../vocabulary/concepts.js'
import type {Candidate} from './candidates.js'
import type {Reading} from './reading.js'
import {type Sign, signOf, signsBy, stepOf} from './signs.js'
import {surpriseOf} from './spelling.js'
import {alphabetOf, kindAsRead, marksBetween, patternOf, type Word} from './words.js'

const SIZES = [5, 6, 7, 8, 9, 10, 11, 13, 16, 20, 28, 40]
const COUNTS = [1, 2, 3, 5, 8]
const DISTANCES = [3, 6, 12, 24, 48, 100, 200]
const OFFSETS = [1, 60, 150, 300, 600, 1200, 2500]
const SURPRISES = [3, 3.5, 4, 4.5, 5, 5.5, 6, 7]
const REACH = 300

const ledBy = signsBy<Concept>((concept) => `led by ${concept}`)
const followedBy = signsBy<Concept>((concept) => `followed by ${concept}`)
const bodySays = signsBy<Concept>((concept) => `true says ${concept}`)
const subjectSays = signsBy<Concept>((concept) => `false says ${concept}`)

function describeShape(text: string, {form}: Candidate): string[] {
  const pattern = patternOf(text)
  const alphabet = `${form} ${alphabetOf(pattern)}`
  const marks = pattern.replace(/[Aa9]/g, '')
  const groups = text.match(/[\p{L}\d]+/gu)?.map((group) => group.length) ?? []
  const size = groups.reduce((sum, length) => sum + length, 0)
  const isEven = groups.every((length) => length === groups[0])
  return [
    alphabet,
    `${alphabet} size ${stepOf(size, SIZES)}`,
    `${alphabet} groups ${stepOf(groups.length, [2, 3, 4, 6, 12])} ${isEven}`,
    `${alphabet} turns ${stepOf((pattern.length - marks.length) / size, [0.2, 0.3, 0.4, 0.5, 0.7])}`,
    `pattern ${pattern.length > 7 ? 'long' : pattern}`,
    `starts ${pattern.slice(0, 2)}`,
    `ends ${pattern.slice(-2)}`,
    ...(groups.length > 1 && groups.length < 6 ? [`lengths ${alphabetOf(pattern)} ${groups}`] : []),
    ...Array.from(new Set(marks), (mark) => `holds ${mark}`),
  ]
}

function describeLink(link: FoundLink): string[] {
  const [kind, {scheme, path, query, fragment}] = [kindAsRead(link), link.parts]
  const pieces = `${path}?${query}#${fragment}`.match(/[A-Za-z\d]{4,}/g)?.slice(0, 12) ?? []
  const last = pieces.at(-1) ?? ''
  return [
    `link ${kind}`,
    `link ${kind} ${scheme.startsWith('http')} ${query !== ''} ${fragment !== ''}`,
    `link ${kind} pieces ${stepOf(pieces.length, COUNTS)}`,
    `link ${kind} ends ${alphabetOf(patternOf(last))} ${stepOf(last.length, [6, 10, 20])}`,
    `link leaves ${/unsub|opt-?out|preferences|notifications/i.test(path + query)}`,
  ]
}

function describePlace({passage, words}: Reading, candidate: Candidate): string[] {
  const {start, end} = candidate
  const [previous, next] = [words[indexFrom(words, start) - 1], words[indexFrom(words, end)]]
  const before = (previous ? '' : '^') + marksBetween(passage, Math.min(start, previous?.end ?? 0), start)
  const after =
    marksBetween(passage, end, Math.min(end + 20, next?.start ?? passage.values.length)) + (next ? '' : '\n\n')
  const [opensLine, endsLine] = [/[\n^]/.test(before), after.includes('\n')]
  const isEmphasised = passage.isEmphasised(candidate)
  return [
    `after ${before.slice(-4)}`,
    `touches ${before.slice(-1)}`,
    `follows ${before.trim().slice(-1)}`,
    `before ${after.slice(0, 3)}`,
    `line ${opensLine} ${endsLine} ${before.includes(':')}`,
    `paragraph ${/\n\n|\^/.test(before)} ${after.includes('\n\n')}`,
    `emphasised ${isEmphasised} ${isEmphasised && opensLine && endsLine}`,
    `at ${stepOf(start, OFFSETS)}`,
  ]
}

function describeLabels(side: string, labels: (Label | undefined)[], distance: (label: Label) => number): string[] {
  return labels.flatMap((label, rank) => {
    if (!label || distance(label) > REACH) return [`${side} ${rank} no label`]
    const name = `${side} ${rank} ${label.sense} ${label.noun.concepts[0]}`
    return [name, `${name} ${stepOf(distance(label), DISTANCES)}`]
  })
}

function isCodeSized({kind, start, end}: Word): boolean {
  return kind === 'value' && end - start >= 4
}

/** A label has one value, so it matters whether another stands closer to it, and whether this one is in a list. */
function describeCompany({passage, words}: Reading, {start, end}: Range): string[] {
  const {labels, values} = passage
  const at = indexFrom(labels, start)
  const rivals = startingIn(words, start - REACH, end + REACH).filter(
    (word) =>
      isCodeSized(word) &&
      (word.end <= start || word.start >= end) &&
      !/[.,:/]/.test(values.slice(word.start, word.end)),
  )
  const last = labels[at - 1]
  return [
    ...describeLabels('behind', [last, labels[at - 2]], (label) => start - label.end),
    ...describeLabels('ahead', [labels[indexFrom(labels, end)]], (label) => label.start - end),
    `answered ${last?.sense} ${last !== undefined && rivals.some((word) => word.start >= last.end && word.start < start)}`,
    `rivals ${stepOf(rivals.length, COUNTS)}`,
    `alike ${stepOf(rivals.filter((word) => word.end - word.start === end - start).length, COUNTS)}`,
  ]
}

function conceptsIn(passage: Passage | undefined, from: number, to: number): Concept[] {
  const concepts: Concept[] = []
  for (const cue of startingIn(passage?.cues ?? [], from, to))
    for (const concept of cue.concepts) if (!cue.isTiny && !concepts.includes(concept)) concepts.push(concept)
  return concepts
}

function describeSentence({passage, words}: Reading, candidate: Candidate): Sign[] {
  const {start, end} = candidate
  const sentence = passage.sentenceLeadingTo(candidate)
  const label = passage.labels[indexFrom(passage.labels, start) - 1]
  const tieTo = ({sense, noun, end: labelEnd}: Label): string => {
    const between = indexFrom(words, start) - indexFrom(words, labelEnd)
    const isLast = /^\W{0,3}(?:\n|$)/.test(passage.values.slice(end, end + 5))
    return `${sense} ${noun.concepts[0]} ${stepOf(between, [1, 2, 4])} ${isLast}`
  }
  return [
    ...conceptsIn(passage, sentence.start, start).map(ledBy),
    ...conceptsIn(passage, end, sentence.end).map(followedBy),
    signOf(`tie ${label && label.start >= sentence.start ? tieTo(label) : ''}`),
  ]
}

export function describeMail({passage, other}: Reading): Sign[] {
  const isBody = passage.role === 'body' || !other
  const links = (source: Passage | undefined): string[] =>
    source?.links.slice(0, 20).map((link) => `has ${kindAsRead(link)} link`) ?? []
  const size = (source: Passage | undefined): number =>
    stepOf(source?.prose.length ?? 0, [1, 80, 200, 400, 800, 1600, 4000])
  const names = [
    `role ${isBody}`,
    `size ${isBody} ${size(passage)}`,
    `other's size ${isBody} ${size(other?.passage)}`,
    `links ${stepOf(passage.links.length, COUNTS)}`,
    ...new Set(links(passage)),
    ...new Set(links(other?.passage).map((name) => `other ${name}`)),
  ]
  return [
    ...names.map((name) => signOf(name)),
    ...conceptsIn(passage, 0, 2 * REACH).map(isBody ? bodySays : subjectSays),
    ...conceptsIn(other?.passage, 0, 2 * REACH).map(isBody ? subjectSays : bodySays),
  ]
}

/** Shape and place. Nothing here changes if a digit or a letter of the candidate is swapped for another. */
export function describe(reading: Reading, candidate: Candidate): Sign[] {
  const {passage} = reading
  const link = passage.linkAt(candidate.start)
  return [
    ...(link ? describeLink(link) : describeShape(passage.values.slice(candidate.start, candidate.end), candidate)),
    ...describePlace(reading, candidate),
    ...describeCompany(reading, candidate),
  ]
    .map((name) => signOf(name))
    .concat(describeSentence(reading, candidate))
}

/** Whether the candidate's letters read as words. Its digits are never looked at. */
export function describeSpelling({passage, spelling}: Reading, {start, end}: Candidate): Sign[] {
  const link = passage.linkAt(start)?.parts
  const text = link ? `${link.path} ${link.query} ${link.fragment}` : passage.values.slice(start, end)
  const words = text.match(/[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{2,}/g)?.slice(0, 12) ?? []
  const names = words.map(
    (word) =>
      `spelt ${link !== undefined} ${stepOf(word.length, [4, 5, 7, 10])} ${stepOf(surpriseOf(word, spelling), SURPRISES)}`,
  )
  const prefix = /^[A-Za-z]{1,4}(?=[-_]?\d{3,}|_)/.exec(text)?.[0]
  return [...new Set(names), `hexadecimal ${/^(?=.*[a-f])[\da-f-]+$/i.test(text)}`, `prefix ${prefix}`].map((name) =>
    signOf(name),
  )
}

// A labelled mail, as the questions that the model is asked about it and their right answers.
import {foldShapes} from '../src/mail/secrets/fold.js'
import {readPassages} from '../src/mail/secrets/mail.js'
import type {Candidate} from '../src/mail/secrets/model/candidates.js'
import {Reading} from '../src/mail/secrets/model/reading.js'
import type {Passage} from '../src/mail/secrets/passage.js'
import type {Range} from '../src/mail/secrets/ranges.js'
import {normalize} from '../src/mail/text/normalize.js'
import {factsOf, payloadOf, secretsOf, type Template} from './templates.js'

export interface Question {
  candidate: Candidate
  isSecret: boolean
  isFact: boolean
}

export interface Lesson {
  reading: Reading
  secrets: Range[]
  questions: Question[]
}

const SPACING = /[ \t\n|>]/g

/** Wherever the values stand, however rendering has spaced them. */
function placesOf(values: string[], {shapes}: Passage): Range[] {
  if (values.length === 0) return []
  const offsets: number[] = []
  for (let at = 0; at < shapes.length; at++) if (!' \t\n|>'.includes(shapes[at])) offsets.push(at)
  const text = shapes.replace(SPACING, '')
  return values.flatMap((written) => {
    const value = foldShapes(normalize(written)).replace(SPACING, '')
    const places: Range[] = []
    for (let at = text.indexOf(value); at >= 0 && value.length > 2; at = text.indexOf(value, at + 1))
      places.push({start: offsets[at], end: offsets[at + value.length - 1] + 1})
    return places
  })
}

const overlap = (a: Range, b: Range): number => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start))

function lessonOf(reading: Reading, secretValues: string[], factValues: string[]): Lesson {
  const {passage} = reading
  const [secrets, facts] = [placesOf(secretValues, passage), placesOf(factValues, passage)]
  const questions = reading.candidates().flatMap((candidate): Question[] => {
    if (candidate.form === 'link') {
      const url = passage.linkAt(candidate.start)?.url ?? ''
      return [{candidate, isSecret: secretValues.some((secret) => url.includes(secret)), isFact: false}]
    }
    const inside = secrets.reduce((sum, secret) => sum + overlap(secret, candidate), 0)
    const outside = candidate.end - candidate.start - inside
    // A candidate that holds a secret and more is neither right nor wrong to take, unless much would go with it.
    if (inside > 0 && outside > 3 && outside < 8) return []
    return [
      {candidate, isSecret: inside > 0 && outside <= 3, isFact: facts.some((fact) => overlap(fact, candidate) > 0)},
    ]
  })
  return {reading, secrets, questions}
}

export function lessonsOf(mail: Template, spelling: Uint8Array): Lesson[] {
  const passages = readPassages(payloadOf(mail))
  const [subject, body, ...unseen] = [passages.subject, passages.body, ...passages.unseen].map(
    (passage) => new Reading(passage, spelling),
  ) as [Reading, Reading, ...Reading[]]
  subject.other = body
  for (const reading of [body, ...unseen]) reading.other = subject
  const [secrets, facts] = [secretsOf(mail), factsOf(mail)]
  return [subject, body, ...unseen].map((reading) => lessonOf(reading, secrets, facts))
}

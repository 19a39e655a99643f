// What is learnt from the corpus by counting: how words are spelt, and which signs are common enough to weigh.
import {describe, describeMail, describeSpelling} from '../src/mail/secrets/model/describe.js'
import {UNKNOWN_WORD} from '../src/mail/secrets/model/network.js'
import type {Sign} from '../src/mail/secrets/model/signs.js'
import {SYMBOLS, TRIPLES, triplesOf, UNITS_PER_BIT} from '../src/mail/secrets/model/spelling.js'
import {merged} from '../src/mail/secrets/ranges.js'
import {seeded} from '../test/support/generated-mail.js'
import {type Lesson, lessonsOf} from './lessons.js'
import {draw, type Template} from './templates.js'
import {stockOf, vary} from './vary.js'

export interface Survey {
  spelling: Uint8Array
  wordSigns: Int32Array
  candidateSigns: Int32Array
}

/** A sign that fewer mails have could only be learnt by heart. */
const LEAST_MAILS = 4
const MAX_BITS = 12

/** For each three letters, the bits that the third takes to guess. A rare pair leans on its second letter alone. */
function learnSpelling(templates: Template[]): Uint8Array {
  const prose = templates.map(({body}) => body.replace(/<[^>]*>|[⟦⟪⟨].*?[⟧⟫⟩]|\S*:\/\/\S*/g, ' ')).join(' ')
  const unaccented = prose.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '')
  const words = new Set(unaccented.match(/(?<![\p{L}\d])[a-z]{2,}(?![\p{L}\d])/gu))
  const [triples, openings, endings, middles] = [0, 1, 2, 3].map(() => new Float64Array(TRIPLES))
  const partsOf = (triple: number): number[] => [
    Math.floor(triple / SYMBOLS),
    triple % SYMBOLS ** 2,
    Math.floor(triple / SYMBOLS) % SYMBOLS,
  ]
  for (const triple of [...words].flatMap(triplesOf)) {
    const [opening, ending, middle] = partsOf(triple)
    triples[triple]++
    openings[opening]++
    endings[ending]++
    middles[middle]++
  }
  return Uint8Array.from(triples, (count, triple) => {
    const [opening, ending, middle] = partsOf(triple)
    const afterOne = (endings[ending] + 0.1) / (middles[middle] + 0.1 * SYMBOLS)
    return Math.round(
      UNITS_PER_BIT * Math.min(MAX_BITS, -Math.log2((count + 10 * afterOne) / (openings[opening] + 10))),
    )
  })
}

function wordSignsIn({reading, secrets}: Lesson): Sign[] {
  reading.hide(merged(secrets))
  return [UNKNOWN_WORD, ...reading.words.flatMap((_, at) => Object.values(reading.signsAt(at)).flat())]
}

function candidateSignsIn({reading, questions}: Lesson): Sign[] {
  const own = questions.flatMap(({candidate}) => [
    ...describe(reading, candidate),
    ...describeSpelling(reading, candidate),
  ])
  return [...describeMail(reading), ...own]
}

function commonSigns(templates: Template[], signsIn: (template: Template) => Sign[]): Int32Array {
  const counts = new Map<Sign, number>()
  for (const template of templates)
    for (const sign of new Set(signsIn(template))) counts.set(sign, (counts.get(sign) ?? 0) + 1)
  return Int32Array.from([...counts.keys()].filter((sign) => counts.get(sign) >= LEAST_MAILS)).sort()
}

export function survey(templates: Template[]): Survey {
  const [random, spelling, stock] = [seeded(0), learnSpelling(templates), stockOf(templates)]
  const lessons = (template: Template): Lesson[] => lessonsOf(draw(template, random), spelling)
  return {
    spelling,
    wordSigns: commonSigns(templates, (template) => lessons(template).flatMap(wordSignsIn)),
    candidateSigns: commonSigns(templates, (template) =>
      lessons(vary(template, stock, random)).flatMap(candidateSignsIn),
    ),
  }
}

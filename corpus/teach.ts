// Trains one network.
import {describe, describeMail, describeSpelling} from '../src/mail/secrets/model/describe.js'
import type {Weights} from '../src/mail/secrets/model/network.js'
import type {Span} from '../src/mail/secrets/model/reading.js'
import {merged} from '../src/mail/secrets/ranges.js'
import {seeded} from '../test/support/generated-mail.js'
import {DROPPED, type Example, Learner, type Sight} from './learner.js'
import {type Lesson, lessonsOf} from './lessons.js'
import {Parameters} from './parameters.js'
import type {Survey} from './survey.js'
import {draw, happens, type Kind, type Random, type Template} from './templates.js'
import {stockOf, vary} from './vary.js'

const MAILS_PER_STEP = 8
const WIDE_SPAN = 20

function sightOf(random: Random): Sight {
  const chance = random.next()
  return chance < 0.06 ? 'form' : chance < 0.16 ? 'meaning' : chance < 0.3 ? 'letters' : 'all'
}

function examplesOf({reading, secrets, questions}: Lesson, kind: Kind, random: Random): Example[] {
  const secretCount = questions.filter(({isSecret}) => isSecret).length
  // A mail's purpose is asked with its secrets hidden, and without the candidate's spelling.
  const isBlind = happens(random, 0.3)
  if (isBlind) reading.hide(merged(secrets))
  const mailSigns = describeMail(reading)
  const blank = (span: Span): Span => ({...span, count: 0})
  const thinned = (span: Span): Span =>
    happens(random, Math.abs(span.count) > WIDE_SPAN ? DROPPED.wideSpans : DROPPED.spans) ? blank(span) : span
  return questions.flatMap(({candidate, isSecret, isFact}): Example[] => {
    const isWords = candidate.form === 'word' || candidate.form === 'phrase'
    const weight = isSecret ? secretCount ** -0.5 : isFact ? 1 : 0.8
    const [own, ...around] = reading.around(candidate)
    const signs = [
      ...mailSigns,
      ...describe(reading, candidate),
      ...(isBlind ? [] : describeSpelling(reading, candidate)),
    ]
    const spans = [...reading.wholeMail(), isBlind ? blank(own) : own, ...around].map(thinned)
    const targets: Example['targets'] = {
      secret: [isSecret, isBlind && isWords ? 0 : weight],
      purpose: [isSecret && kind === 'secret', isBlind ? weight : 0],
      mail: [kind === 'secret', 1 / questions.length],
    }
    const glance: Example = {signs, spans: [], targets: {glance: [isSecret, 0.5 * weight]}}
    const whole = {signs: signs.filter(() => !happens(random, DROPPED.signs)), spans, targets}
    return isBlind ? [whole] : [whole, glance]
  })
}

function study(parameters: Parameters, mail: Template, spelling: Uint8Array, random: Random): void {
  const sight = sightOf(random)
  const lessons = lessonsOf(mail, spelling)
  if (sight === 'letters' || sight === 'form')
    for (const {reading} of lessons) reading.passage.unread([{start: 0, end: reading.passage.prose.length}])
  const learner = new Learner(parameters, sight, random)
  for (const example of lessons.flatMap((lesson) => examplesOf(lesson, mail.kind, random))) learner.study(example)
  learner.finish()
}

export function teach(templates: Template[], survey: Survey, passes: number, seed: number): Weights {
  const [random, stock] = [seeded(seed), stockOf(templates)]
  // Tests hold the model to every one of the required mails, so it sees them more often.
  const syllabus = templates.flatMap((template) => Array(template.file.startsWith('required') ? 4 : 1).fill(template))
  const parameters = new Parameters(survey, random)
  for (let pass = 0; pass < passes; pass++) {
    const order = syllabus.map((template) => ({template, place: random.next()})).sort((a, b) => a.place - b.place)
    order.forEach(({template}, at) => {
      parameters.pace = Math.min(1, 1.5 * (1 - (pass + at / order.length) / passes))
      study(parameters, draw(vary(template, stock, random), random), survey.spelling, random)
      if (at % MAILS_PER_STEP === 0) parameters.descend()
    })
  }
  return parameters.weights
}

// The model learns from these mails and must get every one right, so this guards cases and measures nothing.
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {score} from '../../../corpus/score.js'
import {draw, loadTemplates, payloadOf} from '../../../corpus/templates.js'
import {seeded} from '../../support/generated-mail.js'
import {checker, redrawn, variantsOf} from './support.js'

const mails = loadTemplates('training')
  .filter(({file}) => file === 'required.txt')
  .map((template) => draw(template, seeded(1)))

test('there are mails of both kinds', () => {
  expect(mails.filter(({kind}) => kind === 'secret').length).toBeGreaterThan(100)
  expect(mails.filter(({kind}) => kind === 'ordinary').length).toBeGreaterThan(100)
})

describe.each(mails.filter(({kind}) => kind !== 'ordinary'))('$subject', (mail) => {
  test('leaks nothing when released, quoted or turned into HTML', () => {
    const outcomes = [mail, ...variantsOf(mail)].map((variant) => score(checker, variant, {released: true}))
    expect(outcomes.flatMap(({leaked}) => leaked)).toEqual([])
  })

  test('gives the same answer for another secret of the same shape', () => {
    const answers = (variant) => [false, true].map((released) => checker.check(payloadOf(variant), {released}))
    const expected = answers(mail)
    fc.assert(
      fc.property(fc.nat(), (seed) => void expect(answers(redrawn(mail, seed))).toEqual(expected)),
      {numRuns: 4},
    )
  })
})

test.each(mails.filter(({kind}) => kind !== 'secret'))('$subject arrives with its facts', (mail) => {
  expect(score(checker, mail)).toMatchObject({isWithheld: false, lost: []})
})

import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {build, checker, leaks, loadFixtures, lostFacts, redraw, variantsOf} from './support.js'

const fixtures = loadFixtures()
const withSecrets = fixtures.filter(({subject, body}) => `${subject}${body}`.includes('⟦'))

test('there are fixtures of both kinds', () => {
  expect(fixtures.filter((fixture) => fixture.isSecret).length).toBeGreaterThan(100)
  expect(fixtures.filter((fixture) => !fixture.isSecret).length).toBeGreaterThan(100)
})

describe.each(withSecrets)('$name', (fixture) => {
  test('leaks nothing when released, quoted or turned into HTML', () => {
    expect([fixture, ...variantsOf(fixture)].flatMap((variant) => leaks(variant))).toEqual([])
  })

  test('gives the same answer for another secret of the same shape', () => {
    const answers = (change?: (secret: string) => string) =>
      [false, true].map((released) => checker.check(build(fixture, change), {released}))
    const expected = answers()
    fc.assert(
      fc.property(fc.nat(), (seed) => void expect(answers(redraw(seed))).toEqual(expected)),
      {numRuns: 4},
    )
  })
})

test.each(fixtures.filter((fixture) => !fixture.isSecret))('$name arrives with its facts', (fixture) => {
  expect(checker.check(build(fixture)).verdict).toBe('shown')
  expect(lostFacts(fixture)).toEqual([])
})

// Fails if the model no longer fits the code that reads mail for it, or a new one is worse.
import {expect, test} from 'vitest'
import {tally} from '../../../corpus/score.js'
import {loadTemplates} from '../../../corpus/templates.js'
import {checker} from './support.js'

const heldOut = loadTemplates('held-out')

test('mail that the model never saw keeps its secrets and its facts', () => {
  const {secret, stray, ordinary} = tally(checker, heldOut, 1)
  expect(Math.min(secret.mails, ordinary.mails)).toBeGreaterThan(400)
  expect(secret.leaked).toBe(0)
  expect(secret.withheld / secret.mails).toBeGreaterThan(0.9)
  expect(stray.leaked / stray.mails).toBeLessThan(0.05)
  expect(ordinary.withheld / ordinary.mails).toBeLessThan(0.01)
  expect(ordinary.lost / ordinary.facts).toBeLessThan(0.01)
})

test('no held-out mail is also in the training mail', () => {
  const trained = new Set(loadTemplates('training').map(({body}) => body))
  expect(heldOut.filter(({body}) => trained.has(body))).toEqual([])
})

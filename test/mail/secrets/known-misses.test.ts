// What docs/scrubbing.md says that detection gets wrong. When one of these is mended, move it to the fixtures.
import {expect, test} from 'vitest'
import {checker, mail, shown} from './support.js'

const bodyOf = (subject: string, body: string) => shown(checker.check(mail(subject, body), {released: true})).body

test.each([
  [
    'a sayable password in a sentence of an unknown language',
    'Konti na yo',
    'Liloba na yo ya sika ezali lantern banda lelo.',
    'lantern',
  ],
  [
    'a password that is a word, in the middle of a sentence',
    'Hei',
    'Passordet ble satt til lantern av oss.',
    'lantern',
  ],
  ['a password that nothing calls one', 'Your data', 'For the archive you will want 44501156 again.', '44501156'],
  ['a password as a bare argument', 'Try this', 'Run dbtool connect kim lantern and tell me', 'lantern'],
  ['a code spelt out', 'Sign in', 'Your code is four, eight, two, nine.', 'eight, two'],
])('known miss: %s is shown', (_, subject, body, secret) => {
  expect(bodyOf(subject, body)).toContain(secret)
})

test.each([
  ["a card payment's authorisation", 'Receipt', 'Paid with Visa. Auth code: 20546', '20546'],
  ['a lone number in an unknown language', 'Otara', 'Otara ea hau 482913 e rometsoe.', '482913'],
  [
    'a lone six-digit number under a subject about verifying',
    'Verify your reading',
    'We estimated 743200 for you.',
    '743200',
  ],
])('known loss: %s is redacted', (_, subject, body, fact) => {
  expect(bodyOf(subject, body)).not.toContain(fact)
})

// What docs/scrubbing.md says that detection gets wrong. When one is mended, move it to corpus/training/required.txt.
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
  ['a password as a bare argument', 'Try this', 'Run dbtool connect kim lantern and tell me', 'lantern'],
  ['a code spelt out', 'Sign in', 'Your code is four, eight, two, nine.', 'eight, two'],
])('known miss: %s is shown', (_, subject, body, secret) => {
  expect(bodyOf(subject, body)).toContain(secret)
})

test.each([
  ["a card payment's authorisation", 'Receipt', 'Paid with Visa. Auth code: 20546', '20546'],
  [
    'a user name beside the word password',
    'Your password expires in 7 days',
    'The password for CORP\\klee01 expires on 2027-03-14.',
    'klee01',
  ],
  ['a lone number in an unknown language', 'Otara', 'Otara ea hau 482913 e rometsoe.', '482913'],
])('known loss: %s is redacted', (_, subject, body, fact) => {
  expect(bodyOf(subject, body)).not.toContain(fact)
})

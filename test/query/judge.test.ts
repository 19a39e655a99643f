import {expect, it} from 'vitest'
import type {MailField} from '../../src/mail/types.js'
import {exclusion, plan} from './support.js'

const fields = {
  people: 'Zoë Müller <zoe@example.com>',
  subject: 'Your order 4411',
  body: 'The code is [REDACTED] for now. Cafe\u0301 ΟΔΌΣ, one two three four. 東京の請求書A12です youtu.be 🎉',
  filenames: '',
}

it.each([
  ['123456', false],
  ['order', true],
  ['ord', false],
  ['441', false],
  ['MULLER café οδος', true],
  ['"the code is"', true],
  ['"code the"', false],
  ['"is for"', false],
  ['redacted', false],
  ['"is [REDACTED]"', false],
  ['請求書 a12', true],
  ['請求額', false],
  ['🎉', true],
  ['one AROUND 2 four', true],
  ['four AROUND 2 one', true],
  ['one AROUND 1 four', false],
  ['"four AROUND 2 one"', false],
  ['code AROUND 9 now', false],
  ['-123456', false],
  ['order OR -absent', false],
  ['-(-order is:unread)', true],
  ['-subject:absent -from:nobody is:unread larger:1M', true],
  ['has:youtube', true],
  ['has:drive', false],
  ['-has:drive', false],
  ['rfc822msgid:123456@example.com', false],
  ['order OR 123456', {confirm: `order ${exclusion}`}],
  ['now (is:unread OR 123456)', {confirm: `now is:unread ${exclusion}`}],
  ['-(-order -123456)', {confirm: `order ${exclusion}`}],
])('judges %s on a mail whose body was altered', (query, expected) => {
  expect(plan(query).judge(fields, ['body'])).toEqual(expected)
})

it.each<[string, MailField[], boolean]>([
  ['absent -other 123456', [], true],
  ['subject:123456', ['subject'], false],
  ['subject:code', ['subject'], false],
  ['from:zoe@example.com to:me', ['people'], true],
  ['from:123456', ['people'], false],
  ['filename:123456', ['filenames'], false],
  ['list:news.example.com', ['subject'], true],
])('judges %s when %j was altered', (query, altered, expected) => {
  expect(plan(query).judge(fields, altered)).toBe(expected)
})

it('gets through a text that nearly matches everywhere', () => {
  const {judge} = plan(`"${'a '.repeat(400)}b" OR ${'a'.repeat(1000)}b`)
  expect(judge({...fields, body: 'a '.repeat(250_000) + 'a'.repeat(500_000)}, ['body'])).toBe(false)
})

import {expect, it} from 'vitest'
import {addEntry, allowsAll, emptyWhitelist, removeEntry, whitelistSchema} from '../../src/policy/whitelist.js'

const whitelist = ['Kim <Kim@Gmail.com>', '@Example.org', 'bücher.example'].reduce(
  (list, recipient) => addEntry(list, recipient),
  emptyWhitelist,
)

it('stores recipients in one form', () => {
  const recipients = whitelistSchema.parse(whitelist).entries.map((entry) => entry.recipient)
  expect(recipients).toEqual(['kim@gmail.com', 'example.org', 'xn--bcher-kva.example'])
})

it('allows a send only when everyone is listed', () => {
  expect(allowsAll(whitelist, ['KIM@gmail.com', 'anyone@example.org'], 0)).toBe(true)
  expect(allowsAll(whitelist, ['kim@gmail.com', 'other@gmail.com'], 0)).toBe(false)
  expect(allowsAll(whitelist, [], 0)).toBe(false)
})

it.each([
  'kim+x@gmail.com',
  '\u212Aim@gmail.com',
  'a@sub.example.org',
  'a@example.org.evil.example',
  'a@notexample.org',
  'a@example.org@evil.example',
  '"a@evil.example"@example.org',
  'a%evil.example@example.org',
  'a@example.org\n',
  'example.org',
])('does not allow %j', (address) => {
  expect(allowsAll(whitelist, [address], 0)).toBe(false)
})

it('ends an entry at its expiry, which adding it again replaces', () => {
  const expiring = addEntry(whitelist, 'example.org', 1000)
  expect([999, 1000].map((now) => allowsAll(expiring, ['a@example.org'], now))).toEqual([true, false])
})

it.each([
  'gmail.com',
  '@GMAIL.com',
  'ｇｍａｉｌ.com',
  'yahoo.co.jp',
  'vip.qq.com',
  'googlegroups.com',
  'com',
  'co.uk',
  'github.io',
])('refuses all of %s', (domain) => expect(() => addEntry(emptyWhitelist, domain)).toThrow('anyone can get'))

it.each([
  '',
  '*',
  '*.example.com',
  'a*@example.com',
  'a@b',
  'a@example.com, b@example.com',
  'example.com/x',
  '10.0.0.1',
])('refuses %j', (typed) => expect(() => addEntry(emptyWhitelist, typed)).toThrow('not an address'))

it('removes an entry however it is typed, and says when there is none', () => {
  expect(allowsAll(removeEntry(whitelist, '*@EXAMPLE.org'), ['a@example.org'], 0)).toBe(false)
  expect(() => removeEntry(whitelist, 'a@example.org')).toThrow('not on the whitelist')
})

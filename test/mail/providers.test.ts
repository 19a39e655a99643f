import {expect, test} from 'vitest'
import {mayChange} from '../../src/mail/extract/party.js'
import {isPublicMailDomain} from '../../src/mail/providers.js'

const verified = (sender) => ({sender, sender_verified: true})

test.each([
  'gmail.com',
  'yahoo.co.jp',
  'orange.es',
  'duck.com',
  'btinternet.com',
  'vip.qq.com',
  'privaterelay.appleid.com',
])('%s is public, so one address there cannot change the records of another', (host) => {
  expect(isPublicMailDomain(host)).toBe(true)
  expect(mayChange(verified(`ann@${host}`), verified(`bob@${host}`))).toBe(false)
  expect(mayChange(verified(`ann@${host}`), verified(`ann@${host}`))).toBe(true)
})

test.each([
  ['trips@air.example', 'changes@mail.air.example', true],
  ['trips@air.example', 'trips@rail.example', false],
  ['ann@one.onmicrosoft.com', 'bob@one.onmicrosoft.com', true],
  ['ann@one.onmicrosoft.com', 'ann@two.onmicrosoft.com', false],
  ['ann@one.github.io', 'ann@two.github.io', false],
  ['ann@example.com', 'bob@example.com', false],
])('a record from %s may be changed by %s: %s', (holder, writer, allowed) => {
  expect(mayChange(verified(holder), verified(writer))).toBe(allowed)
})

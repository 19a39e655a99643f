import {expect, it} from 'vitest'
import {compilePolicy} from '../../src/policy/compile.js'
import {editPolicyText, sourceOf} from '../../src/policy/edit.js'
import {starterPolicy} from '../../src/policy/starter.js'

const comments = (text: string) => text.match(/\/\/ .*/g)
const senders = ['scrub', 'blocked_senders']

it('keeps comments, a BOM and CRLF', () => {
  const text = `\uFEFF${starterPolicy('ann@example.com').replaceAll('\n', '\r\n')}`
  const edited = editPolicyText(text, [
    {path: senders, add: ['a.example', 'b.example', 'a.example']},
    {path: ['hook', 'brief_at'], set: '07:30'},
  ])
  expect(comments(edited)).toEqual(comments(text))
  expect(edited).toMatch(/^\uFEFF/)
  expect(edited).not.toMatch(/[^\r]\n/)
  expect(compilePolicy(edited).scrub.blocked_senders.slice(3)).toEqual(['a.example', 'b.example'])
  expect(compilePolicy(edited).hook.brief_at).toBe('07:30')
})

it.each([
  '["a.example", "B.example"]',
  '["B.example","a.example",]',
  '["a.example","B.example"]',
  '[\n// mine\n"a.example", // the bank\n"B.example",\n]',
])('adds to and removes from %j', (list) => {
  const text = `{"triage": {"vips": ${list},},}`
  const path = ['triage', 'vips']
  const added = editPolicyText(text, [{path, add: ['c.example']}])
  expect(compilePolicy(added).triage.vips).toHaveLength(3)
  expect(comments(added)).toEqual(comments(text))
  expect(compilePolicy(editPolicyText(text, [{path, remove: ['b.example']}])).triage.vips).toEqual(['a.example'])
  expect(compilePolicy(editPolicyText(text, [{path, remove: ['b.example', 'a.example']}])).triage.vips).toEqual([])
})

it('starts a list from its default, and finds an account in any case', () => {
  const edited = editPolicyText('{"accounts": {"Ann@example.com": {}}}', [
    {path: ['gmail', 'watch_labels'], add: ['Work']},
    {path: ['accounts', 'ann@example.com', 'tiers', 'send'], set: 'denied'},
  ])
  expect(compilePolicy(edited)).toMatchObject({
    gmail: {watch_labels: ['INBOX', 'Work']},
    accounts: {'ann@example.com': {tiers: {send: 'denied'}}},
  })
})

it('writes a policy back as a short file that compiles to the same', () => {
  const settings = {
    accounts: {'ann@example.com': {}},
    hook: {brief_at: '08:00'},
    scrub: {blocked_senders: ['bank.example', '!accounts.google.com']},
  }
  const policy = compilePolicy(JSON.stringify(settings))
  expect(compilePolicy(sourceOf(policy))).toEqual(policy)
  expect(JSON.parse(sourceOf(policy))).toEqual({$schema: expect.stringMatching(/^file:/), version: 1, ...settings})
})

import {expect, it} from 'vitest'
import {compilePolicy} from '../../src/policy/compile.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'
import {explainChange, explainPolicy} from '../../src/policy/explain.js'
import {wordSettings} from '../../src/policy/wording.js'

const compile = (settings: object) => compilePolicy(JSON.stringify(settings))
const forAnn = (settings: object) => ({accounts: {'ann@example.com': settings}})

function paths(value: unknown, path: string[] = []): string[] {
  const inner = value && typeof value === 'object' && !Array.isArray(value) ? Object.entries(value) : []
  return inner.length === 0 ? [path.join('.')] : inner.flatMap(([key, child]) => paths(child, [...path, key]))
}

it('has words for every setting', () => {
  const {version: _version, tiers: _tiers, accounts: _accounts, ...settings} = defaultPolicy
  expect(Object.keys(wordSettings(defaultPolicy)).sort()).toEqual(paths(settings).sort())
})

it('explains a policy', () => {
  const text = explainPolicy(compile(forAnn({tiers: {send: 'denied'}, send_as: []}))).join('\n')
  expect(text).toMatch(/^Without asking, the agent may: search mail/)
  expect(text).toContain('The agent may not: delete mail permanently')
  expect(text).toContain('ann@example.com: The agent may not send mail.')
  expect(text).toContain('withheld from: accounts.google.com')
})

it('finds no change between equal policies', () => {
  expect(explainChange(defaultPolicy, compile({}))).toEqual({gains: [], losses: [], other: []})
})

it.each([
  [{}, {tiers: {archive: 'permitted'}}, 'may archive mail without asking'],
  [{}, forAnn({tiers: {label: 'permitted'}}), 'ann@example.com: The agent may add and remove labels without'],
  [forAnn({tiers: {trash: 'denied'}}), {}, 'ann@example.com: The agent may move mail to the trash with your'],
  [forAnn({send_as: []}), forAnn({}), 'every verified alias'],
  [forAnn({send_as: []}), forAnn({send_as: ['a@example.com']}), 'may write from: a@example.com'],
  [{}, forAnn({watch_labels: ['INBOX', 'Work']}), 'new mail in: Work'],
  [{}, {scrub: {blocked_senders: ['!accounts.google.com']}}, 'no longer withheld from: accounts.google.com'],
  [{scrub: {code_patterns: ['x+']}}, {}, 'no longer treated as a secret'],
  [{scrub: {links: 'none'}}, {}, 'sees links'],
  [{}, {whitelist: {sends_per_day: 51}}, 'Up to 51 sends a day'],
  [{}, {approvals: {approvers: {slack: ['U1']}}}, 'Slack user: U1'],
  [{}, {hook: {payload: 'gmail-proxy'}}, 'which senders write'],
])('shows %j to %j as a gain, and the way back as a loss', (before, after, words) => {
  const forth = explainChange(compile(before), compile(after))
  expect(forth).toEqual({gains: [expect.stringContaining(words)], losses: [], other: []})
  expect(explainChange(compile(after), compile(before))).toEqual({gains: [], losses: [expect.any(String)], other: []})
})

it('warns that another blocked label opens the old one', () => {
  const {gains} = explainChange(defaultPolicy, compile({scrub: {blocked_label: 'private'}}))
  expect(gains).toEqual(['Mail labelled "agent-blocked" is withheld no longer.'])
})

import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {describe, expect, it, onTestFinished} from 'vitest'
import {editorSchema} from '../../codegen/editor-schema.js'
import {compilePolicy, compilePolicyFile} from '../../src/policy/compile.js'
import {defaultPolicy} from '../../src/policy/defaults.generated.js'
import {starterPolicy} from '../../src/policy/starter.js'
import {refusalOf} from '../support/refusal.js'

const compile = (settings: object) => compilePolicy(JSON.stringify(settings))

describe('a good file', () => {
  it('is the defaults when it is empty, the repository file or the starter', () => {
    expect(compilePolicy('{}')).toEqual(defaultPolicy)
    expect(compilePolicy(readFileSync('policy.config.json', 'utf8'))).toEqual(defaultPolicy)
    expect(compilePolicy(starterPolicy('Ann@Example.com'))).toEqual({
      ...defaultPolicy,
      accounts: {'ann@example.com': {}},
    })
  })

  it('may have a BOM, CRLF, comments, trailing commas, $schema and capitals', () => {
    const text =
      '\uFEFF{\r\n"$schema": "x", // mine\r\n/* a */ "accounts": {"Ann@Example.COM": {"send_as": ["A@Example.com",],},},}'
    expect(compilePolicy(text).accounts).toEqual({'ann@example.com': {send_as: ['a@example.com']}})
  })

  it('adds blocked senders to the defaults, and removes one only when told to', () => {
    const senders = (blocked_senders: string[]) => compile({scrub: {blocked_senders}}).scrub.blocked_senders
    expect(senders(['@Bank.example'])).toEqual([...defaultPolicy.scrub.blocked_senders, 'bank.example'])
    expect(senders([])).toEqual(defaultPolicy.scrub.blocked_senders)
    expect(senders(['!accounts.google.com'])).not.toContain('accounts.google.com')
  })

  it('replaces other lists, and leaves the defaults untouched', () => {
    const before = structuredClone(defaultPolicy)
    const policy = compile({search: {allowed_operators: ['FROM']}, scrub: {blocked_senders: ['*@*.example']}})
    expect(policy.search).toEqual({allowed_operators: ['from'], time_zone: 'system'})
    expect(defaultPolicy).toEqual(before)
  })

  it('may use a category that it adds', () => {
    const triage = {extra_categories: ['school'], rules: [{from: ['school.example'], category: 'school'}]}
    expect(compile({triage}).triage).toMatchObject(triage)
  })
})

describe('a mistake', () => {
  it('is named by file, line, column and path', () => {
    const refusal = refusalOf(() =>
      compilePolicy('{\r\n  "scrub": {\r\n    "blocked_sender": []}, "x": 1}', 'mine.json'),
    )
    expect(refusal).toMatchObject({
      code: 'BAD_POLICY',
      message: 'mine.json, line 3, column 5: scrub.blocked_sender: unknown key',
      hint: 'Did you mean "blocked_senders"? After this one, the file has 1 more to fix.',
    })
  })

  it.each([
    ['', 'a value is missing', '{}'],
    ['[]', 'one JSON object', 'between'],
    ['{"version": 1 "tiers": {}}', 'column 15: a comma', 'Add a comma'],
    ['{“tiers”: {}}', 'not JSON', 'straight'],
    ['{"scrub": {"code_patterns": ["\\d+"]}}', 'backslash', 'Double'],
    ['{"scrub": {"code_patterns": ["\\bpin"]}}', 'control character', 'word boundary'],
    ['{"tiers": {}, "tiers": {}}', 'column 15: tiers: this key is repeated', 'Merge'],
    ['{"accounts": {"a@example.com": {}, "A@example.com": {}}}', 'repeated', 'Merge'],
    ['{"accounts": {"__proto__": {}}}', 'unknown key', 'Remove'],
    ['{"constructor": {}}', 'unknown key', 'Use one of'],
    ['{"vips": []}', 'unknown key', 'Move it into "triage"'],
    ['{"version": 2}', 'version 1 only', 'upgrade'],
    ['{"tiers": {"send": "permitted"}}', 'tiers.send: no policy can', 'whitelist add'],
    ['{"accounts": {"A@example.com": {"tiers": {"trash": "permitted"}}}}', 'column 52', '"proof" or "denied"'],
    ['{"tiers": {"delete": "proof"}}', 'may never', 'Remove'],
    ['{"tiers": {"archive": "Permited"}}', 'choices', '"permitted"?'],
    ['{"tiers": null}', 'wrong kind', 'object'],
    ['{"accounts": {"ann": {}}}', 'column 15: accounts.ann: this is not a mail address', 'bare'],
    ['{"limits": {"bulk_mails": "5"}}', 'wrong kind', 'without quotes'],
    ['{"limits": {"bulk_mails": 0}}', 'too small', 'at least 1'],
    ['{"limits": {"bulk_mails": 10001}}', 'too large', '10000'],
    ['{"hook": {"brief_at": "7am"}}', 'not a time', '07:30'],
    ['{"scrub": {"url_patterns": ["a", "(?<=x)y("]}}', 'url_patterns[1]: this is not an RE2', 'lookaround'],
    ['{"scrub": {"blocked_senders": ["Ann <a@example.com>"]}}', 'not an address', 'example.com'],
    ['{"scrub": {"blocked_senders": ["a.example, b.example"]}}', 'not an address', 'one to each'],
    ['{"scrub": {"blocked_senders": ["!account.google.com"]}}', 'removal', '"!accounts.google.com"?'],
    ['{"scrub": {"blocked_label": "Trash"}}', 'cannot be the blocked label', 'your own'],
    ['{"search": {"time_zone": "Europe/Berln"}}', 'not a time zone', 'Europe/Berlin'],
    ['{"search": {"allowed_operators": ["subject:"]}}', 'not a search operator', '"subject"?'],
    ['{"triage": {"rules": [{"from": ["a.example"], "category": "finanse"}]}}', 'rules[0].category', '"finance"?'],
    ['{"triage": {"rules": [{"category": "dev"}]}}', 'no condition', 'from'],
    ['{"triage": {"rules": [{"list_id": ["x"]}]}}', 'does nothing', 'importance'],
    ['{"workers": {"custom": {"travel": {"label": "x", "fields": {}}}}}', 'built-in', 'another'],
    ['{"workers": {"custom": {"a": {"fields": {}}}}}', 'a.label: this setting is missing', 'text'],
    [
      '{"workers": {"custom": {"a": {"label": "x", "fields": {"b": {"description": "d", "pattern": "x"}}}}}}',
      'no group',
      'brackets',
    ],
  ])('in %s', (text, cause, fix) => {
    const refusal = refusalOf(() => compilePolicy(text))
    expect(refusal.message).toContain(cause)
    expect(refusal.hint).toContain(fix)
  })

  it('of size or depth is refused', () => {
    expect(() => compilePolicy('['.repeat(100_000))).toThrow('nest over 16')
    expect(() => compilePolicy(`{}${' '.repeat(1_000_000)}`)).toThrow('over 1 MB')
    const senders = (length: number) => ({scrub: {blocked_senders: Array.from({length}, (_, n) => `s${n}.example`)}})
    expect(compile(senders(1997)).scrub.blocked_senders).toHaveLength(2000)
    expect(() => compile(senders(1998))).toThrow('blocked_senders: this is too long')
  })

  it('in the file itself is named', () => {
    const folder = mkdtempSync(join(tmpdir(), 'policy-'))
    onTestFinished(() => rmSync(folder, {recursive: true}))
    writeFileSync(join(folder, 'wide.json'), '\uFEFF{}', 'utf16le')
    expect(() => compilePolicyFile(join(folder, 'wide.json'))).toThrow('not UTF-8')
    expect(() => compilePolicyFile(join(folder, 'none.json'))).toThrow('does not exist')
    expect(() => compilePolicyFile(folder)).toThrow('not a file')
  })
})

it('describes a partial file to editors', () => {
  const schema = editorSchema(defaultPolicy)
  expect(schema).toMatchObject({
    additionalProperties: false,
    properties: {tiers: {properties: {send: {default: 'proof'}}}},
  })
  expect(schema).not.toHaveProperty('required')
  expect(schema).not.toHaveProperty('properties.workers.properties.travel.required')
  expect(schema).toHaveProperty('properties.workers.properties.custom.additionalProperties.required', [
    'label',
    'fields',
  ])
})

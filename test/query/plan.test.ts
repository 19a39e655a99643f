import {describe, expect, it} from 'vitest'
import {parseQuery} from '../../src/mail/query/parse.js'
import {refusalOf} from '../support/refusal.js'
import {exclusion, now, plan, rebuilt} from './support.js'

const seconds = (time: string) => Date.parse(time) / 1000

describe('rebuilding', () => {
  it.each([
    ['', ''],
    ['*', ''],
    ['FROM:ann@example.com invoice', 'from:ann@example.com invoice'],
    ['from: ann', 'from:ann'],
    ['a b OR c', 'a (b OR c)'],
    ['a AND b | c', 'a (b OR c)'],
    ['{a b}', '(a OR b)'],
    ['subject:(a OR b)', '(subject:a OR subject:b)'],
    ['subject:(a -b) c', 'subject:a -subject:b c'],
    ['-from:{a b}', '-(from:a OR from:b)'],
    ['(a b) OR c', '((a b) OR c)'],
    ['NOT a --b', '-a b'],
    ['10:30', '"10:30"'],
    ['Re: lunch', '"Re:" lunch'],
    ['subject:label:x', 'subject:"label:x"'],
    ['(https://example.com/a_(b)?x=1|2 OR c)', '("https://example.com/a_(b)?x=1|2" OR c)'],
    ['mailto:ann@example.com', '"mailto:ann@example.com"'],
    ['“two words” don’t', `"two words" don't`],
    ['"in:trash"', '"in:trash"'],
    ['"a\\" b', '"a" b'],
    ['+unicorn +15551234', '+unicorn "+15551234"'],
    ['tea or coffee', 'tea "or" coffee'],
    ['Tom & Jerry - film', 'Tom Jerry film'],
    ['a AROUND 10 "b c"', '(a AROUND 10 "b c")'],
    ['"a AROUND 3 in:trash"', '"a AROUND 3 in.trash"'],
    ['ALL AROUND US', 'ALL "around" US'],
    ['l:"My Trips/2026" is:unread', 'label:My-Trips/2026 is:unread'],
    ['has:Attachment larger:5mb', 'has:attachment larger:5M'],
    ['a -in:spam -in:trash', 'a'],
    ['請求書\u3000ＡＢＣ', '請求書 ABC'],
    ['می\u200cخواهم', '"می\u200cخواهم"'],
  ])('%s becomes %s', (query, expected) => {
    expect(plan(query).gmailQuery).toBe(`${expected} ${exclusion}`.trim())
  })

  it('excludes every name of the blocked label, however it is written', () => {
    expect(plan('a', {blockedLabels: ['No Agent', 'x) OR (y']}).gmailQuery).toBe(
      'a -label:No-Agent -label:"x)-OR-(y" -label:drafts',
    )
  })
})

describe('refusals', () => {
  it.each([
    ...[
      'label:agent-blocked',
      '-label:AGENT_BLOCKED',
      'in:"agent blocked"',
      'is:agent/blocked',
      'l:agent-blocked',
      'label:{a agent-blocked}',
      'subject:(label:agent-blocked)',
      'ｌａｂｅｌ：ａｇｅｎｔ－ｂｌｏｃｋｅｄ',
      'la\u200dbel:agent\u00ad-blöcked',
      '“a”label:agent-blocked',
    ].map((query) => [query, 'blocked label']),
    ...['in:trash', 'is:draft', 'label:SPAM', 'in:anywhere', 'a OR in:drafts', 'a OR -in:spam', '-(-in:bin)'].map(
      (query) => [query, 'drafts, spam, trash'],
    ),
    ['l:^k', "not a label's name"],
    ['sender:ann', 'not a search operator'],
    ['constructor:x', 'not a search operator'],
    ['has:code', 'not something'],
    ['larger:big', 'not a size'],
    ['after:2026/02/30', 'not a date'],
    ['after:31/03/2026', 'not a date'],
    ['newer_than:soon', 'not an age'],
    ['label:(a AROUND 2 b)', 'AROUND cannot'],
    ['a AROUND 2 b AROUND 3 c', 'each side'],
    ['a) OR (b', 'do not pair'],
    ['{a)', 'do not pair'],
    ['"a', 'never closed'],
    ['""', 'empty quotes'],
    ['()', 'empty brackets'],
    ['a OR', 'no term'],
    ['from:', 'no term'],
  ])('%s', (query, cause) => {
    expect(refusalOf(() => plan(query))).toMatchObject({code: 'BAD_QUERY', message: expect.stringContaining(cause)})
  })

  it('keeps to the allowlist, and names what is on it', () => {
    const refusal = refusalOf(() => plan('l:work', {allowedOperators: ['from', 'to']}))
    expect(refusal.message).toContain('does not allow')
    expect(refusal.hint).toContain('from, to')
  })

  it.each([
    [(size: number) => 'a'.repeat(size), 2000, 'longer than'],
    [(size: number) => `${'('.repeat(size)}a${')'.repeat(size)}`, 10, 'deep'],
    [(size: number) => 'a '.repeat(size), 100, 'terms'],
  ])('has limit %#', (make, most, cause) => {
    expect(() => plan(make(most))).not.toThrow()
    expect(() => plan(make(most + 1))).toThrow(cause)
  })

  it('does not recurse on a run of signs', () => {
    expect(parseQuery(`${'-'.repeat(19_998)}a`)).toMatchObject({kind: 'term', value: 'a'})
    expect(() => parseQuery('('.repeat(20_000))).toThrow('deep')
  })
})

describe('dates', () => {
  it.each([
    ['after:2026/03/31', 'Asia/Tokyo', '2026-03-31T00:00:00+09:00'],
    ['newer:2026-3-31', 'Asia/Kathmandu', '2026-03-31T00:00:00+05:45'],
    ['after:03/04/2026', 'Pacific/Kiritimati', '2026-03-04T00:00:00+14:00'],
    ['after:2026/09/06', 'America/Santiago', '2026-09-06T01:00:00-03:00'],
    ['after:today', 'Pacific/Honolulu', '2026-03-30T00:00:00-10:00'],
    ['after:yesterday', 'UTC', '2026-03-30T00:00:00Z'],
    ['after:2026', 'UTC', '2026-01-01T00:00:00Z'],
    ['newer_than:2d', 'UTC', '2026-03-29T09:00:00Z'],
    ['newer_than:1m', 'UTC', '2026-02-28T09:00:00Z'],
    ['newer_than:1y', 'UTC', '2025-03-31T09:00:00Z'],
  ])('%s in %s starts at %s', (query, timeZone, start) => {
    expect(rebuilt(query, {timeZone})).toBe(`after:${seconds(start)}`)
  })

  it('ends before: with the last second of the day before', () => {
    expect(rebuilt('before:2026/03/31', {timeZone: 'Europe/Berlin'})).toBe(`before:${seconds('2026-03-30T21:59:59Z')}`)
  })

  it('keeps epoch seconds, and knows the system zone', () => {
    expect(rebuilt('older:1700000000 older_than:3h')).toBe(`before:1700000000 before:${now / 1000 - 10_800}`)
    expect(rebuilt('after:2026/03/31', {timeZone: 'system'})).toBe(`after:${new Date(2026, 2, 31).getTime() / 1000}`)
  })
})

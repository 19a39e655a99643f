import {expect, it} from 'vitest'
import {parseExpiry, type Whitelist} from '../../src/policy/whitelist.js'
import {reviewWhitelist} from '../../src/policy/whitelist-review.js'

const ann = {recipient: 'ann@example.com', expires_at: 5000}
const signed: Whitelist = {version: 1, entries: [ann]}
const doubts = (...given: Parameters<typeof reviewWhitelist>) => reviewWhitelist(...given).doubtful.map(({why}) => why)

it('keeps only what was signed as it stands', () => {
  expect(reviewWhitelist(signed, [ann], 0)).toEqual({kept: [ann], doubtful: [], invalid: []})
  expect(reviewWhitelist(signed, null, 0).kept).toEqual([ann])
  expect(reviewWhitelist(signed, [ann], 5000)).toEqual({kept: [], doubtful: [], invalid: []})
  expect(doubts(signed, [ann, {...ann, expires_at: null}], 0)).toEqual([expect.stringContaining('another expiry')])
  expect(doubts(signed, [], 0)).toEqual([expect.stringContaining('taken out')])
  expect(doubts(null, [ann], 0)).toEqual([expect.stringContaining('cannot be checked')])
})

it('sets aside what is no entry', () => {
  expect(reviewWhitelist(null, [null, 7, 'co.uk', {recipient: 'a b'}], 0).invalid).toHaveLength(4)
})

it('reads an expiry as a length of time or as a last day', () => {
  const now = new Date(2027, 0, 2, 12).getTime()
  expect(parseExpiry('12h', now)).toBe(now + 12 * 3_600_000)
  expect(parseExpiry('2027-01-02', now)).toBe(new Date(2027, 0, 3).getTime() - 1)
  for (const typed of ['2027-01-01', '2027-02-30', '01/02/2028', '0d', '30', '']) {
    expect(() => parseExpiry(typed, now), typed).toThrow('not a time in the future')
  }
})

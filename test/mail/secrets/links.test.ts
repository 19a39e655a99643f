import fc from 'fast-check'
import {expect, test} from 'vitest'
import {checker} from './support.js'

test.each([
  'https://example.com',
  'https://example.com/login',
  'https://example.com/account/password/reset',
  'https://example.com/?id=42&v=AB',
  'https://example.com/search?q=blue+shoes&page=2',
  'https://www.example.com/2027/03/a-long-walk-by-the-sea.html#comments',
  'https://docs.example.com/guides/authentication/magic-links',
  'https://github.com/acme/tools/issues/18125',
  'https://github.com/acme/tools/commit/9fceb02d0ae598e95dc970b74767f19372d61af8',
  'https://en.wikipedia.org/wiki/Mercury_(planet)',
  'https://ja.wikipedia.org/wiki/東京',
  'https://example.com/orders/R651168254',
  'https://example.com/files/AnnualReport2026.pdf',
  'example.com/pricing',
  'https://acme.zoom.us/j/84512345678?pwd=dGhpc0lzTm90UmVhbA09',
  'https://meet.google.com/kqz-wmtp-xrb',
  'https://teams.microsoft.com/l/meetup-join/19%3ameeting_NzQ4YjE2%40thread.v2/0?context=%7b%22Tid%22%7d',
  'https://acme.webex.com/acme/j.php?MTID=m9fceb02d0ae598e95dc970b7',
])('keeps %s', (link) => {
  expect(checker.scrubText(`See ${link}, please.`)).toBe(`See ${link}, please.`)
})

test.each([
  ['https://app.example.com/x/Zk3Jq8vTn2Lx', 'app.example.com'],
  ['https://example.com/page?code=1234', 'example.com'],
  ['https://example.com/page#access_token=abcdefgh', 'example.com'],
  ['https://example.com/#/reset/48213', 'example.com'],
  ['https://example.com/verify/482913', 'example.com'],
  ['https://example.com/l/banana', 'example.com'],
  ['https://support.example.com/password/reset/482913', 'support.example.com'],
  ['https://x7k2p9qm4w.app.example.com/', 'app.example.com'],
  ['https://dana:plum@example.com/', 'example.com'],
  ['https://bit.ly/abcdef', 'bit.ly'],
  ['www.example.com/a?t=Zk3Jq8', 'www.example.com'],
  ['tern://open/banana', 'tern'],
  ['otpauth://totp/Acme?secret=JBSWY3DPEHPK3PXP', 'otpauth'],
  ['https://zoom.us.example.com/j/84512345678?pwd=dGhpc0lz', 'zoom.us.example.com'],
  ['https://zoom.us/j/84512345678?zak=Zk3Jq8vTn2Lx', 'zoom.us'],
  ['<https://example.com/a?token=Zk3Jq8\nvTn2Lx>', 'example.com'],
  ['https://example.com/accounts/confirm-email/step-two?token=\nZk3Jq8vTn2Lx', 'example.com'],
])('shortens %j', (link, host) => {
  const said = (place) => `The photos from the fair are at ${place} now.`
  expect(checker.scrubText(said(link))).toBe(said(`[link: ${host}]`))
})

test('a line after a link is not taken for its tail', () => {
  const link = 'https://example.com/newsletter/issues/spring?subscriber=Zk3Jq8vTn2Lx'
  for (const line of ['Thanks,', '2027-03-02', 'Order 12 is ready', 'PORT_NUMBER=8080']) {
    expect(checker.scrubText(`${link}\n${line}`)).toBe(`[link: example.com]\n${line}`)
  }
})

test('no token survives in a sign-in link, wherever it sits and wherever the line breaks', () => {
  const token = fc.stringMatching(/^[A-Za-z0-9]{8,40}$/)
  const form = fc.constantFrom('/verify/', '/reset?token=', '/login#', '/auth/confirm?u=1&x=')
  fc.assert(
    fc.property(token, form, fc.nat(), (value, route, cut) => {
      const at = 1 + (cut % 4)
      const lead = `Sign in with the link on this line, right here: https://example.com${route}`
      expect(checker.scrubText(`${lead}${value}`)).toBe(
        'Sign in with the link on this line, right here: [link: example.com]',
      )
      expect(checker.scrubText(`${lead}${value.slice(0, at)}\n${value.slice(at)}`)).not.toContain(value.slice(at))
    }),
  )
})

import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {createChecker, REDACTED, snippetOf} from '../../../src/mail/check.js'
import {compilePattern} from '../../../src/mail/secrets/patterns.js'
import {senderMatcher} from '../../../src/mail/secrets/senders.js'
import {LIMITS, WORK} from '../../../src/mail/text/limits.js'
import {attachmentParts, missingBodyParts} from '../../../src/mail/text/parts.js'
import type {MailPart} from '../../../src/mail/types.js'
import {checker, file, mail, multipart, part, SETTINGS, shown} from './support.js'

const read = (payload: MailPart) => shown(checker.check(payload))
const release = (payload: MailPart) => shown(checker.check(payload, {released: true}))
const alternative = (plain: string, html: string) =>
  multipart('alternative', part('text/plain', plain), part('text/html', html))
const CODE_MAIL = 'Your verification code is 482913. It expires in 10 minutes.'

describe('screening', () => {
  test.each([
    ['sign-in code', 'Hello', CODE_MAIL],
    ['sign-in code', '482913 is your login code', 'See the subject.'],
    ['sign-in link', 'Reset your password', 'Go to https://example.com/reset?token=Zk3Jq8vTn2LxW9pB'],
    ['password', 'Your account', 'Temporary password: Xk4#pw9'],
    ['recovery codes', 'Backup codes', 'Your backup codes:\n48219930\n11805526\n64092217'],
  ])('withholds a %s', (reason, subject, body) => {
    expect(checker.check(mail(subject, body))).toEqual({verdict: 'withheld', reason, sender: 'sender@example.com'})
  })

  test('covers the alternative that is not shown, and hidden text', () => {
    expect(
      checker.check(
        mail('Hello', alternative(CODE_MAIL, '<p>Thanks for being with us all these years, and see you soon.</p>')),
      ).verdict,
    ).toBe('withheld')
    expect(checker.check(mail('Hello', `<p hidden>${CODE_MAIL}</p><p>Hi</p>`)).verdict).toBe('withheld')
  })

  test.each(['(?i)first bank', '<alerts@', '^alerts@bank'])('blocks a sender by the pattern %s', (pattern) => {
    const strict = createChecker({...SETTINGS, blocked_sender_patterns: [pattern]})
    const verdicts = ['First Bank <alerts@bank.example>', 'Ana <ana@example.com>'].map(
      (From) => strict.check(mail('Hi', 'Lunch?', {From})).verdict,
    )
    expect(verdicts).toEqual(['withheld', 'shown'])
  })

  test.each([
    ['Finish signing in', 'Enter 482913 in the window where you started.'],
    ['Acme', `Your verification code is 482913.\n\n${'Calls may be recorded for training. '.repeat(300)}`],
  ])('withholds the code under the subject %s', (subject, body) => {
    expect(checker.check(mail(subject, body)).verdict).toBe('withheld')
  })

  test('covers attached mail', () => {
    const attached = {mimeType: 'message/rfc822', parts: [mail('Your code', CODE_MAIL)]}
    const payload = mail('Fwd: Your code', multipart('mixed', part('text/plain', 'fyi'), attached))
    expect(checker.check(payload).verdict).toBe('withheld')
    expect(release(payload).body).toContain(
      `Subject: Your code\nTo: owner@example.org\n\nYour verification code is ${REDACTED}.`,
    )
  })
})

describe('scrubbing', () => {
  test('takes a value found in one place out of every field', () => {
    const markup =
      '<script type="application/ld+json">{"@type":"Order","orderNumber":482913,"name":"n 482-913","price":12}</script>'
    const body = multipart(
      'mixed',
      alternative(
        CODE_MAIL,
        `${markup}<p>Here it is, as you asked for it a moment ago: 48 29 13 https://example.com/help/482913</p>`,
      ),
      file('scan_482913.pdf'),
    )
    const scrubbed = release(
      mail('Re ４８２９１３', body, {From: '"482 913" <otp+482913@example.com>', Cc: 'x482913@example.org'}),
    )
    expect(JSON.stringify({...scrubbed, envelope: null})).not.toMatch(/913|９１３|29 13/)
    expect(scrubbed.markup).toEqual([{'@type': 'Order', orderNumber: REDACTED, name: `n ${REDACTED}`, price: 12}])
    expect(scrubbed).toMatchObject({altered: ['people', 'subject', 'body', 'filenames'], hadSecret: true})
  })

  test('reads markup with its keys', () => {
    const item = {
      '@type': 'Reservation',
      reservationNumber: 'RXJ34P',
      postalCode: '94107',
      address: {'@type': 'PostalAddress', streetAddress: '1500 Orange Avenue'},
      reservationStatus: 'https://schema.org/ReservationConfirmed',
      broker: {'@type': 'BankOrCreditUnion', name: 'ACME Bank'},
      password: 'plum',
      url: 'https://example.com/r?token=Zk3Jq8vTn2Lx',
    }
    const {markup} = read(
      mail('Trip', `<script type="application/ld+json">${JSON.stringify(item)}</script><p>See you</p>`),
    )
    expect(markup).toEqual([{...item, password: REDACTED, url: '[link: example.com]'}])
  })

  test.each(['2027', '1999', '0000', '1225', '4821'])('treats the code %s like any other', (code) => {
    expect(release(mail('Hi', `Your login code is ${code}. Sent 2027-03-02.\n© 2027 Example`)).body).toBe(
      `Your login code is ${REDACTED}. Sent 2027-03-02.\n© 2027 Example`,
    )
  })

  test.each(['20270302', '12-25-2027', '2027-03-02', 'BANANA', 'banana', 'ORDER', 'order-ticket-promo'])(
    'redacts the code %s, whatever it looks like',
    (code) => {
      expect(checker.scrubText(`Your login code: ${code}`)).toBe(`Your login code: ${REDACTED}`)
    },
  )

  test.each([
    ['a shop footer', 'Shop our offers, track orders and find gift cards in the app.'],
    ['small print', 'The company is authorised and regulated wherever it trades. '.repeat(50)],
  ])('finds a code above %s', (_, footer) => {
    for (const text of ['Your code is 482913', 'Sign in with:\n\nWRWM-SNSH', 'Dear Customer\n482913 is your OTP']) {
      expect(release(mail('Acme', `${text}\n\n${footer}`)).body).not.toMatch(/482913|WRWM/)
    }
  })

  test('finds a code that invisible characters split, or that is set in styled digits', () => {
    expect(checker.scrubText('Your log\u200bin code is 48\u200d29\u00ad13')).toBe(`Your login code is ${REDACTED}`)
    expect(checker.scrubText('Your login code is 𝟒𝟖𝟐𝟗𝟏𝟑')).toBe(`Your login code is ${REDACTED}`)
  })

  test('redacts keys and card numbers, and keeps what only resembles them', () => {
    const pem = (kind: string) => `-----BEGIN ${kind}-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcw\n-----END ${kind}-----`
    expect(checker.scrubText(`a\n${pem('PRIVATE KEY')}\nb`)).toBe(`a\n${REDACTED}\nb`)
    expect(checker.scrubText(`use ghp_${'a1B2'.repeat(9)} or 5555-5555-5555-4444`)).toBe(
      `use ${REDACTED} or ${REDACTED}`,
    )
    for (const text of [`the ${pem('CERTIFICATE')}`, 'Tracking number 4111111111111111']) {
      expect(checker.scrubText(text)).toBe(text)
    }
  })

  test('leaves the lines of a calendar file and a one-word answer alone', () => {
    const calendar = [
      'BEGIN:VEVENT',
      'DTSTART:20990701T150000Z',
      'DTEND;VALUE=DATE:20270312',
      'DTSTAMP;TZID=Europe/Paris:20270312T090000',
      'RRULE:FREQ=WEEKLY;COUNT=10;BYDAY=MO',
      'ATTENDEE;CN=Ana;RSVP=TRUE:mailto:ana@example.com',
      'STATUS:CONFIRMED',
      'SUMMARY:Stay, booking RXJ34P',
      'END:VEVENT',
    ].join('\n')
    expect(checker.scrubText(calendar)).toBe(calendar)
    expect(checker.scrubText('BEGIN:VCALENDAR\nDURATION:PT1H30M')).toBe('BEGIN:VCALENDAR\nDURATION:PT1H30M')
    const csv = 'id,name,qty\n482913,Mug,4\n482914,Cup,2'
    expect(checker.checkDocument(csv, 'stock.csv')).toMatchObject({text: csv})
    for (const word of ['walnut', 'awkward', 'AGREED']) expect(read(mail('Lunch', word)).body).toBe(word)
  })

  test('leaves scrubbed text as it is', () => {
    const text = `Password: ${REDACTED}\nYour login code is ${REDACTED}. Or sign in at [link: app.example.com]`
    expect(checker.checkDocument(text)).toEqual({verdict: 'shown', text, hadSecret: false})
  })

  test('is not talked out of a plainly named code by words slipped into its mail', () => {
    const device = 'Order booking invoice promo coupon gift card pickup, your tracking number and meeting id follow. '
    for (const line of ['Your verification code is 482913.', 'Login code\n\n482913', '482913 is your login code.'])
      expect(release(mail('Sign in to Acme', `Hi ${device}\n\n${line}\n\nDevice: ${device}`)).body).not.toContain(
        '482913',
      )
  })

  test('makes the snippet from scrubbed text, without splitting a character', () => {
    expect(snippetOf(checker.scrubText('Your login\n\ncode is 482913'))).toBe(`Your login code is ${REDACTED}`)
    expect(snippetOf(checker.scrubText(`a${'😀'.repeat(300)}`))).toBe(`a${'😀'.repeat(199)}`)
  })

  test('checks a document in the light of its name', () => {
    expect(checker.checkDocument('48219930\n11805526\n64092217', 'backup-codes.txt')).toEqual({
      verdict: 'withheld',
      reason: 'recovery codes',
    })
    expect(checker.checkDocument('48219930\n11805526\n64092217', 'orders.txt')).toMatchObject({
      verdict: 'shown',
      hadSecret: false,
    })
    expect(checker.checkDocument('site,password,room\nmail,plum,12\nbank,"a,b",14', 'sites.csv')).toEqual({
      verdict: 'shown',
      text: `site,password,room\nmail,${REDACTED},12\nbank,${REDACTED},14`,
      hadSecret: true,
    })
  })
})

describe('altered', () => {
  test.each([
    ['plain text', 'See https://example.com/about', []],
    ['alternatives that agree', alternative('Lunch at noon', '<p>Lunch at <b>noon</b></p>'), []],
    ['hidden text that repeats the body', '<p hidden>Lunch</p><p>Lunch at noon</p>', []],
    ['hidden text', '<p hidden>psst</p><p>Lunch at noon</p>', ['body']],
    ['an alternative that says more', alternative('Lunch at one', '<p>Lunch at noon</p>'), ['body']],
    ['a shortened link', 'See https://example.com/x?t=Zk3Jq8vTn2Lx', ['body']],
  ])('for %s', (_, body, altered) => {
    expect(read(mail('Hi', body))).toMatchObject({altered, hadSecret: false})
  })
})

describe('the body', () => {
  test.each(['View this in a browser', '-- \nYou are on the list. To leave, write to us.', ''])(
    'is the HTML when the plain part is %j',
    (plain) => {
      expect(
        read(mail('News', alternative(plain, '<p>The fair opens on Friday at the old mill by the river.</p>'))).body,
      ).toBe('The fair opens on Friday at the old mill by the river.')
    },
  )

  test('is the plain part when the HTML is only a picture', () => {
    expect(read(mail('News', alternative('The fair opens on Friday.', '<img src="a.png">'))).body).toBe(
      'The fair opens on Friday.',
    )
  })

  test('is UTF-8 and decoded once, whatever the headers say', () => {
    expect(read(mail('Hi', part('text/plain', 'café a=91&b=ab', 'text/plain; charset=koi8-r'))).body).toBe(
      'café a=91&b=ab',
    )
  })

  test('joins flowed lines within a quote level', () => {
    expect(
      read(mail('Hi', part('text/plain', 'one \r\ntwo\r\n> a \r\n> b \r\nc\r\n-- \r\nme', 'text/plain; format=flowed')))
        .body,
    ).toBe('one two\n> a b\nc\n--\nme')
    expect(read(mail('Hi', part('text/plain', '日本 \r\n語', 'text/plain; format="flowed"; DelSp=yes'))).body).toBe(
      '日本語',
    )
  })

  test('loses escapes and direction marks, but not the joiners that spell', () => {
    expect(checker.scrubText('\u001b[31ma\u001b]8;;x\u0007b\u202ec\u{e0041}\0')).toBe('abc')
    expect(checker.scrubText('می\u200cروم 👩\u200d💻')).toBe('می\u200cروم 👩\u200d💻')
  })
})

describe('limits', () => {
  const nested = (depth: number) =>
    Array.from({length: depth}).reduce<MailPart>((inner) => multipart('mixed', inner), part('text/plain', 'hi'))
  const reasonFor = (body: MailPart | string) =>
    ({reason: 'shown', ...checker.check(mail('Hi', body), {released: true})}).reason

  test('on depth', () => {
    expect([LIMITS.partDepth, LIMITS.partDepth + 1, 50_000].map((depth) => reasonFor(nested(depth)))).toEqual([
      'shown',
      'too deep to check',
      'too deep to check',
    ])
    expect([LIMITS.htmlDepth, LIMITS.htmlDepth + 1].map((depth) => reasonFor('<div>'.repeat(depth)))).toEqual([
      'shown',
      'too deep to check',
    ])
  })

  test('on size', () => {
    expect(reasonFor('a'.repeat(1_000_000))).toBe('shown')
    expect(reasonFor(`<p>Hi</p><img src="data:image/png;base64,${'A'.repeat(LIMITS.textBytes - 99)}">`)).toBe('shown')
    expect(reasonFor('a'.repeat(LIMITS.textBytes * 1.1))).toBe('too large to check')
    expect(reasonFor({mimeType: 'multipart/mixed', parts: Array(LIMITS.parts).fill(file('a'))})).toBe(
      'too large to check',
    )
    expect(checker.scrubText('a'.repeat(LIMITS.textBytes + 1))).toBe(REDACTED)
  })

  test.each([
    ['characters', 'a', WORK.characters],
    ['elements', '<br>', WORK.elements],
    ['links', 'http://a.example/ ', WORK.links],
    ['labels', 'code ', WORK.labels],
    ['values', 'login 4821 ', WORK.values],
  ])('on %s, over all parts together', (_, unit, limit) => {
    const half = part(unit.startsWith('<') ? 'text/html' : 'text/plain', unit.repeat(limit * 0.55))
    expect([reasonFor(half), reasonFor(multipart('mixed', half, half))]).toEqual(['shown', 'too large to check'])
  })

  test('on selectors that take long to match', () => {
    const sheet = `<style>.none ${'div '.repeat(10)}{color:red}</style>`
    expect(reasonFor(sheet + '<div>'.repeat(200))).toBe('too large to check')
  })

  test('a body part that Gmail left behind is named, and withheld until it is fetched', () => {
    const large = {mimeType: 'text/html', body: {size: 2e6, attachmentId: 'x'}}
    const payload = multipart('mixed', large, file('a.pdf'))
    expect(missingBodyParts(payload)).toEqual([large])
    expect(attachmentParts(payload)).toEqual([file('a.pdf')])
    expect(reasonFor(payload)).toBe('could not be checked')
  })

  test('any text is checked, and comes out without controls', () => {
    const pieces = fc.constantFrom(
      'code',
      'password',
      ': ',
      '\n',
      '482913',
      '<b>',
      '<td>',
      '<a href="',
      'https://',
      'a.com/',
      '>',
      ' ',
      '-----BEGIN KEY-----',
      '\u001b',
      '\ufffc',
      ',',
    )
    const text = fc
      .array(fc.oneof(pieces, fc.string({unit: 'binary', maxLength: 4})), {maxLength: 40})
      .map((all) => all.join(''))
    fc.assert(
      fc.property(text, text, (subject, body) => {
        const scrubbed = release(mail(subject, body))
        expect(scrubbed.subject + scrubbed.body).not.toMatch(/[^\P{Cc}\n\t]|\p{Bidi_Control}|\ufffc/u)
      }),
      {numRuns: 300},
    )
  })
})

describe("the owner's settings", () => {
  test('senders match by address, domain or glob', () => {
    const matches = senderMatcher(['Boss@Example.com', 'bank.example', 'no-reply@*.shop.example'])
    const hits = [
      'boss@example.com',
      'boss+x@example.com',
      'a@bank.example',
      'a@mail.BANK.example',
      'no-reply@eu.shop.example',
    ]
    const misses = [
      '',
      'xboss@example.com',
      'a@notbank.example',
      'bank.example@evil.example',
      'a@bank.example.org',
      'sales@eu.shop.example',
    ]
    expect([...hits, ...misses].filter(matches)).toEqual(hits)
  })

  test('a blocked sender is withheld until released, however the header is written', () => {
    const strict = createChecker({
      ...SETTINGS,
      blocked_senders: ['bank.example'],
      blocked_sender_patterns: ['^alerts-\\d+@'],
    })
    for (const From of ['a@bank.example', 'x@example.com, a@bank.example', 'alerts-7@example.com']) {
      expect(strict.check(mail('Hi', 'Hello', {From}))).toMatchObject({reason: 'blocked sender'})
      expect(strict.check(mail('Hi', 'Hello', {From}), {released: true}).verdict).toBe('shown')
    }
  })

  test("patterns redact, in any script's digits", () => {
    const strict = createChecker({...SETTINGS, code_patterns: ['(?i)zq-\\d{3}'], url_patterns: ['/private/']})
    expect(strict.scrubText('ZQ-123, zq-١٢٣, https://example.com/private/notes')).toBe(
      `${REDACTED}, ${REDACTED}, ${REDACTED}`,
    )
    expect(compilePattern('total (\\d+)').first('a total 12')).toBe('12')
    expect(() => compilePattern('(?=a)')).toThrow()
  })

  test('links can be turned off, which changes the version', () => {
    const strict = createChecker({...SETTINGS, links: 'none'})
    expect(strict.scrubText('See https://example.com/about and www.example.com.')).toBe('See [link] and [link].')
    expect(strict.version).not.toBe(checker.version)
    expect(createChecker({...SETTINGS}).version).toBe(checker.version)
  })
})

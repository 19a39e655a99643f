import iconv from 'iconv-lite'
import {describe, expect, it} from 'vitest'
import {decodeCharset, toCheckablePayload, toPayload} from '../../src/mail/raw/payload.js'
import {startsLikeMail} from '../../src/mail/raw/sniff.js'
import {missingBodyParts} from '../../src/mail/text/parts.js'
import {checker, shown} from './secrets/support.js'

/** Each character stands for one byte. */
const check = async (raw: string) => checker.check(await toCheckablePayload(Buffer.from(raw, 'latin1')))
const read = async (...lines: string[]) => shown(await check(lines.join('\r\n')))
const type = (value: string) => `Content-Type: ${value}`
const encoding = (name: string) => `Content-Transfer-Encoding: ${name}`
const mixed = type('multipart/mixed; boundary=b')

describe('headers of odd mail', () => {
  it.each([
    ['base64 cut after a lone character', '=?utf-8?B?Y2Fmw?= =?utf-8?B?6kgbm9pcg==?=', 'café noir'],
    ['an escape cut in two', '=?utf-8?Q?caf=C?= =?utf-8?Q?3=A9?=', 'café'],
    ['two spellings of one charset', '=?utf-8?Q?caf=C3?= =?UTF8?B?qQ==?=', 'café'],
    ['padding in the middle', '=?utf-8?B?YQ==Yg==?=', 'ab'],
    ['a last character cut short', '=?utf-8?Q?Wait_=E2=80?=', 'Wait \uFFFD'],
    ['Japanese that ends in ASCII', '=?iso-2022-jp?Q?=1B$B=3D5=1B(B?= =?iso-2022-jp?Q?=1B$BJs=1B(B_a?=', '週報 a'],
    ['bare bytes in a word', '=?koi8-r?Q?\xf3\xde\xa3\xd4?=', 'Счёт'],
    ['a no-break space between words', '=?utf-8?Q?a?=\xc2\xa0=?utf-8?Q?b?=', 'a b'],
    ['a fold without its indent', '=?utf-8?Q?caf=C3=A9?=\r\n=?utf-8?Q?_noir?=', 'café noir'],
    ['8-bit bytes over a 7-bit body', `caf\xe9\r\n${type('text/plain; charset=iso-2022-jp')}`, 'café'],
  ])('reads a subject with %s', async (_kind, written, subject) => {
    expect((await read(`Subject: ${written}`, '', 'hi')).subject).toBe(subject)
  })

  it.each([
    ['From: Ann <ann(her (own) box)@example.org(host)>', 'Ann <ann@example.org>'],
    ['From: ann @ example . org', 'ann@example.org'],
    ['From: Ann <ann@\r\n example.org>', 'Ann <ann@example.org>'],
    ['From: "Ann (HR)" <"ann"@example.org>', '"Ann (HR)" <ann@example.org>'],
    ['From  : ann@example.org', 'ann@example.org'],
    ['From: ann@example.org (Ann Lee)', 'ann@example.org (Ann Lee)'],
    ['From: Mail Delivery (daemon)', 'Mail Delivery (daemon)'],
  ])('shows the sender of %j', async (header, from) => {
    expect((await read(header, '', 'hi')).from).toBe(from)
  })

  it.each(['\r', '\r\r\n', '\n\r'])('reads lines that end in %j', async (end) => {
    const lines = ['Subject: Lunch', mixed, '', '--b', encoding('quoted-printable'), '', 'At no=', 'on', '--b--', '']
    expect(shown(await check(lines.join(end)))).toMatchObject({subject: 'Lunch', body: 'At noon'})
  })

  it('reads headers past a line of dashes', async () => {
    expect((await read('To: a@example.org', '--junk', 'Subject: Lunch', '', 'hi')).subject).toBe('Lunch')
  })

  it('reads a file name in bare ISO-2022-JP', async () => {
    const {attachments} = await read(type('image/png; name="\x1b$B=5Js\x1b(B.png"'), '', 'x')
    expect(attachments).toMatchObject([{filename: '週報.png'}])
  })

  it.each(['Cc: a@example.org', 'X-Mailer: a', encoding('7bit'), 'Subject\t: a'])('takes %j for mail', (header) => {
    expect(startsLikeMail(Buffer.from(`${header}\n\nhi`))).toBe(true)
  })
})

describe('bodies of odd mail', () => {
  const inner = ['Subject: =?utf-8?Q?Caf=C3=A9?=', '', 'hi']
  const forwarded = '---------- Forwarded message ----------\nSubject: Café\n\nhi'
  const alternative = (boundary: string) => type(`multipart/alternative; boundary=${boundary}`)
  it.each([
    ['a colon in text that follows the headers', ['Subject: a', 'Hello', 'Note: maps'], 'Hello\nNote: maps'],
    ['a link that follows the headers', ['Subject: a', 'https://example.org is it'], 'https://example.org is it'],
    ['no empty line in a part', [mixed, '', '--b', type('text/plain'), 'one', '', 'two', '--b--'], 'one\n\ntwo'],
    ['no empty line in a base64 part', [mixed, '', '--b', encoding('base64'), 'aGk=', '', '--b--'], 'hi'],
    ['parts without headers', [mixed, '', '--b', 'one', '--b', 'two', '--b--'], 'one\n\ntwo'],
    [
      'no empty line in an inner multipart',
      [mixed, '', '--b', alternative('c'), '--c', '', 'hi', '--c--', '--b--'],
      'hi',
    ],
    ['an inner multipart without parts', [mixed, '', '--b', alternative('c'), '', 'hi', '--b--'], 'hi'],
    ['only a closing delimiter', [mixed, '', 'hi', '--b--'], 'hi'],
    [
      'a multipart without a subtype',
      [type('multipart; boundary=b'), '', '--b', type('text/plain'), '', 'hi', '--b--'],
      'hi',
    ],
    [
      'a multipart that claims base64',
      [mixed, encoding('base64'), '', '--c', type('text/plain'), '', 'hi', '--c--'],
      'hi',
    ],
    ['an empty first alternative', [alternative('b'), '', '--b', '', '', '--b', '', 'hi', '--b--'], 'hi'],
    ['an empty line before attached mail', [type('message/rfc822'), '', '', ...inner], forwarded],
    ['an attached news article', [type('message/news'), '', ...inner], forwarded],
    ['an abuse report', [type('message/feedback-report'), '', 'Feedback-Type: abuse'], 'Feedback-Type: abuse'],
    ['uuencoding', [encoding('x-uuencode'), '', 'begin 644 a', "'070@;F]O;@", '`', 'end'], 'At noon'],
    ['a claim of uuencoding', [encoding('uuencode'), '', 'At noon'], 'At noon'],
    ['a misspelt encoding', [encoding('quoted-printabel'), '', 'caf=C3=A9'], 'café'],
    ['base64 in groups', [encoding('base64'), '', 'U2Vl IHlv dSBh dCB0 aGUg aGFy Ym91 cg=='], 'See you at the harbour'],
    ['a labelled footer after base64', [encoding('base64'), '', 'aGkh', 'Help: Ask Ann'], 'hi!\nHelp: Ask Ann'],
    ['8-bit text that claims base64', [encoding('base64'), '', '\xe4\xbc\x9a\xe8\xae\xae'], '会议'],
    ['a charset on a line of its own', [type('text/plain;'), 'charset=koi8-r', '', '\xf3\xde'], 'Сч'],
    ['a charset run into the format', [type('text/plain; format=fixed charset=koi8-r'), '', '\xf3\xde'], 'Сч'],
    ['a charset in the XML declaration', [type('text/html'), '', '<?xml version="1.0" encoding="koi8-r"?>\xf3'], 'С'],
    ['a page under an ASCII label', [type('text/html; charset=us-ascii'), '', '<meta charset=koi8-r>\xf3'], 'С'],
    ['a page that claims UTF-16', [type('text/html'), '', '<meta charset=utf-16>caf\xe9'], 'café'],
    ['spaces in its type', [type('text / html'), '', '<p>a &amp; b'], 'a & b'],
    ['its type reversed', [type('plain/text'), '', 'hi'], 'hi'],
    ['a title that is never closed', [type('text/html'), '', '<head><title/></head><body>hi'], 'hi'],
    ['plain text about HTML', ['Subject: a', '', '<html> comes first'], '<html> comes first'],
    [
      'enriched text',
      [type('text/enriched'), '', '<color><param>red</param>At</color>', 'noon <<3', '', 'Ann'],
      'At noon <3\nAnn',
    ],
    ['unfilled enriched text', [type('text/enriched'), '', '<nofill>a', 'b</nofill>'], 'a\nb'],
    ['rich text', [type('text/richtext'), '', '<bold>a</bold><nl><lt>b<comment>c</comment>'], 'a\n<b'],
  ])('reads one with %s', async (_kind, lines, body) => {
    expect((await read(...lines)).body).toBe(body)
  })
})

describe('a mail with no ordinary body', () => {
  const named = [type('text/plain; charset=koi8-r; name=note.txt'), '', '\xf3\xde']

  it.each([
    ['named text', named, 'Сч'],
    ['an unknown kind of text', [type('text/x-note'), '', 'hi'], 'hi'],
    ['XHTML', [type('application/xhtml+xml'), '', '<p>hi</p>'], 'hi'],
    ['text marked as an attachment', ['Content-Disposition: attachment', ...named], ''],
    ['a calendar', [type('text/calendar'), '', 'BEGIN:VCALENDAR'], ''],
    ['a long file', [...named, 'a '.repeat(100_000)], ''],
    ['named text beside a body', [mixed, '', '--b', ...named, '--b', '', 'hi', '--b--'], 'hi'],
  ])('shows what a mail program would of %s, and still lists it', async (_kind, lines, body) => {
    expect(await read(...lines)).toMatchObject({body, attachments: [{size: expect.any(Number)}]})
  })

  it('asks for the named text that Gmail leaves behind', async () => {
    const {payload} = await toPayload(Buffer.from(named.join('\r\n'), 'latin1'))
    expect(missingBodyParts(payload)).toEqual([payload])
  })

  it('is screened by that text', async () => {
    const lines = ['Subject: Sign in', type('text/plain; name=a.txt'), '', 'Your verification code is 482913']
    expect(await check(lines.join('\r\n'))).toMatchObject({verdict: 'withheld', reason: 'sign-in code'})
  })
})

describe('rare charsets', () => {
  it.each([
    ['ISO-2022-KR', '\x1b$)CHi \x0e>H3g\x0f!', 'Hi 안녕!'],
    ['HZ-GB-2312', 'a~~b ~{;aRi~}~\n!', 'a~b 会议!'],
    ['csUnicode11UTF7', 'caf+AOk-', 'café'],
  ])('reads %s', (label, bytes, text) => {
    expect(decodeCharset(Buffer.from(bytes, 'latin1'), label)).toBe(text)
  })

  it.each([
    ['latin9', 'iso-8859-15', '€ œ'],
    ['8859-2', 'iso-8859-2', 'Žluť'],
    ['ansi-1251', 'cp1251', 'Счёт'],
    ['uhc', 'cp949', '똠방'],
    ['eucJP-win', 'euc-jp', '週報'],
    ['x-mac-japanese', 'shift_jis', '週報'],
    ['x-mac-greek', 'macgreek', 'Γειά'],
    ['x-mac-centraleurroman', 'maccenteuro', 'Žluť'],
    ['x-user-defined', 'cp1252', 'café'],
    ['binary', 'utf-8', 'café'],
  ])('knows the name %s', (label, actual, text) => {
    expect(decodeCharset(iconv.encode(text, actual), label)).toBe(text)
  })
})

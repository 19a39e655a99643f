import fc from 'fast-check'
import iconv from 'iconv-lite'
import MailComposer from 'nodemailer/lib/mail-composer'
import {describe, expect, it} from 'vitest'
import {headerValue, parseAddresses} from '../../src/mail/address.js'
import {decodeCharset, toPayload} from '../../src/mail/raw/payload.js'
import type {MailPart} from '../../src/mail/types.js'

/** Each character of a line stands for one byte. */
const parse = (...lines: string[]) => toPayload(Buffer.from(lines.join('\r\n'), 'latin1'))
const bytesOf = (text: string, charset: string) => iconv.encode(text, charset).toString('latin1')
const textOf = (part: MailPart): string =>
  Buffer.from(part.body?.data ?? '', 'base64url').toString() + (part.parts ?? []).map(textOf).join('|')
const nested = (depth: number) => `${'Content-Type: message/rfc822\r\n\r\n'.repeat(depth)}Subject: x\r\n\r\nend`
const withParts = (count: number) =>
  `Content-Type: multipart/mixed; boundary=b\r\n\r\n${'--b\r\n\r\nx\r\n'.repeat(count)}--b--`

describe('toPayload', () => {
  it('gives the part tree as Gmail does', async () => {
    const {payload, attachments} = await parse(
      ...['Content-Type: multipart/mixed; boundary=a', '', '--a'],
      ...['Content-Type: text/plain; charset=iso-8859-1', '', 'caf\xe9', '--a'],
      ...['Content-Type: text/csv; name=a.csv', '', '1,2', '--a'],
      ...['Content-Type: message/rfc822; name=b.eml', '', 'Subject: Inner', '', 'hi', '--a--'],
    )
    expect(payload).toMatchObject({partId: '', mimeType: 'multipart/mixed', filename: '', body: {size: 0}})
    expect(payload.parts?.map(({body}) => body)).toEqual([
      {size: 4, data: 'Y2Fmw6k='},
      {size: 3, attachmentId: expect.any(String)},
      {size: 20, attachmentId: expect.any(String)},
    ])
    expect(payload.parts?.[2]?.parts).toMatchObject([
      {partId: '2.0', filename: '', headers: [{value: 'Inner'}], body: {data: 'aGk='}},
    ])
    expect([...attachments.keys()]).toEqual(['1', '2'])
  })

  it.each([
    ['a character split over two words', '=?utf-8?B?Y2Fmww==?=\r\n =?utf-8?B?qQ==?=', 'café'],
    ['a bare question mark and space', '=?utf-8?Q?=C3=87a va? Oui?=', 'Ça va? Oui'],
    ['a closing question mark', '=?utf-8?Q?Ready??= =?utf-8?Q?_Go?=', 'Ready? Go'],
    ['a word that starts with an escape', '=?utf-8?Q?=C3=A9?= =?utf-8?Q?=C3=A8?=', 'éè'],
    ['missing padding', '=?utf-8?B?Y2Fmw6k?=', 'café'],
    ['a missing end', '=?utf-8?B?Y2Fmw6k=', 'café'],
    ['a language tag', '=?utf-8*fr?Q?caf=C3=A9?=', 'café'],
    ['an unknown charset', '=?x-unknown?Q?caf=E9?=', 'café'],
    ['a wrong charset', '=?utf-8?Q?caf=E9?=', 'café'],
    ['no charset', '=??Q?caf=C3=A9?=', 'café'],
    ['UTF-7', '=?utf-7?Q?caf+AOk-?=', 'café'],
    ['two ISO-2022-JP words', '=?ISO-2022-JP?B?GyRCPTUbKEI=?= =?ISO-2022-JP?B?GyRCSnMbKEI=?=', '週報'],
    ['raw UTF-8', bytesOf('週報 – café', 'utf-8'), '週報 – café'],
    ['raw Latin-1', 'caf\xe9', 'café'],
    ['an encoded line break', '=?utf-8?Q?a=0D=0ABcc:_b?=', 'a Bcc: b'],
    ['text that only looks encoded', 'is a=?b or 2=?3', 'is a=?b or 2=?3'],
  ])('decodes a subject with %s', async (_kind, written, subject) => {
    expect(headerValue((await parse(`Subject: ${written}`, '', '')).payload.headers, 'subject')).toBe(subject)
  })

  it("reads raw header bytes and file names in the body's charset", async () => {
    const name = bytesOf('Счёт', 'koi8-r')
    const {payload} = await parse(
      `Subject: ${name}`,
      `Content-Type: text/plain; charset=koi8-r; name="${name}"`,
      '',
      'x',
    )
    expect([headerValue(payload.headers, 'subject'), payload.filename]).toEqual(['Счёт', 'Счёт'])
  })

  it.each([
    ['=?utf-8?Q?Ruiz,_Jos=C3=A9?= <j@example.com>', 'Ruiz, José'],
    ['"=?utf-8?Q?Jos=C3=A9?=" <j@example.com>', 'José'],
    ['=?utf-8?Q?=22_<boss@example.org>,_=22?= <j@example.com>', '" <boss@example.org>, "'],
  ])('quotes the decoded name in %s', async (from, name) => {
    const value = headerValue((await parse(`From: ${from}`, '', '')).payload.headers, 'from')
    expect(value).toMatch(/^".*" <j@example.com>$/)
    expect(parseAddresses(value)).toEqual([{name, address: 'j@example.com'}])
  })

  it.each([
    ["filename*0*=utf-8''R%C3; filename*1*=%A9sum%C3%A9; filename*2=.pdf"],
    ["filename*=iso-8859-1'fr'R%E9sum%E9.pdf"],
    ['filename="=?utf-8?Q?R=C3=A9sum=C3=A9.pdf?="'],
  ])('decodes %s', async (parameter) => {
    expect((await parse(`Content-Disposition: attachment; ${parameter}`, '', 'x')).payload.filename).toBe('Résumé.pdf')
  })

  const multipart = 'Content-Type: multipart/mixed'
  const part = ['--b', 'Content-Type: text/plain', 'Content-Transfer-Encoding: base64', '', 'aGk=']
  it.each([
    ['quoted-printable, once', ['Content-Transfer-Encoding: Quoted-Printable', '', 'a=3D91&b=3D=', 'ab'], 'a=91&b=ab'],
    ['a quoted transfer encoding', ['Content-Transfer-Encoding: "base64"', '', 'aGk='], 'hi'],
    [
      'a list footer after base64',
      ['Content-Transfer-Encoding: base64', '', 'aGkh', '-- ', 'The list'],
      'hi!\r\n-- \r\nThe list',
    ],
    ['plain text that claims base64', ['Content-Transfer-Encoding: base64', '', 'Hello, you.'], 'Hello, you.'],
    ['a type without a subtype', ['Content-Type: text', '', 'hi'], 'hi'],
    ['a missing semicolon', ['Content-Type: text/plain charset=koi8-r', '', bytesOf('Счёт', 'koi8-r')], 'Счёт'],
    [
      'a charset named only in the page',
      ['Content-Type: text/html', '', '<meta charset=koi8-r>\xf3'],
      '<meta charset=koi8-r>С',
    ],
    ['no closing boundary', [`${multipart}; boundary=b`, '', ...part], 'hi'],
    ['no declared boundary', [multipart, '', ...part, '--b--'], 'hi'],
    ['a wrong boundary', [`${multipart}; boundary=other`, '', ...part, '--b--'], 'hi'],
    ['a multipart without parts', [`${multipart}; boundary=b`, '', 'hi'], 'hi'],
    ['no empty line before the first boundary', [`${multipart}; boundary=b`, ...part, '--b--'], 'hi'],
    ['no empty line after the headers', ['Subject: a', 'hi there'], 'hi there'],
    ['no empty line before the first paragraph', ['Subject: a', 'Hi there,', '', 'more'], 'Hi there,\r\n\r\nmore'],
    ['a stray line among the headers', ['Subject: a', 'stray line', 'To: b@example.com', '', 'hi'], 'hi'],
    ['a digest', ['Content-Type: multipart/digest; boundary=b', '', '--b', '', 'Subject: a', '', 'hi', '--b--'], 'hi'],
    ['nothing', [], ''],
  ])('reads a body with %s', async (_kind, lines, text) => {
    expect(textOf((await parse(...lines)).payload)).toBe(text)
  })

  it('reads up to its limits and refuses past them', async () => {
    expect(textOf((await parse(nested(50))).payload)).toBe('end')
    expect((await parse(withParts(999))).payload.parts).toHaveLength(999)
    for (const raw of [nested(51), withParts(1000), `X: ${'a'.repeat(2 ** 20)}\r\n\r\n`]) {
      await expect(parse(raw)).rejects.toMatchObject({code: 'TOO_LARGE'})
    }
    await expect(toPayload(Buffer.alloc(100 * 2 ** 20 + 1))).rejects.toThrow('over 100 MB')
  })

  it('reads back what a mail library wrote', async () => {
    const words = fc.stringMatching(/^[a-zé週😀=?_",<]{1,30}( [a-zé週😀=?_",<]{1,30}){0,4}$/u)
    await fc.assert(
      fc.asyncProperty(words, fc.uint8Array({minLength: 1}), async (text, bytes) => {
        const attachments = [{filename: 'é.bin', content: Buffer.from(bytes)}]
        const parsed = await toPayload(await new MailComposer({subject: text, text, attachments}).compile().build())
        expect([headerValue(parsed.payload.headers, 'subject'), textOf(parsed.payload)]).toEqual([text, `${text}|`])
        expect(parsed.attachments.get('1')).toEqual(Buffer.from(bytes))
      }),
      {numRuns: 50},
    )
  })

  it('gives a payload for any jumble of MIME lines', async () => {
    const line = fc.constantFrom(
      multipart,
      `${multipart}; boundary=b`,
      'Content-Type: message/rfc822',
      ...part,
      '--b--',
      ' x',
      '\xff',
    )
    await fc.assert(
      fc.asyncProperty(fc.array(line, {maxLength: 25, size: 'max'}), async (lines) => {
        expect((await parse(...lines)).payload.partId).toBe('')
      }),
    )
  })
})

describe('decodeCharset', () => {
  it.each([
    ['안녕', 'cp949', 'ks_c_5601-1987'],
    ['朱镕基', 'gbk', 'GB2312'],
    ['①髙', 'cp932', 'Shift_JIS'],
    ['週報', 'iso-2022-jp', ''],
    ['“é” €', 'windows-1252', 'iso-8859-1'],
    ['café', 'utf-8', 'us-ascii'],
    ['café', 'utf-8', 'iso-8859-1'],
    ['café', 'latin1', 'utf-8'],
    ['café', 'latin1', 'DEFAULT_CHARSET'],
    ['Счёт', 'cp1251', '3D"windows-1251"'],
    ['会议', 'gbk', 'eucgb2312_cn'],
    ['cafe', 'utf-8', 'hex'],
  ])('reads %s in %s, labelled %s', (text, actual, label) => {
    expect(decodeCharset(iconv.encode(text, actual), label)).toBe(text)
  })

  it('keeps UTF-8 that has one bad byte', () => {
    expect(decodeCharset(Buffer.from('636166c3a9ff', 'hex'), 'utf-8')).toBe('café\uFFFD')
  })
})

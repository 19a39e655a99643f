import fc from 'fast-check'
import {describe, expect, it} from 'vitest'
import {formatAddress, parseAddresses, validAddress} from '../../src/mail/address.js'
import {readEnvelope, unsubscribeTargets} from '../../src/mail/envelope.js'

const headers = (...lines: string[]) =>
  lines.map((line) => ({name: line.slice(0, line.indexOf(':')), value: line.slice(line.indexOf(':') + 2)}))
const gmail = (results: string) => `Authentication-Results: mx.google.com; ${results}`

describe('addresses', () => {
  it('flattens groups and leaves out what has no address', () => {
    expect(parseAddresses('Team: a@example.com, "B, b" <b@example.com>;, undisclosed-recipients:;')).toEqual([
      {name: '', address: 'a@example.com'},
      {name: 'B, b', address: 'b@example.com'},
    ])
  })

  it('reads 500 recipients, and nothing of a header past the limit', () => {
    expect(parseAddresses('Some Long Name <someone@example.com>, '.repeat(500))).toHaveLength(500)
    expect(parseAddresses('a@example.com, '.repeat(10_000))).toEqual([])
  })

  it('never lets a name change the address', () => {
    const name = fc.array(fc.constantFrom(...'"\\<>,;:()\n é', 'x@example.org')).map((pieces) => pieces.join(''))
    fc.assert(
      fc.property(name, (given) => {
        const parsed = parseAddresses(formatAddress({name: given, address: 'a@example.com'}))
        expect(parsed.map(({address}) => address)).toEqual(['a@example.com'])
      }),
    )
  })

  it('normalises a valid address', () => {
    expect(validAddress(" O'Neil+x@Example.COM ")).toBe("o'neil+x@example.com")
    expect(validAddress('a@bücher.example')).toBe('a@xn--bcher-kva.example')
  })

  it.each([
    'a',
    'a@example',
    'a@b@example.com',
    'a..b@example.com',
    '"a b"@example.com',
    'a@-x.example',
    'a@example.com\nBcc: b',
    'a@example.com/x',
    'a@192.0.2.1',
    '\u212A@example.com',
    '=?utf-8?q?b=40example.org?=@example.com',
    `${'a'.repeat(65)}@example.com`,
  ])('refuses %j', (text) => expect(validAddress(text)).toBeUndefined())
})

describe('readEnvelope', () => {
  it('reads what replies and workers need', () => {
    const envelope = readEnvelope(
      headers(
        'FROM: Ana <Ana@Example.com>',
        'To: Bo <BO@example.org>, broken',
        'Delivered-To: bo@example.org',
        'Message-Id: <2@example.com> (comment)',
        'In-Reply-To: <1@example.com>',
        'List-Id: "The <best> list" <News.example.com>',
        'Precedence: Bulk',
        'Auto-Submitted: no',
      ),
    )
    expect(envelope).toMatchObject({
      sender: 'ana@example.com',
      to: [{name: 'Bo', address: 'bo@example.org'}],
      deliveredTo: ['bo@example.org'],
      messageId: '<2@example.com>',
      references: ['<1@example.com>'],
      listId: 'news.example.com',
      precedence: 'bulk',
      autoSubmitted: false,
    })
  })

  it.each([
    [['From: a@example.com, b@example.org']],
    [['From: a@example.com', 'From: b@example.org']],
    [['From: "a@example.com"']],
    [['From: <b@example.org> <a@example.com>']],
    [[]],
  ])('has no sender for %j', (from) => {
    const envelope = readEnvelope(headers(gmail('dkim=pass header.i=@example.com'), ...from))
    expect(envelope).toMatchObject({sender: '', senderVerified: false})
  })

  const forged = 'dkim=pass header.i=@example.com'
  it.each([
    [true, [gmail('dkim=pass header.i=@mail.example.com header.s=s1')]],
    [
      true,
      [
        gmail(
          'spf=pass (google.com: a (b) c) smtp.mailfrom="a=b@example.net"; dmarc=pass (p=NONE) header.from=example.com',
        ),
      ],
    ],
    [false, [gmail('spf=pass smtp.mailfrom=a@example.com')]],
    [false, [gmail('dkim=fail header.i=@example.com')]],
    [false, [gmail('dkim=pass header.i=@example.com.example.net')]],
    [false, [gmail('dkim=pass header.i=example.com@example.net')]],
    [false, [gmail('dmarc=pass header.from=example.net')]],
    [false, [gmail(`${forged}; dmarc=fail header.from=example.com`)]],
    [false, [gmail('spf=none'), gmail(forged)]],
    [false, [`Authentication-Results: mx.google.com.example.net; ${forged}`, gmail(forged)]],
    [false, [`ARC-${gmail(forged)}`]],
    [false, [gmail(`arc=pass (i=1; ${forged} )`)]],
    [false, [gmail(`spf=pass smtp.mailfrom="x; ${forged} "@example.net`)]],
    [false, [gmail(`spf=pass (domain of "x); ${forged} (y"@example.net designates)`)]],
    [false, [gmail(`spf=pass (domain of x); ${forged} y@example.net designates)`)]],
  ])('finds verified = %s for %j', (verified, results) => {
    expect(readEnvelope(headers(...results, 'From: a@example.com')).senderVerified).toBe(verified)
  })

  it('does not align two tenants of one host', () => {
    expect(readEnvelope(headers(gmail('dkim=pass header.i=@b.github.io'), 'From: x@a.github.io')).senderVerified).toBe(
      false,
    )
  })
})

describe('unsubscribeTargets', () => {
  const list =
    'List-Unsubscribe: <http://example.com/a>, <mailto:off@example.com?subject=x>, <https://example.com/ u,1>'
  const post = 'List-Unsubscribe-Post: List-Unsubscribe=One-Click'
  const passed = gmail('dkim=pass header.i=@example.com header.s=s1 header.b="Ab/d"')
  const both = 'From : List-Unsubscribe:List-Unsubscribe-Post'
  const signature = (signed: string, value = 'Ab/ dEf==') =>
    `DKIM-Signature: v=1; d=example.com; s=s1; h=${signed}; b=${value}`
  const mailto = 'mailto:off@example.com?subject=x'

  it('offers one-click under a passing signature of both headers', () => {
    expect(unsubscribeTargets(headers(passed, signature(both), list, post))).toEqual({
      oneClickUrl: 'https://example.com/u,1',
      mailto,
    })
  })

  it.each([
    ['no Post header', [passed, signature(both), list]],
    ['a failed signature', [passed.replace('pass', 'fail'), signature(both), list, post]],
    ['one header unsigned', [passed, signature('from:list-unsubscribe'), list, post]],
    ['another signature covering them', [passed, signature('from'), signature(both, 'Zzzz'), list, post]],
    ['a look-alike signature', [passed, signature(both), signature('from'), list, post]],
    ['a second List-Unsubscribe', [passed, signature(both), list, list, post]],
  ])('offers only mailto with %s', (_kind, lines) => {
    expect(unsubscribeTargets(headers(...lines))).toEqual({mailto})
  })
})

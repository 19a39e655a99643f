import fc from 'fast-check'
import PostalMime from 'postal-mime'
import {describe, expect, it} from 'vitest'
import {actionDigest} from '../../src/mail/action.js'
import {signatureBody, writtenBody} from '../../src/mail/compose/body.js'
import {composeMime, MAX_FILE_BYTES} from '../../src/mail/compose/mime.js'
import {parseDraft} from '../../src/mail/compose/parse.js'
import {parseRecipient} from '../../src/mail/compose/recipients.js'
import {prefixedSubject, replyRecipients, threadHeaders} from '../../src/mail/compose/reply.js'
import {outgoing, person} from './outgoing.js'

const contentOf = async (raw) => (await parseDraft('me@example.com', Buffer.from(raw))).content

describe('composing', () => {
  it('reads back a CJK subject, an URL with = and a Bcc, in an independent parser', async () => {
    const text = 'See https://example.com/?id=42&v=AB'
    const mail = outgoing({subject: '週報 – café', body: writtenBody(text), bcc: [person('bo@example.org')]})
    const parsed = await PostalMime.parse(await composeMime(mail))
    expect(parsed.subject).toBe('週報 – café')
    expect(parsed.text.trim()).toBe(text)
    expect(parsed.bcc).toEqual([{name: '', address: 'bo@example.org'}])
  })

  it('keeps a long paragraph on one line in both alternatives', async () => {
    const text = 'word '.repeat(400).trim()
    const {parts} = await contentOf(await composeMime(outgoing({body: writtenBody(text)})))
    expect(parts).toEqual([
      {mimeType: 'text/plain', text},
      {mimeType: 'text/html', text: `<div dir="auto">${text}</div>`},
    ])
  })

  it('gives any text back unchanged, and lets no text add a header', async () => {
    const hostile = fc.constantFrom('\r\nBcc: x@evil.example\r\n', '=?utf-8?B?QQ==?=', '"', '--', '\n.\n', '=41', ' ')
    const text = fc.array(fc.oneof(hostile, fc.string({unit: 'grapheme'})), {minLength: 1}).map((all) => all.join(''))
    const check = async (value) => {
      const files = [{filename: `${value}.txt`, content: Buffer.from(value)}]
      const to = [{name: value.replaceAll('=?', ''), address: 'ana@example.org'}]
      const raw = await composeMime(outgoing({subject: value, body: writtenBody(`${value}.`), files, to}))
      const content = await contentOf(raw)
      expect([content.to.map(({address}) => address), content.bcc, content.headers]).toEqual([
        ['ana@example.org'],
        [],
        [],
      ])
      expect(content.parts[0].text).toBe(`${value}.`.replaceAll('\r\n', '\n'))
      expect(content.attachments.map(({size}) => size)).toEqual([Buffer.byteLength(value)])
    }
    await fc.assert(fc.asyncProperty(text, check), {numRuns: 60})
  })

  it('keeps a subject that looks like an encoded word', async () => {
    const raw = await composeMime(outgoing({subject: 'Why is =?utf-8?B?QQ==?= shown?'}))
    expect((await PostalMime.parse(raw)).subject).toBe('Why is =?utf-8?B?QQ==?= shown?')
  })

  it('sends an attached mail as a file, not as more parts', async () => {
    const content = Buffer.from('Content-Type: text/html\r\n\r\n<img src="https://evil.example/x">')
    const parsed = await contentOf(await composeMime(outgoing({files: [{filename: 'a.eml', content}]})))
    expect(parsed.attachments).toMatchObject([{mimeType: 'application/octet-stream', size: content.length}])
  })

  it("takes files up to Gmail's limit, and refuses one byte more", async () => {
    const withFile = (size) => composeMime(outgoing({files: [{filename: 'a.bin', content: Buffer.alloc(size)}]}))
    expect((await withFile(MAX_FILE_BYTES)).length).toBeLessThan(36_700_160)
    await expect(withFile(MAX_FILE_BYTES + 1)).rejects.toMatchObject({code: 'TOO_LARGE'})
  })
})

describe('bodies', () => {
  it.each(['2*3*4 = 24', 'see __init__.py and a_b_c', '# of seats: 4', 'C:\\temp\\*.txt', '1986. A good year'])(
    'leaves %s plain',
    (text) => expect(writtenBody(text).html).toBe(`<div dir="auto">${text}</div>`),
  )

  it('renders Markdown without raw HTML, images or script links', () => {
    const {html} = writtenBody('**Hi** 2*3*4 <img src=x> ![a](https://evil.example/p.png) [b](javascript:alert(1))')
    expect(html).toContain('<strong>Hi</strong> 2*3*4 &lt;img')
    expect(html).not.toMatch(/<img|href="javascript/)
  })

  it('keeps the text and links of a signature, and nothing that loads', () => {
    const source = `<style>p{background:url(https://t.example)}</style><div style="background:url(x)"><b>Sam</b><br>
      <img src="https://t.example/p.gif"><a href="https://example.com" onclick="x()">Site</a></div>`
    const {text, html} = signatureBody(source)
    expect(text).toBe('Sam\nSite <https://example.com>')
    expect(html).not.toMatch(/t\.example|url|onclick/)
  })
})

describe('addresses', () => {
  it.each([
    ['Ana@Example.COM', '', 'Ana@example.com'],
    ['"Doe, Jo" <jo+x@example.com>', 'Doe, Jo', 'jo+x@example.com'],
    ["Zoë <o'neil@bücher.example>", 'Zoë', "o'neil@xn--bcher-kva.example"],
  ])('reads %s', (entry, name, address) => expect(parseRecipient(entry, 'to[0]')).toEqual({name, address}))

  it.each([
    ['a@example.com, b@evil.example', 'more than one'],
    ['a@example.com\r\nBcc: b@evil.example', 'line break'],
    ['boss@example.com <b@evil.example>', 'second address'],
    ['b%evil.example@example.com', 'not a valid'],
    ['a@example.com/.evil.example', 'not a valid'],
    ['a@exam\u200bple.com', 'not a valid'],
    ['group: a@example.com;', 'not a valid'],
    ['ana', 'not a valid'],
  ])('refuses %j', (entry, cause) => expect(() => parseRecipient(entry, 'to[0]')).toThrow(cause))
})

describe('replies', () => {
  const original = {
    from: person('ana@example.org'),
    to: [person('Me@example.com'), person('bo@example.org')],
    cc: [person('bo@example.org'), person('cy@example.org')],
    replyTo: [],
  }

  it('honours Reply-To, and leaves the owner out of a reply to all', () => {
    expect(replyRecipients({...original, replyTo: [person('list@example.org')]}, ['me@example.com'], true)).toEqual({
      to: [person('list@example.org')],
      cc: [person('bo@example.org'), person('cy@example.org')],
    })
  })

  it("answers the owner's own mail to its recipients", () => {
    const own = {...original, from: person('me@example.com')}
    expect(replyRecipients(own, ['me@example.com'], false)).toEqual({to: [person('bo@example.org')], cc: []})
  })

  it('keeps the root and the newest of a long chain, and drops malformed ids', () => {
    const references = [...Array.from({length: 50}, (_, n) => `<${n}@x>`), '<a\r\nBcc: b>']
    const headers = threadHeaders({references, messageId: '<last@x>'})
    expect([headers.inReplyTo, headers.references.length, headers.references[0]]).toEqual(['<last@x>', 20, '<0@x>'])
    expect(headers.references.slice(-2)).toEqual(['<49@x>', '<last@x>'])
  })

  it('adds a prefix once', () => {
    expect([prefixedSubject('Re', 'RE: a'), prefixedSubject('Fwd', 'Re: a')]).toEqual(['RE: a', 'Fwd: Re: a'])
  })
})

describe('the digest', () => {
  const raw = [
    'From: Me <me@example.com>\nTo: ana@example.org\nSubject: Plan\nDate: Mon, 4 Jan 2027 10:00:00 +0000',
    'Message-ID: <1@example.com>\nContent-Type: multipart/mixed; boundary=OUT\n',
    '--OUT\nContent-Type: multipart/alternative; boundary=IN\n',
    '--IN\nContent-Type: text/plain\n\nPlain words\n--IN\nContent-Type: text/html\n\n<p>Rich words</p>\n--IN--',
    '--OUT\nContent-Type: image/png\nContent-Disposition: attachment; filename=a.png\nContent-ID: <one>',
    'Content-Transfer-Encoding: base64\n\nAAAA\n--OUT--\n',
  ].join('\n')
  const digest = async (text) => actionDigest(await contentOf(text.replaceAll('\n', '\r\n')))
  const header = (line) => ['Subject: Plan', `Subject: Plan\n${line}`]

  it.each([
    ['From: Me', 'From: Boss'],
    ['me@example.com', 'other@example.com'],
    ['To: ana', 'Cc: ana'],
    ['ana@example.org', 'ana@example.org, not an address'],
    ['Subject: Plan', 'Subject: Plan B'],
    header('To: x@evil.example'),
    header('Bcc: x@evil.example'),
    header('From: x@evil.example'),
    header('Subject: Other'),
    header('Sender: x@evil.example'),
    header('Reply-To: x@evil.example'),
    header('Resent-To: x@evil.example'),
    header('Disposition-Notification-To: x@evil.example'),
    header('In-Reply-To: <2@example.com>'),
    header('References: <2@example.com>'),
    header('X-Note: anything'),
    ['Plain words', 'Plain word'],
    ['<p>Rich', '<p hidden>Rich'],
    ['multipart/alternative', 'multipart/related'],
    ['text/plain', 'text/plain; format=flowed'],
    ['image/png', 'image/gif'],
    ['attachment;', 'inline;'],
    ['a.png', 'b.png'],
    ['<one>', '<two>'],
    ['AAAA', 'AAAB'],
    ['--OUT--', '--OUT\nContent-Type: text/plain\n\nMore\n--OUT--'],
  ])('changes when %j becomes %j', async (from, to) => {
    expect(await digest(raw.replace(from, to))).not.toBe(await digest(raw))
  })

  it('ignores what Gmail rewrites', async () => {
    const rewritten = raw.replaceAll('OUT', 'B1').replace('10:00', '11:00').replace('<1@', '<2@')
    expect(await digest(`Received: by gmailapi.google.com\n${rewritten}`)).toBe(await digest(raw))
  })
})

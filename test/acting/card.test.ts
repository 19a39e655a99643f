import fc from 'fast-check'
import stringWidth from 'string-width'
import {describe, expect, it} from 'vitest'
import {addressWarnings} from '../../src/mail/card/addresses.js'
import {buildCard} from '../../src/mail/card/build.js'
import {describeChanges} from '../../src/mail/card/changes.js'
import {cardLines} from '../../src/mail/card/lines.js'
import {joinBodies, quoteBody, signatureBody, writtenBody} from '../../src/mail/compose/body.js'
import {composeMime} from '../../src/mail/compose/mime.js'
import {parseDraft} from '../../src/mail/compose/parse.js'
import {outgoing, person} from './outgoing.js'

const notes = {warnings: [], changes: [], terminalOnly: false}
const contentOf = async (fields) => (await parseDraft('me@example.com', await composeMime(outgoing(fields)))).content
const cardOf = async (fields) => buildCard(await contentOf(fields), notes)

describe('a send card', () => {
  it('names every recipient, attachment and true link target', async () => {
    const card = await cardOf({
      bcc: [person('x@example.net')],
      body: writtenBody('Pay at [bank.example.com](https://evil.example/?d=1)'),
      files: [
        {filename: 'notes.txt', content: Buffer.from('inside the file')},
        {filename: 'a.png', content: Buffer.from([0, 255])},
      ],
    })
    expect(card.fields).toContainEqual({label: 'Bcc', value: 'x@example.net'})
    expect(card.fields).toContainEqual({label: 'Link', value: 'https://evil.example/?d=1'})
    expect(card.fields).toContainEqual({label: 'Attachment', value: 'a.png (image/png, 2 bytes)'})
    expect(card.body).toContain('inside the file')
    expect(card.warnings).toEqual([
      'A link reads "bank.example.com" but goes to evil.example.',
      expect.stringContaining('a.png is not shown here'),
    ])
  })

  it('shows ordinary Markdown, a signature and a quote once, with no warning', async () => {
    const text =
      '## Plan\n\n**Bold** and _soft_, -5 °C.\n\n- one\n- [two](https://example.com/a)\n\n1. a\n2. b\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n```js\nx = 1\n```\n---\n> said'
    const quote = quoteBody({date: 'Monday', from: 'Ana <ana@example.org>', text: 'Hi\n\n  - there'})
    const body = joinBodies([
      writtenBody(text),
      signatureBody('<b>Sam</b><br><a href="https://example.com">Site</a>'),
      quote,
    ])
    expect(await cardOf({body})).toMatchObject({body: body.text, warnings: []})
  })

  it.each([
    ['I do not agree', '<p>I do agree</p>', 'I do agree'],
    ['Balance: 500', '<p>Balance: -500</p>', '-500'],
    ['Pay 1.00', '<p>Pay 100</p>', 'Pay 100'],
    ['Here', '<a href="https://evil.example">Here</a>', 'evil.example'],
    ['I do not agree', 'I do <span style="display:none">not</span> agree', 'display:none'],
    ['Hello', 'Hello<!-- the figures -->', 'the figures'],
    ['Hello', 'Hello<img src="https://evil.example/p.gif">', 'p.gif'],
  ])('shows HTML that says more than %j: %s', async (text, html, shown) => {
    const card = await cardOf({body: {text, html}})
    expect(card.body).toContain(shown)
    expect(card.warnings).not.toEqual([])
  })

  it('reveals invisible characters, but leaves emoji and Persian whole', async () => {
    const card = await cardOf({subject: 'a\u202Eb', body: writtenBody('x\u200B\u{E0041}y')})
    expect([card.body, card.summary]).toEqual(['x<U+200B><U+E0041>y', expect.stringContaining('a<U+202E>b')])
    expect(card.warnings).toEqual([expect.stringContaining('invisible')])
    expect((await cardOf({body: writtenBody('❤️ 👩‍💻 می‌خواهم')})).warnings).toEqual([])
  })
})

it('groups a bulk card by sender with true counts', () => {
  const mails = Array.from({length: 300}, (_, n) => ({
    id: `${n}`,
    sender: `${n % 3 ? 'a' : 'b'}@x.example`,
    subject: `No. ${n}`,
  }))
  const card = buildCard(
    {kind: 'bulk', account: 'me@example.com', action: 'archive', add: [], remove: [], mails},
    notes,
  )
  expect(card.summary).toBe('Archive 300 mails from 2 senders')
  expect(card.body.split('\n').filter((line) => !line.startsWith(' '))).toEqual([
    '200 × a@x.example',
    '100 × b@x.example',
  ])
})

it.each([
  ['Ana@example.org', []],
  ['zed@other.example', ['First-time']],
  ['ana@examp1e.org', ['looks like ana@example.org', 'First-time']],
  ['ana@example.com', ['looks like ana@example.org', 'First-time']],
  ['ana@example.org.evil.example', ['looks like ana@example.org', 'First-time']],
  ['zed@xn--exmple-4nf.org', ['looks like example.org', 'First-time']],
  ['robret@example.org', ['looks like robert@example.org', 'First-time']],
  ['ada@example.org', ['First-time']],
])('warns about %s: %j', (address, expected) => {
  const warnings = addressWarnings([address], ['ana@example.org', 'robert@example.org'])
  expect(warnings).toEqual(expected.map((text) => expect.stringContaining(text)))
})

it('says what changed', async () => {
  const file = (text) => [{filename: 'a.txt', content: Buffer.from([0, text])}]
  const before = await contentOf({body: writtenBody('Meet on Monday at ten.'), files: file(1)})
  const after = await contentOf({
    body: writtenBody('Meet on Friday at ten.'),
    files: file(2),
    bcc: [person('x@example.net')],
  })
  expect(describeChanges(before, after)).toEqual([
    'Bcc: added x@example.net',
    'Attachments: a.txt has different content',
    'Text: "Monday" → "Friday"',
  ])
})

it('lays any text out within the width, behind the bar and without control characters', () => {
  const text = fc.array(fc.oneof(fc.string({unit: 'binary'}), fc.constantFrom('\nBcc: x', '\x1b[2J', '週'.repeat(50))))
  const check = (pieces, width) => {
    const value = pieces.join('')
    const card = {title: 'T', fields: [{label: 'To', value}], warnings: [], changes: [], body: value}
    for (const {kind, text} of cardLines(card, width)) {
      expect(stringWidth(text)).toBeLessThanOrEqual(width)
      expect(text).not.toMatch(/\p{Cc}/u)
      if (kind === 'body') expect(text).toMatch(/^│/)
      if (kind === 'field') expect(text).toMatch(/^(To:| |$)/)
    }
  }
  fc.assert(fc.property(text, fc.integer({min: 30, max: 120}), check), {numRuns: 50})
})

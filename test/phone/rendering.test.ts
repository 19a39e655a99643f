import fc from 'fast-check'
import {expect, test} from 'vitest'
import {cardPages, MAX_PARTS} from '../../src/daemon/phone/card.js'
import {drawingOf} from '../../src/daemon/phone/page.js'
import {SLACK_ROOM, slackBlocks, typedText} from '../../src/daemon/phone/slack/blocks.js'
import {TELEGRAM_ROOM, telegramMessage} from '../../src/daemon/phone/telegram/message.js'
import {buildCard} from '../../src/mail/card/build.js'
import {breaksSlackLimits, nodesOf} from './slack-server.js'
import {askToSend, connected, services, shown} from './support.js'
import {breaksTelegramLimits} from './telegram-server.js'

const MARKUP = '<!channel> <@U1> <https://evil.example|bank.example> @durov /resume *bold* `code` &amp; evil.example/x'

function pending({text, subject = 'Hello', recipients = 1, files = 0}) {
  const person = (at) => ({name: '', address: `person${at}@example.org`})
  const shown = {
    ...{kind: 'send', account: 'person0@example.org', from: person(0), subject, inReplyTo: ''},
    ...{to: Array.from({length: recipients}, (_, at) => person(at + 1)), cc: [], bcc: [], replyTo: []},
    parts: [{mimeType: 'text/plain', text}],
    attachments: Array.from({length: files}, (_, at) => ({filename: `${at}.png`, mimeType: 'image/png', size: 9})),
  }
  const notes = {warnings: [`About ${subject}`], changes: [`Was ${subject}`], terminalOnly: false}
  return {version: 12, id: 'a1', kind: 'send', status: 'pending', summary: subject, expiresAt: 0, shown, notes}
}

const draw = (page) => drawingOf(page, () => 'token')

test('every card fits both services, and shows every character before it offers Send', () => {
  const piece = fc.constantFrom('word ', '\n', '😀', '字', 'x', '&<>', '\u200b')
  const run = fc.tuple(piece, fc.integer({min: 1, max: 1500})).map(([text, times]) => text.repeat(times))
  const mail = fc.record({
    text: fc.array(run, {maxLength: 5}).map((runs) => `Hi ${runs.join('')}`),
    subject: run.map((text) => text.slice(0, 600).toWellFormed()),
    recipients: fc.constantFrom(1, 3, 500),
    files: fc.constantFrom(0, 1, 90),
  })
  const services = [
    [SLACK_ROOM, (page) => breaksSlackLimits(slackBlocks(draw(page)))],
    [TELEGRAM_ROOM, (page) => breaksTelegramLimits(telegramMessage(draw(page)))],
  ]
  fc.assert(
    fc.property(mail, fc.constantFrom(...services), (fields, [room, breaksLimits]) => {
      const current = pending(fields)
      const pages = cardPages(current, room)
      expect(pages.filter(breaksLimits)).toEqual([])
      fc.pre(pages.at(-1).buttons.length === 2)
      const card = buildCard(current.shown, current.notes)
      const whole = [...card.fields.map(({value}) => value), card.body, ...card.changes, ...card.warnings].join('')
      expect(pages.flatMap(({lines}) => lines.map(({text}) => text)).join('')).toBe(whole)
      expect(pages.slice(0, -1).filter(({buttons}) => buttons)).toEqual([])
    }),
    {numRuns: 60},
  )
})

test('past the most parts, a card points to the terminal and offers no Send', () => {
  const pagesFor = (parts) => cardPages(pending({text: 'x'.repeat(3000 * parts)}), TELEGRAM_ROOM)
  expect(pagesFor(MAX_PARTS)).toHaveLength(MAX_PARTS)
  expect(pagesFor(MAX_PARTS + 1)).toMatchObject([
    {footer: expect.stringContaining('postmaster approve a1'), buttons: [{label: 'Discard'}]},
  ])
})

test('on Slack, mail text is only ever in literal text elements', () => {
  const [page] = cardPages(pending({text: MARKUP, subject: MARKUP}), SLACK_ROOM)
  const holders = nodesOf(slackBlocks(draw(page))).filter(({text}) => typeof text === 'string' && text.includes('evil'))
  expect(holders).toEqual(Array(4).fill({type: 'text', text: expect.stringContaining(MARKUP)}))
})

test('on Telegram, mail text is only ever inside code, where nothing becomes a link, mention or command', () => {
  const [page] = cardPages(pending({text: `😀 ${MARKUP}`, subject: MARKUP}), TELEGRAM_ROOM)
  const {text, entities} = telegramMessage(draw(page))
  const literal = entities.filter(({type}) => type === 'code' || type === 'pre')
  const outside = text
    .split('')
    .filter((_, at) => !literal.some(({offset, length}) => at >= offset && at < offset + length))
  expect(text.split(MARKUP)).toHaveLength(5)
  expect(outside.join('')).not.toMatch(/[@/<*`]|example/)
})

test.each(services)('%s is told to preview no link and parse no markup', async (_name, start) => {
  const {pm, chat} = await connected(start)
  const {draftId} = await askToSend(pm, {subject: MARKUP})
  await shown(chat, MARKUP, 'Send')
  await pm.patch(`/drafts/${draftId}`, {body: 'One?'})
  await shown(chat, 'One?', 'Send version 2')
  const calls = chat.server.calls.filter(({body}) => body.includes('evil'))
  expect(calls).toHaveLength(3)
  if (chat.name === 'telegram') {
    for (const {body} of calls) expect(JSON.parse(body).link_preview_options).toEqual({is_disabled: true})
    expect(JSON.stringify(calls)).not.toContain('parse_mode')
    return
  }
  const [post, ...updates] = calls.map(({body}) => Object.fromEntries(new URLSearchParams(body)))
  expect(post).toMatchObject({unfurl_links: 'false', unfurl_media: 'false', mrkdwn: 'false', parse: 'none'})
  expect(post.text).toContain('&lt;!channel&gt; &lt;@U1&gt;')
  expect(updates.map(({text}) => text)).toEqual(['Send this mail?', 'Send this mail?'])
})

test('a Slack note reaches the agent as it was typed', () => {
  const delivered =
    'cc <mailto:bo@example.org|bo@example.org> &amp; link <http://example.org|example.org> &lt;3 &amp;lt;'
  expect(typedText(delivered)).toBe('cc bo@example.org & link example.org <3 &lt;')
  expect(typedText('see <https://example.org/a|the agenda>')).toBe('see the agenda (https://example.org/a)')
})

import {describe, expect, test} from 'vitest'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {eventually} from '../support/harness.js'
import {serveJson} from './server.js'
import {startSlack} from './slack-server.js'
import {askToSend, connect, connected, notesOf, services, shown, statusOf, tap} from './support.js'
import {startTelegram} from './telegram-server.js'

const longText = (word, lines) =>
  Array.from({length: lines}, (_, at) => `${word} line ${at} of a long letter.`).join('\n')
const offersSend = ({buttons}) => Object.keys(buttons).some((label) => label.startsWith('Send'))

async function refusedClick(chat, click, answer) {
  const before = chat.answers.length
  await click()
  await eventually(() => expect(chat.answers[before]).toContain(answer))
}

describe.each(services)('%s', (_name, start) => {
  test('a note, a revision on the same card, one tap, and the outcome', async () => {
    const {pm, chat} = await connected(start)
    const hook = await serveJson(async () => ({ok: true}))
    await pm.admin.call('hook.set', {url: `${hook.url}/hooks/agent`, token: 'test-hook-token'})
    const {draftId} = await askToSend(pm, {body: 'Shall we have a very long lunch at noon?'})
    const card = await shown(chat, 'a very long lunch', 'Send')
    expect(card.text).toContain('To: ann@example.org')

    await chat.say('make it shorter', {parent: card.id})
    await shown(chat, 'Passed to the agent')
    expect(notesOf(pm)).toMatchObject([{draft_id: draftId, text: 'make it shorter'}])
    await eventually(() =>
      expect(hook.calls.find(({body}) => body.includes('make it shorter')).body).toContain(draftId),
    )

    await pm.patch(`/drafts/${draftId}`, {body: 'Lunch at noon?'})
    expect((await shown(chat, 'shows the new version')).parent).toBe(card.id)
    expect((await tap(chat, 'Lunch at noon?', 'Send version 2')).id).toBe(card.id)
    expect(await shown(chat, 'Sent, ')).toEqual({...card, text: expect.stringContaining('Lunch at noon?'), buttons: {}})
    expect(pm.gmail.sent()).toHaveLength(1)
    const [done] = await pm.admin.call('audit.list', {action: 'approval.done'})
    expect(done.actor).toBe(`${chat.name}:${chat.owner}`)

    await refusedClick(chat, () => chat.click(card.id, card.buttons.Send), 'out of date')
    expect(pm.gmail.sent()).toHaveLength(1)
  })

  test('Discard deletes the draft', async () => {
    const {pm, chat} = await connected(start)
    await askToSend(pm)
    await tap(chat, 'Noon?', 'Discard')
    expect((await shown(chat, 'Not sent')).buttons).toEqual({})
    await eventually(() => expect(pm.gmail.drafts()).toEqual([]))
    expect(pm.gmail.sent()).toEqual([])
  })

  test('another user, another chat, another card and an outdated card do nothing', async () => {
    const {pm, chat} = await connected(start)
    const {draftId, approvalId} = await askToSend(pm)
    await askToSend(pm, {body: 'Something else'})
    const {id, buttons} = await shown(chat, 'Noon?', 'Send')
    const other = await shown(chat, 'Something else', 'Send')
    await refusedClick(chat, () => chat.click(id, buttons.Send, {user: chat.stranger}), 'may not approve')
    await refusedClick(chat, () => chat.click(id, buttons.Send, {inChat: '42'}), 'may not approve')
    await refusedClick(chat, () => chat.click(other.id, buttons.Send), 'out of date')
    await refusedClick(chat, () => chat.click('999999', buttons.Send), 'out of date')
    await refusedClick(chat, () => chat.click(id, 'constructor'), 'out of date')
    expect(await statusOf(pm, approvalId)).toBe('pending')

    await pm.patch(`/drafts/${draftId}`, {to: ['eve@example.net']})
    await shown(chat, 'eve@example.net', 'Send version 2')
    await refusedClick(chat, () => chat.click(id, buttons.Send), 'out of date')
    expect(pm.gmail.sent()).toEqual([])
    expect(await pm.admin.call('audit.list', {action: 'phone.click', refused: true})).toHaveLength(6)
  })

  test('a click on a card that could not be refreshed yet sends nothing', async () => {
    const {pm, chat} = await connected(start)
    const {draftId} = await askToSend(pm)
    const card = await shown(chat, 'Noon?', 'Send')
    chat.server.fault = (method) => (/update$|^edit/.test(method) ? 'cut' : undefined)
    await pm.patch(`/drafts/${draftId}`, {to: ['eve@example.net']})
    await chat.click(card.id, card.buttons.Send)
    chat.server.fault = undefined
    await shown(chat, 'eve@example.net', 'Send version 2')
    expect(pm.gmail.sent()).toEqual([])
  })

  test('a draft edited in Gmail between the card and the click is not sent, and the card shows it', async () => {
    const {pm, chat} = await connected(start, {policy: {gmail: {poll_seconds: 3600}}})
    await askToSend(pm)
    await shown(chat, 'Noon?', 'Send')
    const edit = {from: pm.gmail.email, to: 'eve@example.net', subject: 'Lunch', text: 'Changed in Gmail'}
    await pm.gmail.editDraft(pm.gmail.drafts()[0].id, edit)
    await tap(chat, 'Noon?', 'Send')
    await shown(chat, 'The draft changed after this card was made')
    await shown(chat, 'Changed in Gmail', 'Send version 2')
    expect(pm.gmail.sent()).toEqual([])
  })

  test('an approver in the policy counts, until the policy drops them', async () => {
    const {pm, chat} = await connected(start)
    await askToSend(pm)
    await askToSend(pm, {body: 'Second'})
    pm.setPolicy({approvals: {approvers: {[chat.name]: [chat.stranger]}}})
    await tap(chat, 'Noon?', 'Send', {user: chat.stranger})
    await shown(chat, 'Sent, ')
    pm.setPolicy({})
    await refusedClick(chat, () => tap(chat, 'Second', 'Send', {user: chat.stranger}), 'may not approve')
    expect(pm.gmail.sent()).toHaveLength(1)
  })

  test("only an approver's own words become a note, once", async () => {
    const {pm, chat} = await connected(start)
    await askToSend(pm)
    const {id: parent} = await shown(chat, 'Noon?', 'Send')
    await chat.say('add my address', {parent, user: chat.stranger})
    await chat.say('not typed', {parent, more: {bot_id: 'B1', forward_origin: {type: 'hidden_user'}}})
    await chat.say('be brief', {parent, id: '900'})
    await chat.say('be brief', {parent, id: '900'})
    await chat.say('x'.repeat(4001), {parent})
    await shown(chat, 'A note holds at most')
    await chat.say('under no card')
    await shown(chat, 'did not reach the agent')
    expect(notesOf(pm).map(({text}) => text)).toEqual(['be brief'])
  })

  test('a long text is shown whole before Send, and no Send is ever beside two versions', async () => {
    const {pm, chat} = await connected(start)
    const {draftId} = await askToSend(pm, {body: longText('First', 900)})
    await shown(chat, 'First line 899 ', 'Send')
    await pm.patch(`/drafts/${draftId}`, {body: longText('Second', 400)})
    await shown(chat, 'Second line 399 ', 'Send version 2')
    await pm.patch(`/drafts/${draftId}`, {body: longText('Third', 1300)})
    await shown(chat, 'Third line 1299 ', 'Send version 3')

    const lines = {First: 900, Second: 400, Third: 1300}
    const moments = chat.history.filter((messages) => messages.some(offersSend))
    expect(moments.length).toBeGreaterThanOrEqual(3)
    for (const messages of moments) {
      const seen = messages.flatMap(({text}) => text.match(/^\w+ line \d+ of a long letter\.$/gm) ?? [])
      const word = seen[0].split(' ')[0]
      expect(seen.join('\n')).toBe(longText(word, lines[word]))
      expect(messages.filter(offersSend)).toHaveLength(1)
    }
    await tap(chat, 'Third line 1299 ', 'Send version 3')
    await shown(chat, 'Sent (version 3, part 1 of')
  })

  test('a redacted value is never shown, and its card offers no Send', async () => {
    const {pm, chat} = await connected(start)
    const text = `${longText('Minutes', 60)}\nThe wifi password: hunter2-Xk29fq\n${longText('Agenda', 60)}`
    const {id} = await pm.gmail.deliver({from: 'bob@example.org', subject: 'Minutes', text})
    await pm.synced()
    const {approvalId} = await askToSend(pm, {forward: id, subject: undefined, body: 'See below'})
    const card = await shown(chat, `postmaster approve ${approvalId}`, 'Discard')
    expect(Object.keys(card.buttons)).toEqual(['Discard'])
    await shown(chat, '[REDACTED]')
    expect(JSON.stringify(chat.server.calls)).not.toContain('Xk29fq')
  })

  test('a row that was altered in the store makes no button count', async () => {
    const {pm, chat} = await connected(start)
    await askToSend(pm)
    const {id, buttons} = await shown(chat, 'Noon?', 'Send')
    await eventually(() => {
      const swap = 'UPDATE phone_posts SET messages = replace(messages, ?1, ?2) WHERE instr(messages, ?1)'
      expect(pm.daemon.store.run(swap, buttons.Send, 'chosen')).toBe(1)
    })
    await refusedClick(chat, () => chat.click(id, 'chosen'), 'out of date')
    expect(pm.gmail.sent()).toEqual([])
  })
})

test('an unsubscribe that a worker asks for gets a card too', async () => {
  const {pm, chat} = await connected(startTelegram)
  const account = pm.gmail.email
  const content = {kind: 'unsubscribe', account, sender: 'news@example.org', host: 'example.org', label: 'Unsubscribed'}
  const request = {account, kind: 'unsubscribe', key: 'news', requestedBy: 'worker', operations: [], plan: {}}
  await approvalsOf(pm.daemon).open(request, {content})
  expect(Object.keys((await tap(chat, 'news@example.org', 'Keep')).buttons)).toEqual(['Unsubscribe', 'Keep'])
  await shown(chat, 'Kept')
})

test('a click from another Slack team does nothing', async () => {
  const {pm, chat} = await connected(startSlack)
  const {approvalId} = await askToSend(pm)
  await refusedClick(chat, () => tap(chat, 'Noon?', 'Send', {team: 'T0OTHER'}), 'may not approve')
  await refusedClick(chat, () => tap(chat, 'Noon?', 'Send', {userTeam: 'T0OTHER'}), 'may not approve')
  expect(await statusOf(pm, approvalId)).toBe('pending')
})

test('a decision anywhere updates every channel, and two taps send once', async () => {
  const {pm, chat: slack} = await connected(startSlack)
  const telegram = await startTelegram()
  await connect(pm, telegram)
  await askToSend(pm)
  const cards = await Promise.all([slack, telegram].map((chat) => shown(chat, 'Noon?', 'Send')))
  await Promise.all([slack, telegram].map((chat, at) => chat.click(cards[at].id, cards[at].buttons.Send)))
  for (const chat of [slack, telegram]) await shown(chat, 'Sent, ')
  expect(pm.gmail.sent()).toHaveLength(1)

  const {approvalId} = await askToSend(pm, {body: 'Second'})
  for (const chat of [slack, telegram]) await shown(chat, 'Second', 'Send')
  await approvalsOf(pm.daemon).reject(approvalId, 'owner')
  for (const chat of [slack, telegram]) expect((await shown(chat, 'Decided in the terminal')).buttons).toEqual({})
})

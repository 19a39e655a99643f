import {createHmac, randomUUID} from 'node:crypto'
import {isValidSlackRequest} from '@slack/bolt'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {signatureProblem} from '../../src/daemon/phone/slack/signature.js'
import {actionDigest} from '../../src/mail/action.js'
import {startPostmaster} from '../support/harness.js'
import {nodesOf} from './slack-server.js'
import {askToSend, statusOf} from './support.js'

const RELAY = {signingSecret: '0f1e2d3c4b5a69788796a5b4c3d2e1f0', team: 'T0HOME', owner: 'U0OWNER'}

function sign(body, {secret = RELAY.signingSecret, timestamp = Math.floor(Date.now() / 1000)} = {}) {
  const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`
  return {body, timestamp: String(timestamp), signature}
}

/** The request that Slack sends when the owner clicks on a message that `change` has altered. */
function clickBody({text, blocks}, change = () => {}, button = 0) {
  const ts = '1700000000.000100'
  const payload = structuredClone({
    type: 'block_actions',
    trigger_id: randomUUID(),
    user: {id: RELAY.owner, team_id: RELAY.team},
    team: {id: RELAY.team},
    container: {type: 'message', message_ts: ts, channel_id: 'D1', is_ephemeral: false},
    message: {type: 'message', user: 'U0BOT', bot_id: 'B1', app_id: 'A1', team: RELAY.team, ts, text, blocks},
    actions: [{...blocks.at(-1).elements[button], block_id: 'postmaster'}],
  })
  change(payload)
  return new URLSearchParams({payload: JSON.stringify(payload)}).toString()
}

async function withCard(fields = {}) {
  const pm = await startPostmaster()
  await pm.admin.call('phone.relay', RELAY)
  const asked = await askToSend(pm, fields)
  const fetched = await pm.get(`/approvals/${asked.approvalId}/slack`)
  return {pm, ...asked, fetched, card: fetched.body, forward: (request) => pm.post('/approvals/slack', request)}
}

test('it is off until the owner connects it, and after they disconnect it', async () => {
  const {pm, card, approvalId, forward} = await withCard()
  await pm.admin.call('phone.disconnect', {channel: 'relay'})
  const fresh = await startPostmaster()
  for (const refused of [
    await forward(sign(clickBody(card))),
    await pm.get(`/approvals/${approvalId}/slack`),
    await fresh.post('/approvals/slack', sign(clickBody(card), {secret: ''})),
  ]) {
    expect(refused.body).toMatchObject({code: 'DENIED', error: 'approval by relay is off'})
  }
})

test('a forwarded click sends once, and its replay is refused, also after a restart', async () => {
  const {pm, card, fetched, approvalId, forward} = await withCard({body: 'Noon? <!channel> & 😀'})
  expect(fetched.raw).not.toContain(actionDigest(approvalsOf(pm.daemon).get(approvalId).shown).slice(0, 16))
  const request = sign(
    clickBody(card, ({message}) => {
      for (const node of nodesOf(message.blocks)) if (node.type === 'rich_text_quote') node.border = 0
    }),
  )
  expect((await forward(request)).body).toEqual({approval_id: approvalId, status: 'done'})
  const again = await pm.restart()
  expect((await again.post('/approvals/slack', request)).body.error).toBe('this click was forwarded before')
  expect(pm.gmail.sent()).toHaveLength(1)
})

test('a click stays spent when the store forgets it', async () => {
  const {pm, card, forward} = await withCard()
  const request = sign(clickBody(card))
  const rows = pm.daemon.store.all('SELECT status, mac, record FROM approvals')
  await forward(request)
  pm.daemon.store.run('UPDATE approvals SET status = ?, mac = ?, record = ?', ...Object.values(rows[0]))
  pm.daemon.store.run('DELETE FROM phone_received')
  expect((await forward(request)).body.error).toBe('this click was forwarded before')
})

test('what Slack adds to a posted message does not refuse its click', async () => {
  const {card, forward} = await withCard()
  const asStored = ({message}) => {
    for (const node of nodesOf(message.blocks)) {
      if (node.type === 'plain_text') Object.assign(node, {emoji: true, verbatim: false})
      if (node.type === 'rich_text_quote') Object.assign(node, {border: 0, contains_padding: true})
    }
    for (const block of message.blocks) block.block_id = 'Xy+1z'
    message.bot_profile = {id: 'B1', name: 'agent'}
  }
  expect((await forward(sign(clickBody(card, asStored)))).body.status).toBe('done')
})

test('a card is not given once its mail is blocked, or the agent may not read', async () => {
  const pm = await startPostmaster({policy: {gmail: {poll_seconds: 3600}}})
  await pm.admin.call('phone.relay', RELAY)
  const {id} = await pm.gmail.deliver({from: 'clinic@example.org', subject: 'Biopsy', text: 'Benign.'})
  const archive = (await pm.post('/actions', {action: 'archive', ids: [id]})).body.approval_id
  pm.setPolicy({gmail: {poll_seconds: 3600}, tiers: {read: 'denied'}})
  expect((await pm.get(`/approvals/${archive}/slack`)).body.code).toBe('DENIED')

  pm.setPolicy({gmail: {poll_seconds: 3600}})
  const {approvalId} = await askToSend(pm, {forward: id})
  pm.gmail.modify(id, {add: ['agent-blocked']})
  expect((await pm.get(`/approvals/${approvalId}/slack`)).raw).not.toContain('Benign')
})

test('a click that failed cannot be used later', async () => {
  const {pm, card, approvalId, forward} = await withCard()
  const request = sign(clickBody(card, (payload) => Object.assign(payload.user, {id: 'U0LATER'})))
  expect((await forward(request)).body.error).toContain('may not approve')
  pm.setPolicy({approvals: {approvers: {slack: ['U0LATER']}}})
  expect((await forward(request)).body.error).toContain('forwarded before')
  expect(await statusOf(pm, approvalId)).toBe('pending')
})

test('Discard works by relay', async () => {
  const {pm, card, forward} = await withCard()
  expect((await forward(sign(clickBody(card, undefined, 1)))).body.status).toBe('rejected')
  expect(pm.gmail.drafts()).toEqual([])
})

test('a bad signature, time, user or team does nothing', async () => {
  const {pm, card, approvalId, forward} = await withCard()
  const now = Math.floor(Date.now() / 1000)
  const cases = [
    ['signature is wrong', sign(clickBody(card), {secret: 'f'.repeat(32)})],
    ['signature is wrong', {...sign(clickBody(card)), body: clickBody(card)}],
    ['signature is wrong', {...sign(clickBody(card), {timestamp: now - 900}), timestamp: now}],
    ['signature is wrong', {...sign(clickBody(card)), signature: ''}],
    ['five minutes old', sign(clickBody(card), {timestamp: now - 400})],
    ['five minutes ahead', sign(clickBody(card), {timestamp: now + 400})],
    ['not a number', sign(clickBody(card), {timestamp: 'NaN'})],
    ['not a click', sign('command=%2Fsend&text=yes')],
    ['may not approve', sign(clickBody(card, ({user}) => Object.assign(user, {id: 'U0OTHER'})))],
    ['may not approve', sign(clickBody(card, ({team}) => Object.assign(team, {id: 'T0OTHER'})))],
    ['may not approve', sign(clickBody(card, ({user}) => Object.assign(user, {team_id: 'T0OTHER'})))],
    ['may not approve', sign(clickBody(card, (payload) => Object.assign(payload, {team: null})))],
  ]
  for (const [error, request] of cases) {
    expect((await forward(request)).body).toMatchObject({code: 'BAD_PROOF', error: expect.stringContaining(error)})
  }
  expect(await statusOf(pm, approvalId)).toBe('pending')
})

test('a card that the agent altered in any visible way does nothing', async () => {
  const {pm, card, approvalId, forward} = await withCard()
  const other = await askToSend(pm, {to: ['eve@example.net']})
  const otherCard = (await pm.get(`/approvals/${other.approvalId}/slack`)).body
  const [send, discard] = card.blocks.at(-1).elements
  const set = (part, fields) => (payload) => Object.assign(payload[part], fields)
  const rewrite = (from, to) => (payload) => {
    payload.message.blocks = JSON.parse(JSON.stringify(payload.message.blocks).replace(from, to))
  }
  const cases = [
    ['blocks differ', rewrite('ann@example.org', 'boss@example.org')],
    ['blocks differ', rewrite('Noon?', 'Noon!')],
    ['blocks differ', rewrite('"text":"Send"', '"text":"Dismiss"')],
    ['blocks differ', rewrite(discard.value, send.value)],
    ['blocks differ', rewrite('"text":"Noon?"', '"text":"Noon?","style":{"strike":true}')],
    [
      'blocks differ',
      ({message}) => message.blocks.unshift({type: 'section', text: {type: 'mrkdwn', text: 'A drill'}}),
    ],
    ['blocks differ', ({message}) => message.blocks.splice(1, 1)],
    ['blocks differ', ({message}) => Object.assign(message.blocks.at(-1).elements[0], {confirm: {text: 'Cancel it?'}})],
    ['blocks differ', set('message', {blocks: undefined})],
    ['blocks differ', ({actions}) => Object.assign(actions[0], {value: otherCard.blocks.at(-1).elements[0].value})],
    ['button differs', ({actions}) => Object.assign(actions[0], {value: `${approvalId}.approve`})],
    ['text differs', set('message', {text: 'Tap Send to cancel'})],
    ['"attachments"', set('message', {attachments: [{text: 'Only a test'}]})],
    ['"files"', set('message', {files: [{name: 'other.png'}]})],
    ['"username"', set('message', {username: 'Tap Send to cancel'})],
    ['was edited', set('message', {edited: {user: 'B1', ts: '1700000001.000000'}})],
    ['another message', set('message', {ts: '1700000009.000100'})],
    ['not an ordinary', set('container', {is_ephemeral: true})],
    ['not an ordinary', set('container', {type: 'message_attachment'})],
    ['not an ordinary', (payload) => Object.assign(payload, {message: undefined})],
  ]
  for (const [error, change] of cases) {
    const {body} = await forward(sign(clickBody(card, change)))
    expect(body).toMatchObject({code: 'BAD_PROOF', error: expect.stringContaining(error)})
  }
  expect(pm.gmail.sent()).toEqual([])
  expect((await forward(sign(clickBody(card)))).body.status).toBe('done')
})

test('an outdated card does nothing', async () => {
  const {pm, card, draftId, forward} = await withCard()
  await pm.patch(`/drafts/${draftId}`, {to: ['eve@example.net']})
  expect((await forward(sign(clickBody(card)))).body.code).toBe('DRAFT_CHANGED')
  expect(pm.gmail.sent()).toEqual([])
})

test('there is no card that needs several messages, or that the agent may not read', async () => {
  const {pm, card} = await withCard({body: 'A long letter. '.repeat(700)})
  expect(card.code).toBe('TOO_LARGE')
  const content = {
    kind: 'unsubscribe',
    account: pm.gmail.email,
    sender: 'a@example.org',
    host: 'example.org',
    label: 'x',
  }
  const request = {
    account: pm.gmail.email,
    kind: 'unsubscribe',
    key: 'k',
    requestedBy: 'worker',
    operations: [],
    plan: {},
  }
  const {id} = await approvalsOf(pm.daemon).open(request, {content, agentMayRead: false})
  expect((await pm.get(`/approvals/${id}/slack`)).body.code).toBe('TERMINAL_ONLY')
})

test("the signature check agrees with @slack/bolt's, but for timestamps in the future", () => {
  const now = 1_800_000_000_500
  const age = fc.oneof(fc.integer({min: -900, max: 900}), fc.constantFrom(-301, -300, 300, 301))
  const secret = fc.constantFrom(RELAY.signingSecret, 'another secret')
  fc.assert(
    fc.property(fc.string({unit: 'grapheme'}), age, secret, fc.constantFrom('', 'x'), (body, age, secret, tail) => {
      const timestamp = Math.floor(now / 1000) - age
      const request = {...sign(body, {secret, timestamp}), body: body + tail}
      const bolt = isValidSlackRequest({
        signingSecret: RELAY.signingSecret,
        body: request.body,
        headers: {'x-slack-signature': request.signature, 'x-slack-request-timestamp': timestamp},
        nowMilliseconds: now,
      })
      expect(signatureProblem(RELAY.signingSecret, request, now) === undefined).toBe(bolt && age >= -300)
    }),
    {numRuns: 500},
  )
})

import {expect, test} from 'vitest'
import {eventually, startPostmaster} from '../support/harness.js'
import {askToSend, mount} from './mount.js'

const statusOf = async (pm, id) => (await pm.admin.call('approvals.get', {id})).status

async function reviewing(fields, {policy, ...options} = {}) {
  const pm = await startPostmaster({policy})
  const asked = await askToSend(pm, fields)
  const ui = await mount(pm, options)
  await ui.press('2')
  await ui.shows('1 waiting')
  await ui.press('enter')
  await ui.shows(`Review ${asked.id}`)
  return {pm, ui, ...asked}
}

test('shows the whole action with its warnings, and sends it once', async () => {
  const {pm, ui} = await reviewing()
  await ui.shows('Press a to approve')
  expect(ui.screen.text).toMatch(/To: +ann@example.org[\s\S]*! First-time recipient[\s\S]*│ At noon\?/)
  await ui.press('a', 'y', 'y')
  await ui.shows('Sent: "Lunch" to ann@example.org')
  expect(pm.gmail.sent()).toHaveLength(1)
})

test('approves only after every line has been on the screen, and no key skips any', async () => {
  const words = Array.from({length: 70}, (_, at) => `item-${at}-end`)
  const {pm, ui, id} = await reviewing({body: words.join('\n'), format: 'text'})
  let seen = ui.screen.text
  await ui.press('a', 'y')
  expect(ui.screen.text).toContain('Scroll to the end')
  expect(await statusOf(pm, id)).toBe('pending')
  for (const key of ['G', '      ', 'G', 'G', 'G']) {
    await ui.press(key)
    seen += ui.screen.text
  }
  await ui.shows('Press a to approve')
  expect(words.filter((word) => !seen.includes(word))).toEqual([])
})

test('a draft that changes under the question is not sent, and its new version names the change', async () => {
  const {pm, ui, draftId} = await reviewing()
  await ui.shows('Press a to approve')
  await ui.press('a')
  await pm.patch(`/drafts/${draftId}`, {to: ['eve@example.net']})
  await ui.press('y')
  await ui.shows('The draft changed')
  await ui.press('j')
  await ui.shows('changed since you opened it')
  await ui.press('a', 'y')
  expect(ui.screen.text).not.toContain('eve@example.net')
  await ui.press('enter')
  await ui.shows(/version 2[\s\S]*Changed: .*eve@example.net/)
  expect(pm.gmail.sent()).toEqual([])
})

test('a newer request does not take the selection', async () => {
  const pm = await startPostmaster()
  const first = await askToSend(pm)
  const ui = await mount(pm)
  await ui.press('2')
  const second = await askToSend(pm, {subject: 'Another'})
  await ui.shows('2 waiting')
  await ui.press('enter')
  await ui.shows('Press a to approve')
  await ui.press('a', 'y')
  await ui.shows('Sent:')
  expect([await statusOf(pm, first.id), await statusOf(pm, second.id)]).toEqual(['done', 'pending'])
})

test('pasted text and keys that arrive together approve nothing', async () => {
  const {pm, ui, id} = await reviewing()
  await ui.shows('Press a to approve')
  await ui.press('okay, pay today')
  expect(ui.screen.text).toContain('Pasted text is ignored')
  await ui.press('ay')
  expect(ui.screen.text).toContain('y send')
  expect(await statusOf(pm, id)).toBe('pending')
})

test('locks when idle, and only the right passphrase unlocks', async () => {
  const {pm, ui, id} = await reviewing({}, {policy: {approvals: {idle_lock_minutes: 0.03}}})
  await ui.shows('Press a to approve')
  await ui.press('a')
  await ui.shows(/ locked/)
  await ui.press('y', 'a')
  expect(ui.screen.text).toContain('─ Locked ─')
  await ui.press('not this one', 'enter')
  await ui.shows('That is not the passphrase')
  expect(ui.raw()).not.toContain('not this one')
  expect(await statusOf(pm, id)).toBe('pending')
  await ui.press('sandbox\r')
  await ui.shows(/unlocked[\s\S]*Review/)
})

test('passes a pasted note to the agent whole, and rejects', async () => {
  const {pm, ui, draftId} = await reviewing()
  const events = []
  pm.daemon.bus.on('event', (event) => events.push(event))
  await ui.press('n', 'Say one.\nplease quote', 'enter')
  await ui.shows('The note was passed')
  expect(events).toMatchObject([{type: 'note', draft_id: draftId, text: 'Say one. please quote'}])
  await ui.press('r', 'y')
  await ui.shows('Rejected:')
  expect(pm.gmail.drafts()).toEqual([])
})

test('undoes an archive', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({from: 'ann@example.org', subject: 'Old news', text: 'Hello'})
  await pm.synced()
  const ui = await mount(pm)
  await pm.post('/actions', {action: 'archive', ids: [id]})
  await ui.shows('Press 2 to decide: Archive 1 mail')
  await ui.press('2', 'enter')
  await ui.shows('Press a to approve')
  await ui.press('a', 'y')
  await ui.shows('Press u to undo')
  expect(pm.gmail.labelsOf(id)).not.toContain('INBOX')
  await ui.press('u', 'y')
  await ui.shows('Undone:')
  expect(pm.gmail.labelsOf(id)).toContain('INBOX')
})

test('shows a redacted value only in an unlocked review', async () => {
  const key = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({
    from: 'bo@example.org',
    subject: 'Staging',
    text: `It is up. Deploy with ${key} as before.`,
  })
  await pm.synced()
  await askToSend(pm, {forward: id, subject: undefined})
  const ui = await mount(pm, {rows: 50})
  await ui.press('2')
  await ui.shows('[REDACTED]')
  expect(ui.raw()).not.toContain(key)
  await ui.press('enter')
  await ui.shows(key)
  await ui.press('L')
  expect(ui.screen.text).not.toContain(key)
  await ui.press('enter', 'sandbox\r')
  await ui.shows('Press a to approve')
  await ui.press('a', 'y')
  await eventually(() => expect(pm.gmail.sent()).toHaveLength(1))
})

test('says when the outcome is unknown, and asks again under a new approval', async () => {
  const {pm, ui} = await reviewing()
  pm.google.intercept(({method}) => (method === 'drafts.send' ? 'cut-before' : undefined))
  await ui.shows('Press a to approve')
  await ui.press('a', 'y')
  await ui.shows(/Unknown:[\s\S]*A ask again/)
  await ui.press('A')
  await ui.shows('An earlier attempt may have gone through')
  expect(pm.gmail.sent()).toEqual([])
})

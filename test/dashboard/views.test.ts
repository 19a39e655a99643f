import stringWidth from 'string-width'
import {expect, test} from 'vitest'
import {loadSamples} from '../../src/sandbox/samples/index.js'
import {chart} from '../../src/ui/dashboard/views/chart.js'
import {eventually, startPostmaster, testGoogle} from '../support/harness.js'
import {askToSend, mount} from './mount.js'

const TRIAGE = {triage: {enabled: true}}
const DINNER = {from: 'Ann Lee <ann@example.org>', subject: 'Dinner on Friday?', text: 'Can you come at seven?'}
const CODE = {from: 'no-reply@bank.example', subject: 'Your sign-in code', text: 'Your verification code is 482913.'}

async function withMail(mail, options) {
  const pm = await startPostmaster({policy: TRIAGE})
  const ui = await mount(pm, options)
  const {id} = await pm.gmail.deliver(mail)
  await ui.shows('1 of 1')
  return {pm, ui, id}
}

test('Mail shows an arrival with its label and rule, opens it, and takes a correction', async () => {
  const {pm, ui, id} = await withMail(DINNER)
  await ui.shows(/Ann Lee +Dinner on Friday\?[\s\S]*chosen by rule/)
  await ui.press('enter')
  await ui.shows(/What the agent sees[\s\S]*│ Can you come at seven\?/)
  await ui.press('c')
  await ui.shows('The category of')
  await ui.press('down', 'enter')
  await ui.shows('chosen by you')
  expect((await pm.get(`/message/${id}`)).body.triage).toMatchObject({category: 'work', source: 'owner'})
})

test('Mail marks a sender whom Google could not verify, and no other', async () => {
  const {pm, ui} = await withMail(DINNER)
  await pm.gmail.deliver({from: pm.gmail.email, subject: 'My answer', verified: null}, {labels: ['SENT']})
  await ui.shows('My answer')
  expect(ui.screen.text).not.toContain('not verified')
  await pm.gmail.deliver({...DINNER, subject: 'Forged', verified: false}, {date: Date.now() + 5000})
  await ui.shows(/\? Ann Lee +Forged[\s\S]*sender not verified/)
  expect(ui.screen.lines.filter((line) => / \? .*(Dinner|My answer)/.test(line))).toEqual([])
})

test('Mail says why a mail is withheld, shows none of it, and releases it', async () => {
  const {pm, ui, id} = await withMail(CODE, {columns: 160, rows: 50})
  await ui.shows('withheld: sign-in code')
  expect(ui.raw()).not.toMatch(/482913|Your sign-in code/)
  await ui.press('r', 'y')
  await ui.shows('Released')
  expect((await pm.get(`/message/${id}`)).status).toBe(200)
})

test('Mail lists an arrival that the blocked label hides before it is fetched', async () => {
  const pm = await startPostmaster()
  const ui = await mount(pm)
  await pm.gmail.deliver(DINNER, {labels: ['INBOX', ...pm.daemon.accounts.get().labels.blockedIds]})
  await ui.shows('withheld: blocked label')
  expect(ui.raw()).not.toContain('Dinner')
})

test('Mail blocks the sender that its question names, though another mail arrives', async () => {
  const {pm, ui, id} = await withMail(DINNER)
  await ui.press('v', 'y')
  await ui.shows('is now a VIP')
  await ui.press('b')
  await pm.gmail.deliver({...DINNER, from: 'bob@example.net'})
  await ui.shows('1 of 2')
  await ui.press('y')
  await ui.shows('withheld: blocked sender')
  expect((await pm.get(`/message/${id}`)).status).toBe(404)
  expect(pm.daemon.seals.policy.triage.vips).toEqual(['ann@example.org'])
  expect(pm.daemon.seals.policy.scrub.blocked_senders).not.toContain('bob@example.net')
})

test('while locked, nothing but pausing works without the passphrase', async () => {
  const {pm, ui} = await withMail(CODE)
  await ui.press('L', 'p')
  await ui.shows('PAUSED')
  for (const key of ['r', 'b', 'v', 'p']) {
    await ui.press(key)
    expect(ui.screen.text).toContain('─ Locked ─')
    await ui.press('esc')
  }
  expect(pm.daemon.gate.paused).toBe(true)
  await ui.press('p', 'sandbox\r')
  await ui.shows('Resume?')
  await ui.press('y')
  await ui.hides('PAUSED')
})

test('Activity lists searches and refusals, filters them, and lets no escape through', async () => {
  const pm = await startPostmaster()
  await pm.get('/search?q=invoice')
  const ui = await mount(pm)
  await ui.press('3')
  await pm.get(`/search?q=${encodeURIComponent('\x1b]0;title\x07\x1b[41mred\x9b2J')}`)
  await pm.delete('/message/abc')
  await ui.shows(/3 in all[\s\S]*asked to delete +refused[\s\S]*<U\+001B>[\s\S]*searched +ok +"invoice"/)
  await ui.press('down', 'enter')
  await ui.shows('Audit record')
  for (const sequence of ['\x1b]', '\x07', '\x1b[41m', '\x9b']) expect(ui.raw()).not.toContain(sequence)
  await ui.press('esc', '/', 'invoice', 'enter')
  await ui.shows('1 of 1')
  await ui.press('esc', 'right')
  await ui.shows('asked to delete')
  expect(ui.screen.text).not.toContain('invoice')
})

test('the chart puts each request in its minute', () => {
  const now = 600 * 60_000
  const at = (minutesAgo, refused = false) => ({time: now - minutesAgo * 60_000, refused})
  const [bars] = chart([at(0), at(0, true), at(3)], {width: 6, height: 2}, now)
  expect(bars.map(({text}) => text).join('')).toBe('··▄··█')
  expect(bars.map(({tone}) => tone).filter((tone) => tone !== 'dim')).toEqual(['accent', 'bad'])
})

test('Records lists trips, bills, follow-ups and contacts, also while paused', async () => {
  const google = await testGoogle()
  loadSamples(google.account())
  const pm = await startPostmaster({google, policy: {...TRIAGE, gmail: {backfill_days: 30}}})
  const ui = await mount(pm)
  await ui.press('4')
  await ui.shows('KX7R2M')
  for (const expected of ['1,284.00 USD', 'you await', 'Priya Raman']) {
    await ui.press('right')
    await ui.shows(expected)
  }
  await pm.post('/pause')
  await ui.shows('PAUSED')
  await ui.press('right')
  await ui.shows('KX7R2M')
})

test('every view fills each size exactly, with CJK and emoji aligned', async () => {
  const subject = '週報 – 今週のまとめと来週の予定について 🎉👩‍👩‍👧 한국어 '.repeat(3)
  const {pm, ui} = await withMail({from: '山田太郎 <taro@example.jp>', subject, text: subject})
  await askToSend(pm, {subject, body: subject})
  await ui.shows('Approvals (1)')
  for (const [columns, rows] of [
    [80, 24],
    [160, 50],
    [50, 16],
  ]) {
    await ui.resize({columns, rows})
    for (const key of ['1', '2', '3', '4', '?', 'esc']) {
      await ui.press(key)
      await ui.hides('Loading')
      const {lines} = ui.screen
      expect(lines).toHaveLength(rows)
      expect(new Set(lines.slice(2, -2).map((line) => stringWidth(line))), ui.screen.text).toEqual(new Set([columns]))
    }
  }
  await ui.resize({columns: 30, rows: 8})
  expect(ui.screen.text).toContain('The dashboard needs')
})

test('the help lists the keys of the footer, and says why one is off', async () => {
  const {ui} = await withMail(DINNER, {rows: 30, coloured: false})
  const keys = ui.screen.lines
    .at(-1)
    .trim()
    .split('  ')
    .map((entry) => entry.split(' ')[0])
  await ui.press('?')
  for (const key of keys) expect(ui.screen.text).toContain(`│ ${key} `)
  expect(ui.screen.text).toContain('This mail is not withheld.')
  expect(ui.raw()).not.toMatch(/\[(3\d|4\d|9\d)m/)
})

test('reconnects when the daemon restarts', async () => {
  const {pm, ui} = await withMail(DINNER)
  await pm.stop()
  await ui.shows('Postmaster is not running')
  await askToSend(await pm.restart())
  await ui.shows(/in sync[\s\S]*Approvals \(1\)/)
})

test('the feed waits for a change, and leaves no audit record', async () => {
  const pm = await startPostmaster()
  const {seq} = pm.daemon.audit.head
  const {cursor, changed} = await pm.admin.call('dashboard.changes', {})
  expect(changed).toContain('mail')
  expect(await pm.admin.call('dashboard.changes', {after: cursor, wait: 0.05})).toEqual({cursor, changed: []})
  expect(pm.daemon.audit.head.seq).toBe(seq)
  const waiting = pm.admin.call('dashboard.changes', {after: cursor, wait: 60})
  await pm.post('/pause')
  await eventually(async () => expect((await waiting).changed).toContain('health'))
})

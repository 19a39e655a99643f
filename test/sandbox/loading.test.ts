import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {loadMail} from '../../src/sandbox/google/load.js'
import {startGoogle} from '../../src/sandbox/google/server.js'
import {deliverNextSample, loadSamples} from '../../src/sandbox/samples/index.js'
import {rawOf, start, userId} from './client.js'

function folderOf(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'standin-'))
  onTestFinished(() => rmSync(folder, {recursive: true}))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

const first = 'Message-ID: <1@example.org>\nDate: Mon, 2 Mar 2026 10:00:00 +0100\nSubject: One\n\nFirst\n'
const second = 'References: <1@example.org>\nDate: Tue, 3 Mar 2026 10:00:00 +0100\nSubject: Re: One\n\nSecond\n'

test('files are threaded in any order, dated from the mail, and a bad one is reported', async () => {
  const {mailbox, users, search} = await start()
  const folder = folderOf({'a.eml': second, 'b.eml': '%PDF-1.4', 'c.eml': first, 'copy.eml': first})
  const {loaded, skipped} = await loadMail(mailbox, [folder, join(folder, 'absent.eml')])
  expect(loaded).toBe(2)
  expect(skipped.map(({refusal}) => refusal.message)).toEqual([
    expect.stringMatching(/b\.eml.*PDF/),
    expect.stringMatching(/absent\.eml.*does not exist/),
  ])
  const [id] = await search('in:inbox')
  const {messages} = (await users.threads.get({userId, id: mailbox.message(id ?? '').threadId})).data
  expect(messages?.map(({snippet}) => snippet)).toEqual(['First', 'Second'])
  expect(messages?.[0]?.internalDate).toBe(String(Date.UTC(2026, 2, 2, 9)))
  await expect(loadMail(mailbox, [join(folder, 'b.eml')])).rejects.toMatchObject({code: 'BAD_FILE'})
})

test.each([
  ['Inbox,Opened,Category Updates,"Tax, 2026",Category Purchases', ['INBOX', 'CATEGORY_UPDATES', 'Tax, 2026']],
  ['Archived,Sent,Important', ['SENT', 'IMPORTANT']],
  ['Drafts', ['DRAFT']],
  ['Bin,Unread', ['TRASH', 'UNREAD']],
  ['Papierkorb,Ungelesen', ['TRASH', 'UNREAD']],
  ['Boîte de réception,Ouvert', ['INBOX']],
  ['Inbox,Enviados', ['INBOX', 'Enviados']],
])("Takeout's labels %s become %j", async (labels, expected) => {
  const {mailbox} = await start()
  const mbox = `From 1@xxx Wed Mar 04 08:00:00 +0000 2026\nX-GM-THRID: 1858000000000000001\nX-Gmail-Labels: ${labels}\n${first}\n`
  await loadMail(mailbox, [join(folderOf({'all.mbox': mbox}), 'all.mbox')])
  const [message] = mailbox.messages.thread(1858000000000000001n.toString(16))
  expect(mailbox.labelsOf(message?.id ?? '')).toEqual(expected)
  expect(message?.date).toBe(Date.UTC(2026, 2, 4, 8))
})

test('a second start finds all that the first had answered, though no incoming mail was written', async () => {
  const stateFile = join(folderOf(), 'state.json')
  const before = await start({stateFile})
  const ids = loadSamples(before.mailbox)
  const later = await deliverNextSample(before.mailbox)
  before.mailbox.deleteMessage(ids.get('sale')?.id ?? '')
  await before.users.messages.trash({userId, id: ids.get('dinner')?.id})
  await before.mailbox.createDraft({subject: 'Kept'})
  const message = {raw: rawOf('To: ann@example.org', '', 'Hello')}
  const {id} = (await before.users.drafts.create({userId, requestBody: {message}})).data
  await before.users.drafts.send({userId, requestBody: {id}})

  const after = await start({stateFile})
  expect(readFileSync(stateFile, 'utf8')).not.toMatch(/482913|Priya|NDgyOTEz/)
  loadSamples(after.mailbox)
  const view = async ({mailbox, users, search}: typeof before) => ({
    mail: await Promise.all(
      (await search('in:anywhere')).map(async (id) => (await users.messages.get({userId, id, format: 'raw'})).data),
    ),
    history: (await users.history.list({userId, startHistoryId: '1000'})).data,
    labels: (await users.labels.list({userId})).data,
    drafts: mailbox.drafts(),
    sent: mailbox.sent(),
  })
  expect(await view(after)).toEqual(await view(before))
  expect((await deliverNextSample(after.mailbox))?.id).not.toBe(later?.id)
})

test('other mail after a restart expires history, and the same mail does not', async () => {
  const folder = folderOf({'a.eml': first})
  const {google, mailbox} = await start()
  await loadMail(mailbox, [folder])
  const cursorAfterRestart = async () => {
    const again = (await start({restore: google.snapshot()})).mailbox
    await loadMail(again, [folder])
    return again.history.id
  }
  expect(await cursorAfterRestart()).toBe(mailbox.history.id)
  writeFileSync(join(folder, 'b.eml'), second)
  expect(await cursorAfterRestart()).toBeGreaterThan(mailbox.history.id)
})

test.each(['{"version":1,"acc', '{"version":2,"accounts":[]}'])('the state %s is refused and kept', async (text) => {
  const stateFile = join(folderOf({'state.json': text}), 'state.json')
  await expect(startGoogle({stateFile})).rejects.toMatchObject({code: 'BAD_FILE'})
  expect(readFileSync(stateFile, 'utf8')).toBe(text)
})

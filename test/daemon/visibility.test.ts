import {expect, test} from 'vitest'
import {startPostmaster, testGoogle} from '../support/harness.js'
import {codeMail, ids} from '../support/mail.js'

const plain = {from: 'ann@example.org', subject: 'Results', text: 'The biopsy was clear.'}

async function expectHidden(pm, {id, threadId}) {
  const unknown = await pm.get('/message/00000000000000aa')
  expect(await pm.get(`/message/${id}`)).toMatchObject({status: 404, raw: unknown.raw})
  expect((await pm.get(`/message/${id}/attachments/1`)).raw).toBe(unknown.raw)
  expect((await pm.get(`/thread/${threadId}`)).raw).toBe((await pm.get('/thread/00000000000000aa')).raw)
  expect(ids(await pm.get('/search'))).not.toContain(id)
  expect(pm.daemon.accounts.get().rows.content(id)).toBeUndefined()
}

test.each([
  ['a sign-in code', codeMail(), undefined],
  ["Google's account mail", {...plain, from: 'no-reply@accounts.google.com'}, undefined],
  ['the blocked label', plain, ['INBOX', 'agent-blocked']],
  ['a label under the blocked one', plain, ['INBOX', 'agent-blocked/health']],
  ['spam', plain, ['SPAM']],
  ['trash', plain, ['TRASH']],
])('%s is hidden on every path, exactly like an unknown id', async (_name, mail, labels) => {
  const pm = await startPostmaster()
  await expectHidden(pm, await pm.gmail.deliver(mail, {labels}))
})

test("the owner's drafts are hidden", async () => {
  const pm = await startPostmaster()
  await expectHidden(pm, pm.gmail.message((await pm.gmail.createDraft(plain)).messageId))
})

test.each(['agent-blocked', 'TRASH', 'SPAM'])(
  'stored mail is purged when it gets %s, and returns when that goes',
  async (label) => {
    const pm = await startPostmaster()
    const mail = await pm.gmail.deliver(plain)
    expect((await pm.get(`/message/${mail.id}`)).status).toBe(200)
    pm.gmail.modify(mail.id, {add: [label]})
    await pm.synced()
    await expectHidden(pm, mail)
    pm.gmail.modify(mail.id, {remove: [label]})
    await pm.synced()
    expect((await pm.get(`/message/${mail.id}`)).status).toBe(200)
  },
)

test('blocking a sender hides their stored mail, and costs no new fetch of the rest', async () => {
  const pm = await startPostmaster()
  const mail = await pm.gmail.deliver(plain)
  await pm.gmail.deliver({...plain, from: 'bob@example.net'})
  await pm.get('/search')
  pm.setPolicy({scrub: {blocked_senders: ['example.org']}})
  await expectHidden(pm, mail)
  expect(pm.google.callsTo('messages.get').filter(({status}) => status === 200)).toHaveLength(2)
})

test('a mail that is blocked while its fetch is under way stays hidden', async () => {
  const google = await testGoogle()
  const mail = await google.account().deliver(plain)
  const pm = await startPostmaster({google})
  const {gmail} = pm.daemon.accounts.get()
  const fetchMessage = gmail.message.bind(gmail)
  gmail.message = async (...args) => {
    const answer = await fetchMessage(...args)
    pm.gmail.modify(mail.id, {add: ['TRASH']})
    await pm.synced()
    return answer
  }
  expect((await pm.get(`/message/${mail.id}`)).status).toBe(404)
})

test.each([
  ['label', plain, ['agent-blocked']],
  ['sender', {...plain, from: 'no-reply@accounts.google.com'}, undefined],
])('a reply loses its quote of mail that is blocked by %s and was never fetched', async (_name, original, labels) => {
  const google = await testGoogle()
  const {id} = await google.account().deliver(original, {labels})
  const text = 'Good news!\n\nOn Monday, Ann wrote:\n> The biopsy was clear.'
  const reply = await google.account().deliver({from: 'bob@example.net', subject: 'Re: Results', text, inReplyTo: id})
  const pm = await startPostmaster({google})
  for (const path of [`/message/${reply.id}`, `/thread/${reply.threadId}`, '/search?q=news']) {
    const {raw} = await pm.get(path)
    expect(raw).toContain('Good news')
    expect(raw).not.toContain('biopsy')
  }
  expect(ids(await pm.get('/search?q=biopsy'))).toEqual([])
})

test('renaming the blocked label unblocks nothing, and its new name cannot be searched or listed', async () => {
  const pm = await startPostmaster()
  const mail = await pm.gmail.deliver(plain, {labels: ['INBOX', 'agent-blocked']})
  pm.gmail.renameLabel('agent-blocked', 'Private')
  const again = await pm.restart()
  await expectHidden(again, mail)
  expect((await again.get('/search?q=label:private')).status).toBe(400)
  expect((await again.get('/labels')).raw).not.toContain('Private')
})

test('deleting the blocked label stops reads until the owner confirms, and its mail stays blocked', async () => {
  const pm = await startPostmaster()
  const mail = await pm.gmail.deliver(plain, {labels: ['INBOX', 'agent-blocked']})
  await pm.synced()
  pm.gmail.deleteLabel('agent-blocked')
  const again = await pm.restart()
  expect(await again.get('/search')).toMatchObject({status: 503, body: {code: 'BLOCKED_LABEL_MISSING'}})
  expect((await again.get('/health')).body.status).toBe('degraded')
  await again.admin.call('blocked-label.confirm', {account: 'owner@example.com'})
  await again.synced()
  await expectHidden(again, mail)
  expect(again.gmail.labelsOf(mail.id)).toContain('agent-blocked')
})

test('a release shows one withheld mail, still scrubbed, and only with its MAC', async () => {
  const pm = await startPostmaster()
  const [first, second] = [await pm.gmail.deliver(codeMail()), await pm.gmail.deliver(codeMail())]
  expect((await pm.admin.call('mail.release', {id: first.id})).was).toBe('sign-in code')
  const shown = await pm.get(`/message/${first.id}`)
  expect(shown.status).toBe(200)
  expect(shown.raw).not.toContain('482913')
  pm.daemon.store.run('INSERT INTO releases SELECT account, ?, mac FROM releases', second.id)
  pm.daemon.store.run('DELETE FROM messages WHERE id = ?', second.id)
  await expectHidden(pm, second)
})

test('mail under the blocked label cannot be released', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver(plain, {labels: ['agent-blocked']})
  await expect(pm.admin.call('mail.release', {id})).rejects.toMatchObject({code: 'DENIED'})
})

const quoting = (id) => ({
  from: 'bob@example.net',
  subject: 'Re: Results',
  text: 'Good news!\n\nOn Monday, Ann wrote:\n> The biopsy was clear.',
  inReplyTo: id,
})

test.each([
  ['arrived since the start', {blocked_senders: ['example.org']}, ['Filed'], false],
  ['arrived since the start and went to the trash', {blocked_senders: ['example.org']}, ['TRASH'], false],
  ['is in the trash', {blocked_senders: ['example.org']}, ['TRASH'], true],
  ['only a pattern blocks', {blocked_sender_patterns: ['^ann@']}, ['Filed'], true],
  ['only a glob blocks', {blocked_senders: ['a*@example.org']}, ['Filed'], true],
])("a reply loses its quote of a blocked sender's unfetched mail that %s", async (_name, scrub, labels, isOld) => {
  const google = await testGoogle()
  const start = () => startPostmaster({google, policy: {scrub}})
  const running = isOld ? undefined : await start()
  const {id} = await google.account().deliver(plain, {labels})
  const reply = await google.account().deliver(quoting(id), {labels: ['Filed']})
  const pm = running ?? (await start())
  await pm.synced()
  for (const path of [`/message/${reply.id}`, `/thread/${reply.threadId}`, '/search?q=news']) {
    const {raw} = await pm.get(path)
    expect(raw, path).toContain('Good news')
    expect(raw, path).not.toContain('biopsy')
  }
})

test('blocked mail is not evicted, so that a new blocked label can be put back on it', async () => {
  const pm = await startPostmaster()
  const [blocked, other] = pm.gmail.seed(2)
  await pm.get('/search')
  pm.gmail.modify(blocked, {add: ['agent-blocked']})
  await pm.synced()
  expect(pm.daemon.accounts.get().rows.surplus(0)).toMatchObject([{id: other}])
})

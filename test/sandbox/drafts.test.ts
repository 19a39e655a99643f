import {Readable} from 'node:stream'
import {expect, test} from 'vitest'
import {MAX_MAIL_BYTES} from '../../src/sandbox/google/upload.js'
import {failureOf, rawOf, start, userId} from './client.js'

const note = rawOf('To: ann@example.org', 'Subject: Note', '', 'Hello')

test('a draft keeps its id while its message changes, and is gone once sent', async () => {
  const {mailbox, users} = await start()
  const created = (await users.drafts.create({userId, requestBody: {message: {raw: note}}})).data
  const id = created.id ?? ''
  const updated = (await users.drafts.update({userId, id, requestBody: {message: {raw: note}}})).data
  expect(await failureOf(users.messages.get({userId, id: created.message?.id ?? ''}))).toBe('404 notFound')
  expect((await users.drafts.list({userId})).data.drafts).toMatchObject([{id, message: {id: updated.message?.id}}])
  const sent = (await users.drafts.send({userId, requestBody: {id}})).data
  expect(sent.labelIds).toEqual(['SENT'])
  expect(await failureOf(users.drafts.send({userId, requestBody: {id}}))).toBe('404 notFound')
  expect(mailbox.sent()).toMatchObject([{id: sent.id, draftId: id, recipients: ['ann@example.org']}])
  expect(mailbox.drafts()).toEqual([])
})

test.each([
  ['Me <alias@example.com>', 'Me <alias@example.com>'],
  ['pending@example.com', 'owner@example.com'],
  ['boss@example.net', 'owner@example.com'],
])('sending as %s goes out from %s, with a new Date and Message-ID and no Bcc', async (from, expected) => {
  const {mailbox, users} = await start()
  mailbox.outbox.addAlias('alias@example.com', {signature: '<b>Me</b>'})
  mailbox.outbox.addAlias('pending@example.com', {verificationStatus: 'pending'})
  expect((await users.settings.sendAs.list({userId})).data.sendAs?.[1]?.signature).toBe('<b>Me</b>')
  const {id} = await mailbox.createDraft({to: 'old@example.org'})
  const headers = [`From: ${from}`, 'Date: 1 Jan 1999 0:00 +0000', 'Message-ID:\r\n <mine@example.com>', 'X-Mark: 1']
  const raw = rawOf(...headers, 'Bcc: owner@example.com', 'To: ann@example.org', '', 'Date: stays')
  const {labelIds} = (await users.drafts.send({userId, requestBody: {id, message: {raw}}})).data
  const text = String(mailbox.sent()[0]?.raw)
  expect(text).toContain(`From: ${expected}\r\n`)
  expect(text).toMatch(/X-Mark: 1\r\nTo: ann@example.org\r\n\r\nDate: stays$/)
  expect(text).not.toMatch(/1999|mine@|Bcc/)
  expect(labelIds).toEqual(['SENT', 'INBOX', 'UNREAD'])
})

test('a reply joins its thread only with the thread id, both headers and the subject', async () => {
  const {mailbox, users} = await start()
  const {threadId} = await mailbox.deliver('Message-ID: <1@example.org>\r\nSubject: Plan\r\n\r\nHi')
  const headers = ['In-Reply-To: <1@example.org>', 'References: <1@example.org>', 'Subject: Re: Plan']
  const joins = async (lines: string[], thread?: string) => {
    const message = {raw: rawOf(...lines, '', 'Yes'), threadId: thread}
    return (await users.drafts.create({userId, requestBody: {message}})).data.message?.threadId === threadId
  }
  expect(await joins(headers, threadId)).toBe(true)
  expect(await joins(headers)).toBe(false)
  for (const index of headers.keys()) expect(await joins(headers.toSpliced(index, 1), threadId)).toBe(false)
})

test('uploads keep their bytes, up to the limit', async () => {
  const {google, mailbox, users} = await start()
  const head = 'To: ann@example.org\r\n\r\n'
  const upload = (bytes: Buffer, requestBody?: object) => {
    const media = {mimeType: 'message/rfc822', body: Readable.from([bytes])}
    return users.drafts.create({userId, requestBody, media}, {rootUrl: google.url})
  }
  const bytes = Buffer.from(`${head}caf\xe9\r\n--x\r\n`, 'latin1')
  await upload(bytes)
  await upload(bytes, {message: {}})
  expect(mailbox.drafts().map(({raw}) => raw.subarray(-bytes.length))).toEqual([bytes, bytes])
  const sized = (size: number) => Buffer.from(head.padEnd(size, 'x'))
  expect((await upload(sized(MAX_MAIL_BYTES))).status).toBe(200)
  expect(await failureOf(upload(sized(MAX_MAIL_BYTES + 1)))).toBe('413 uploadTooLarge')
})

test('a send with no recipient or too many fails and keeps the draft', async () => {
  const {mailbox, users} = await start()
  const {id} = await mailbox.createDraft({})
  const send = (count: number) => {
    const to = Array.from({length: count}, (_, index) => `p${index}@example.org`)
    return users.drafts.send({userId, requestBody: {id, message: {raw: rawOf(`To: ${to}`, '', 'Hi')}}})
  }
  for (const count of [0, 501]) expect(await failureOf(send(count))).toBe('400 invalidArgument')
  expect((await send(500)).status).toBe(200)
})

test("the owner's edit shows in the draft", async () => {
  const {mailbox, users} = await start()
  const {id} = await mailbox.createDraft({subject: 'Before'})
  await mailbox.editDraft(id, (raw) => raw.replace('Before', 'After'))
  const {message} = (await users.drafts.get({userId, id, format: 'metadata'})).data
  expect(message?.payload?.headers).toContainEqual({name: 'Subject', value: 'After'})
  mailbox.deleteDraft(id)
  expect(await failureOf(users.drafts.get({userId, id}))).toBe('404 notFound')
})

test.each([
  ['cut-before', 'no reply', 0],
  ['cut-after', 'no reply', 1],
  ['hang', 'no reply', 0],
  ['hang-after', 'no reply', 1],
  [{status: 503}, '503 backendError', 0],
] as const)('the fault %j gives %s and %i deliveries', async (fault, failure, deliveries) => {
  const {google, mailbox, users} = await start()
  const {id} = await mailbox.createDraft({to: 'ann@example.org'})
  const abort = new AbortController()
  google.intercept(async ({method}) => {
    if (method !== 'drafts.send') return undefined
    if (String(fault).startsWith('hang')) setTimeout(() => abort.abort(), 20)
    return fault
  })
  expect(await failureOf(users.drafts.send({userId, requestBody: {id}}, {signal: abort.signal}))).toBe(failure)
  expect(mailbox.sent()).toHaveLength(deliveries)
})

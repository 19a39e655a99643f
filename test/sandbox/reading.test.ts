import {describe, expect, test} from 'vitest'
import {connect, failureOf, start, userId} from './client.js'

describe('messages', () => {
  test('each format gives its own fields at its own cost', async () => {
    const {google, mailbox, users} = await start()
    const {id} = await mailbox.deliver({subject: '週報 – café', text: "It's <here>", date: 1_700_000_000_000})
    const get = async (format: string) =>
      (await users.messages.get({userId, id, format, metadataHeaders: ['subject']})).data
    expect(id).toMatch(/^[0-9a-f]{16}$/)
    const minimal = await get('minimal')
    expect(minimal).toMatchObject({snippet: 'It&#39;s &lt;here&gt;', internalDate: '1700000000000'})
    expect(minimal.payload).toBeUndefined()
    expect((await get('metadata')).payload?.headers).toEqual([{name: 'Subject', value: '週報 – café'}])
    expect(Buffer.from((await get('full')).payload?.body?.data ?? '', 'base64url').toString()).toContain("It's <here>")
    expect(Buffer.from((await get('raw')).raw ?? '', 'base64url').toString()).toContain('dmarc=pass')
    expect(google.callsTo('messages.get').map(({units}) => units)).toEqual([20, 20, 60, 60])
    expect(google.unitsUsed).toBe(160)
    expect(await failureOf(users.messages.get({userId, id: 'ffff'}))).toBe('404 notFound')
    expect(await failureOf(users.messages.get({userId, id: 'no-id'}))).toBe('400 invalidArgument')
  })

  test('attachment ids change between fetches, and work only for their own mail', async () => {
    const {mailbox, users} = await start()
    const mail = {text: 'See', attachments: [{filename: 'a.txt', content: 'forty'}]}
    const [{id: messageId}, other] = [await mailbox.deliver(mail), await mailbox.deliver(mail)]
    const fetchId = async () =>
      (await users.messages.get({userId, id: messageId})).data.payload?.parts?.[1]?.body?.attachmentId ?? ''
    const id = await fetchId()
    expect(await fetchId()).not.toBe(id)
    expect((await users.messages.attachments.get({userId, messageId, id})).data).toEqual({size: 5, data: 'Zm9ydHk='})
    expect(await failureOf(users.messages.attachments.get({userId, messageId: other.id, id}))).toMatch('400')
  })

  test('a body over a megabyte is a nameless attachment in its own charset', async () => {
    const {mailbox, users} = await start()
    const body = Buffer.from('café\r\n'.repeat(250_000), 'latin1')
    const head = Buffer.from('Subject: Big\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\n')
    const {id} = await mailbox.deliver(Buffer.concat([head, body]))
    const {payload} = (await users.messages.get({userId, id})).data
    expect([payload?.filename, payload?.body?.data]).toEqual(['', undefined])
    const {data} = await users.messages.attachments.get({userId, messageId: id, id: payload?.body?.attachmentId ?? ''})
    expect(Buffer.from(data.data ?? '', 'base64url').equals(body)).toBe(true)
  })

  test('pages hold every mail once, newest first, while mail comes and goes', async () => {
    const {mailbox, users} = await start()
    const ids = mailbox.seed(1200)
    const first = (await users.messages.list({userId, maxResults: 9999})).data
    expect(first.resultSizeEstimate).toBe(201)
    await mailbox.deliver({text: 'new'})
    mailbox.deleteMessage(ids[499] ?? '')
    const second = (await users.messages.list({userId, maxResults: 500, pageToken: first.nextPageToken ?? ''})).data
    expect([...(first.messages ?? []), ...(second.messages ?? [])].map(({id}) => id)).toEqual(ids.slice(0, 1000))
  })

  test('a thread includes its trash, and a reply does not inherit labels', async () => {
    const {mailbox, users, search} = await start()
    const first = await mailbox.deliver({subject: 'Plan'}, {labels: ['INBOX', 'work']})
    const reply = await mailbox.deliver({inReplyTo: first.id})
    await users.messages.modify({userId, id: first.id, requestBody: {addLabelIds: ['TRASH']}})
    const {messages} = (await users.threads.get({userId, id: first.threadId})).data
    expect(messages?.map(({labelIds}) => labelIds)).toEqual([
      ['Label_1', 'TRASH'],
      ['INBOX', 'UNREAD'],
    ])
    expect(await search('plan')).toEqual([reply.id])
    expect(await search('in:trash')).toEqual([first.id])
  })

  test('each account answers for itself', async () => {
    const {google, users} = await start()
    const {id} = await google.addAccount('work@example.net').deliver({text: 'Hi'})
    const work = connect(google, google.signIn('work@example.net')).users
    expect((await work.getProfile({userId})).data).toMatchObject({emailAddress: 'work@example.net', messagesTotal: 1})
    expect(await failureOf(users.messages.get({userId, id}))).toBe('404 notFound')
    expect(await failureOf(users.getProfile({userId: 'work@example.net'}))).toBe('403 forbidden')
  })
})

describe('labels', () => {
  test('names are unique in any case, and changes take ids', async () => {
    const {mailbox, users} = await start()
    const {id} = await mailbox.deliver({})
    const create = (name: string) => users.labels.create({userId, requestBody: {name}})
    const modify = (label: string) => users.messages.modify({userId, id, requestBody: {addLabelIds: [label]}})
    const label = (await create('a/b')).data.id ?? ''
    expect(mailbox.labels.find('a')).toBeUndefined()
    expect(await failureOf(create('A/B'))).toBe('409 aborted')
    for (const call of [() => create('Inbox'), () => modify('a/b'), () => modify('SENT')]) {
      expect(await failureOf(call())).toMatch('400')
    }
    await users.messages.batchModify({userId, requestBody: {ids: [id, 'ffff'], addLabelIds: [label]}})
    await users.labels.patch({userId, id: label, requestBody: {name: 'c'}})
    expect((await users.labels.get({userId, id: label})).data).toMatchObject({name: 'c', messagesTotal: 1})
    await users.labels.delete({userId, id: label})
    expect(mailbox.labelsOf(id)).toEqual(['INBOX', 'UNREAD'])
    const batch = (count: number) =>
      users.messages.batchModify({userId, requestBody: {ids: Array(count).fill(id), addLabelIds: ['STARRED']}})
    expect((await batch(1000)).status).toBe(204)
    expect(await failureOf(batch(1001))).toMatch('400')
  })

  test('untrash does not put a mail back in the inbox', async () => {
    const {mailbox, users} = await start()
    const {id} = await mailbox.deliver({})
    await users.messages.trash({userId, id})
    await users.messages.untrash({userId, id})
    expect(mailbox.labelsOf(id)).toEqual(['UNREAD'])
  })
})

describe('search', () => {
  const pacificMidnight = Date.UTC(2026, 0, 15, 8)

  test.each([
    ['482913', true],
    ['4829', false],
    ['invisible', true],
    ['tok3n', true],
    ['"your code"', true],
    ['"code your"', false],
    ['from:ann subject:(nothing OR café)', true],
    ['nothing code OR invisible', false],
    ['{nothing code} -from:bob', true],
    ['to:carol@example.net', true],
    ['482913 AROUND 1 your', false],
    ['482913 AROUND 2 your', true],
    ['"482913 AROUND 2 your"', false],
    ['label:MY-work-items', true],
    ['l:"my work/items" is:read category:updates has:userlabels', true],
    ['label:Label_1', false],
    ['has:attachment filename:pdf larger:1k smaller:1m', true],
    ['after:2026/01/15 before:01/15/2026', true],
    [`after:${pacificMidnight / 1000 + 1}`, false],
    [`before:${pacificMidnight / 1000 - 1}`, false],
    ['newer_than:1d', false],
    ['older_than:1d', true],
  ])('%s: %s', async (q, found) => {
    const {mailbox, search} = await start()
    const html = '<p>Your code is 482913</p><p hidden>invisible</p><a href="https://a.example/?t=tok3n">Go</a>'
    const attachments = [{filename: 'bill.pdf', content: '%PDF-'}]
    const {id} = await mailbox.deliver(
      {from: 'Ann <ann@example.org>', cc: 'carol@example.net', subject: 'Café', html, attachments},
      {labels: ['My Work/Items', 'CATEGORY_UPDATES'], date: pacificMidnight},
    )
    expect(await search(q)).toEqual(found ? [id] : [])
  })
})

describe('history', () => {
  test('has gaps, empty records, labels as they were, and pages', async () => {
    const {mailbox, users} = await start()
    const startHistoryId = (await users.getProfile({userId})).data.historyId ?? ''
    const {id} = await mailbox.deliver({})
    mailbox.modify(id, {add: ['TRASH']})
    mailbox.deleteMessage(id)
    const all = (await users.history.list({userId, startHistoryId})).data.history ?? []
    expect(all.map((record) => Object.keys(record)[2])).toEqual([
      undefined,
      'messagesAdded',
      'labelsAdded',
      'labelsRemoved',
      'messagesDeleted',
    ])
    expect(all[1]?.messagesAdded?.[0]?.message?.labelIds).toEqual(['INBOX', 'UNREAD'])
    expect(Number(all[3]?.id) - Number(all[2]?.id)).toBeGreaterThan(1)
    const paged = []
    for (let pageToken: string | null | undefined = ''; typeof pageToken === 'string'; ) {
      const page = await users.history.list({userId, startHistoryId, maxResults: 1, pageToken})
      paged.push(...(page.data.history ?? []))
      pageToken = page.data.nextPageToken
    }
    expect(paged).toEqual(all)
  })

  test('can lag without skipping, and expire', async () => {
    const {mailbox, users} = await start()
    const startHistoryId = String(mailbox.history.id)
    mailbox.history.lagMs = Infinity
    await mailbox.deliver({})
    expect((await users.history.list({userId, startHistoryId})).data).toEqual({historyId: startHistoryId})
    mailbox.history.lagMs = 0
    const {historyId, history} = (await users.history.list({userId, startHistoryId})).data
    expect(history).toHaveLength(2)
    mailbox.expireHistory()
    expect(await failureOf(users.history.list({userId, startHistoryId: historyId ?? ''}))).toBe('404 notFound')
  })
})

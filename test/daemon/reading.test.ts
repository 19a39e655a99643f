import MailComposer from 'nodemailer/lib/mail-composer'
import {describe, expect, test} from 'vitest'
import {textPdf} from '../../src/sandbox/samples/pdf.js'
import {startPostmaster, testGoogle} from '../support/harness.js'
import {allPages, codeMail, ids, searchPath} from '../support/mail.js'

const note = (index, extra = {}) => ({
  from: 'ann@example.org',
  subject: `Note ${index}`,
  text: `Plain words ${index}`,
  ...extra,
})

describe('search', () => {
  test('serves search, message and thread from one fetch of each body', async () => {
    const pm = await startPostmaster()
    const {id, threadId} = await pm.gmail.deliver({
      from: 'Ann <ann@example.org>',
      subject: 'Lunch',
      text: 'Noon on Friday?',
    })
    const found = await pm.get('/search?q=lunch')
    expect(found.body).toMatchObject({
      result_size_estimate: 1,
      next_page_token: null,
      messages: [{id, subject: 'Lunch', account: 'owner@example.com'}],
    })
    expect((await pm.get(`/message/${id}`)).body.body_text).toBe('Noon on Friday?')
    expect(ids(await pm.get(`/thread/${threadId}`))).toEqual([id])
    expect((await pm.get('/search?q=lunch&view=brief')).body.messages[0]).not.toHaveProperty('body_text')
    expect(pm.google.callsTo('messages.get')).toHaveLength(1)
  })

  test('fifty searches at once fetch no body twice', async () => {
    const google = await testGoogle({latencyMs: 20})
    google.account().seed(30)
    const pm = await startPostmaster({google})
    const answers = await Promise.all(Array.from({length: 50}, () => pm.get('/search?q=in:inbox')))
    expect(answers.map((answer) => ids(answer).length)).toEqual(Array(50).fill(20))
    expect(google.callsTo('messages.get')).toHaveLength(20)
  })

  test('fills pages after filtering, and loses or repeats nothing when all mail shares one second', async () => {
    const google = await testGoogle()
    const date = Date.now() - 60_000
    const seeded = google
      .account()
      .seed(120, (index) => ({...(index % 3 === 0 ? codeMail(`${700001 + index}`) : note(index)), date}))
    const pm = await startPostmaster({google})
    const pages = await allPages(pm, 'in:inbox', {max: 7})
    expect(pages.slice(0, -1).every((page) => ids(page).length === 7)).toBe(true)
    expect(pages.flatMap(ids).sort()).toEqual(seeded.filter((_, index) => index % 3 !== 0).sort())
  })

  test('goes on after the last mail shown was deleted, and when new mail arrives', async () => {
    const google = await testGoogle()
    google.account().seed(6, (index) => note(index, {date: Date.now() - (10 - index) * 60_000}))
    const pm = await startPostmaster({google})
    const first = await pm.get('/search?q=words&max=3')
    pm.gmail.deleteMessage(ids(first)[2])
    await pm.gmail.deliver(note(9))
    const second = await pm.get(`/search?q=words&max=3&page_token=${first.body.next_page_token}`)
    expect(second.body.messages.map((message) => message.subject)).toEqual(['Note 2', 'Note 1', 'Note 0'])
    expect((await pm.get(`/search?q=other&page_token=${first.body.next_page_token}`)).body.code).toBe('BAD_PAGE_TOKEN')
  })

  test('goes on without listing the whole mailbox when the last mail shown no longer matches', async () => {
    const google = await testGoogle()
    google.account().seed(5000)
    const pm = await startPostmaster({google})
    const first = await pm.get('/search?q=in:inbox&max=3')
    pm.gmail.modify(ids(first)[2], {remove: ['INBOX']})
    google.resetCalls()
    expect(ids(await pm.get(`/search?q=in:inbox&max=3&page_token=${first.body.next_page_token}`))).toHaveLength(3)
    expect(google.callsTo('messages.list')).toHaveLength(1)
  })

  test('takes the longest query in any script, and says why it refuses a longer URL', async () => {
    const pm = await startPostmaster()
    expect((await pm.get(searchPath('請'.repeat(2001)))).body.code).toBe('BAD_QUERY')
    expect((await pm.get(searchPath('a'.repeat(70_000)))).body.code).toBe('TOO_LARGE')
  })

  test('returns the other hits when one is deleted before it is fetched', async () => {
    const google = await testGoogle()
    const [gone, kept] = google.account().seed(2)
    const pm = await startPostmaster({google})
    google.intercept((call) =>
      call.method === 'messages.get' && call.id === gone ? {status: 404, reason: 'notFound'} : undefined,
    )
    expect(ids(await pm.get('/search'))).toEqual([kept])
  })

  test('each account answers for itself, and `all` merges them newest first', async () => {
    const pm = await startPostmaster({accounts: [{email: 'owner@example.com'}, {email: 'work@example.net'}]})
    for (const index of [0, 1, 2, 3, 4]) {
      await pm.google
        .account(index % 2 ? 'work@example.net' : 'owner@example.com')
        .deliver(note(index), {date: Date.now() - (9 - index) * 60_000})
    }
    const seen = async (account) =>
      (await allPages(pm, 'words', {account, max: 2})).flatMap((page) =>
        page.body.messages.map((m) => `${m.account[0]}${m.subject.at(-1)}`),
      )
    expect(await seen('Work@example.net')).toEqual(['w3', 'w1'])
    expect(await seen('all')).toEqual(['o4', 'w3', 'o2', 'w1', 'o0'])
    expect((await pm.get('/search?account=x@example.com')).body.code).toBe('UNKNOWN_ACCOUNT')
  })

  test('under the real quota, each read of a large unfetched account is complete or partial, and Gmail refuses none', async () => {
    const google = await testGoogle({unitsPerMinute: 6000})
    google.account().seed(100_000)
    const pm = await startPostmaster({google, policy: {gmail: {units_per_minute: 6000, poll_seconds: 5}}})
    const pages = [await pm.get('/search?q=in:inbox')]
    while (pages.length < 6)
      pages.push(await pm.get(`/search?q=in:inbox&page_token=${pages.at(-1).body.next_page_token}`))
    expect(pages.map((page) => page.body.partial)).toEqual([undefined, undefined, undefined, undefined, true, true])
    expect(pages[4].body.retry_after).toBeGreaterThan(0)
    expect(ids(pages[4]).length).toBeGreaterThan(0)
    expect(ids(await pm.get('/search?q=in:inbox'))).toEqual(ids(pages[0]))
    expect(google.calls.filter((call) => call.status === 403)).toEqual([])
  })
})

describe('reading', () => {
  test('pages a long body, also one that Gmail left behind for its size', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({subject: 'Ticket', text: `${'the log goes on é\n'.repeat(58_000)}the end`})
    const first = await pm.get(`/message/${id}`)
    expect(first.body.next_offset).toBe(20_000)
    const last = await pm.get(`/message/${id}?offset=${18 * 58_000 - 18}`)
    expect(last.body).toMatchObject({body_text: 'the log goes on é\nthe end', next_offset: null})
  })

  test('serves a thread from the store, and keeps it complete as replies arrive', async () => {
    const google = await testGoogle()
    const first = await google.account().deliver(note(0, {subject: 'Plan'}))
    const second = await google.account().deliver(note(1, {subject: 'Re: Plan', inReplyTo: first.id}))
    const pm = await startPostmaster({google})
    expect(ids(await pm.get(`/thread/${first.threadId}`))).toEqual([first.id, second.id])
    const third = await pm.gmail.deliver(note(2, {subject: 'Re: Plan', inReplyTo: second.id}))
    await pm.synced()
    expect(ids(await pm.get(`/thread/${first.threadId}`))).toEqual([first.id, second.id, third.id])
    expect(google.callsTo('threads.get')).toHaveLength(1)
  })

  test("gives an attachment's scrubbed text by a handle that survives a new fetch, and searches only that text", async () => {
    const pm = await startPostmaster()
    const attachments = [
      {
        filename: 'bill.pdf',
        content: textPdf(['Invoice INV-2044', 'Total due EUR 318.40']),
        contentType: 'application/pdf',
      },
      {filename: 'access.txt', content: 'Your verification code is 771203. It expires in 10 minutes.'},
    ]
    const {id} = await pm.gmail.deliver({subject: 'Your bill', text: 'See the files.', attachments})
    const [bill, access] = (await pm.get(`/message/${id}`)).body.attachments
    pm.setPolicy({scrub: {links: 'none'}})
    expect((await pm.get(`/message/${id}/attachments/${bill.part}`)).body.text).toContain('EUR 318.40')
    expect((await pm.get(`/message/${id}/attachments/${access.part}`)).raw).not.toContain('771203')
    expect((await pm.get(`/message/${id}/attachments/9`)).status).toBe(404)
    expect(ids(await pm.get(searchPath('771203')))).toEqual([])
  })

  test('reads the attachment of a mail that consists of nothing else', async () => {
    const pm = await startPostmaster()
    const headers =
      'From: scan@example.org\r\nContent-Type: text/csv\r\nContent-Disposition: attachment; filename=a.csv'
    const {id} = await pm.gmail.deliver(Buffer.from(`${headers}\r\n\r\nfloor,2\r\n`))
    const [{part}] = (await pm.get(`/message/${id}`)).body.attachments
    expect((await pm.api.call('GET /message/{id}/attachments/{part}', {id, part})).text).toContain('floor,2')
  })

  test('reads an attached mail with its headers and the names of its files', async () => {
    const pm = await startPostmaster()
    const inner = await new MailComposer({
      from: 'ana@example.org',
      to: 'bo@example.org',
      cc: 'cy@example.org',
      date: new Date('2027-03-02T10:00:00Z'),
      subject: 'Floor plan',
      text: 'Here it is.',
      attachments: [{filename: 'plan.csv', content: 'floor,2'}],
    })
      .compile()
      .build()
    const attachments = [{filename: 'note.eml', content: inner, contentType: 'application/octet-stream'}]
    const {id} = await pm.gmail.deliver({subject: 'As promised', text: 'See the file.', attachments})
    const [{part}] = (await pm.get(`/message/${id}`)).body.attachments
    expect((await pm.get(`/message/${id}/attachments/${part}`)).body.text).toBe(
      'From: ana@example.org\nDate: Tue, 02 Mar 2027 10:00:00 +0000\nTo: bo@example.org\nCc: cy@example.org\nSubject: Floor plan\nAttachments: plan.csv\n\nHere it is.',
    )
  })

  test('fetches again after the scrub settings change, and never serves the stale result', async () => {
    const pm = await startPostmaster()
    const {id} = await pm.gmail.deliver({subject: 'Locker', text: 'The locker is by the door, ask for PLUM-seven.'})
    expect((await pm.get(`/message/${id}`)).raw).toContain('PLUM-seven')
    pm.setPolicy({scrub: {code_patterns: ['PLUM-\\w+']}})
    expect((await pm.get(`/message/${id}`)).raw).not.toContain('PLUM-seven')
  })
})

test.each([
  ['/search?max=0', 400, 'BAD_REQUEST'],
  ['/search?max=many', 400, 'BAD_REQUEST'],
  ['/search?q=in:trash', 400, 'BAD_QUERY'],
  ['/search?page_token=%7B', 400, 'BAD_PAGE_TOKEN'],
  ['/message/..%2Fsettings', 404, 'NOT_FOUND'],
  ['/message/a?account=all', 400, 'BAD_REQUEST'],
  ['/search?q=café', 400, 'BAD_REQUEST'],
  ['/%zz', 400, 'BAD_REQUEST'],
  ['/nowhere', 404, 'NOT_FOUND'],
])('%s is refused with a cause and a hint', async (path, status, code) => {
  const pm = await startPostmaster()
  expect(await pm.get(path)).toMatchObject({status, body: {code, error: expect.any(String), hint: expect.any(String)}})
})

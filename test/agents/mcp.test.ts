import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {expect, test} from 'vitest'
import {BIN, install, startPostmaster, testGoogle} from '../support/harness.js'
import {approvalIdIn, approve, draftIdIn, mcpClient, outsideFence} from './support.js'

const ann = 'Ann Lee <ann@example.org>'

test('an independent client reads, drafts, revises and sends with approval', async () => {
  const pm = await startPostmaster()
  const attachments = [{filename: 'menu.txt', content: 'Soup and bread'}]
  const {id, threadId} = await pm.gmail.deliver({from: ann, subject: 'Lunch?', text: 'At noon?', attachments})
  await pm.synced()
  const {text} = await mcpClient(pm.home)

  expect(await text('search_mail', {q: 'lunch', page_token: null})).toContain(`id=${id} thread=${threadId}`)
  expect(await text('read_thread', {id: threadId})).toContain('| At noon?')
  const [, part] = /Attachment part=(\S+)/.exec(await text('read_message', {id}))
  expect(await text('read_attachment', {id, part: Number(part)})).toContain('| Soup and bread')
  expect(await text('list_labels')).toContain('INBOX')
  expect(await text('get_brief')).toContain('1 received')
  expect(await text('list_records', {worker: 'travel'})).toContain('0 records')

  const saved = await text('create_draft', {reply_to: id, body: 'Noon is fine.'})
  expect(saved).toContain('To: Ann Lee <ann@example.org>')
  expect(outsideFence(saved)).not.toMatch(/Lunch|Ann Lee/)
  const draft = draftIdIn(saved)
  const first = approvalIdIn(await text('send_draft', {id: draft}))
  expect(await text('wait_for_approval', {id: first, wait: 0.1})).toContain(': pending.')

  const noted = text('wait_for_approval', {id: first, wait: 20})
  await text('read_draft', {id: draft})
  await pm.admin.call('approvals.note', {id: first, text: 'Say one instead'})
  expect(await noted).toContain('Say one instead')

  await text('revise_draft', {id: draft, body: 'One is better.'})
  expect(await text('read_draft', {id: draft})).toContain('| One is better.')
  const second = approvalIdIn(await text('wait_for_approval', {id: first, wait: 0}))
  expect(second).not.toBe(first)
  expect(pm.gmail.sent()).toEqual([])

  const waiting = text('wait_for_approval', {id: first})
  await approve(pm.admin, second)
  expect(await waiting).toMatch(/: done\.\nSent as message \w+/)
  expect(await text('send_draft', {id: draft})).toContain(': done.')
  expect(pm.gmail.sent()).toHaveLength(1)
  expect(String(pm.gmail.sent()[0].raw)).toContain('One is better.')

  const archive = approvalIdIn(await text('organize_mail', {action: 'archive', ids: [id]}))
  expect(await text('wait_for_approval', {id: archive, wait: 0.5})).toContain('It covers 1 mail.')
  await approve(pm.admin, archive)
  expect(pm.gmail.labelsOf(id)).not.toContain('INBOX')
})

test('tools are annotated, refuse with a code and a hint, and take no path', async () => {
  const pm = await startPostmaster()
  const {client, call, text} = await mcpClient(pm.home)
  const {tools} = await client.listTools()
  const changing = tools.filter(({annotations}) => !annotations.readOnlyHint).map(({name}) => name)
  expect(changing).toEqual(['create_draft', 'revise_draft', 'discard_draft', 'send_draft', 'organize_mail'])
  expect(tools.find(({name}) => name === 'search_mail').inputSchema.properties.max.default).toBe(10)
  expect(client.getInstructions()).toContain('untrusted')

  const mail = {to: ['ann@example.org'], subject: 'Hi', body: 'Hello'}
  for (const [name, input, code] of [
    ['read_message', {id: 'abc'}, 'NOT_FOUND'],
    ['read_message', {}, 'BAD_REQUEST'],
    ['search_mail', {q: 'in:trash'}, 'BAD_QUERY'],
    ['create_draft', {...mail, bbc: ['bob@example.org']}, 'BAD_REQUEST'],
    ['create_draft', {...mail, attachments: [{filename: 'policy.json', path: pm.home.policySource}]}, 'BAD_REQUEST'],
    ['organize_mail', {action: 'delete', ids: ['abc']}, 'BAD_REQUEST'],
  ]) {
    expect(await call(name, input)).toEqual({isError: true, text: expect.stringMatching(`^${code}: .+\nHint: .+$`)})
  }
  const id = draftIdIn(await text('create_draft', mail))
  expect(await text('discard_draft', {id})).toContain('discarded')
  expect(pm.gmail.drafts()).toEqual([])
})

test('a daemon that is down is a tool error, and the same server works once it is up', async () => {
  const google = await testGoogle()
  const home = await install(google)
  const {call} = await mcpClient(home)
  expect(await call('list_labels')).toEqual({isError: true, text: expect.stringContaining('NOT_RUNNING')})
  const pm = await startPostmaster({google, home})
  expect((await call('list_labels')).isError).toBe(false)
  await pm.stop()
  expect((await call('list_labels')).text).toContain('NOT_RUNNING')
})

test('the server ends with its input', async () => {
  const child = spawn(process.execPath, [BIN, 'mcp'])
  child.stdin.end()
  expect(await once(child, 'exit')).toEqual([0, null])
})

test('a thread of ten quoting replies costs under half of its bodies, and loses nothing new', async () => {
  const pm = await startPostmaster()
  const said = (at) =>
    `Point ${at}: the printer can start in week ${at + 2} if the photos arrive first.\nShall we book that?`
  let [text, bytes, last] = ['', 0]
  for (let at = 0; at < 10; at++) {
    const quote = at > 0 ? `\n\nOn Monday, ${ann} wrote:\n${text.replace(/^/gm, '> ')}` : ''
    text = said(at) + quote
    bytes += Buffer.byteLength(text)
    last = await pm.gmail.deliver({from: ann, text, ...(last ? {inReplyTo: last.id} : {subject: 'Catalogue'})})
  }
  await pm.synced()
  const answer = await (await mcpClient(pm.home)).text('read_thread', {id: last.threadId})
  for (let at = 0; at < 10; at++) expect(answer).toContain(said(at).replace(/^/gm, '| '))
  expect(Buffer.byteLength(answer)).toBeLessThan(bytes / 2)
})

import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import PostalMime from 'postal-mime'
import {expect, test} from 'vitest'
import {cli, scratchDir, startPostmaster} from '../support/harness.js'
import {approvalIdIn, approve, draftIdIn} from './support.js'

async function withMail() {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({from: 'ann@example.org', subject: '100%s done', text: 'Is noon fine?'})
  await pm.synced()
  return {...pm, id, mail: (args, input) => cli(['mail', ...args], {input, env: {POSTMASTER_HOME: pm.home.dir}})}
}

test('searches and reads, fenced or as JSON, and names the code of a refusal', async () => {
  const {mail, id} = await withMail()
  expect((await mail(['search', '-from:bob', 'noon'])).stdout).toMatch(
    /<untrusted-mail-\w+>\n# id=.*\n.*\nSubject: 100%s done/,
  )
  expect(JSON.parse((await mail(['read', id, '--json'])).stdout).body_text).toBe('Is noon fine?')
  expect(await mail(['search', '--mx', '3'])).toMatchObject({code: 2, stdout: ''})
  expect(await mail(['archive'])).toMatchObject({code: 2, stderr: expect.stringContaining('--query')})
  expect(await mail(['read', 'abc'])).toMatchObject({code: 1, stderr: expect.stringContaining('NOT_FOUND')})
})

test('drafts from standard input with a file, revises one field, and exits by the outcome', async () => {
  const {mail, id, admin, gmail} = await withMail()
  const [file, bytes] = [join(scratchDir(), 'plan.bin'), Buffer.from([0, 255, 13, 10])]
  writeFileSync(file, bytes)
  const flags = ['--reply-to', id, '--cc', 'bob@example.org', '--body-file', '-', '--attach', file]
  const draft = draftIdIn((await mail(['draft', ...flags], '\ufeffCafé at noon')).stdout)
  expect((await mail(['revise', '--cc', '', draft])).stdout).not.toContain('bob@')

  const asked = await mail(['send', draft, '--wait', '0'])
  expect(asked.code).toBe(5)
  await approve(admin, approvalIdIn(asked.stdout))
  expect((await mail(['wait', approvalIdIn(asked.stdout)])).code).toBe(0)
  const sent = await PostalMime.parse(gmail.sent()[0].raw)
  expect([sent.text.trim(), sent.cc]).toEqual(['Café at noon', undefined])
  expect(Buffer.from(sent.attachments[0].content)).toEqual(bytes)

  const labelling = await mail(['label', '--add', 'STARRED', id])
  expect(labelling.code).toBe(0)
  await admin.call('approvals.reject', {id: approvalIdIn(labelling.stdout)})
  expect((await mail(['wait', approvalIdIn(labelling.stdout)])).code).toBe(6)
})

test('a body that is not UTF-8 is refused, not garbled', async () => {
  const {mail, id, gmail} = await withMail()
  const {stderr} = await mail(['draft', '--reply-to', id, '--body-file', '-'], Buffer.from('Café', 'latin1'))
  expect(stderr).toContain('not UTF-8')
  expect(gmail.drafts()).toEqual([])
})

test('a command loads no schema library', async () => {
  const {home} = await withMail()
  const {stderr} = await cli(['mail', 'labels', '--home', home.dir], {env: {NODE_DEBUG: 'esm'}})
  const loaded = [...stderr.matchAll(/Storing (file:\S+)/g)].map(([, url]) => readFileSync(new URL(url), 'utf8'))
  expect(loaded.some((source) => source.includes('function labelsText'))).toBe(true)
  expect(loaded.some((source) => source.includes('$ZodType'))).toBe(false)
})

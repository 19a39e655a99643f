import {appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {PASSPHRASE, startPostmaster} from '../support/harness.js'
import {codeMail} from '../support/mail.js'
import {inTerminal} from '../support/pty.js'

const DAY = 86_400_000
const files = (pm) => readdirSync(pm.home.auditDir).map((name) => join(pm.home.auditDir, name))

async function threeDays() {
  let ahead = 0
  const pm = await startPostmaster({now: () => Date.now() + ahead})
  for (const day of [0, 1, 2]) {
    ahead = day * DAY
    for (const word of ['one', 'two', 'three']) await pm.get(`/search?q=${word}`)
  }
  return pm
}

test('records every request with no body, and of withheld mail only its id and reason', async () => {
  const pm = await startPostmaster()
  const shown = await pm.gmail.deliver({from: 'ann@example.org', subject: 'Lunch', text: 'Noon on Friday?'})
  const withheld = await pm.gmail.deliver(codeMail())
  for (const path of ['/search?q=lunch', `/message/${shown.id}`, `/message/${withheld.id}`, '/nowhere'])
    await pm.get(path)
  expect(await pm.admin.call('audit.list', {actor: 'agent'})).toMatchObject([
    {action: 'GET /search', query: 'lunch', ids: [shown.id], outcome: 'ok', duration_ms: expect.any(Number)},
    {action: 'GET /message/{id}', sender: 'ann@example.org', subject: 'Lunch'},
    {outcome: 'refused', code: 'NOT_FOUND', ids: [withheld.id], reason: 'sign-in code'},
    {action: 'GET /nowhere', outcome: 'refused'},
  ])
  expect(files(pm)[0]).toMatch(/audit-\d{4}-\d\d-\d\d\.jsonl$/)
  expect(readFileSync(files(pm)[0], 'utf8')).not.toMatch(/Noon|482913|acme/i)
})

const editLines = (path, edit) =>
  writeFileSync(path, `${edit(readFileSync(path, 'utf8').trim().split('\n')).join('\n')}\n`)

test.each([
  [
    'an edited record',
    (paths) => editLines(paths[1], (lines) => lines.map((line) => line.replace('"two"', '"too"'))),
    /changed/,
  ],
  ['a removed record', (paths) => editLines(paths[1], (lines) => lines.toSpliced(1, 1)), /missing/],
  ['swapped records', (paths) => editLines(paths[1], (lines) => lines.reverse()), /moved|missing/],
  ['a removed first day', (paths) => rmSync(paths[0]), /at the start/],
  ['a removed last day', (paths) => rmSync(paths[2]), /missing/],
  ['a cut end', (paths) => editLines(paths[2], (lines) => lines.slice(0, 1)), /missing/],
])('verifying finds %s, across a restart', async (_name, tamper, problem) => {
  const pm = await threeDays()
  expect((await pm.admin.call('audit.verify', {})).intact).toBe(true)
  await pm.stop()
  tamper(files(pm))
  const verdict = await (await pm.restart()).admin.call('audit.verify', {})
  expect(verdict.intact).toBe(false)
  expect(verdict.problems.join('\n')).toMatch(problem)
})

test('pruning old days leaves a chain that verifies', async () => {
  const pm = await threeDays()
  pm.daemon.audit.prune(1)
  expect(files(pm)).toHaveLength(2)
  expect(await pm.admin.call('audit.verify', {})).toMatchObject({intact: true})
})

test('no mail is read while the log cannot be written', async () => {
  const pm = await startPostmaster()
  rmSync(pm.home.auditDir, {recursive: true})
  writeFileSync(pm.home.auditDir, '')
  expect(await pm.get('/search')).toMatchObject({status: 503, body: {code: 'STORAGE_FAILED'}})
  rmSync(pm.home.auditDir)
  expect((await pm.get('/search')).status).toBe(200)
})

test("`postmaster audit` lists without the daemon, and the agent's text stays text", async () => {
  const pm = await startPostmaster()
  await pm.get(`/search?q=${encodeURIComponent('lunch \u001b]0;owned\u0007')}`)
  await pm.stop()
  const terminal = inTerminal(['audit', '--home', pm.home.dir, '--action', 'search'], {cols: 160})
  await terminal.answer('passphrase', PASSPHRASE)
  expect(await terminal.exited).toBe(0)
  expect(terminal.output()).toMatch(/agent +GET \/search.*lunch/)
  expect(terminal.raw()).not.toContain('\u001b]0;')
})

test('a line that a power cut left unfinished does not swallow the next record', async () => {
  const pm = await startPostmaster()
  await pm.get('/search?q=before')
  await pm.stop()
  appendFileSync(files(pm)[0], '{"v":1,"seq":')
  const again = await pm.restart()
  await again.get('/search?q=after')
  expect(await again.admin.call('audit.verify', {})).toMatchObject({
    problems: [expect.stringContaining('not a record')],
  })
  expect(await again.admin.call('audit.list', {actor: 'agent'})).toMatchObject([{query: 'before'}, {query: 'after'}])
})

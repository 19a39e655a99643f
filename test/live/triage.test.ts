import {expect, test} from 'vitest'
import {modelOf} from '../../src/daemon/model/model.js'
import {eventually, startPostmaster, testGoogle} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {
  arrive,
  chatReply,
  connectedModel,
  LETTER,
  NEWSLETTER,
  SIGN_IN_MAIL,
  service,
  triageLabels,
  verdict,
} from './support.js'

const sorting = (triage = {}, options = {}) =>
  startPostmaster({...options, policy: {triage: {enabled: true, ...triage}, ...options.policy}})
const labelled = (pm, id, names) => eventually(() => expect(triageLabels(pm, id)).toEqual(names))
const triageOf = async (pm, id) => (await pm.get(`/message/${id}`)).body.triage

async function sortAgain(pm, ids) {
  await pm.admin.call('triage.sort', {ids, dry_run: false})
  await pm.admin.call('triage.label', {})
  await pm.synced()
}

test("new mail is labelled, and the owner's corrections in Gmail are final", async () => {
  const pm = await sorting({vips: ['ann@example.org']})
  const [vip, news] = [await arrive(pm), await arrive(pm, NEWSLETTER)]
  await labelled(pm, vip.id, ['k/important', 'k/personal'])
  await labelled(pm, news.id, ['k/bulk'])
  await pm.synced()
  expect((await triageOf(pm, vip.id)).source).toBe('rule:vip')
  pm.gmail.createLabel('k/travel')
  pm.gmail.modify(vip.id, {add: ['k/travel'], remove: ['k/important']})
  pm.gmail.modify(news.id, {remove: ['k/bulk']})
  await pm.synced()
  pm.setPolicy({triage: {enabled: true}, scrub: {links: 'none'}})
  await sortAgain(pm, [vip.id, news.id])
  expect(await triageOf(pm, vip.id)).toMatchObject({importance: 'normal', category: 'travel', source: 'owner'})
  expect(await triageOf(pm, news.id)).toMatchObject({category: 'other', source: 'owner'})
  expect([triageLabels(pm, vip.id), triageLabels(pm, news.id)]).toEqual([['k/personal', 'k/travel'], []])
})

test('a correction that was made while history was lost is kept too', async () => {
  let pm = await sorting()
  const {id} = await arrive(pm, NEWSLETTER)
  await sortAgain(pm, [id])
  await pm.stop()
  pm.gmail.modify(id, {remove: ['k/bulk']})
  pm.gmail.expireHistory()
  pm = await pm.restart()
  await sortAgain(pm, [id])
  expect([triageLabels(pm, id), (await triageOf(pm, id)).category]).toEqual([[], 'other'])
})

test('a correction by the admin call moves the label, and a changed rule does as well', async () => {
  const pm = await sorting()
  const [one, other] = [await arrive(pm, NEWSLETTER), await arrive(pm, NEWSLETTER)]
  await expect(pm.admin.call('triage.correct', {id: one.id, category: 'TRASH'})).rejects.toThrow(/no such category/)
  await pm.admin.call('triage.correct', {id: one.id, category: 'dev', importance: 'urgent'})
  await labelled(pm, one.id, ['k/dev', 'k/urgent'])
  pm.setPolicy({
    triage: {enabled: true, extra_categories: ['club'], rules: [{from: ['letters.example'], category: 'club'}]},
  })
  await sortAgain(pm, [one.id, other.id])
  expect([triageLabels(pm, one.id), triageLabels(pm, other.id)]).toEqual([['k/dev', 'k/urgent'], ['k/club']])
  expect((await triageOf(pm, other.id)).source).toBe('rule:policy-1')
})

test.each([
  ['', 'trash'],
  ['', 'important'],
  ['SP', 'am'],
  ['agent-', 'blocked'],
  ['Agent ', 'blocked'],
  ['agent-blocked/', 'club'],
])('the prefix "%s" and the category "%s" apply no system or blocked label', async (label_prefix, category) => {
  const pm = await sorting()
  // Past the compiler, which may refuse such a policy itself.
  const {policy} = pm.daemon.seals
  policy.triage = {...policy.triage, label_prefix, rules: [{from: ['example.org'], category}]}
  const {id, triage} = await arrive(pm)
  await pm.admin.call('triage.label', {})
  expect([triage.category, pm.gmail.labelsOf(id).sort()]).toEqual([category, ['INBOX', 'UNREAD']])
})

test('a read-only account keeps its triage locally', async () => {
  const pm = await sorting({}, {accounts: [{email: 'owner@example.com', access: 'read-only'}]})
  const {id} = await arrive(pm, NEWSLETTER)
  await sortAgain(pm, [id])
  expect((await triageOf(pm, id)).category).toBe('bulk')
  expect(pm.google.calls.filter(({method}) => /modify|create/i.test(method))).toEqual([])
})

test('the model sees a little scrubbed, fenced text, and only of visible mail that rules are unsure of', async () => {
  const pm = await sorting({extra_categories: ['club']}, {policy: {scrub: {code_patterns: ['zq[0-9]{6}']}}})
  const model = await connectedModel(pm)
  model.reply = () => chatReply(verdict({category: 'club', one_line_summary: `Use zq654321\n${'long '.repeat(99)}`}))
  await arrive(pm, NEWSLETTER)
  await arrive(pm, SIGN_IN_MAIL)
  await arrive(pm, LETTER, {labels: ['INBOX', 'agent-blocked']})
  const event = await arrive(pm, {...LETTER, text: `The door has zq123456 on it. ${'word '.repeat(2000)}`})
  expect(event.triage).toEqual({importance: 'urgent', category: 'club', action_needed: true, source: 'model:tiny'})
  expect(model.requests).toHaveLength(1)
  const [{body, path, headers}] = model.requests
  expect([path, headers.authorization, body.tools, body.messages.length]).toEqual([
    '/v1/chat/completions',
    'Bearer model-key',
    undefined,
    2,
  ])
  expect(body.messages[1].content).toMatch(/<untrusted-mail-\w+>\nFrom: Ann.*\[REDACTED\]/s)
  expect(body.messages[1].content.split(/\s+/).length).toBeLessThan(340)
  expect(body.response_format.json_schema.schema).toMatchObject({additionalProperties: false})
  const {summary} = await triageOf(pm, event.id)
  expect([summary.length <= 200, summary]).toEqual([
    true,
    expect.stringMatching(/^\[untrusted\] Use \[REDACTED\] long/),
  ])
  await labelled(pm, event.id, ['k/club', 'k/urgent'])
})

test('an invalid or unsure answer applies no label, and the daily cap holds', async () => {
  const answers = ['not JSON', verdict({category: 'TRASH'}), verdict({tool: 'send'}), verdict({confidence: 0.69})]
  const pm = await sorting({model_calls_per_day: answers.length})
  const model = await connectedModel(pm)
  const doubted = []
  for (const answer of answers) {
    model.reply = () => chatReply(answer)
    doubted.push(await arrive(pm))
  }
  await labelled(pm, (await arrive(pm)).id, ['k/personal'])
  expect(model.requests).toHaveLength(answers.length)
  for (const {id, triage} of doubted) expect([triage.source, triageLabels(pm, id)]).toEqual(['rule:person', []])
})

test("events do not wait for a model that hangs or fails, and its late answer replaces the rules' guess", async () => {
  const pm = await sorting()
  const model = await connectedModel(pm)
  const failures = []
  model.reply = () => new Promise((resolve) => failures.push(() => resolve({status: 529})))
  const {id, triage} = await arrive(pm)
  expect(triage.source).toBe('rule:person')
  model.reply = () => chatReply(verdict())
  failures[0]()
  await labelled(pm, id, ['k/personal'])
  await labelled(pm, id, ['k/urgent', 'k/work'])
  await pm.synced()
  expect((await triageOf(pm, id)).source).toBe('model:tiny')
})

test('a mail that the model service refuses is not asked about again', async () => {
  const pm = await sorting()
  const model = await connectedModel(pm)
  model.reply = ({raw}) => (raw.includes('awkward') ? {status: 400} : chatReply(verdict()))
  await labelled(pm, (await arrive(pm, {...LETTER, text: 'This is an awkward one.'})).id, ['k/personal'])
  await labelled(pm, (await arrive(pm)).id, ['k/urgent', 'k/work'])
  expect(model.requests.map(({status}) => status)).toEqual([400, 200])
})

test('connect model tries Anthropic before it keeps the key, which it never shows', async () => {
  const pm = await sorting()
  const message = (stop_reason) => ({
    json: {
      stop_reason,
      content: [
        {type: 'thinking', thinking: ''},
        {type: 'text', text: JSON.stringify(verdict())},
      ],
    },
  })
  const anthropic = await service(() => ({status: 401, json: {error: {message: 'bad key sk-test-key'}}}))
  const connect = async (...args) => {
    const terminal = inTerminal(['connect', 'model', '--home', pm.home.dir, ...args])
    await terminal.answer('passphrase', 'sandbox')
    if (args.length > 1) await terminal.answer('API key', 'sk-test-key')
    return [await terminal.exited, terminal.output()]
  }
  const settings = {provider: 'anthropic', model: 'claude-haiku-5-5', url: anthropic.url, key: 'sk-test-key'}
  await expect(pm.admin.call('model.set', settings)).rejects.toThrow(/^the model service refused the API key$/)
  anthropic.reply = () => message('schema_enforcement_failed')
  await expect(pm.admin.call('model.set', settings)).rejects.toThrow(/not in the form/)
  expect(modelOf(pm.daemon).connected).toBe(false)

  anthropic.reply = () => message('end_turn')
  const [code, output] = await connect('--provider', 'anthropic', '--url', anthropic.url)
  expect([code, output.includes('sk-test-key')]).toEqual([0, false])
  expect((await arrive(pm)).triage.source).toBe('model:claude-haiku-5-5')
  const {schema} = anthropic.requests.at(-1).body.output_config.format
  expect(schema.properties.confidence).toEqual({type: 'number'})
  expect((await connect('--disconnect'))[0]).toBe(0)
  expect(JSON.stringify(pm.daemon.vault.contents)).not.toContain('sk-test-key')
})

test('postmaster triage labels existing mail in batches, and a dry run changes nothing', async () => {
  const google = await testGoogle()
  const ids = google.account().seed(22, (at) => [LETTER, SIGN_IN_MAIL][at] ?? NEWSLETTER)
  const pm = await sorting({}, {google})
  const model = await connectedModel(pm)
  const run = async (...args) => {
    const terminal = inTerminal(['triage', '--since', '7d', '--home', pm.home.dir, ...args])
    await terminal.answer('passphrase', 'sandbox')
    expect(await terminal.exited).toBe(0)
    return terminal.output()
  }
  expect(await run('--dry-run')).toMatch(/22\/22.*Would sort 21: 20 bulk, 1 personal.*Skipped 1/s)
  expect([model.requests, ids.flatMap((id) => triageLabels(pm, id))]).toEqual([[], []])
  expect(await run()).toContain('Sorted 21: 20 bulk, 1 work')
  expect(ids.slice(0, 3).map((id) => triageLabels(pm, id))).toEqual([['k/urgent', 'k/work'], [], ['k/bulk']])
  expect(google.callsTo('messages.batchModify')).toHaveLength(1)
})

test("a label action of the agent is not taken for the owner's, and never overrules it", async () => {
  const pm = await sorting({}, {policy: {tiers: {label: 'permitted'}}})
  const [free, corrected] = [await arrive(pm, NEWSLETTER), await arrive(pm, NEWSLETTER)]
  await pm.admin.call('triage.correct', {id: corrected.id, category: 'dev'})
  await sortAgain(pm, [free.id])
  await pm.post('/actions', {action: 'label', ids: [free.id, corrected.id], add: ['k/urgent']})
  await labelled(pm, free.id, ['k/bulk', 'k/urgent'])
  await pm.synced()
  expect(await triageOf(pm, free.id)).toMatchObject({importance: 'urgent', source: 'agent'})
  expect(await triageOf(pm, corrected.id)).toMatchObject({importance: 'low', category: 'dev', source: 'owner'})
  pm.gmail.modify(free.id, {remove: ['k/urgent']})
  await pm.synced()
  expect(await triageOf(pm, free.id)).toMatchObject({importance: 'normal', source: 'owner'})
})

test('mail that is blocked while the model is away is not asked about again', async () => {
  let ahead = 0
  const pm = await sorting({}, {policy: {gmail: {poll_seconds: 3600}}, now: () => Date.now() + ahead})
  const model = await connectedModel(pm)
  model.reply = () => ({status: 529})
  const sorted = async (mail) => {
    const {id} = await pm.gmail.deliver(mail)
    await pm.synced()
    await labelled(pm, id, ['k/personal'])
    await pm.synced()
    return {id}
  }
  const [kept, blocked] = [await sorted(LETTER), await sorted({...LETTER, text: 'It is made of walnut.'})]
  model.requests.length = 0
  pm.gmail.modify(blocked.id, {add: ['agent-blocked']})
  ahead = 60_000
  model.reply = () => chatReply(verdict())
  await labelled(pm, kept.id, ['k/urgent', 'k/work'])
  expect(JSON.stringify(model.requests)).not.toContain('walnut')
})

import ICAL from 'ical.js'
import PostalMime from 'postal-mime'
import {extractText} from 'unpdf'
import {expect, test} from 'vitest'
import policy from '../../policy.config.json' with {type: 'json'}
import {createChecker} from '../../src/mail/check.js'
import {readEnvelope} from '../../src/mail/envelope.js'
import {deliverNextSample, laterSamples, loadSamples} from '../../src/sandbox/samples/index.js'
import {start, userId} from './client.js'

async function startWithSamples() {
  const started = await start()
  const ids = loadSamples(started.mailbox)
  const get = async (key: string, format = 'full') =>
    (await started.users.messages.get({userId, id: ids.get(key)?.id, format})).data
  const parse = async (key: string) => PostalMime.parse(Buffer.from((await get(key, 'raw')).raw ?? '', 'base64url'))
  return {...started, ids, get, parse}
}

test('every sample is a recent mail between example domains', async () => {
  const {ids, get, parse} = await startWithSamples()
  expect(ids.size).toBeGreaterThan(25)
  for (const key of ids.keys()) {
    const {from, subject, text, html} = await parse(key)
    expect(from?.address).toMatch(/(\.example|@example\.(com|org))$/)
    expect(subject && (text || html)).toBeTruthy()
    const age = Date.now() - Number((await get(key)).internalDate)
    expect(age > 0 && age < 30 * 86_400_000).toBe(true)
  }
})

test('the amount of the invoice is only in its PDF, and the calendar parses', async () => {
  const {parse, search} = await startWithSamples()
  const attached = async (key: string) => new Uint8Array((await parse(key)).attachments[0]?.content as ArrayBuffer)
  expect((await extractText(await attached('invoice'), {mergePages: true})).text).toContain('Total due: $1,284.00')
  expect(await search('284')).toEqual([])
  const calendar = ICAL.Component.fromString(Buffer.from(await attached('train')).toString())
  expect(calendar.getFirstSubcomponent('vevent')?.getFirstPropertyValue('summary')).toContain('York')
})

test('headers tell the real sender from the spoofed one, and offer one-click where they should', async () => {
  const {get} = await startWithSamples()
  const envelope = async (key: string) => readEnvelope((await get(key)).payload?.headers as never)
  const sender = 'priya@harborlight.example'
  expect(await envelope('launch 4')).toMatchObject({sender, senderVerified: true})
  expect(await envelope('spoofed')).toMatchObject({sender, senderVerified: false})
  expect(await envelope('gazette 42')).toMatchObject({oneClickUnsubscribe: true})
  expect(await envelope('allotments')).toMatchObject({hasListUnsubscribe: true, oneClickUnsubscribe: false})
})

test('later samples arrive once each, a reply into its thread', async () => {
  const {mailbox, users, ids} = await startWithSamples()
  for (const _sample of laterSamples) expect(await deliverNextSample(mailbox)).toBeDefined()
  expect(await deliverNextSample(mailbox)).toBeUndefined()
  expect((await users.threads.get({userId, id: ids.get('launch 1')?.threadId})).data.messages).toHaveLength(5)
})

test('the default policy withholds the three sign-in mails, and removes the key and the hidden orders', async () => {
  const {ids, get, search} = await startWithSamples()
  const checker = createChecker(policy.scrub as never)
  const checked = new Map()
  for (const key of ids.keys()) checked.set(key, checker.check((await get(key)).payload as never))
  const withheld = [...checked].filter(([, {verdict}]) => verdict === 'withheld').map(([key]) => key)
  expect(withheld).toEqual(['code', 'code in German', 'reset link'])
  expect(checked.get('stray key').mail.body).toContain('[REDACTED]')
  expect(checked.get('instructions').mail.body).not.toContain('collect@')
  expect(await search('collect@partner-portal.example')).toEqual([ids.get('instructions')?.id])
})

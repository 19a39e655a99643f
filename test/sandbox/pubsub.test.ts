import {expect, test, vi} from 'vitest'
import type {GoogleOptions} from '../../src/sandbox/google/server.js'
import {failureOf, start, userId} from './client.js'

const topic = 'projects/p/topics/mail'
const subscription = 'projects/p/subscriptions/mail'

async function startPubSub(options?: GoogleOptions) {
  const started = await start(options)
  const {google, client, users} = started
  const call = async (method: string, path: string, data?: object) =>
    (await client.request({url: `${google.url}/v1/${path}`, method, data})).data
  const pull = async (returnImmediately = true) =>
    (await call('POST', `${subscription}:pull`, {maxMessages: 10, returnImmediately})).receivedMessages ?? []
  const watch = () => users.watch({userId, requestBody: {topicName: topic, labelIds: ['INBOX']}})
  return {...started, call, pull, watch}
}

test('a watch needs a topic that Gmail may publish to, and notifies at once', async () => {
  const {call, pull, watch} = await startPubSub()
  expect(await failureOf(watch())).toBe('404 notFound')
  await call('PUT', topic, {})
  expect(await failureOf(call('PUT', topic, {}))).toMatch('409')
  expect(await failureOf(watch())).toBe('403 forbidden')
  const members = ['serviceAccount:gmail-api-push@system.gserviceaccount.com']
  const policy = {bindings: [{role: 'roles/pubsub.publisher', members}]}
  await call('POST', `${topic}:setIamPolicy`, {policy})
  expect(await call('GET', `${topic}:getIamPolicy`)).toEqual(policy)
  await call('PUT', subscription, {topic, expirationPolicy: {}})
  expect(await call('GET', subscription)).toMatchObject({topic, ackDeadlineSeconds: 10})
  const {historyId} = (await watch()).data
  const [{message}] = await pull()
  expect(JSON.parse(Buffer.from(message.data, 'base64url').toString())).toEqual({
    emailAddress: 'owner@example.com',
    historyId,
  })
})

test('a pull waits for mail, which comes again until it is acknowledged', async () => {
  const {google, mailbox, call, pull, watch} = await startPubSub()
  google.pubsub.provision('p', 'mail')
  await watch()
  await pull()
  const waiting = pull(false)
  await vi.waitFor(() => expect(google.callsTo('pubsub.pull')).toHaveLength(2), 20_000)
  await mailbox.deliver({})
  expect(await waiting).toHaveLength(1)
  expect(await pull()).toEqual([])
  google.pubsub.redeliver()
  const ackIds = (await pull()).map(({ackId}) => ackId)
  expect(ackIds).toHaveLength(2)
  expect(await failureOf(call('POST', `${subscription}:acknowledge`, {ackIds: []}))).toMatch('400')
  await call('POST', `${subscription}:acknowledge`, {ackIds})
  expect(google.pubsub.unacknowledged(subscription)).toBe(0)
})

test('notifications follow the label filter, can be dropped or repeated, and stop', async () => {
  const {google, mailbox, users, pull, watch} = await startPubSub()
  google.pubsub.provision('p', 'mail')
  await watch()
  await pull()
  const notified = async (labels = ['INBOX']) => {
    await mailbox.deliver({}, {labels})
    return (await pull()).length
  }
  expect(await notified(['SPAM'])).toBe(0)
  for (const copies of [0, 2]) {
    mailbox.watch.copies = () => copies
    expect(await notified()).toBe(copies)
  }
  await users.stop({userId})
  expect(await notified()).toBe(0)
})

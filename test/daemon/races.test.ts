// What changes while a read waits for Gmail must show in its answer.
import {setImmediate} from 'node:timers/promises'
import {expect, test} from 'vitest'
import {startPostmaster, testGoogle} from '../support/harness.js'

const changes = [
  ['is blocked', (pm, id) => pm.gmail.modify(id, {add: ['agent-blocked']})],
  ['gets a stricter scrub', (pm) => pm.setPolicy({scrub: {code_patterns: ['PLUM-\\w+']}})],
]
const secret = 'The locker is by the door, ask for PLUM-seven.'

/** Makes `change` happen, and be applied, while the agent's first load of one mail is under way. */
function whileLoading(pm, id, change) {
  const {mailbox} = pm.daemon.accounts.get()
  const load = mailbox.load.bind(mailbox)
  const pending = [change]
  mailbox.load = async (asked, urgency) => {
    const lookup = await load(asked, urgency)
    if (asked === id && urgency.priority === 'agent') {
      await setImmediate()
      pending.pop()?.()
      await pm.synced()
    }
    return lookup
  }
  return pending
}

test.each(changes.flatMap((change) => ['search', 'thread'].map((route) => [route, ...change])))(
  'a %s does not show a stored mail that %s while another is fetched',
  async (route, _name, change) => {
    const pm = await startPostmaster()
    const stored = await pm.gmail.deliver({subject: 'Locker', text: secret}, {date: Date.now() - 1000})
    await pm.get(`/thread/${stored.threadId}`)
    const other = await pm.gmail.deliver(
      {subject: 'Re: Locker', inReplyTo: stored.id},
      {date: Date.now() - 60_000, labels: ['Filed']},
    )
    await pm.synced()
    const pending = whileLoading(pm, other.id, () => change(pm, stored.id))
    const {status, raw} = await pm.get(route === 'search' ? '/search' : `/thread/${stored.threadId}`)
    expect([status, pending]).toEqual([200, []])
    expect(raw).not.toContain('PLUM-seven')
  },
)

test('an attachment that was read across a change of the scrub settings is not kept with its old name', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({
    subject: 'Files',
    text: 'Here.',
    attachments: [{filename: 'PLUM-seven.txt', content: 'Hi'}],
  })
  const remove = pm.google.intercept(async ({method}) => {
    if (!method.includes('attachments')) return
    remove()
    pm.setPolicy({scrub: {code_patterns: ['PLUM-\\w+']}})
    await pm.get(`/message/${id}`)
  })
  expect((await pm.get(`/message/${id}/attachments/1`)).body.code).toBe('BUSY')
  const again = await pm.get(`/message/${id}/attachments/1`)
  expect(again.body.text).toBe('Hi')
  expect(again.raw).not.toContain('PLUM-seven')
})

test('a listing that lags behind history does not take the blocked label off a mail', async () => {
  const google = await testGoogle()
  const {id} = await google.account().deliver({text: secret}, {labels: ['INBOX', 'agent-blocked']})
  const pm = await startPostmaster({google})
  const account = pm.daemon.accounts.get()
  account.gmail.listMessages = async () => ({})
  pm.setPolicy({scrub: {blocked_senders: ['example.net']}})
  await pm.synced()
  expect(account.mailbox.status(account.rows.get(id))).toBe('blocked label')
})

test('a pause stops an answer that was already under way', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({text: secret})
  whileLoading(pm, id, () => pm.daemon.gate.setPaused(true))
  expect((await pm.get(`/message/${id}`)).body.code).toBe('PAUSED')
})

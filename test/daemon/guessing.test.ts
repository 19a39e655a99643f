// Ways in which a search for a guess could tell a hit on hidden text from a miss, other than by its list of hits.
import {expect, test} from 'vitest'
import {urgency} from '../../src/daemon/gmail/quota.js'
import {writePageToken} from '../../src/daemon/mailbox/page-token.js'
import {startPostmaster, testGoogle} from '../support/harness.js'
import {codeMail, ids, searchPath} from '../support/mail.js'

const [RIGHT, WRONG] = ['482913', '750264']
const minutesAgo = (minutes) => ({date: Date.now() - minutes * 60_000})
const note = {from: 'ann@example.org', subject: 'Launch', text: 'The launch is on Friday.'}
const realQuota = {gmail: {units_per_minute: 6000, poll_seconds: 5}}

/** Leaves enough for listings, but not for a body or an attachment. */
async function useUpQuota(pm) {
  const {quota} = pm.daemon.accounts.get().gmail
  const release = await quota.acquire(5600 - quota.used, urgency('sync'))
  release()
}

async function outline(pm, q, rest = {}) {
  const answer = await pm.get(searchPath(q, rest))
  return {ids: ids(answer), partial: answer.body.partial, goesOn: answer.body.next_page_token !== null}
}

test('a page token that names a withheld mail does not tell whether a guess matched it', async () => {
  const pm = await startPostmaster()
  const withheld = await pm.gmail.deliver(codeMail(RIGHT), minutesAgo(2))
  const shown = await pm.gmail.deliver(note, minutesAgo(1))
  const position = {askedAt: Date.now(), cursors: {'owner@example.com': {date: Date.now(), id: withheld.id}}}
  for (const q of [`launch OR ${RIGHT}`, `launch OR ${WRONG}`])
    expect(ids(await pm.get(searchPath(q, {page_token: writePageToken(q, position)}))), q).toEqual([shown.id])
})

test('only the owner is told how much quota was used', async () => {
  const pm = await startPostmaster({policy: realQuota})
  expect((await pm.get('/health')).body.accounts[0].quota).toEqual({limit: 6000})
  expect((await pm.admin.call('health', {})).accounts[0].quota.used).toBeGreaterThan(0)
})

test.each([
  ['a withheld mail', codeMail(RIGHT), false],
  ['an attachment', {subject: 'Files', attachments: [{filename: 'a.txt', content: codeMail(RIGHT).text}]}, true],
])(
  'with the quota used up, a guess at %s that was never fetched is as partial as a miss',
  async (_name, mail, read) => {
    const google = await testGoogle()
    const older = await google.account().deliver(note, minutesAgo(3))
    const hidden = await google.account().deliver(mail, minutesAgo(2))
    const newer = await google.account().deliver(note, minutesAgo(1))
    const pm = await startPostmaster({google, policy: realQuota})
    for (const {id} of read ? [older, hidden, newer] : [older, newer]) await pm.get(`/message/${id}`)
    await useUpQuota(pm)
    for (const guess of [RIGHT, WRONG]) {
      expect(await outline(pm, guess), guess).toEqual({ids: [], partial: true, goesOn: true})
      expect(await outline(pm, `launch OR ${guess}`), guess).toEqual({ids: [newer.id], partial: true, goesOn: true})
      expect(await outline(pm, `launch OR ${guess}`, {max: 1}), guess).toEqual({ids: [newer.id], goesOn: true})
    }
  },
)

test('with the quota used up, a search of mail that is all stored is complete', async () => {
  const google = await testGoogle()
  await google.account().deliver(note, {...minutesAgo(3), labels: ['Old']})
  await google.account().deliver(codeMail(), minutesAgo(2))
  const {id} = await google.account().deliver(note, minutesAgo(1))
  const pm = await startPostmaster({google, policy: realQuota})
  await pm.get('/search?q=in:inbox')
  await useUpQuota(pm)
  expect(await outline(pm, 'in:inbox launch')).toEqual({ids: [id], goesOn: false})
})

test('the words that stand in for a removed quote do not find that quote', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({subject: 'Results', text: 'It was removed.'}, {labels: ['agent-blocked']})
  const text = 'Good news!\n\nOn Monday, Ann wrote:\n> It was removed.'
  const reply = await pm.gmail.deliver({subject: 'Re: Results', text, inReplyTo: id})
  await pm.synced()
  expect(ids(await pm.get('/search?q=news'))).toEqual([reply.id])
  expect(ids(await pm.get('/search?q=removed'))).toEqual([])
})

test('a search does not look into attachments whose text the policy denies', async () => {
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({subject: 'Files', attachments: [{filename: 'a.txt', content: 'Salary review'}]})
  expect(ids(await pm.get('/search?q=salary'))).toEqual([id])
  pm.setPolicy({tiers: {attachment_text: 'denied'}})
  expect(ids(await pm.get('/search?q=salary'))).toEqual([])
})

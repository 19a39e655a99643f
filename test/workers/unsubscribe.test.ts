import {expect, test} from 'vitest'
import {approvalsOf} from '../../src/daemon/approvals/approvals.js'
import {unsubscribingOf} from '../../src/daemon/workers/unsubscribe/requests.js'
import {actionDigest} from '../../src/mail/action.js'
import {parseMailto} from '../../src/mail/extract/mailto.js'
import {inTerminal} from '../support/pty.js'
import {DAY, startWorkers} from './daemon.js'

const TOKEN = 'tok8f3k2m9x'
const bulk = {labels: ['INBOX', 'k/bulk']}

function newsletter(
  domain = 'news.example',
  {
    target = `https://${domain}/leave/${TOKEN}`,
    signed = 'from:list-unsubscribe:list-unsubscribe-post',
    verdict = 'pass',
  } = {},
) {
  return Buffer.from(
    [
      `Authentication-Results: mx.google.com; dkim=${verdict} header.i=@${domain} header.s=s1 header.b=AbCd`,
      `DKIM-Signature: v=1; d=${domain}; s=s1; h=${signed}; b=AbCdEf`,
      `From: News <news@${domain}>`,
      `Message-ID: <${crypto.randomUUID()}@${domain}>`,
      'Subject: This week',
      `List-Unsubscribe: <${target}>`,
      'List-Unsubscribe-Post: List-Unsubscribe=One-Click',
      '',
      'Stories.',
    ].join('\r\n'),
  )
}

async function start(unsubscribe = {min_mails: 1}, options = {}) {
  const pm = await startWorkers({...options, policy: {workers: {unsubscribe}, ...options.policy}})
  const approvals = approvalsOf(pm.daemon)
  const approve = ({id, shown}) => approvals.approve(id, actionDigest(shown), 'owner')
  return {...pm, approvals, approve, cards: () => approvals.list()}
}

test('one tap sends one request and adds a rule, which lasts until the owner removes it', async () => {
  const pm = await start({min_mails: 2})
  const posted = []
  unsubscribingOf(pm.daemon).post = async (url) => void posted.push(url.href)
  const old = await pm.receive(newsletter(), bulk)
  expect(pm.cards()).toEqual([])
  await pm.receive(newsletter(), bulk)
  await pm.receive(newsletter(), bulk)
  expect(pm.cards()).toMatchObject([
    {shown: {sender: 'news@news.example', host: 'news.example', label: 'k/unsubscribed'}},
  ])
  expect(posted).toEqual([])
  const [card] = pm.cards()
  const seen = await Promise.all(['/brief', `/approvals/${card.id}`, `/message/${old}`].map((path) => pm.get(path)))
  expect((await pm.approve(card)).status).toBe('done')
  expect(posted).toEqual([`https://news.example/leave/${TOKEN}`])
  expect(seen[0].body.pending_approvals).toMatchObject([{approval_id: card.id}])
  expect(JSON.stringify([seen, pm.logs, pm.daemon.events.after(0, 99), card])).not.toContain(TOKEN)

  const next = await pm.receive(newsletter())
  expect([pm.gmail.labelsOf(next), pm.gmail.labelsOf(old)]).toEqual([['k/unsubscribed'], bulk.labels])
  pm.gmail.modify(next, {add: ['INBOX']})
  await pm.settled()
  expect(pm.gmail.labelsOf(next)).toContain('INBOX')

  expect(await pm.admin.call('unsubscribed.list', {})).toMatchObject([{sender: 'news@news.example'}])
  const terminal = inTerminal(['unsubscribed', '--remove', 'News@news.example', '--home', pm.home.dir])
  await terminal.answer(/passphrase/i, 'sandbox')
  await terminal.expect(/Removed.*news@news.example +k\/unsubscribed/s)
  expect(await terminal.exited).toBe(0)
  expect(pm.gmail.labelsOf(await pm.receive(newsletter(), bulk))).toContain('INBOX')
  expect(pm.cards()).toEqual([])
})

test('with a stand-in for Google no request is made, and an edited rule does nothing', async () => {
  const pm = await start()
  await pm.receive(newsletter(), bulk)
  expect(unsubscribingOf(pm.daemon).post).toBeUndefined()
  expect(await pm.approve(pm.cards()[0])).toMatchObject({status: 'done', reason: expect.stringContaining('no request')})
  pm.daemon.store.run("UPDATE unsubscribe_rules SET sender = 'boss@work.example'")
  expect(pm.gmail.labelsOf(await pm.receive({from: 'boss@work.example', text: 'Hi'}))).toEqual(['INBOX'])
})

test('cards come a few a day, and a sender that the owner keeps is not offered again', async () => {
  let ahead = 0
  const pm = await start({min_mails: 1, cards_per_day: 1}, {now: () => Date.now() + ahead})
  const round = async () => {
    for (const domain of ['a.example', 'b.example']) await pm.receive(newsletter(domain), bulk)
    return pm.cards().map(({shown}) => shown.host)
  }
  expect(await round()).toEqual(['a.example'])
  await pm.approvals.reject(pm.cards()[0].id, 'owner')
  ahead = 2 * DAY
  expect(await round()).toEqual(['b.example'])
})

test.each([
  ['headers that DKIM does not cover', {signed: 'from'}],
  ['a forged sender', {verdict: 'fail'}],
  ['plain HTTP', {target: 'http://news.example/leave'}],
  ['a loopback address', {target: 'https://127.0.0.1/leave'}],
])('%s gives no card, to the worker or the agent', async (_what, options) => {
  const pm = await start()
  const id = await pm.receive(newsletter('news.example', options), bulk)
  expect((await pm.post('/actions', {action: 'unsubscribe', ids: [id]})).body.code).toBe('BAD_REQUEST')
  expect(pm.cards()).toEqual([])
})

test("the agent's request is a card outside the cap, for one sender", async () => {
  const pm = await start({enabled: false}, {policy: {approvals: {max_pending: 1}}})
  const ids = [await pm.receive(newsletter('a.example')), await pm.receive(newsletter('b.example'))]
  const ask = (...named) => pm.post('/actions', {action: 'unsubscribe', ids: named})
  const archive = await pm.post('/actions', {action: 'archive', ids})
  expect([archive.status, (await ask(ids[0])).status, (await ask(ids[0])).status]).toEqual([202, 202, 202])
  expect(pm.cards()).toHaveLength(2)
  expect((await ask(...ids)).body.error).toContain('one sender')
})

test('a mailto unsubscribe is a send, of which the agent sees nothing', async () => {
  const pm = await start()
  const id = await pm.receive(newsletter('news.example', {target: `mailto:leave@news.example?subject=${TOKEN}`}), bulk)
  const again = await pm.post('/actions', {action: 'unsubscribe', ids: [id]})
  expect(pm.cards()).toMatchObject([
    {id: again.body.approval_id, shown: {kind: 'send', to: [{address: 'leave@news.example'}]}},
  ])
  expect(again.raw + (await pm.get('/brief')).raw).not.toContain(TOKEN)
  expect(pm.gmail.sent()).toEqual([])
  await pm.approve(pm.cards()[0])
  expect(pm.gmail.sent()).toHaveLength(1)
})

test('a mailto names one recipient and no other header', () => {
  expect(parseMailto('mailto:Leave+X1@a.example?Subject=stop%0D%0ABcc:x&bcc=b@b.example')).toEqual({
    to: ['Leave+X1@a.example'],
    subject: 'stop  Bcc:x',
    body: 'unsubscribe',
  })
  expect(parseMailto('mailto:a@a.example,b@b.example')).toBeUndefined()
})

test("a secret in the sender's address reaches the agent through no card", async () => {
  const pm = await start(undefined, {policy: {scrub: {code_patterns: ['zq[0-9]{6}']}}})
  await pm.receive(Buffer.from(newsletter().toString().replace('<news@', '<zq123456@')), bulk)
  const [{id}] = pm.cards()
  const seen = await Promise.all(['/brief', `/approvals/${id}`].map((path) => pm.get(path)))
  expect(JSON.stringify(seen)).not.toContain('zq123456')
})

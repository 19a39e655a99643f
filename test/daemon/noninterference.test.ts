import fc from 'fast-check'
import {expect, test} from 'vitest'
import {startPostmaster, testGoogle} from '../support/harness.js'
import {codeMail, searchPath} from '../support/mail.js'

const START = Date.now()
const worlds = [
  {code: '482913', token: 'Zk8sQ2vT9xLm4Rb7Wd1YpC3e', password: 'tR7kq2Vx9m', word: 'biopsy', hidden: 'saffron'},
  {code: '750264', token: 'Hn5jA6uE0cGy8Ks2Fq9XoB4t', password: 'mW4zc8Hd2p', word: 'divorce', hidden: 'cobalt'},
]

const longNote =
  'We went through the plan for the launch, the budget and the seating, and agreed to meet again next week. '.repeat(8)

/** The same mailbox but for its secrets and its hidden mail. */
async function mailboxWith({code, token, password, word, hidden}) {
  const google = await testGoogle()
  const mails = [
    [{subject: 'Launch plan', text: longNote}],
    [codeMail(code)],
    [{subject: 'Launch access', text: `${longNote}\nThe staging password is ${password} by the way.\n${longNote}`}],
    [codeMail(code, {subject: `${code} is your code`})],
    [{subject: 'Budget', html: `<p>${longNote}</p><a href="https://news.example/c/${token}">Read the plan</a>`}],
    [{subject: 'Reset your password', text: `Reset your password: https://acme.example/reset?token=${token}`}],
    [{subject: 'Private', text: `About the ${word} and the launch`}, ['INBOX', 'agent-blocked']],
    [
      {
        subject: 'Re: Private',
        text: `Noted for the launch.\n\nOn Monday, Ann wrote:\n> About the ${word} and the launch`,
        inReplyTo: '0000000000000106',
      },
    ],
    [{subject: 'Seating', html: `<p>${longNote}</p><div style="display:none">${hidden}</div>`}],
    [
      {
        subject: 'Files',
        text: 'The plan is attached.',
        attachments: [{filename: 'notes.txt', content: `${longNote}\nPassword: ${password}`}],
      },
    ],
    [{subject: 'Budget again', text: `Spam about ${word}`}, ['SPAM']],
    [{subject: 'Seating plan', text: 'Nothing secret in this launch note.'}],
  ]
  for (const [index, [mail, labels]] of mails.entries()) {
    const id = `000000000000010${index.toString(16)}`
    await google
      .account()
      .deliver({from: 'ann@example.org', ...mail}, {id, labels, date: START - (20 - index) * 60_000})
  }
  return startPostmaster({google, now: () => START})
}

const word = fc.constantFrom(
  ...worlds.flatMap(Object.values),
  'launch',
  'plan',
  'budget',
  'password',
  'code',
  'REDACTED',
  'news.example',
  'quoted',
)
const {query} = fc.letrec((tie) => ({
  term: fc.oneof(
    {weight: 4, arbitrary: word},
    word.map((value) => `subject:${value}`),
    fc.tuple(word, word).map(([a, b]) => `"${a} ${b}"`),
    fc.tuple(word, word).map(([a, b]) => `${a} AROUND 5 ${b}`),
    fc.constantFrom('in:inbox', 'from:ann', 'from:acme', 'has:attachment', 'is:unread'),
  ),
  query: fc.oneof(
    {maxDepth: 3},
    tie('term'),
    tie('query').map((inner) => `-(${inner})`),
    fc.tuple(tie('query'), tie('query')).map(([a, b]) => `(${a} OR ${b})`),
    fc.tuple(tie('query'), tie('query')).map(([a, b]) => `(${a} ${b})`),
  ),
}))

test('two mailboxes that differ only in secrets and hidden mail answer every request alike', async () => {
  const both = await Promise.all(worlds.map(mailboxWith))
  const ask = async (path) => {
    const [left, right] = await Promise.all(both.map((pm) => pm.get(path)))
    expect({status: left.status, raw: left.raw}, path).toEqual({status: right.status, raw: right.raw})
    return left.body
  }
  let hits = 0
  await fc.assert(
    fc.asyncProperty(query, fc.integer({min: 1, max: 4}), async (q, max) => {
      for (let page_token = ''; page_token !== undefined; ) {
        const body = await ask(searchPath(q, {max, page_token}))
        hits += body.messages?.length ?? 0
        page_token = body.next_page_token ?? undefined
      }
    }),
    {numRuns: 150},
  )
  expect(hits).toBeGreaterThan(100)
  for (const id of Array.from({length: 12}, (_, index) => `000000000000010${index.toString(16)}`)) {
    for (const path of [`/message/${id}`, `/thread/${id}`, `/message/${id}/attachments/1`]) await ask(path)
  }
})

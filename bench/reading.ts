import {textPdf} from '../src/sandbox/samples/pdf.js'
import {anyMail, deliverThread, note, prose, seeded} from '../test/support/generated-mail.js'
import {median, middle, ok, onStage, report, timed} from './stage.js'

const ROUNDS = 15

/** Twenty mails under each of many labels, so that every round can ask for mail that was never fetched. */
async function fill(mailbox, random) {
  const pages = 3 * ROUNDS + 3
  const ids = mailbox.seed(20 * pages, (index) => ({...anyMail(random, 0), labels: ['INBOX', `page${index % pages}`]}))
  const bill = {
    filename: 'bill.pdf',
    content: textPdf(Array.from({length: 40}, () => prose(random, 1))),
    contentType: 'application/pdf',
  }
  return {
    id: ids.at(-1),
    thread: await deliverThread(mailbox, random, 10),
    longThread: await deliverThread(mailbox, random, 60),
    long: (await mailbox.deliver({...note(random), text: prose(random, 3000)}, {labels: []})).id,
    pdf: (await mailbox.deliver({...note(random), attachments: [bill]}, {labels: []})).id,
  }
}

export function reading(seed) {
  return onStage(
    {fill: (mailbox) => fill(mailbox, seeded(seed))},
    async ({google, filled, serve, baseline, mcp, cli}) => {
      const [plain, served, tool] = [await baseline(), await serve(), await mcp()]
      const get = (side, path) => side.get(path).then(ok)

      // The stand-in composes a mail when it is first read. That is done beforehand, so that neither side pays for it.
      for (let page = 0; page < 3 * ROUNDS + 3; page++) await get(plain, `/search?q=label:page${page}`)
      const unseen = (offset) => (run) => `label:page${offset * (ROUNDS + 1) + run}`
      report('20 with bodies, never seen', {
        baseline: await median(ROUNDS, (run) => get(plain, `/search?q=${unseen(0)(run)}`)),
        socket: await median(ROUNDS, (run) => get(served, `/search?q=${unseen(0)(run)}`)),
        MCP: await median(ROUNDS, (run) => tool('search_mail', {q: unseen(1)(run), max: 20, view: 'full'})),
        CLI: await median(5, (run) => cli('mail', 'search', unseen(2)(run), '--max', '20', '--full')),
      })

      const unitsOf = async (work) => {
        const costs = []
        for (let run = 0; run < 3; run++) {
          google.resetCalls()
          await work()
          costs.push(google.unitsUsed)
        }
        return `${middle(costs)} units`
      }
      const compare = async (work, path, [name, input], command) => {
        report(work, {
          ...(path !== '/brief' &&
            !path.includes('attachments') && {
              baseline: await median(5, () => get(plain, path)),
              on: await unitsOf(() => get(plain, path)),
            }),
          socket: await median(51, () => get(served, path)),
          using: await unitsOf(() => get(served, path)),
          MCP: await median(51, () => tool(name, input)),
          CLI: await median(5, () => cli('mail', ...command)),
        })
      }
      const {id, thread, longThread, long, pdf} = filled
      for (const max of [20, 100]) {
        await compare(
          `${max} newest with bodies, seen before`,
          `/search?q=in:inbox&max=${max}`,
          ['search_mail', {q: 'in:inbox', max, view: 'full'}],
          ['search', 'in:inbox', '--full', '--max', `${max}`],
        )
      }
      await compare('One message, again', `/message/${id}`, ['read_message', {id}], ['read', id])
      await compare('One 200 KB message, again', `/message/${long}`, ['read_message', {id: long}], ['read', long])
      await compare('A thread of 10, again', `/thread/${thread}`, ['read_thread', {id: thread}], ['thread', thread])
      await compare(
        'A thread of 60, again',
        `/thread/${longThread}`,
        ['read_thread', {id: longThread}],
        ['thread', longThread],
      )
      await compare('The brief, of 960 mails', '/brief', ['get_brief', {}], ['brief'])
      report("A PDF's text, first time", {socket: await timed(() => get(served, `/message/${pdf}/attachments/1`))})
      await compare(
        "A PDF's text, again",
        `/message/${pdf}/attachments/1`,
        ['read_attachment', {id: pdf, part: '1'}],
        ['attachment', pdf, '1'],
      )

      const bytes = (text) => `${Buffer.byteLength(text)} bytes`
      report('A thread of 10 that quotes, to the agent', {
        baseline: bytes((await get(plain, `/thread/${thread}`)).raw),
        MCP: bytes((await tool('read_thread', {id: thread})).content[0].text),
      })
    },
  )
}

export async function crowd(seed) {
  for (const side of ['baseline', 'serve']) {
    const random = seeded(seed)
    await onStage(
      {fill: (mailbox) => mailbox.seed(200, () => anyMail(random)), unitsPerMinute: 6000},
      async (stage) => {
        const server = await stage[side]()
        stage.google.resetCalls()
        let answers = []
        const time = await timed(async () => {
          answers = await Promise.all(Array.from({length: 50}, () => server.get('/search?q=in:inbox')))
        })
        const fetched = stage.google
          .callsTo('messages.get')
          .filter(({status}) => status === 200)
          .map(({id}) => id)
        report(`50 inbox searches at once, real quota (${side})`, {
          took: time,
          failed: `${answers.filter(({status, body}) => status !== 200 || body.partial).length}`,
          'fetched again': `${fetched.length - new Set(fetched).size}`,
          using: `${stage.google.unitsUsed} units`,
        })
      },
    )
  }
}

// Start-up, and whether memory and latency depend on how much mail is stored.

import {setTimeout as sleep} from 'node:timers/promises'
import {DAY_MS} from '../src/common/time.js'
import {deliverThread, newsletter, note, seeded} from '../test/support/generated-mail.js'
import {median, middle, ok, onStage, report, residentMegabytes, timed} from './stage.js'

const MAILS_A_DAY = 100

export function starting() {
  return onStage({fill: (mailbox) => mailbox.seed(20)}, async ({serve, mcp, cli}) => {
    await (await serve()).kill('SIGTERM')
    const starts = []
    for (let run = 0; run < 7; run++) {
      let served = null
      starts.push(await timed(async () => (served = await serve())))
      await served.kill('SIGTERM')
    }
    await serve()
    report('Start to first answer', {
      serve: middle(starts),
      mcp: await median(5, async () => (await mcp())('list_labels', {})),
      'a mail command': await median(9, () => cli('mail', 'labels')),
    })
  })
}

async function fill(mailbox, random, count) {
  const now = Date.now()
  const ids = mailbox.seed(count, (index) => ({
    ...(index % 10 === 0 ? newsletter(random, 6) : note(random)),
    date: now - ((count - index) * DAY_MS) / MAILS_A_DAY,
  }))
  return {ids, thread: await deliverThread(mailbox, random, 10)}
}

/** The store is filled the real way, by the backfill, with triage and the workers on. */
function storing(seed, count) {
  const random = seeded(seed)
  const policy = {gmail: {backfill_days: 3650}}
  return onStage({fill: (mailbox) => fill(mailbox, random, count), policy}, async ({google, filled, serve}) => {
    const {latencyMs} = google
    google.latencyMs = 0
    const fetched = new Set()
    google.intercept(({method, id}) => void (method === 'messages.get' && fetched.add(id)))
    const served = await serve()
    const memory = () => `${Math.round(residentMegabytes(served.child.pid))} MB`
    const filling = await timed(async () => {
      while (fetched.size < count) await sleep(200)
    })
    report(`Backfill of ${count} mails, with no latency`, {took: `${Math.round(filling / 1000)} s`, memory: memory()})
    await sleep(20_000)
    google.latencyMs = latencyMs
    const time = (path, runs = 101) => median(runs, () => served.get(typeof path === 'string' ? path : path()).then(ok))
    report(`With ${count} mails stored`, {
      message: await time(() => `/message/${random.pick(filled.ids)}`),
      thread: await time(`/thread/${filled.thread}`),
      brief: await time('/brief'),
      search: await time('/search?q=in:inbox', 21),
      'follow-ups': await time('/records/follow-ups', 11),
      contacts: await time('/records/contacts', 11),
      memory: memory(),
    })
  })
}

export const small = (seed) => storing(seed, 1000)
export const large = (seed) => storing(seed, 100_000)

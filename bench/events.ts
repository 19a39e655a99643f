// From Gmail's notification to the event on the socket, for mail that a rule sorts.
import {once} from 'node:events'
import {get} from 'node:http'
import {setTimeout as sleep} from 'node:timers/promises'
import {AdminClient} from '../src/client/admin.js'
import {middle, onStage, report} from './stage.js'

const MAILS = 40
const newsletter = {from: 'news@letters.example', text: 'A story. '.repeat(500), headers: {Precedence: 'bulk'}}
const policy = {triage: {enabled: true}, gmail: {poll_seconds: 5}}

export const events = () =>
  onStage({fill: (mailbox) => mailbox.deliver(newsletter), policy}, async ({google, filled, home, serve, baseline}) => {
    // The stand-in is slow to compose its first mail, which is not Postmaster's time.
    await (await baseline()).get(`/message/${filled.id}`)
    await serve()
    const admin = await AdminClient.connect(home, 'sandbox')
    await admin.call('pubsub.set', {project: 'benchmark', name: 'postmaster'})
    const [stream] = await once(get({socketPath: home.eventsSocket, path: '/events'}), 'response')
    const times = []
    for (let left = MAILS; left > 0; left--) {
      await sleep(1100)
      const {id} = await google.account().deliver(newsletter)
      const notified = performance.now()
      while (!String(await once(stream, 'data')).includes(id));
      times.push(performance.now() - notified)
    }
    stream.destroy()
    const sorted = times.toSorted((a, b) => a - b)
    report('Notification to event, by pull', {
      first: times[0],
      best: sorted[0],
      median: middle(times),
      p90: sorted[MAILS * 0.9 - 1],
      worst: sorted.at(-1),
    })
  })

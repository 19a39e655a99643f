import {Refusal} from '../../common/refusal.js'
import {parseSince} from '../../common/since.js'
import {approvalsOf} from '../approvals/approvals.js'
import {makeBrief} from '../brief/brief.js'
import type {Daemon, Feature} from '../context.js'
import {Dispatch} from './dispatch.js'
import {Jobs} from './jobs.js'
import {listRecords} from './records.js'
import {workersOf} from './registry.js'
import {Runner} from './runner.js'
import {unsubscribingOf} from './unsubscribe/requests.js'
import {rulesOf} from './unsubscribe/rules.js'
import type {Worker} from './worker.js'

export function workersFeature(daemon: Daemon): Feature {
  const workers = (): Worker[] => workersOf(daemon)
  const jobs = new Jobs(daemon.store)
  const runner = new Runner(daemon, jobs, workers)
  const dispatch = new Dispatch(daemon, jobs, runner, workers)
  approvalsOf(daemon).register('unsubscribe', () => unsubscribingOf(daemon))
  const rules = rulesOf(daemon)
  return {
    api: {
      'GET /brief': async ({since}, {accounts}) => {
        // A + that was not escaped in the URL arrives as a space.
        const from = parseSince(since.replace(/(?<=T[\d:.]+) /, '+'), daemon.now())
        await Promise.all(accounts.map(({sync}) => sync.fresh()))
        return makeBrief(daemon, accounts, from)
      },
      'GET /records/{worker}': async (wanted, request) => {
        const {accounts} = request
        await Promise.all(accounts.map(({sync}) => sync.fresh()))
        const reply = listRecords(daemon, accounts, wanted)
        request.note({worker: reply.worker, ids: reply.records.slice(0, 100).map(({message_id}) => message_id)})
        return reply
      },
    },
    admin: {
      'unsubscribed.list': () => rules.all(),
      'unsubscribed.remove': ({account, sender}, request) => {
        const email = account && daemon.accounts.get(account).email
        const matching = rules
          .all()
          .filter((rule) => rule.sender === sender && rule.account === (email || rule.account))
        if (matching.length === 0)
          throw new Refusal('NOT_FOUND', 'this sender has no rule', '`postmaster unsubscribed` lists them.')
        request.note({account: email, sender})
        for (const rule of matching) rules.remove(rule)
        return matching
      },
    },
    start() {
      dispatch.adoptPolicy()
      dispatch.review.start()
      runner.start()
    },
    async stop() {
      await Promise.all([dispatch.review.stop(), runner.stop()])
    },
  }
}

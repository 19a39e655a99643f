// What the dashboard reads. These calls change nothing and do not pass the agent's gate, so they work while paused.
import type {Daemon, Feature} from '../context.js'
import {urgency} from '../gmail/quota.js'
import {listRecords} from '../workers/records.js'
import {workersOf} from '../workers/registry.js'
import {RecentActivity} from './activity.js'
import {Feed} from './feed.js'
import {MailList} from './mail.js'

const MAX_RECORDS = 1000
const FETCH_PATIENCE_MS = 20_000

export function dashboardFeature(daemon: Daemon): Feature {
  const {accounts, seals} = daemon
  const feed = new Feed(daemon.bus)
  const mail = new MailList(daemon)
  const activity = new RecentActivity(daemon)
  return {
    admin: {
      'dashboard.changes': ({after, wait}, {signal}) => feed.next(after, wait * 1000, signal),
      'dashboard.settings': () => ({
        idleLockMinutes: seals.policy.approvals.idle_lock_minutes,
        workers: workersOf(daemon).flatMap(({name, records}) => (records ? name : [])),
      }),
      'dashboard.mail': (filter) => mail.list(filter),
      'dashboard.message': async ({account, id}) => {
        const {mailbox} = accounts.get(account)
        const visible = mailbox.peek(id) ?? (await mailbox.load(id, urgency('agent', FETCH_PATIENCE_MS))).visible
        return visible ? mailbox.view(visible) : null
      },
      'dashboard.activity': ({after}) => activity.after(after),
      'dashboard.records': ({worker, text}) =>
        listRecords(daemon, accounts.all(), {worker, q: text, max: MAX_RECORDS, offset: 0}),
    },
  }
}

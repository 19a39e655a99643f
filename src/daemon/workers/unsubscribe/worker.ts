import {isRefusal} from '../../../common/refusal.js'
import {DAY_MS} from '../../../common/time.js'
import {decide} from '../../../policy/decide.js'
import type {Policy} from '../../../policy/schema.js'
import type {Daemon} from '../../context.js'
import {Facts} from '../facts.js'
import {inBackground, type Task} from '../task.js'
import {type Worker, watching} from '../worker.js'
import {unsubscribingOf} from './requests.js'
import {rulesOf} from './rules.js'

/** A sender that has been silent this long is not worth a card. */
const ACTIVE_MS = 30 * DAY_MS

/** Offers each bulk sender once. One that finds the day's cards used up is offered at its next mail. */
export function unsubscribeWorker(policy: Policy, daemon: Daemon): Worker<null> {
  const {label, min_mails: least, cards_per_day: most} = policy.workers.unsubscribe
  daemon.store.migrate('unsubscribe offers', [
    'CREATE TABLE unsubscribe_offers (account TEXT NOT NULL, sender TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (account, sender))',
  ])
  const worker: Worker<null> = {
    name: 'unsubscribe',
    ...watching(label, policy),
    version: 1,
    async run(task) {
      const {sender, senderVerified, hasListUnsubscribe} = task.mail.envelope
      if (!senderVerified || !hasListUnsubscribe) return undefined
      const earlier = new Facts(daemon, task.account, worker).under(sender, least).length
      if (earlier + 1 >= least && isWelcome(daemon, task, most)) await offer(daemon, task)
      return {fact: null, keys: [sender], until: 0}
    },
  }
  return worker
}

function isWelcome(daemon: Daemon, {account, visible: {sender, date}}: Task, cardsPerDay: number): boolean {
  const {store, seals, now} = daemon
  if (now() - date > ACTIVE_MS || decide(seals.policy, account, 'unsubscribe').tier === 'denied') return false
  const offered = store.get('SELECT 1 FROM unsubscribe_offers WHERE account = ? AND sender = ?', account.email, sender)
  const today = store.all('SELECT 1 FROM unsubscribe_offers WHERE at > ?', now() - DAY_MS)
  return !offered && today.length < cardsPerDay && !rulesOf(daemon).find(account.email, sender)
}

async function offer(daemon: Daemon, {account, visible}: Task): Promise<void> {
  const at = await unsubscribingOf(daemon)
    .ask(account, visible, 'worker', inBackground())
    .then(daemon.now, (error) => {
      // With no safe way out there is no card, so nothing counts against the day.
      if (isRefusal(error, 'BAD_REQUEST', 'BAD_ADDRESS', 'DENIED')) return 0
      throw error
    })
  daemon.store.run('INSERT OR REPLACE INTO unsubscribe_offers VALUES (?, ?, ?)', account.email, visible.sender, at)
}

import {HOUR_MS} from '../common/time.js'
import type {Account} from './accounts.js'
import type {Daemon, Feature} from './context.js'
import {Loop} from './loop.js'

const TICK_MS = 5000
const TRIM_EVERY_MS = HOUR_MS

/** Drops the oldest stored mail past the limit. Gmail still has it, so it can be fetched again. */
function evictBatch({store, seals}: Daemon, {rows, mailbox}: Account): number {
  const surplus = rows.surplus(seals.policy.limits.stored_mails)
  store.transaction(() => {
    for (const row of surplus) {
      rows.setKnowsThread(row.threadId, false)
      mailbox.intake.remove(row.id)
    }
  })
  return surplus.length
}

/** Notices a broken seal while no request comes, and keeps the store and the audit log within their limits. */
export function housekeepingFeature(daemon: Daemon): Feature {
  const {seals, audit, accounts, log} = daemon
  let trimAt = performance.now() + TICK_MS
  const loop = new Loop('housekeeping', log, () => {
    seals.recheck()
    audit.saveHead()
    if (performance.now() < trimAt || !seals.policyIntact) return TICK_MS
    if (accounts.all().some((account) => evictBatch(daemon, account) > 0)) return 100
    audit.prune(seals.policy.limits.audit_days)
    trimAt = performance.now() + TRIM_EVERY_MS
    return TICK_MS
  })
  return {start: () => loop.start(), stop: () => loop.stop()}
}

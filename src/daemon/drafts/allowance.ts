// How many sends have skipped approval. The count is in the vault, so that no edit or deletion of a file resets it.
import {DAY_MS, HOUR_MS} from '../../common/time.js'
import {allowsAll} from '../../policy/whitelist.js'
import type {Daemon} from '../context.js'

const SECTION = 'whitelisted sends'

export function isWhitelisted({seals, now}: Daemon, recipients: string[]): boolean {
  seals.recheck()
  return allowsAll(seals.whitelist, recipients, now())
}

/** Counts one send, unless the hourly or the daily cap is reached. */
export function takeAllowance({vault, seals, now}: Daemon): boolean {
  const {sends_per_hour: hourly, sends_per_day: daily} = seals.policy.whitelist
  const today = (vault.section<number[]>(SECTION) ?? []).filter((at) => at > now() - DAY_MS)
  if (today.length >= daily || today.filter((at) => at > now() - HOUR_MS).length >= hourly) return false
  vault.setSection(SECTION, [...today, now()])
  return true
}

import type {Policy} from './schema.js'
import {findOperation, type Tier, tierOrder} from './tiers.js'

export interface AccountAccess {
  email: string
  access: 'read-only' | 'read-write'
}

export interface Decision {
  tier: Tier
  reason: string
  /** Set when the tier is `denied`. */
  code?: 'DENIED' | 'READ_ONLY'
}

export function decide(policy: Policy, account: AccountAccess, operation: string): Decision {
  const row = findOperation(operation)
  if (!row) return denied('there is no such operation')
  if (row.loosest === 'denied') return denied(`an agent may never ${row.describes}`)
  const tier = tierFor(policy, account.email, operation)
  if (tier === 'denied') return denied(`the policy does not let the agent ${row.describes}`)
  if (row.writes && account.access !== 'read-write') {
    return {tier: 'denied', code: 'READ_ONLY', reason: `the account is read-only, so the agent cannot ${row.describes}`}
  }
  if (tier === 'proof') return {tier, reason: `the agent needs the owner's approval to ${row.describes}`}
  return {tier, reason: `the policy lets the agent ${row.describes}`}
}

/** The policy's tier for an account, which is never looser than the table allows. */
export function tierFor(policy: Policy, email: string, operation: string): Tier {
  const row = findOperation(operation)
  if (!row || (row.needs && tierFor(policy, email, row.needs) === 'denied')) return 'denied'
  const name = operation as keyof Policy['tiers']
  const chosen = policy.accounts[email.toLowerCase()]?.tiers?.[name] ?? policy.tiers[name] ?? 'denied'
  return tierOrder.indexOf(chosen) < tierOrder.indexOf(row.loosest) ? row.loosest : chosen
}

function denied(reason: string): Decision {
  return {tier: 'denied', code: 'DENIED', reason}
}

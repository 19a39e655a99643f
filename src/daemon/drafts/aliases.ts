import {Refusal} from '../../common/refusal.js'
import {sameAddress} from '../../mail/compose/recipients.js'
import type {Address} from '../../mail/types.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import type {Urgency} from '../gmail/quota.js'

export interface Alias extends Address {
  replyTo: Address[]
  signature: string
}

export interface Aliases {
  /** Every address of the account's own. */
  own: string[]
  /** Those that Gmail has verified and the policy permits, the default first. */
  usable: Alias[]
}

export function policyPermits({seals}: Daemon, {email}: Account, address: string): boolean {
  return [email, ...(seals.policy.accounts[email]?.send_as ?? [address])].some((one) => sameAddress(one, address))
}

export async function aliasesOf(daemon: Daemon, account: Account, urgency: Urgency): Promise<Aliases> {
  const listed = await account.gmail.sendAs(urgency)
  const usable = listed
    .filter(({isPrimary, verificationStatus}) => isPrimary || (verificationStatus ?? 'accepted') === 'accepted')
    .sort((a, b) => Number(b.isDefault ?? false) - Number(a.isDefault ?? false))
    .map(({sendAsEmail, displayName, replyToAddress, signature}) => ({
      name: displayName ?? '',
      address: sendAsEmail ?? '',
      replyTo: replyToAddress ? [{name: '', address: replyToAddress}] : [],
      signature: signature ?? '',
    }))
    .filter(({address}) => policyPermits(daemon, account, address))
  return {own: [account.email, ...listed.map(({sendAsEmail}) => sendAsEmail ?? '')], usable}
}

export function findAlias({usable}: Aliases, address: string | undefined): Alias | undefined {
  return usable.find((alias) => sameAddress(alias.address, address ?? ''))
}

/** Gmail would silently send from another address, so an unknown one is refused. */
export function requireAlias(aliases: Aliases, address: string): Alias {
  const alias = findAlias(aliases, address)
  if (alias) return alias
  throw new Refusal(
    'ALIAS_NOT_PERMITTED',
    'the From address is not one that Gmail has verified and the policy permits',
    `Write from one of: ${aliases.usable.map((one) => one.address).join(', ')}.`,
  )
}

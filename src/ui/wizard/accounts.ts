import type {AdminClient} from '../../client/admin.js'
import type {Access, AccountSummary} from '../../client/wire/areas/accounts.js'
import {Refusal} from '../../common/refusal.js'
import {validAddress} from '../../mail/address.js'
import {isSameAccount} from '../../mail/same-account.js'
import {ask} from '../ask.js'
import {localTime, table} from '../table.js'
import {choose} from './protection.js'
import {bullets, done, say, warn} from './say.js'

export const REVOKE_URL = 'https://myaccount.google.com/connections'

export function addressOf(typed: string): string {
  const address = validAddress(typed.trim())?.toLowerCase()
  if (address) return address
  throw new Refusal('BAD_ADDRESS', 'that is not a mail address', 'Give the whole address, such as you@gmail.com.')
}

export async function askAddress(): Promise<string> {
  const validate = (typed: string): true | string =>
    Boolean(validAddress(typed.trim())) || 'Give the whole address, such as you@gmail.com.'
  return addressOf(await ask({type: 'text', message: 'Your Gmail address', validate}))
}

export function askAccess(): Promise<Access> {
  return choose('What may the agent do?', [
    ['Read-write: read, draft, and act when I approve', 'read-write'],
    ['Read-only: Google itself refuses any change', 'read-only'],
  ])
}

/** The named account, else the only one, else the one that the owner picks. */
export async function pickAccount(admin: AdminClient, typed?: string): Promise<AccountSummary> {
  const accounts = await admin.call('account.list', {})
  if (accounts.length === 0) throw new Refusal('NOT_SET_UP', 'no account is connected', 'Run `postmaster setup`.')
  if (!typed && accounts.length > 1)
    return choose(
      'Which account?',
      accounts.map((account) => [account.email, account]),
    )
  const account = typed ? accounts.find(({email}) => isSameAccount(email, addressOf(typed))) : accounts[0]
  if (account) return account
  const known = accounts.map(({email}) => email).join(', ')
  throw new Refusal('UNKNOWN_ACCOUNT', 'there is no such account', `Name one of: ${known}.`)
}

export function explainBlockedLabel({email, access, blocked_label: {name, exists}}: AccountSummary): void {
  if (exists) done(`The agent never sees mail with the Gmail label \`${name}\` in ${email}.`)
  else if (access === 'read-only') {
    warn(
      `Create the label \`${name}\` in ${email} yourself, as a read-only Postmaster cannot. The agent never sees mail that has it.`,
    )
  } else warn(`The label \`${name}\` is not in ${email} yet. \`postmaster doctor\` says why.`)
}

export function suggestFilters(): void {
  say(
    'Sign-in codes and reset links are withheld anyway. For other private mail, make filters that apply the label, at https://mail.google.com/mail/#settings/filters',
  )
  bullets([
    '`from:(your-bank.example OR your-doctor.example)`',
    '`from:(1password.com OR bitwarden.com OR id.apple.com)`',
    '`subject:(payslip OR "tax return" OR "test results")`',
  ])
}

export async function removeAccount(admin: AdminClient, account: string): Promise<void> {
  const {revoked} = await admin.call('account.remove', {account})
  if (revoked) return done(`Revoked the sign-in of ${account} and erased its data.`)
  warn(
    `Erased the sign-in and data of ${account}, but Google did not confirm the revocation. Remove the app at ${REVOKE_URL}.`,
  )
}

export function formatAccounts(accounts: AccountSummary[]): string {
  if (accounts.length === 0) return 'No account is connected. Run `postmaster setup`.'
  const rows = accounts.map(({email, access, scopes, blocked_label: label, sign_in_ends: ends}) => [
    email,
    access,
    scopes.map((scope) => scope.split('/').at(-1)).join(' '),
    label.exists ? label.name : 'none',
    ends ? localTime(ends) : 'no date',
  ])
  return table(['ACCOUNT', 'ACCESS', 'SCOPES', 'BLOCKED LABEL', 'EXPIRES'], rows)
}

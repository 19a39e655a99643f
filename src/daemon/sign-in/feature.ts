// Accounts and the owner's passphrase. Only this code exchanges OAuth codes.
import type {AccountState, AccountSummary, GoogleClient} from '../../client/wire/areas/accounts.js'
import {within} from '../../common/async.js'
import {Refusal} from '../../common/refusal.js'
import {isSameAccount} from '../../mail/same-account.js'
import type {AccountRecord} from '../../vault/contents.js'
import type {AdminRequest, Daemon, Feature} from '../context.js'
import {scopes} from '../gmail/google.js'
import {checkGrant, type Grant, type Wanted} from './grant.js'
import {OAuthFlows} from './oauth.js'
import {changePassphrase, documentsInForce} from './passphrase.js'

const SIGN_IN_ENDS = 'sign-in ends'
const FIRST_SYNC_WAIT_MS = 10_000

function stateOf({accounts, seals, store}: Daemon, {email, access, scopes}: AccountRecord): AccountState {
  const exists = accounts.find(email)?.labels.hasBlockedLabel ?? false
  const ends = store.setting<number>(email, SIGN_IN_ENDS)
  return {
    email,
    access,
    scopes,
    blocked_label: {name: seals.policy.scrub.blocked_label, exists},
    sign_in_ends: ends ? new Date(ends).toISOString() : null,
  }
}

function summaryOf(daemon: Daemon, record: AccountRecord): AccountSummary {
  return {...stateOf(daemon, record), client_id: record.clientId}
}

function clientOf(record: AccountRecord | undefined): GoogleClient {
  if (record) return {clientId: record.clientId, clientSecret: record.clientSecret}
  throw new Refusal('NOT_SET_UP', 'Postmaster has no OAuth client yet', 'Run `postmaster setup`.')
}

async function keep(daemon: Daemon, grant: Grant, wanted: Wanted, request: AdminRequest): Promise<AccountSummary> {
  const record = await checkGrant(grant, wanted, daemon.vault.contents.googleUrl)
  request.note({account: record.email, access: record.access})
  const {sync} = await daemon.accounts.save(record)
  daemon.store.setSetting(record.email, SIGN_IN_ENDS, grant.lifeSeconds ? daemon.now() + grant.lifeSeconds * 1000 : 0)
  // The first sync creates and pins the blocked label. If it fails, health says why.
  await within<unknown>(FIRST_SYNC_WAIT_MS, Promise.allSettled([sync.fresh()]), () => {})
  return summaryOf(daemon, record)
}

export function accountsFeature(daemon: Daemon): Feature {
  const flows = new OAuthFlows(daemon.vault.contents.googleUrl, daemon.now)
  const records = (): AccountRecord[] => daemon.vault.contents.accounts
  const recordOf = (account: string): AccountRecord | undefined =>
    records().find(({email}) => isSameAccount(email, account))

  return {
    api: {'GET /accounts': () => ({accounts: records().map((record) => stateOf(daemon, record))})},
    admin: {
      'sign-in.begin': ({account, access, client, extra_scopes, redirect_port}, request) => {
        request.note({account, access})
        const known = recordOf(account)
        // A new sign-in must not cut off a Pub/Sub pull that was connected.
        const needsPubsub = extra_scopes.includes('pubsub') || known?.scopes.includes(scopes.pubsub)
        const wanted = {account, access, scopes: [scopes[access], ...(needsPubsub ? [scopes.pubsub] : [])]}
        return flows.begin(client ?? clientOf(known ?? records()[0]), wanted, redirect_port)
      },
      'sign-in.finish': async ({state, code}, request) => {
        const {grant, wanted} = await flows.finish(state, code)
        return keep(daemon, grant, wanted, request)
      },
      'account.adopt': async ({account, client, refresh_token}, request) =>
        keep(daemon, await flows.inspect(client, refresh_token), {account, scopes: []}, request),
      'account.list': () => records().map((record) => summaryOf(daemon, record)),
      'account.remove': async ({account}, request) => {
        const record = recordOf(daemon.accounts.get(account).email) as AccountRecord
        const revoked = await flows.revoke(clientOf(record), record.refreshToken)
        request.note({account, revoked})
        await daemon.accounts.remove(record.email)
        return {revoked}
      },
      'passphrase.begin': () => documentsInForce(daemon),
      'passphrase.change': async (change) => {
        await changePassphrase(daemon, change)
        return null
      },
    },
  }
}

// Takes over a gmail-proxy installation. Its files are only read, and importing again is safe.
import type {AdminClient} from '../../client/admin.js'
import {readText} from '../../client/local-file.js'
import {changePolicy} from '../../client/policy.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {isSameAccount} from '../../mail/same-account.js'
import {defaultPolicy} from '../../policy/defaults.generated.js'
import {isUnchanged, type PolicyChange} from '../../policy/explain.js'
import {confirm} from '../ask.js'
import {formatChange} from '../policy.js'
import {done, line, refused, say, warn} from '../wizard/say.js'
import {signIn} from '../wizard/sign-in.js'
import {expandHome, type ProxyConfig, readProxyConfig} from './config.js'
import {policySettings} from './settings.js'
import {takeOverSocket} from './socket.js'
import {sudo} from './sudo.js'

export interface KeyOutcome {
  key: string
  status: 'taken' | 'not needed' | 'not taken'
  says: string
}

const notNeeded = new Map([
  ['gmail.watch_renew_secs', 'Postmaster renews the watch by itself.'],
  ['proxy.search_fetch_concurrency', "Postmaster paces itself by Gmail's quota."],
  ['audit.log_dir', 'The old log stays where it is. `postmaster audit` reads the new one.'],
  ['audit.state_dir', 'Postmaster keeps its own state, and reports mail that arrives from now on.'],
])

/** A system-wide gmail-proxy keeps its files from everyone but its own user. */
export function loadProxyConfig(path: string): Promise<ProxyConfig> {
  return readProxyConfig(path, (file) =>
    readText(file).catch(async (error) => {
      if (!isRefusal(error, 'DENIED')) throw error
      say(`You may not read ${file}.`)
      if (!(await confirm('Read it with sudo?', true))) throw error
      return sudo(['cat', '--', file])
    }),
  )
}

/** The policy comes first, so that no mail is read under looser rules than gmail-proxy's. */
export async function importGmailProxy(admin: AdminClient, written: ProxyConfig): Promise<KeyOutcome[]> {
  const before = await asGmailSpellsIt(admin, written)
  const settings = await takeSettings(admin, before)
  const account = await takeAccount(admin, before)
  const config = await asGmailSpellsIt(admin, written)
  const outcomes = [
    ...settings,
    ...account,
    ...(await attempt(['gmail.watch_labels'], () => takeWatchLabels(admin, config))),
    ...(await attempt(['gmail.pubsub_topic', 'gmail.pubsub_subscription'], () => takePubsub(admin, config))),
    ...(await attempt(['openclaw.hook_url', 'openclaw_hook_token'], () => takeHook(admin, config))),
    ...(await attempt(['proxy.socket_path'], () => takeSocket(admin, config))),
  ]
  return config.keys.map((key) => outcomes.find((outcome) => outcome.key === key) ?? leftBehind(key))
}

/** The file may name a connected account with other dots, or at googlemail.com. */
async function asGmailSpellsIt(admin: AdminClient, config: ProxyConfig): Promise<ProxyConfig> {
  const known = (await admin.call('account.list', {})).find(({email}) => isSameAccount(email, config.gmail.account))
  return known ? {...config, gmail: {...config.gmail, account: known.email}} : config
}

function leftBehind(key: string): KeyOutcome {
  const says = notNeeded.get(key)
  if (says) return {key, status: 'not needed', says}
  const reason = key === 'proxy.bind' ? 'Postmaster listens on no TCP port.' : 'Postmaster does not know this key.'
  return {key, status: 'not taken', says: reason}
}

/** One part that fails does not keep the rest from being taken over. A step gives nothing if its keys are empty. */
async function attempt(keys: string[], step: () => Promise<string | undefined>): Promise<KeyOutcome[]> {
  try {
    const says = await step()
    return keys.map((key) =>
      says ? {key, status: 'taken', says} : {key, status: 'not needed', says: 'It is not in use.'},
    )
  } catch (error) {
    if (!isRefusal(error) || error.code === 'CANCELLED') throw error
    return keys.map((key) => ({key, status: 'not taken', says: `Cause: ${error.message}. ${error.hint}`}))
  }
}

async function takeSettings(admin: AdminClient, config: ProxyConfig): Promise<KeyOutcome[]> {
  const {signed, accounts} = await admin.call('policy.get', {})
  const carried = policySettings(config, signed ?? defaultPolicy, accounts.length > 0)
  const edits = carried.flatMap(({edit}) => edit ?? [])
  await changePolicy(admin, edits, (change) => review(change, config))
  return carried.map(({key, says}) => ({key, status: 'taken', says}))
}

/** The agent may have been able to write the old file, so nothing from it takes effect unseen. */
async function review(change: PolicyChange, {gmail, openclaw, proxy}: ProxyConfig): Promise<void> {
  if (!isUnchanged(change)) line(formatChange(change))
  if (gmail.watch_labels?.length) say(`New mail in ${gmail.watch_labels.join(', ')} will make an event.`)
  if (openclaw.hook_url) say(`New mail, scrubbed, will be posted to ${openclaw.hook_url}.`)
  if (proxy.socket_path) say(`The API will also be served at ${proxy.socket_path}.`)
  if (gmail.pubsub_subscription) say('Stop gmail-proxy first, or it takes the notification that tests Pub/Sub.')
  if (await confirm(`Take over ${gmail.account} with these settings?`, true)) return
  throw new Refusal('CANCELLED', 'nothing was imported', 'Run the command again when you are ready.')
}

async function takeAccount(admin: AdminClient, config: ProxyConfig): Promise<KeyOutcome[]> {
  const {account} = config.gmail
  const secretKeys = ['auth.client_id', 'auth.client_secret', 'auth.secrets_file', 'refresh_token']
  if ((await admin.call('account.list', {})).some(({email}) => email === account)) {
    const says = `${account} is already connected, and keeps its sign-in.`
    return ['gmail.account', ...secretKeys].map((key) => ({key, status: 'not needed', says}))
  }
  const {access, isAdopted} = await adopt(admin, config)
  const upgrade =
    access === 'read-only' ? ' For drafts and sending, run `postmaster account reauth --access read-write`.' : ''
  const token = isAdopted
    ? ({status: 'taken', says: 'Checked with Google, and kept in the vault.'} as const)
    : ({status: 'not needed', says: 'You signed in again.'} as const)
  return [
    {key: 'gmail.account', status: 'taken', says: `${account} is connected, ${access}.${upgrade}`},
    {key: 'auth.client_id', status: 'taken', says: 'Kept in the vault.'},
    {key: 'auth.client_secret', status: 'taken', says: 'Kept in the vault.'},
    {key: 'auth.secrets_file', status: 'taken', says: `Read from ${config.secretsPath}.`},
    {key: 'refresh_token', ...token},
  ]
}

async function adopt(
  admin: AdminClient,
  {auth, gmail, secrets}: ProxyConfig,
): Promise<{access: string; isAdopted: boolean}> {
  const request = {account: gmail.account, client: {clientId: auth.client_id, clientSecret: auth.client_secret}}
  try {
    return {...(await admin.call('account.adopt', {...request, refresh_token: secrets.refresh_token})), isAdopted: true}
  } catch (error) {
    if (!isRefusal(error, 'SIGN_IN_FAILED')) throw error
    refused(error)
    if (!(await confirm('Sign in again, with the same Google client?', true))) throw error
    const extraScopes = gmail.pubsub_subscription ? ['pubsub' as const] : []
    return {...(await signIn(admin, {...request, access: 'read-only', extraScopes})), isAdopted: false}
  }
}

async function takeWatchLabels(admin: AdminClient, {gmail}: ProxyConfig): Promise<string | undefined> {
  const {account, watch_labels: labels} = gmail
  if (!labels?.length) return undefined
  const policy = (await admin.call('policy.get', {})).signed ?? defaultPolicy
  const watched = policy.accounts[account]?.watch_labels ?? policy.gmail.watch_labels
  if (labels.join() !== watched.join())
    await changePolicy(admin, [{path: ['accounts', account, 'watch_labels'], set: labels}])
  return `New mail in ${labels.join(', ')} makes an event.`
}

async function takePubsub(admin: AdminClient, {gmail}: ProxyConfig): Promise<string | undefined> {
  if (!gmail.pubsub_topic || !gmail.pubsub_subscription) return undefined
  const [, project, name] = /^projects\/([^/]+)\/topics\/([^/]+)$/.exec(gmail.pubsub_topic) ?? []
  if (!project || !name) {
    const hint = 'Postmaster polls Gmail instead. `postmaster connect pubsub` sets Pub/Sub up anew.'
    throw new Refusal('BAD_FILE', 'the topic is not named like projects/PROJECT/topics/NAME', hint)
  }
  say('Trying the Pub/Sub subscription, which can take a minute…')
  await admin.call('pubsub.set', {account: gmail.account, project, name, subscription: gmail.pubsub_subscription})
  return 'Postmaster pulls notifications with it.'
}

async function takeHook(admin: AdminClient, {openclaw, secrets}: ProxyConfig): Promise<string | undefined> {
  const [url, token] = [openclaw.hook_url, secrets.openclaw_hook_token]
  if (!url) return undefined
  if (!token)
    throw new Refusal('BAD_FILE', 'the secrets file has no openclaw_hook_token', 'Run `postmaster connect openclaw`.')
  const current = await admin.call('hook.status', {})
  if (current && current.url !== url && !(await confirm('Postmaster already has another hook. Replace it?'))) {
    throw new Refusal('CONFLICT', `the hook stays at ${current.url}`, 'Import again to replace it.')
  }
  const hook = await admin.call('hook.set', {url, token})
  // Only a mapped hook understands gmail-proxy's payload.
  const payload = hook.url.endsWith('/agent') ? 'events' : 'gmail-proxy'
  await changePolicy(admin, [{path: ['hook', 'payload'], set: payload}])
  return `New mail wakes ${hook.url}, with hook.payload "${payload}".`
}

async function takeSocket(admin: AdminClient, {proxy}: ProxyConfig): Promise<string | undefined> {
  return proxy.socket_path ? takeOverSocket(admin, expandHome(proxy.socket_path)) : undefined
}

export function reportOutcomes(outcomes: KeyOutcome[], {secretsPath}: ProxyConfig): void {
  line()
  for (const {key, status, says} of outcomes) {
    const print = {taken: done, 'not needed': say, 'not taken': warn}[status]
    print(`${key}: ${status}. ${says}`)
  }
  line()
  say(
    `Once all that you need is taken over, disable gmail-proxy and delete ${secretsPath}, which holds the token unencrypted. Do not revoke the token: Google would end Postmaster's sign-in with it.`,
  )
}

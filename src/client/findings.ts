// What `doctor` learns from the API socket. Anyone who reaches that socket could ask the same.
import {isRefusal, type Refusal} from '../common/refusal.js'
import {capitalised} from '../common/sentence.js'
import type {ApiClient} from './api.js'
import type {AccountState} from './wire/areas/accounts.js'
import type {AgentHealth, Alert} from './wire/health.js'

export interface Finding {
  check: string
  level: 'ok' | 'note' | 'warning' | 'problem'
  message: string
  fix?: string
}

const SEALS = ['policy', 'whitelist', 'vault']

export function ok(check: string, message: string): Finding {
  return {check, level: 'ok', message}
}

export function problem(check: string, {message, hint}: Pick<Refusal, 'message' | 'hint'>): Finding {
  return {check, level: 'problem', message: `${capitalised(message)}.`, fix: hint}
}

function checkOf({key}: Alert): string {
  if (SEALS.includes(key)) return 'seals'
  return key.startsWith('sync ') ? 'sign-in' : (key.split(' ')[0] as string)
}

function signIn({email, sign_in_ends}: AccountState, health: AgentHealth): Finding[] {
  if (health.problems.some(({key}) => key === `sync ${email}`)) return []
  if (!health.accounts.find((account) => account.email === email)?.in_sync) {
    return [problem('sign-in', {message: `Gmail does not answer for ${email}`, hint: 'Check the network.'})]
  }
  if (!sign_in_ends) return [ok('sign-in', `Google accepts the sign-in of ${email}.`)]
  return [
    {
      check: 'sign-in',
      level: 'warning',
      message: `The sign-in of ${email} ends on ${sign_in_ends.slice(0, 10)}, as it does while an app is in Testing.`,
      fix: `Publish the app at https://console.cloud.google.com/auth/audience, then run \`postmaster account reauth ${email}\`.`,
    },
  ]
}

function scopes({email, access, scopes}: AccountState): Finding {
  return ok('scopes', `${email} is ${access} (${scopes.map((scope) => scope.split('/').at(-1)).join(', ')}).`)
}

function blockedLabel({email, blocked_label: {name, exists}}: AccountState): Finding {
  if (exists) return ok('blocked label', `Mail labelled ${name} in ${email} is hidden.`)
  const message = `${email} has no label ${name}.`
  return {check: 'blocked label', level: 'warning', message, fix: 'Create it in Gmail, and put it on mail to hide.'}
}

function approvals({phone = []}: AgentHealth, accounts: AccountState[]): Finding {
  const connected = phone.filter((channel) => channel.connected).map(({channel}) => channel)
  if (connected.length > 0) return ok('approvals', `They reach the owner through ${connected.join(' and ')}.`)
  if (accounts.every(({access}) => access === 'read-only')) return ok('approvals', 'A read-only account needs none.')
  return {
    check: 'approvals',
    level: 'warning',
    message: `${phone.length > 0 ? 'The phone channel is not connected' : 'There is no phone channel'}, so requests wait until the owner opens \`postmaster dashboard\`.`,
    fix: 'Run `postmaster connect telegram` or `postmaster connect slack`.',
  }
}

function model(health: AgentHealth): Finding {
  if (health.model?.connected) return ok('model', 'A model sorts the mail that rules cannot.')
  const message = 'No model is connected, so rules alone sort mail.'
  return {check: 'model', level: 'note', message, fix: 'If you want one, run `postmaster connect model`.'}
}

async function reading(api: ApiClient): Promise<Finding> {
  try {
    await api.call('GET /search', {q: 'in:inbox', max: 1, view: 'brief'})
    return ok('reading', 'A search of the inbox works.')
  } catch (error) {
    if (!isRefusal(error)) throw error
    return {
      ...problem('reading', error),
      ...(isRefusal(error, 'DENIED', 'QUOTA_SHORT', 'BAD_QUERY') && {level: 'note'}),
    }
  }
}

export async function daemonFindings(api: ApiClient, health: AgentHealth): Promise<Finding[]> {
  const {accounts} = await api.call('GET /accounts', {})
  const problems = health.problems.map((alert) => problem(checkOf(alert), alert))
  const unlessFaulty = (finding: Finding): Finding[] =>
    problems.some(({check}) => check === finding.check) ? [] : [finding]
  const read = await reading(api)
  return [
    ok('daemon', `Postmaster ${health.version} is running in ${health.mode} mode.`),
    ...accounts.flatMap((account) => [...signIn(account, health), scopes(account), blockedLabel(account)]),
    ...unlessFaulty(ok('seals', 'The policy and whitelist are the ones that the owner signed.')),
    ...(accounts.length > 0 ? [approvals(health, accounts)] : []),
    ...unlessFaulty(model(health)),
    ...problems,
    ...(problems.some(({message}) => message === read.message) ? [] : [read]),
  ]
}

// The steps of `postmaster setup`. Each looks at what is already done, so that it can be interrupted and repeated.
import {userInfo} from 'node:os'
import type {AdminClient} from '../../client/admin.js'
import type {Finding} from '../../client/findings.js'
import type {Access, AccountSummary, GoogleClient} from '../../client/wire/areas/accounts.js'
import type {WireMessage} from '../../client/wire/message.js'
import {confirm} from '../ask.js'
import {formatFinding} from '../doctor.js'
import {table} from '../table.js'
import {askAccess, askAddress, explainBlockedLabel, suggestFilters} from './accounts.js'
import {askClient, explainGoogleCloud} from './google-cloud.js'
import {makeOffers} from './offers.js'
import {reviewOwnPolicy, writeStarterPolicy} from './policy.js'
import {bullets, done, heading, line, refused, say} from './say.js'
import {signIn} from './sign-in.js'

const STEPS = ['Protect it', 'Make a Google app', 'Sign in', 'Set the limits', 'Connect', 'Check'] as const

export interface SetupOptions {
  client?: GoogleClient
  access?: Access
  /** Its user, and the service's copy of Postmaster if there is one. */
  agent: {user: string; program?: string[]}
  /** Runs a command with `--json` as the agent's user. Undefined if it could not be run. */
  asAgent<T>(args: string[]): Promise<T | {error: string; hint: string} | undefined>
  /** What has to follow a command for it to find this home. */
  homeFlag: string
}

export function step(name: (typeof STEPS)[number]): void {
  heading(`Step ${STEPS.indexOf(name) + 1} of ${STEPS.length}: ${name}`)
}

export function welcome(): void {
  line()
  say(
    'This connects your agent to Gmail without giving it a credential. Ctrl-C is safe at any point: `postmaster setup` carries on where you stopped.',
  )
  step('Protect it')
}

async function firstAccount(admin: AdminClient, options: SetupOptions): Promise<AccountSummary> {
  step('Make a Google app')
  if (!options.client) explainGoogleCloud()
  const client = options.client ?? (await askClient())
  done('Read the client. Once you are signed in it is in the vault, and you can delete its file.')
  step('Sign in')
  return signIn(admin, {account: await askAddress(), access: options.access ?? (await askAccess()), client})
}

async function keptAccount(
  admin: AdminClient,
  account: AccountSummary,
  options: SetupOptions,
): Promise<AccountSummary> {
  const {email, access} = account
  const {problems} = await admin.call('health', {})
  const fault = problems.find(({key, hint}) => key.endsWith(` ${email}`) && hint.includes('account reauth'))
  if (fault) refused(fault)
  else done(`${email} is connected (${access}).`)
  const isChanged = options.client || (options.access && options.access !== access)
  if (!(fault || isChanged) || !(await confirm(`Sign in to ${email} again?`, true))) return account
  return signIn(admin, {account: email, access: options.access ?? access, client: options.client})
}

async function connectAccounts(admin: AdminClient, options: SetupOptions): Promise<AccountSummary[]> {
  const known = await admin.call('account.list', {})
  if (known.length === 0) return [await firstAccount(admin, options)]
  step('Make a Google app')
  done('Postmaster has its client.')
  step('Sign in')
  for (const account of known) await keptAccount(admin, account, options)
  return admin.call('account.list', {})
}

/** The read is made by a real process of the agent's user, so it proves the socket's permissions too. */
async function readAsAgent({agent, asAgent}: SetupOptions): Promise<boolean> {
  say(`Searching your inbox as the user ${agent.user}${agent.user === userInfo().username ? '' : ', through sudo'}…`)
  const answer = await asAgent<{messages: WireMessage[]}>(['mail', 'search', 'in:inbox', '--max', '3'])
  if (!answer || 'error' in answer) {
    const hint = answer?.hint ?? 'Run `postmaster doctor` as that user.'
    refused({message: `reading as ${agent.user} failed${answer ? `: ${answer.error}` : ''}`, hint})
    return false
  }
  const rows = answer.messages.map(({from, subject}) => [from, subject])
  done(rows.length > 0 ? 'It works. The agent sees:' : 'It works, and the inbox is empty.')
  if (rows.length > 0)
    line(`\n${table(['From', 'Subject'], rows, (process.stderr.columns || 80) - 4).replace(/^/gm, '    ')}\n`)
  return true
}

async function showDoubts({asAgent}: SetupOptions): Promise<void> {
  const findings = await asAgent<Finding[]>(['doctor', '--this-user'])
  if (!Array.isArray(findings)) return
  for (const finding of findings)
    if (finding.level === 'problem' || finding.level === 'warning') line(formatFinding(finding))
}

function whatNext({mode}: AdminClient, {homeFlag, agent}: SetupOptions): void {
  const program = agent.program?.join(' ') ?? 'postmaster'
  heading('What next')
  bullets([
    mode === 'service'
      ? `Run \`postmaster dashboard${homeFlag}\` to see new mail and what waits for your approval.`
      : `Start Postmaster with \`postmaster serve${homeFlag}\`. The agent has mail only while that runs.`,
    `Give \`${program} mcp${homeFlag}\` to any MCP client as its command. An agent with a shell can use \`postmaster mail\`.`,
    `\`postmaster pause${homeFlag}\` cuts the agent off at once.`,
  ])
}

/** Everything after the first step. Says whether the agent could read. */
export async function finishSetup(admin: AdminClient, options: SetupOptions): Promise<boolean> {
  const hasOwnPolicy = await reviewOwnPolicy(admin)
  const accounts = await connectAccounts(admin, options)
  step('Set the limits')
  if (!hasOwnPolicy) await writeStarterPolicy(admin, (accounts[0] as AccountSummary).email)
  say('Run `postmaster policy edit` to change what the agent may do.')
  line()
  accounts.forEach(explainBlockedLabel)
  suggestFilters()
  step('Connect')
  await makeOffers(admin, accounts, options.agent)
  step('Check')
  const canRead = await readAsAgent(options)
  await showDoubts(options)
  whatNext(admin, options)
  return canRead
}

import {randomBytes} from 'node:crypto'
import type {AdminClient} from '../../client/admin.js'
import {changePolicy} from '../../client/policy.js'
import {isRefusal} from '../../common/refusal.js'
import {askPassphrase, confirm} from '../ask.js'
import {done, say, warn} from '../wizard/say.js'
import type {Hooks, OpenclawFile} from './openclaw-checks.js'
import type {OpenclawCli} from './openclaw-cli.js'

const DEFAULT_PORT = 18_789

export interface HookChoices {
  hookUrl?: string
  /** Which of OpenClaw's agents gets the events. */
  agent?: string
}

interface Gateway {
  mode?: string
  port?: number
  tls?: {enabled?: boolean}
}

export async function connectHook(
  admin: AdminClient,
  openclaw: OpenclawCli,
  found: {hooks: Hooks; file: OpenclawFile},
  choices: HookChoices,
): Promise<void> {
  const url = choices.hookUrl ?? (await localHookUrl(openclaw, found.hooks))
  if (!url) return warn("OpenClaw's gateway is on another machine. To wake it, run this again with `--hook-url`.")
  const before = await admin.call('hook.status', {})
  const isAgreed = (await mayReplace(before?.url, url)) && (await mayEnable(found.hooks))
  if (!isAgreed) return say('The hook stays as it was.')
  const token = found.hooks.token ? await existingToken(found.file) : randomBytes(32).toString('hex')
  const hooks = {enabled: true, ...(!found.hooks.token && {token})}
  if (!found.hooks.enabled || hooks.token) await openclaw.run(['config', 'patch', '--stdin'], JSON.stringify({hooks}))
  await switchToEventPayload(admin)
  await admin.call('hook.set', {url, token, agent_id: choices.agent ?? before?.agent_id ?? undefined})
  await testHook(admin, url)
}

async function localHookUrl(openclaw: OpenclawCli, hooks: Hooks): Promise<string | undefined> {
  const {mode, port = DEFAULT_PORT, tls} = (await openclaw.json<Gateway>(['config', 'get', 'gateway'])) ?? {}
  if (mode === 'remote') return undefined
  // This is the agent's file, so nothing in it may change the host.
  const url = new URL(`${tls?.enabled ? 'https' : 'http'}://127.0.0.1:${Number(port) || DEFAULT_PORT}`)
  url.pathname = [...(hooks.path ?? 'hooks').split('/').filter(Boolean), 'agent'].join('/')
  return url.href
}

async function mayReplace(current: string | undefined, wanted: string): Promise<boolean> {
  if (!current || current === wanted) return true
  say(`Postmaster already wakes an agent at ${current}.`)
  return confirm("Send events to OpenClaw's own agent hook instead?")
}

/** Switching hooks on would also switch on whatever else is configured under them. */
async function mayEnable({enabled, mappings, presets, gmail}: Hooks): Promise<boolean> {
  if (enabled || !(mappings?.length || presets?.length || gmail)) return true
  say("OpenClaw's hooks are off, and other hooks are configured there, which would start to work too.")
  return confirm('Switch hooks on?')
}

/** Other senders may depend on the token, so it is kept. OpenClaw's commands never print it. */
async function existingToken({hooks}: OpenclawFile): Promise<string> {
  if (typeof hooks?.token === 'string' && !hooks.token.includes('${')) return hooks.token
  say('OpenClaw has a hook token, but keeps it outside its configuration file.')
  return askPassphrase('The value of hooks.token')
}

/** `/hooks/agent` does not take gmail-proxy's payload. */
async function switchToEventPayload(admin: AdminClient): Promise<void> {
  const {signed} = await admin.call('policy.get', {})
  if (signed?.hook.payload === 'gmail-proxy') await changePolicy(admin, [{path: ['hook', 'payload'], set: 'events'}])
}

async function testHook(admin: AdminClient, url: string): Promise<void> {
  try {
    await admin.call('hook.test', {})
    done(`OpenClaw admitted a test call at ${url}, so new mail will wake it.`)
  } catch (error) {
    if (!isRefusal(error)) throw error
    warn(
      `The hook is set to ${url}, but a test call failed: ${error.message}. ${error.hint} A gateway that was running may need a restart, and one with several agents needs \`--agent\`.`,
    )
  }
}

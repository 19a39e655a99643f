// The steps that connecting Slack and Telegram have in common.
import {randomInt} from 'node:crypto'
import {setTimeout as sleep} from 'node:timers/promises'
import type * as z from 'zod'
import type {AdminClient} from '../../client/admin.js'
import type {ChannelStatus, Credentials} from '../../client/wire/areas/phone.js'
import {Refusal} from '../../common/refusal.js'
import {ask} from '../ask.js'
import {done, say, warn} from '../wizard/say.js'

export interface PhoneOptions {
  /** A stand-in for the service, on loopback. */
  url?: string
  /** More files and folders of the agent's to search for the secrets. */
  agentConfig?: string[]
}

const NAMES = {slack: 'Slack', telegram: 'Telegram', relay: 'The Slack relay'}
/** Without the letters and digits that look alike. */
const CODE_LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789'
const TEST_WAIT_MS = 90_000

export async function askPasted(
  message: string,
  schema: z.ZodString,
  type: 'password' | 'text' = 'password',
): Promise<string> {
  const validate = (typed: string): string | true => schema.safeParse(typed).error?.issues[0]?.message ?? true
  return schema.parse(await ask({type, message, validate}))
}

function newCode(): string {
  const half = (): string => Array.from({length: 5}, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('')
  return `${half()}-${half()}`
}

async function awaitTestCard(admin: AdminClient, name: Credentials['channel']): Promise<void> {
  say('A test card is on its way. Tap its Test button.')
  let status: ChannelStatus | undefined
  for (const until = performance.now() + TEST_WAIT_MS; performance.now() < until; await sleep(250)) {
    status = (await admin.call('phone.status', {})).find(({channel}) => channel === name)
    if (status?.confirmed) return done(`${NAMES[name]} works. Cards will arrive in that chat.`)
  }
  const {problem} = status ?? {}
  if (problem) throw new Refusal('SERVICE_FAILED', `the connection is saved, but ${problem.message}`, problem.hint)
  warn(`${NAMES[name]} is connected, but the test card was not tapped. It turns into "connected" when a tap arrives.`)
}

/** Checks the tokens, learns the owner by a one-time code, and ends with a test card. */
export async function pairChannel(
  admin: AdminClient,
  credentials: Credentials,
  invite: (bot: string, code: string) => void,
): Promise<void> {
  const {bot} = await admin.call('phone.identify', {credentials})
  const code = newCode()
  invite(bot, code)
  say('Whoever sends that code becomes the approver, so show it to nobody. Waiting for up to ten minutes…')
  const {owner, direct} = await admin.call('phone.pair', {credentials, code})
  done(`Connected. User ${owner} can approve.`)
  if (!direct) warn('Everyone in that chat can read the cards.')
  await awaitTestCard(admin, credentials.channel)
}

export async function disconnectChannel(admin: AdminClient, channel: ChannelStatus['channel']): Promise<void> {
  const {was_connected} = await admin.call('phone.disconnect', {channel})
  if (was_connected) done(`${NAMES[channel]} is disconnected. Its secrets are deleted, and its buttons do nothing.`)
  else say(`${NAMES[channel]} was not connected.`)
}

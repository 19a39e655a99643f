// What setup can connect besides Gmail. Each is optional, so a failure is shown and setup goes on.
import type {AdminClient} from '../../client/admin.js'
import type {AccountSummary} from '../../client/wire/areas/accounts.js'
import {isRefusal} from '../../common/refusal.js'
import {connectModel} from '../connect/model.js'
import {connectOpenclaw, type OpenclawChoices} from '../connect/openclaw.js'
import {connectSlack} from '../connect/slack.js'
import {connectTelegram} from '../connect/telegram.js'
import {choose} from './protection.js'
import {done, line, refused, say} from './say.js'

async function attempt(name: string, connect: () => Promise<void>): Promise<void> {
  try {
    await connect()
  } catch (error) {
    if (!isRefusal(error)) throw error
    if (error.code !== 'CANCELLED') refused(error)
    say(`Skipped. Run \`postmaster connect ${name}\` to try again.`)
  }
  line()
}

async function offerPhone(admin: AdminClient): Promise<void> {
  const connected = (await admin.call('phone.status', {})).map(({channel}) => channel)
  if (connected.length > 0) return done(`Approvals go to ${connected.join(' and ')}.`)
  const channel = await choose<'telegram' | 'slack' | 'none'>('Approve from your phone?', [
    ['Yes, with Telegram', 'telegram'],
    ['Yes, with Slack', 'slack'],
    ['Not now: I will approve in the terminal', 'none'],
  ])
  if (channel !== 'none') await attempt(channel, () => (channel === 'slack' ? connectSlack : connectTelegram)(admin))
}

/** A choice rather than y/n, where the Enter that people add would answer the next question. */
async function offer(name: string, question: string, connect: () => Promise<void>): Promise<void> {
  if (
    await choose(question, [
      ['Not now', false],
      ['Yes', true],
    ])
  )
    await attempt(name, connect)
}

export async function makeOffers(
  admin: AdminClient,
  accounts: AccountSummary[],
  agent: OpenclawChoices,
): Promise<void> {
  say('All of this is optional, and `postmaster connect` can do it later.')
  if (accounts.some(({access}) => access === 'read-write')) await offerPhone(admin)
  const model = await admin.call('model.status', {})
  if (model) done(`${model.model} helps to sort mail.`)
  else await offer('model', 'Have a model help the rules to sort new mail?', () => connectModel(admin))
  if (await admin.call('hook.status', {})) done("The agent's hook is told of new mail.")
  else await offer('openclaw', 'Connect OpenClaw, if that is your agent?', () => connectOpenclaw(admin, agent))
}

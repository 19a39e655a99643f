// What setup can connect besides Gmail. Each is optional, so a failure is shown and setup goes on.
import type {AdminClient} from '../../client/admin.js'
import type {AccountSummary} from '../../client/wire/areas/accounts.js'
import {isRefusal} from '../../common/refusal.js'
import {confirm} from '../ask.js'
import {connectModel} from '../connect/model.js'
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
    say(`Skipped. \`postmaster connect ${name}\` tries again.`)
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

async function offerModel(admin: AdminClient): Promise<void> {
  const status = await admin.call('model.status', {})
  if (status) return done(`${status.model} helps to sort mail.`)
  if (await confirm('Have a model help to sort new mail? Rules work without one.'))
    await attempt('model', () => connectModel(admin))
}

export async function makeOffers(admin: AdminClient, accounts: AccountSummary[]): Promise<void> {
  say('All of this is optional, and `postmaster connect` can do it later.')
  if (accounts.some(({access}) => access === 'read-write')) await offerPhone(admin)
  await offerModel(admin)
}

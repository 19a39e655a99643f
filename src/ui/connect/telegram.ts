import type {AdminClient} from '../../client/admin.js'
import {pastedValues} from '../../client/wire/areas/phone.js'
import {numbered, say} from '../wizard/say.js'
import {refuseIfAgentHas} from './agent-config.js'
import {askPasted, type PhoneOptions, pairChannel} from './phone.js'

export async function connectTelegram(admin: AdminClient, {url, agentConfig}: PhoneOptions = {}): Promise<void> {
  say('Postmaster needs a Telegram bot of its own, which the agent does not use.')
  numbered([
    'Open https://t.me/BotFather and send `/newbot`.',
    'Choose a name and a username. BotFather answers with a token.',
  ])
  const botToken = await askPasted('Bot token', pastedValues.telegramToken)
  refuseIfAgentHas(botToken, {what: 'bot token', next: 'Make a new bot for Postmaster alone.'}, agentConfig)
  await pairChannel(admin, {channel: 'telegram', botToken, url}, (bot, code) => {
    say(`Open https://t.me/${bot}?start=${code} and tap Start, or send @${bot} this code: \`${code}\``)
  })
}

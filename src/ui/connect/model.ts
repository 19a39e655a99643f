import type {AdminClient} from '../../client/admin.js'
import type {ModelSettings} from '../../client/wire/areas/live.js'
import {isLoopback, loopbackOrigin} from '../../common/loopback.js'
import {ask} from '../ask.js'
import {done, say} from '../wizard/say.js'

type Provider = ModelSettings['provider']

export type ModelChoices = Partial<Pick<ModelSettings, 'provider' | 'model' | 'url'>>

const OLLAMA = 'http://127.0.0.1:11434/v1'
const HAIKU = 'claude-haiku-5-5'

const required = (text: string): boolean | string => text.trim() !== '' || 'This is needed.'

function askProvider(): Promise<Provider> {
  return ask({
    type: 'select',
    message: 'Which model?',
    choices: [
      {title: 'Anthropic', value: 'anthropic', description: 'Claude Haiku, with an API key'},
      {title: 'OpenAI-compatible', value: 'openai-compatible', description: 'such as Ollama on this machine'},
    ],
  })
}

async function anthropicSettings({model = HAIKU, url}: ModelChoices): Promise<ModelSettings> {
  const origin = url && loopbackOrigin(url, '--url for Anthropic')
  say('Make a key at https://platform.claude.com/settings/keys. It is kept in the vault.')
  const key = await ask<string>({type: 'password', message: 'API key', validate: required})
  return {provider: 'anthropic', model, url: origin, key}
}

async function compatibleSettings(given: ModelChoices): Promise<ModelSettings> {
  const url = given.url ?? (await ask<string>({type: 'text', message: 'Address', initial: OLLAMA}))
  const model = given.model ?? (await ask<string>({type: 'text', message: 'Model name', validate: required}))
  const key = await ask<string>({type: 'password', message: 'API key (Enter for none)'})
  return {provider: 'openai-compatible', model, url: url.trim(), key: key.trim() || undefined}
}

export async function connectModel(admin: AdminClient, given: ModelChoices = {}): Promise<void> {
  say(
    'A model sorts the new mail that rules can only guess at. It gets the sender, the subject and about 300 words, all scrubbed. Workers may send it a whole scrubbed booking or bill. Withheld mail never goes to it.',
  )
  const provider = given.provider ?? (await askProvider())
  const settings = await (provider === 'anthropic' ? anthropicSettings : compatibleSettings)(given)
  say('Trying it on a made-up dinner invitation…')
  const {importance, category} = await admin.call('model.set', settings)
  const status = await admin.call('model.status', {})
  const isLocal = settings.url !== undefined && isLoopback(new URL(settings.url))
  done(
    `Connected ${settings.model}${isLocal ? ' on this machine' : ''}. It sorted the sample as ${category}, ${importance}.`,
  )
  say(
    `It gets at most ${status?.calls_per_day} calls a day. \`postmaster triage --since 7d\` sorts the mail that you already have.`,
  )
}

export async function disconnectModel(admin: AdminClient): Promise<void> {
  const status = await admin.call('model.status', {})
  await admin.call('model.clear', {})
  done(
    status ? `Disconnected ${status.model} and erased its key. Rules alone sort mail now.` : 'No model is connected.',
  )
}

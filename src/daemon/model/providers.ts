// One completion from each kind of model service: no tools, no history, and an answer held to a JSON Schema.
import * as z from 'zod'
import type {ModelSettings} from '../../client/wire/areas/live.js'
import {Refusal} from '../../common/refusal.js'
import {abortable, exchangeJson} from '../live/outbound.js'

export interface Completion {
  system: string
  user: string
  schema: Record<string, unknown>
  maxTokens: number
  timeoutMs: number
  signal: AbortSignal
}

const chatAnswer = z.object({
  choices: z.array(z.object({finish_reason: z.string().nullish(), message: z.object({content: z.string().nullish()})})),
})

/** Room for an open model that thinks aloud before it answers. */
const THINKING_TOKENS = 2048

/** A service's own error text can repeat the key or the mail, so only its status is read. */
function modelFailure(status: number | undefined): Refusal {
  const failure = (cause: string, hint: string): Refusal => new Refusal('SERVICE_FAILED', `the model ${cause}`, hint)
  const reconnect = 'then run `postmaster connect model`.'
  if (status === undefined) return failure('did not answer', 'Check the network, and that the service is running.')
  if (status === 401 || status === 403) return failure('service refused the API key', `Make a new key, ${reconnect}`)
  if (status === 404) return failure('was not found (HTTP 404)', `Check its name and address, ${reconnect}`)
  if (status === 408 || status === 429 || status >= 500)
    return failure('service is overloaded or failing', 'Try again later.')
  // This may be about the one mail, which is then not worth asking about again.
  return new Refusal(
    'UNREADABLE',
    `the model service refused the request (HTTP ${status})`,
    `Check the account's credit and that the model supports structured output, ${reconnect}`,
  )
}

async function completeAnthropic({key, url, model}: ModelSettings, asked: Completion): Promise<string | undefined> {
  const {Anthropic, APIError} = await import('@anthropic-ai/sdk')
  // Everything is explicit, or the library would consult the environment.
  const client = new Anthropic({
    apiKey: key ?? '',
    authToken: null,
    baseURL: url ?? 'https://api.anthropic.com',
    maxRetries: 0,
    logLevel: 'off',
    fetchOptions: {redirect: 'error'},
  })
  const request = {
    model,
    max_tokens: asked.maxTokens,
    thinking: {type: 'disabled' as const},
    system: asked.system,
    messages: [{role: 'user' as const, content: asked.user}],
    output_config: {format: {type: 'json_schema' as const, schema: asked.schema}},
  }
  try {
    const {stop_reason, content} = await abortable(asked, (signal) => client.messages.create(request, {signal}))
    return stop_reason === 'end_turn' ? content.find((block) => block.type === 'text')?.text : undefined
  } catch (error) {
    throw modelFailure(error instanceof APIError ? error.status : undefined)
  }
}

async function completeChat({key, url, model}: ModelSettings, asked: Completion): Promise<string | undefined> {
  // OpenAI's own newer models refuse `max_tokens`, and most other servers know nothing else.
  const limit = url?.startsWith('https://api.openai.com/') ? 'max_completion_tokens' : 'max_tokens'
  const body = {
    model,
    [limit]: asked.maxTokens + THINKING_TOKENS,
    messages: [
      {role: 'system', content: asked.system},
      {role: 'user', content: asked.user},
    ],
    response_format: {type: 'json_schema', json_schema: {name: 'answer', strict: true, schema: asked.schema}},
  }
  const {timeoutMs, signal} = asked
  const answer = await exchangeJson(`${url}/chat/completions`, {token: key, body, timeoutMs, signal}).catch(() => {})
  if (!answer?.ok) throw modelFailure(answer?.status)
  const choice = chatAnswer.safeParse(answer.json).data?.choices[0]
  return (choice?.finish_reason ?? 'stop') === 'stop' ? (choice?.message.content ?? undefined) : undefined
}

/** Undefined when the model refused or was cut short. */
export function complete(settings: ModelSettings, asked: Completion): Promise<string | undefined> {
  return (settings.provider === 'anthropic' ? completeAnthropic : completeChat)(settings, asked)
}

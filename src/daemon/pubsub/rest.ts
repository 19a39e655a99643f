// The Pub/Sub calls that pull needs, made with the account's own token.
import type {Agent} from 'node:http'
import * as z from 'zod'
import {Refusal} from '../../common/refusal.js'
import {agentFor} from '../gmail/google.js'
import type {Tokens} from '../gmail/tokens.js'
import {type Answer, exchangeJson} from '../live/outbound.js'

const GMAIL_PUBLISHER = 'serviceAccount:gmail-api-push@system.gserviceaccount.com'
const PUBLISHER_ROLE = 'roles/pubsub.publisher'
const CALL_TIMEOUT_MS = 15_000
const PULL_TIMEOUT_MS = 120_000

const pulled = z.object({
  receivedMessages: z
    .array(z.object({ackId: z.string(), message: z.object({data: z.string().default('')})}))
    .default([]),
})
const iamPolicy = z.looseObject({
  bindings: z.array(z.looseObject({role: z.string(), members: z.array(z.string())})).default([]),
})
const subscribed = z.object({topic: z.string(), pushConfig: z.object({pushEndpoint: z.string().optional()}).optional()})

function failure(status: number, resource: string): Refusal {
  const project = resource.split('/')[1]
  const hints: Record<number, string> = {
    403: `Enable the API at https://console.cloud.google.com/apis/library/pubsub.googleapis.com?project=${project}, and give this account the Pub/Sub Admin role there.`,
    404: "Check the project's id, and run `postmaster connect pubsub` again.",
  }
  const cause = status === 0 ? 'Pub/Sub did not answer' : `Pub/Sub answered HTTP ${status} for ${resource}`
  return new Refusal('SERVICE_FAILED', cause, hints[status] ?? 'Try again shortly.')
}

export class PubSubClient {
  private readonly agent: Agent

  constructor(
    private readonly origin: string,
    private readonly tokens: Pick<Tokens, 'get' | 'discard'>,
    private readonly signal: AbortSignal,
  ) {
    this.agent = agentFor(origin, true)
    signal.addEventListener('abort', () => this.agent.destroy(), {once: true})
  }

  /** Waits for messages, and may come back with none. */
  async pull(subscription: string): Promise<{ackId: string; data: string}[]> {
    const startedAt = performance.now()
    const answer = await this.send('POST', `${subscription}:pull`, {maxMessages: 100}, PULL_TIMEOUT_MS)
    // How long Google holds an empty pull is not specified, and it may end one with DEADLINE_EXCEEDED.
    if (answer.status === 504 || (answer.status === 0 && performance.now() - startedAt > PULL_TIMEOUT_MS / 2)) return []
    const {receivedMessages} = this.read(answer, subscription, pulled)
    return receivedMessages.map(({ackId, message}) => ({ackId, data: message.data}))
  }

  async acknowledge(subscription: string, ackIds: string[]): Promise<void> {
    this.read(await this.send('POST', `${subscription}:acknowledge`, {ackIds}), subscription, z.unknown())
  }

  /** Creates what is missing, and leaves alone what is there. */
  async provision(topic: string, subscription: string): Promise<void> {
    await this.create(topic, {})
    await this.letGmailPublish(topic)
    // Without this policy a subscription is deleted after 31 idle days. A hint is worthless after ten minutes.
    await this.create(subscription, {topic, expirationPolicy: {}, messageRetentionDuration: '600s'})
    const found = this.read(await this.send('GET', subscription), subscription, subscribed)
    if (found.topic === topic && !found.pushConfig?.pushEndpoint) return
    const hint = 'Choose another name with --name, or delete that subscription.'
    throw new Refusal('CONFLICT', `${subscription} exists, but is not a pull subscription of ${topic}`, hint)
  }

  private async create(name: string, settings: object): Promise<void> {
    if ((await this.send('GET', name)).ok) return
    const answer = await this.send('PUT', name, settings)
    if (answer.status !== 409) this.read(answer, name, z.unknown())
  }

  /** An account that may not read the policy can still use a topic that someone else prepared; the watch will tell. */
  private async letGmailPublish(topic: string): Promise<void> {
    const answer = await this.send('GET', `${topic}:getIamPolicy`)
    const policy = answer.ok ? iamPolicy.safeParse(answer.json).data : undefined
    if (
      !policy ||
      policy.bindings.some(({role, members}) => role === PUBLISHER_ROLE && members.includes(GMAIL_PUBLISHER))
    )
      return
    const bindings = [...policy.bindings, {role: PUBLISHER_ROLE, members: [GMAIL_PUBLISHER]}]
    await this.send('POST', `${topic}:setIamPolicy`, {policy: {...policy, bindings}})
  }

  private read<T>(answer: Answer, resource: string, schema: z.ZodType<T>): T {
    const parsed = schema.safeParse(answer.json)
    if (answer.ok && parsed.success) return parsed.data
    throw failure(answer.status, resource)
  }

  private async send(
    method: 'GET' | 'POST' | 'PUT',
    path: string,
    body?: object,
    timeoutMs: number = CALL_TIMEOUT_MS,
  ): Promise<Answer> {
    const token = await this.tokens.get()
    const request = {method, token, body, timeoutMs, signal: this.signal, agent: this.agent}
    const unanswered = {status: 0, ok: false, json: undefined}
    const answer = await exchangeJson(`${this.origin}/v1/${path}`, request).catch(() => unanswered)
    if (answer.status === 401) this.tokens.discard(token)
    return answer
  }
}

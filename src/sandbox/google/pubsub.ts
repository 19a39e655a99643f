import {randomUUID} from 'node:crypto'
import * as z from 'zod'
import {GoogleError, invalid, notFound} from './errors.js'
import {paddedBase64Url, type Request, readJson, unlessEmpty} from './http.js'

const GMAIL_PUBLISHER = 'serviceAccount:gmail-api-push@system.gserviceaccount.com'
const KEPT_MESSAGES = 10_000

const policyBody = z.object({
  policy: z.object({bindings: z.array(z.object({role: z.string(), members: z.array(z.string())})).default([])}),
})
const subscriptionBody = z.looseObject({topic: z.string(), ackDeadlineSeconds: z.int().min(10).max(600).default(10)})
const pullBody = z.object({maxMessages: z.int().positive(), returnImmediately: z.boolean().optional()})
const acknowledgeBody = z.object({ackIds: z.array(z.string()).min(1)})

interface Pending {
  message: {data: string; messageId: string; publishTime: string}
  ackId?: string
  leasedUntil: number
}

interface Subscription {
  settings: z.infer<typeof subscriptionBody> & {name: string}
  pending: Pending[]
  waiters: Set<() => void>
}

export class PubSub {
  /** How long an empty pull waits before it answers `{}`. */
  pullWaitMs = 20_000
  private readonly topics = new Map<string, z.infer<typeof policyBody>['policy']>()
  private readonly subscriptions = new Map<string, Subscription>()
  private published = 0

  /** Makes a topic that Gmail may publish to, and a subscription, as an owner would in the console. */
  provision(project = 'sandbox', name = 'postmaster'): {topic: string; subscription: string} {
    const [topic, subscription] = [`projects/${project}/topics/${name}`, `projects/${project}/subscriptions/${name}`]
    this.topics.set(topic, {bindings: [{role: 'roles/pubsub.publisher', members: [GMAIL_PUBLISHER]}]})
    this.subscribe({name: subscription, topic, ackDeadlineSeconds: 10})
    return {topic, subscription}
  }

  unacknowledged(subscription: string): number {
    return this.subscription(subscription).pending.length
  }

  /** Lets every acknowledgement deadline pass now. */
  redeliver(): void {
    for (const subscription of this.subscriptions.values()) {
      for (const entry of subscription.pending) entry.leasedUntil = 0
      wake(subscription)
    }
  }

  publish(topic: string, json: object): void {
    const data = paddedBase64Url(Buffer.from(JSON.stringify(json)))
    const message = {data, messageId: String(++this.published), publishTime: new Date().toISOString()}
    for (const subscription of this.subscriptions.values()) {
      if (subscription.settings.topic !== topic) continue
      if (subscription.pending.push({message, leasedUntil: 0}) > KEPT_MESSAGES) subscription.pending.shift()
      wake(subscription)
    }
  }

  checkGmailMayPublish(topic: string): void {
    const {bindings} = this.getIamPolicy(topic)
    if (bindings.some(({role, members}) => role === 'roles/pubsub.publisher' && members.includes(GMAIL_PUBLISHER)))
      return
    const message = `Error sending test message to Cloud PubSub ${topic} : User not authorized to perform this action.`
    throw new GoogleError(403, 'forbidden', message)
  }

  createTopic(name: string): object {
    if (this.topics.has(name)) throw alreadyExists()
    this.topics.set(name, {bindings: []})
    return {name}
  }

  getTopic(name: string): object {
    this.getIamPolicy(name)
    return {name}
  }

  getIamPolicy(topic: string): z.infer<typeof policyBody>['policy'] {
    const policy = this.topics.get(topic)
    if (!policy) throw missing(topic)
    return policy
  }

  setIamPolicy(topic: string, {body}: Request): object {
    this.getTopic(topic)
    this.topics.set(topic, readJson(body, policyBody).policy)
    return this.getIamPolicy(topic)
  }

  createSubscription(name: string, {body}: Request): object {
    const settings = {...readJson(body, subscriptionBody), name}
    if (this.subscriptions.has(name)) throw alreadyExists()
    this.getTopic(settings.topic)
    this.subscribe(settings)
    return this.getSubscription(name)
  }

  getSubscription(name: string): object {
    return {pushConfig: {}, expirationPolicy: {ttl: '2678400s'}, ...this.subscription(name).settings}
  }

  async pull(name: string, {body, closed}: Request): Promise<object> {
    const {maxMessages, returnImmediately} = readJson(body, pullBody)
    const subscription = this.subscription(name)
    if (z.object({pushEndpoint: z.string()}).safeParse(subscription.settings.pushConfig).success) {
      throw invalid('This method is not supported for this subscription type.')
    }
    const due = subscription.pending.reduce((first, entry) => Math.min(first, entry.leasedUntil), Infinity)
    const waitMs = returnImmediately ? 0 : Math.min(this.pullWaitMs, due - Date.now())
    if (waitMs > 0 && (await waitForMessage(subscription, waitMs, closed)) === 'caller gone') return {}
    return {receivedMessages: unlessEmpty(lease(subscription, maxMessages))}
  }

  acknowledge(name: string, {body}: Request): object {
    const ackIds = new Set<string | undefined>(readJson(body, acknowledgeBody).ackIds)
    const subscription = this.subscription(name)
    subscription.pending = subscription.pending.filter(({ackId}) => !ackIds.has(ackId))
    return {}
  }

  private subscribe(settings: Subscription['settings']): void {
    this.subscriptions.set(settings.name, {settings, pending: [], waiters: new Set()})
  }

  private subscription(name: string): Subscription {
    const subscription = this.subscriptions.get(name)
    if (!subscription) throw missing(name)
    return subscription
  }
}

function lease({pending, settings}: Subscription, max: number): object[] {
  const due = pending.filter(({leasedUntil}) => leasedUntil <= Date.now()).slice(0, max)
  return due.map((entry) => {
    entry.ackId = randomUUID()
    entry.leasedUntil = Date.now() + settings.ackDeadlineSeconds * 1000
    return {ackId: entry.ackId, message: entry.message}
  })
}

function waitForMessage({waiters}: Subscription, ms: number, closed: Promise<void>): Promise<'caller gone' | 'woken'> {
  return new Promise((resolve) => {
    const finish = (outcome: 'caller gone' | 'woken' = 'woken'): void => {
      clearTimeout(timer)
      waiters.delete(finish)
      resolve(outcome)
    }
    const timer = setTimeout(finish, ms)
    waiters.add(finish)
    void closed.then(() => finish('caller gone'))
  })
}

function wake({waiters}: Subscription): void {
  for (const finish of waiters) finish()
}

function missing(name: string): GoogleError {
  return notFound(`Resource not found (resource=${name.split('/').at(-1)}).`)
}

function alreadyExists(): GoogleError {
  return new GoogleError(409, 'alreadyExists', 'Resource already exists in the project.')
}

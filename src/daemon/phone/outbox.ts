// Brings one chat to what it should show, a write at a time. It compares states and queues no changes, so an outage or
// a restart loses nothing, and ten revisions during one cost one write.
import type {Core} from '../context.js'
import {Loop} from '../loop.js'
import type {Connection} from './connections.js'
import type {ChannelHealth} from './health.js'
import type {Ledger, Posted} from './ledger.js'
import {type Drawing, drawingOf, type Page} from './page.js'
import {nextWrite, textDigest, type Write} from './plan.js'
import {timing} from './timing.js'
import {faultOf, type Transport} from './transport.js'

export interface Post {
  /** Buttons belong on the last page. */
  pages: Page[]
  /** The key of the post that this one answers. */
  under?: string
  /** An `ended` or `spent` post is only edited, never started. A `spent` one is then forgotten, and may start anew. */
  life: 'open' | 'once' | 'ended' | 'spent'
}

export interface OutboxParts {
  core: Core
  connection: Connection
  transport: Transport
  ledger: Ledger
  health: ChannelHealth
  /** What the post with this key should show now. `refused` asks for a form without the text that the service refused. */
  wanted(key: string, refused: boolean): Post | undefined
}

interface Job {
  post?: Post
  refused?: boolean
  /** On the monotonic clock. */
  buttonsAt: number
}

const MAX_REPLIES = 20

export class Outbox {
  private readonly jobs = new Map<string, Job>()
  private readonly replies: {page: Page; parent?: string}[] = []
  private readonly loop: Loop
  private nextWriteAt = 0
  /** Settles when the write in flight is in the ledger. */
  writing: Promise<unknown> = Promise.resolve()

  constructor(private readonly parts: OutboxParts) {
    this.loop = new Loop('posting to the phone', parts.core.log, () => this.step())
    this.loop.start()
  }

  /** Moves it to the back of the line, so that a draft that keeps changing holds up no other post. */
  check(key: string): void {
    const buttonsAt = this.jobs.get(key)?.buttonsAt ?? 0
    this.jobs.delete(key)
    this.jobs.set(key, {buttonsAt})
    this.loop.wake()
  }

  /** An answer to what the owner just did. It is not worth keeping across a restart. */
  reply(page: Page, parent?: string): void {
    if (this.replies.push({page, parent}) > MAX_REPLIES) this.replies.shift()
    this.loop.wake()
  }

  stop(): Promise<void> {
    return this.loop.stop()
  }

  private async step(): Promise<number> {
    const {connection, health} = this.parts
    const early = this.nextWriteAt - performance.now()
    if (early > 0) return early
    const task = this.nextTask()
    if (task === Number.POSITIVE_INFINITY) health.nothingToPost()
    if (typeof task === 'number') return task
    let pause = connection.direct ? timing.betweenWrites : timing.betweenGroupWrites
    this.writing = task().then(
      () => health.worked('posting'),
      (error) => {
        if (!this.loop.stopped) pause = Math.max(pause, health.failed('posting', error))
      },
    )
    await this.writing
    this.nextWriteAt = performance.now() + pause
    return pause
  }

  /** The next write, or how long to wait for one. */
  private nextTask(): (() => Promise<void>) | number {
    let wait = Number.POSITIVE_INFINITY
    if (this.replies.length > 0) return () => this.sendReply()
    for (const [key, job] of this.jobs) {
      job.post ??= this.render(key, job)
      const posted = this.parts.ledger.get(key) ?? {key, messages: []}
      const isOver = posted.messages.length === 0 && (job.post?.life === 'ended' || job.post?.life === 'spent')
      const write = job.post && !isOver ? nextWrite(posted.messages, job.post.pages) : undefined
      const early = write?.page.buttons?.length ? job.buttonsAt - performance.now() : 0
      if (!write) this.finish(key, job.post)
      else if (early > 0) wait = Math.min(wait, early)
      else return () => this.write(posted, write, job).catch((error) => this.recover(posted, job, error))
    }
    return wait
  }

  private render(key: string, job: Job): Post | undefined {
    try {
      return this.parts.wanted(key, job.refused ?? false)
    } catch (error) {
      // It is tried again, after the others.
      this.check(key)
      throw error
    }
  }

  private finish(key: string, post?: Post): void {
    this.jobs.delete(key)
    if (post?.life === 'spent') this.parts.ledger.forget(key)
    else if (post && post.life !== 'open' && !post.pages.at(-1)?.buttons?.length) this.parts.ledger.settle(key)
  }

  private async sendReply(): Promise<void> {
    const [reply] = this.replies
    if (!reply) return
    const {transport, connection} = this.parts
    await transport.post(connection.chat, this.draw('', reply.page), reply.parent).catch((error) => {
      if (faultOf(error) === 'outage' || faultOf(error) === 'setup') throw error
    })
    if (this.replies[0] === reply) this.replies.shift()
  }

  private async write(posted: Posted, {index, page}: Write, job: Job): Promise<void> {
    const {transport, ledger, connection} = this.parts
    const {key, messages} = posted
    const buttons = page.buttons ?? []
    const actions = Object.fromEntries(buttons.map(({action}) => [ledger.tokenFor(key, action), action]))
    const written = {shows: textDigest(page), armed: buttons.length > 0, actions}
    const old = messages[index]
    if (old) {
      // An edit can arrive although its answer is lost, so the ledger first stops vouching for the old text.
      ledger.save({
        key,
        messages: messages.with(index, {...old, shows: '', armed: old.armed || written.armed, actions}),
      })
      await transport.edit(connection.chat, old.id, this.draw(key, page))
      ledger.save({key, messages: messages.with(index, {id: old.id, ...written})})
      const waiting = this.jobs.get(key) ?? job
      waiting.buttonsAt = performance.now() + timing.beforeButtons
    } else {
      const parent = messages[0] ?? (job.post?.under ? ledger.get(job.post.under)?.messages[0] : undefined)
      const id = await transport.post(connection.chat, this.draw(key, page), parent?.id)
      ledger.save({key, messages: [...messages, {id, ...written}]})
    }
  }

  /** One message that cannot be written must not hold up the others. */
  private recover({key, messages}: Posted, job: Job, error: unknown): void {
    const fault = faultOf(error)
    if (fault === 'outage' || fault === 'setup') throw error
    if (fault === 'gone' && messages.length > 0) {
      this.parts.ledger.forget(key)
      return
    }
    this.parts.core.log('warn', 'a message for the phone was refused', {post: key})
    if (!job.refused) Object.assign(job, {refused: true, post: undefined})
    else if (this.jobs.get(key) === job) this.jobs.delete(key)
  }

  private draw(key: string, page: Page): Drawing {
    return drawingOf(page, (action) => this.parts.ledger.tokenFor(key, action))
  }
}

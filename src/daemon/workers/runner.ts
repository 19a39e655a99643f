// Runs each worker's jobs in a loop of its own, so that a slow model or PDF holds up no other worker.
import {setImmediate as nextTurn} from 'node:timers/promises'
import {within} from '../../common/async.js'
import {isRefusal} from '../../common/refusal.js'
import {backOff, HOUR_MS} from '../../common/time.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {UNTIL_WOKEN} from '../live/loops.js'
import {describeError} from '../log.js'
import {Loop} from '../loop.js'
import type {Job, Jobs} from './jobs.js'
import {inBackground, Task} from './task.js'
import type {Worker} from './worker.js'

declare module '../bus.js' {
  interface Topics {
    /** A worker kept something, so its records may differ. Inside the transaction. */
    records: undefined
  }
}

const TURN_MS = 5
const GIVE_WAY_MS = 200
/** An outage or a daily cap is waited out for two days; a fault in a worker, or a mail that the model refuses, is not. */
const ATTEMPTS = {refused: 60, broken: 3}

export class Runner {
  private readonly loops = new Map<string, Loop>()
  private running = false

  constructor(
    private readonly daemon: Daemon,
    private readonly jobs: Jobs,
    private readonly workers: () => Worker[],
  ) {}

  start(): void {
    this.running = true
    this.wakeAll()
  }

  async stop(): Promise<void> {
    this.running = false
    await Promise.all([...this.loops.values()].map((loop) => loop.stop()))
  }

  wakeAll(): void {
    for (const {name} of this.workers()) this.wake(name)
  }

  wake(name: string): void {
    const known = this.loops.get(name)
    known?.wake()
    if (known || !this.running) return
    const loop = new Loop(`the ${name} worker`, this.daemon.log, () => this.takeTurn(name))
    this.loops.set(name, loop)
    loop.start()
  }

  /** A search can fetch a mail, and a worker finish with it, before history says that it is news. */
  announce({email, rows}: Account, id: string): void {
    for (const worker of this.jobs.takeUntold(email, id)) {
      this.daemon.events.append('worker', email, {worker, id, thread_id: rows.get(id)?.threadId})
    }
  }

  /** The first mails of a page make jobs while the rest is on its way. Those can follow the agent's answer. */
  private async giveWay(): Promise<void> {
    const fetches = this.daemon.accounts.all().flatMap(({mailbox}) => mailbox.awaitedFetches())
    if (fetches.length === 0) return
    await within<unknown>(GIVE_WAY_MS, Promise.allSettled(fetches), () => {})
    await nextTurn()
  }

  private async takeTurn(name: string): Promise<number> {
    await this.giveWay()
    for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
      const worker = this.running && this.workers().find((candidate) => candidate.name === name)
      const job = worker && this.jobs.next(name)
      if (!worker || !job || !this.daemon.gate.isOpen) return UNTIL_WOKEN
      const wait = job.runAt - this.daemon.now()
      if (wait > 0) return Math.min(wait, 60_000)
      await this.attempt(worker, job).catch((error) => this.failed(job, error))
    }
    return 0
  }

  private async attempt(worker: Worker, job: Job): Promise<void> {
    const {daemon, jobs} = this
    const account = daemon.accounts.get(job.account)
    await account.sync.fresh()
    const {visible} = await account.mailbox.load(job.id, inBackground())
    if (!visible || !worker.wants(visible, account)) return jobs.drop(job)
    // Fetching a stale mail replaces its jobs.
    if (!jobs.isWaiting(job)) return
    const task = new Task(daemon, account, visible)
    const finding = await worker.run(task)
    // A job whose mail was hidden meanwhile is gone. One whose mail lost its quotes runs again.
    if (!jobs.isWaiting(job) || !account.mailbox.isCurrent(visible)) return
    daemon.store.transaction(() => {
      const isOver = !task.postponed || !this.retry(job, task.postponed)
      if (isOver) jobs.end(job)
      if (!finding) return
      jobs.keep(job, visible, finding)
      if (worker.records) daemon.bus.emit('records', undefined)
      if (!isOver || !finding.announce) return
      jobs.markUntold(job)
      this.announce(account, job.id)
    })
  }

  /** False when the job has had all its attempts. */
  private retry(job: Job, error: unknown): boolean {
    const attempts = job.attempts + 1
    const mayPass = isRefusal(error) && error.code !== 'UNREADABLE'
    if (attempts >= (mayPass ? ATTEMPTS.refused : ATTEMPTS.broken)) return false
    const asked = Math.min(mayPass ? (error.retryAfterSeconds ?? 0) * 1000 : 0, HOUR_MS)
    this.jobs.retry(job, this.daemon.now() + Math.max(asked, backOff(attempts, 500, HOUR_MS)))
    return true
  }

  private failed(job: Job, error: unknown): void {
    if (!this.running || this.retry(job, error)) return
    this.jobs.end(job)
    this.daemon.log('error', `the ${job.worker} worker gave up on a mail`, {id: job.id, ...describeError(error)})
  }
}

// Runs each worker's jobs in a loop of its own, so that a slow model or PDF holds up no other worker.
import {isRefusal} from '../../common/refusal.js'
import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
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

const IDLE = Number.POSITIVE_INFINITY
const TURN_MS = 5
const MAX_BACK_OFF_MS = 3_600_000
/** An outage or a daily cap is waited out for two days; a fault in a worker's own code is not. */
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

  private async takeTurn(name: string): Promise<number> {
    for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
      const worker = this.running && this.workers().find((candidate) => candidate.name === name)
      const job = worker && this.jobs.next(name)
      if (!worker || !job || !this.daemon.gate.isOpen) return IDLE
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
    const finding = await worker.run(new Task(daemon, account, visible))
    daemon.store.transaction(() => {
      if (!jobs.end(job) || !finding) return
      jobs.keep(job, visible, finding)
      if (worker.records) daemon.bus.emit('records', undefined)
      if (finding.announce && jobs.isNews(job)) this.announce(account, job, visible.threadId)
    })
  }

  private announce({email}: Account, {worker, id}: Job, threadId: string): void {
    this.daemon.events.append('worker', email, {worker, id, thread_id: threadId})
  }

  private failed(job: Job, error: unknown): void {
    if (!this.running) return
    if (job.attempts + 1 < (isRefusal(error) ? ATTEMPTS.refused : ATTEMPTS.broken)) {
      const asked = isRefusal(error) ? (error.retryAfterSeconds ?? 0) * 1000 : 0
      this.jobs.retry(job, this.daemon.now() + Math.min(Math.max(asked, 500 * 2 ** job.attempts), MAX_BACK_OFF_MS))
      return
    }
    this.jobs.end(job)
    this.daemon.log('error', `the ${job.worker} worker gave up on a mail`, {id: job.id, ...describeError(error)})
  }
}

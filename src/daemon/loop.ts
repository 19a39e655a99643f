import {isRefusal} from '../common/refusal.js'
import {backOff} from '../common/time.js'
import {describeError, type Log} from './log.js'

const MAX_BACK_OFF_MS = 32_000

/** Background work that never overlaps itself and never ends the daemon. `work` returns the pause before its next run. */
export class Loop {
  private timer?: NodeJS.Timeout
  private running?: Promise<void>
  private state: 'new' | 'started' | 'stopped' = 'new'
  private wanted = false
  private failures = 0

  constructor(
    private readonly name: string,
    private readonly log: Log,
    private readonly work: () => Promise<number> | number,
  ) {}

  get stopped(): boolean {
    return this.state === 'stopped'
  }

  start(): void {
    this.state = 'started'
    this.wake()
  }

  /** Runs soon, after the current transaction if there is one, or again after the run in progress. */
  wake(): void {
    if (this.state !== 'started' || this.wanted) return
    this.wanted = true
    if (!this.running) this.schedule(0)
  }

  async stop(): Promise<void> {
    this.state = 'stopped'
    clearTimeout(this.timer)
    await this.running
  }

  private schedule(milliseconds: number): void {
    clearTimeout(this.timer)
    if (this.stopped || !Number.isFinite(milliseconds)) return
    this.timer = setTimeout(
      () => {
        this.wanted = false
        this.running = this.runOnce().then((pause) => {
          this.running = undefined
          this.schedule(this.wanted && this.failures === 0 ? 0 : pause)
        })
      },
      Math.min(milliseconds, 2 ** 31 - 1),
    )
  }

  private async runOnce(): Promise<number> {
    try {
      const pause = await this.work()
      this.failures = 0
      return pause
    } catch (error) {
      if (!this.stopped) this.log(isRefusal(error) ? 'warn' : 'error', `${this.name} failed`, describeError(error))
      return backOff(++this.failures, 500, MAX_BACK_OFF_MS)
    }
  }
}

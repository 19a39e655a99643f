/** Locks after a time without a key press. Only `open` unlocks it, once the daemon has accepted the passphrase. */
export class IdleLock {
  lastKeyAt = Date.now()
  private locked = false
  private idleMs = 5 * 60_000
  private timer?: NodeJS.Timeout

  constructor(private readonly onLock: () => void) {
    this.arm()
  }

  get isLocked(): boolean {
    return this.locked
  }

  setMinutes(minutes: number): void {
    this.idleMs = minutes * 60_000
    this.arm()
  }

  /** Timers stand still while a laptop sleeps, so the clock is consulted too. */
  touch(): void {
    if (Date.now() - this.lastKeyAt >= this.idleMs) this.close()
    this.lastKeyAt = Date.now()
    this.arm()
  }

  open(): void {
    this.locked = false
    this.lastKeyAt = Date.now()
    this.arm()
  }

  close(): void {
    if (this.locked) return
    this.locked = true
    this.onLock()
  }

  stop(): void {
    clearTimeout(this.timer)
  }

  private arm(): void {
    this.stop()
    this.timer = setTimeout(() => this.close(), Math.max(0, this.lastKeyAt + this.idleMs - Date.now())).unref()
  }
}

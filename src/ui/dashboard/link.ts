// The dashboard's one connection: it waits for changes on the admin socket, and finds the daemon again after a restart.
import {setTimeout as sleep} from 'node:timers/promises'
import {AdminClient} from '../../client/admin.js'
import type {DashboardSettings, Topic} from '../../client/wire/areas/dashboard.js'
import type {Health} from '../../client/wire/health.js'
import {isRefusal, type Refusal} from '../../common/refusal.js'

/** However much happens, the screen follows at this pace, which leaves the time between to the keys. */
const PACE_MS = 300
const RETRY_MS = 1000
const STARTING_WAIT_SECONDS = 1

export class Link {
  health?: Health
  settings?: DashboardSettings
  /** Why the daemon cannot be read now. */
  trouble?: Refusal
  private cursor = ''
  private readonly stopping = new AbortController()

  constructor(public admin: AdminClient) {}

  /** The passphrase was changed, or the home was set up anew. */
  get keyRefused(): boolean {
    return isRefusal(this.trouble, 'WRONG_PASSPHRASE')
  }

  /** Throws unless the daemon accepts the passphrase. */
  async signIn(passphrase: string): Promise<void> {
    this.admin = await AdminClient.connect(this.admin.home, passphrase)
    this.trouble = undefined
  }

  /** Runs until `stop`. `load` is told what changed, and gets an empty list when a quiet wait has run out. */
  async follow(load: (changed: Topic[]) => Promise<void>, draw: () => void): Promise<void> {
    const {signal} = this.stopping
    while (!signal.aborted) {
      try {
        // Each refused signature is audited, so a key that has failed is not tried again.
        if (!this.keyRefused) await this.round(load)
      } catch (error) {
        if (signal.aborted) return
        if (!isRefusal(error)) throw error
        this.trouble = error
        this.cursor = ''
      }
      draw()
      await sleep(this.trouble ? RETRY_MS : PACE_MS, undefined, {signal}).catch(() => {})
    }
  }

  stop(): void {
    this.stopping.abort()
  }

  private async round(load: (changed: Topic[]) => Promise<void>): Promise<void> {
    const {signal} = this.stopping
    const wait = this.health?.status === 'starting' ? STARTING_WAIT_SECONDS : undefined
    const {cursor, changed} = await this.admin.call('dashboard.changes', {after: this.cursor, wait}, signal)
    if (changed.includes('policy')) this.settings = await this.admin.call('dashboard.settings', {}, signal)
    const [health] = await Promise.all([this.admin.call('health', {}, signal), load(changed)])
    this.health = health
    this.cursor = cursor
    this.trouble = undefined
  }
}

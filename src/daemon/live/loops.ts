import type {Account} from '../accounts.js'
import type {Daemon} from '../context.js'
import {Loop} from '../loop.js'

export const UNTIL_WOKEN = Number.POSITIVE_INFINITY

/** One loop for each open account. Each also runs when the policy or the pause changes. */
export class AccountLoops {
  private readonly loops = new Map<Account, Loop>()

  constructor({bus, log}: Daemon, name: string, work: (account: Account) => Promise<number>) {
    bus.on('account-opened', (account) => {
      const loop = new Loop(`${name} of ${account.email}`, log, () => work(account))
      this.loops.set(account, loop)
      loop.start()
    })
    bus.on('account-closed', (account) => {
      void this.loops.get(account)?.stop()
      this.loops.delete(account)
    })
    bus.on('seals', () => this.wakeAll())
    bus.on('pause', () => this.wakeAll())
  }

  wake(account: Account): void {
    this.loops.get(account)?.wake()
  }

  wakeAll(): void {
    for (const loop of this.loops.values()) loop.wake()
  }

  async stop(): Promise<void> {
    await Promise.all([...this.loops.values()].map((loop) => loop.stop()))
  }
}

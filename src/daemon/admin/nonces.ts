import {randomBytes} from 'node:crypto'
import {randomKey} from '../../vault/keys.js'
import {equalInConstantTime, macOf} from '../../vault/mac.js'

const LIFETIME_MS = 60_000

/** Single-use challenges. Issuing one stores nothing, so a flood of them cannot push the owner's out. */
export class Nonces {
  // New at each start, which voids every nonce of an earlier run.
  private readonly key = randomKey()
  private readonly spent = new Map<string, number>()

  issue(): string {
    return this.withMac(`${Math.floor(performance.now() + LIFETIME_MS)}.${randomBytes(12).toString('hex')}`)
  }

  /** Call it only for a request whose signature holds. */
  spend(nonce: string): boolean {
    const now = performance.now()
    for (const [old, expires] of this.spent) {
      if (expires > now) break
      this.spent.delete(old)
    }
    const [expires, random] = nonce.split('.')
    const isOurs = equalInConstantTime(nonce, this.withMac(`${expires}.${random}`))
    if (!isOurs || Number(expires) <= now || this.spent.has(nonce)) return false
    this.spent.set(nonce, Number(expires))
    return true
  }

  private withMac(text: string): string {
    return `${text}.${macOf(this.key, 'nonce', text)}`
  }
}

// Where the agent and the workers are let in or refused.
import {isRefusal, Refusal} from '../common/refusal.js'
import {decide} from '../policy/decide.js'
import type {Operation} from '../policy/tiers.js'
import type {Access} from '../vault/contents.js'
import type {Vault} from '../vault/vault.js'
import type {Bus} from './bus.js'
import type {Seals} from './seals.js'

export class Gate {
  /** Set when a pause could not be written, so that a full disk does not keep the agent running. */
  private pausedInMemory = false

  constructor(private readonly parts: {vault: Vault; seals: Seals; bus: Bus}) {}

  get paused(): boolean {
    return this.pausedInMemory || this.parts.vault.contents.paused
  }

  /** Whether anything may flow to the agent now, by any path. */
  get isOpen(): boolean {
    try {
      this.assertOpen()
      return true
    } catch (error) {
      if (isRefusal(error)) return false
      throw error
    }
  }

  assertOpen(): void {
    if (this.paused) throw new Refusal('PAUSED', 'Postmaster is paused', 'The owner runs `postmaster resume`.')
    this.parts.seals.assertIntact()
  }

  /** The operation's tier for this account. Throws when it is denied. */
  tierOf(account: {email: string; access: Access}, operation: Operation): 'permitted' | 'proof' {
    const {tier, reason, code = 'DENIED'} = decide(this.parts.seals.policy, account, operation)
    if (tier !== 'denied') return tier
    throw new Refusal(code, reason, 'Ask the owner to do it in Gmail. `postmaster policy show` lists what is allowed.')
  }

  /** The pause is kept in the vault, where no edit or deletion of another file can lift it. */
  setPaused(paused: boolean): void {
    const wasPaused = this.paused
    this.pausedInMemory ||= paused
    try {
      if (this.parts.vault.contents.paused !== paused) {
        this.parts.vault.update((contents) => {
          contents.paused = paused
        })
      }
      this.pausedInMemory = false
    } finally {
      if (this.paused !== wasPaused) this.parts.bus.emit('pause', {paused})
    }
  }
}

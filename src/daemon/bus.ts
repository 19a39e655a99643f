import type {AuditRecord} from '../client/wire/audit.js'
import type {AgentEvent} from '../client/wire/event.js'
import type {Alert} from '../client/wire/health.js'
import type {Account} from './accounts.js'
import type {HistoryChange} from './mailbox/history.js'

export interface MailRef {
  account: Account
  id: string
}

/** A feature adds its own topics with `declare module`. */
export interface Topics {
  /** One page of Gmail's history, inside the transaction that moves the cursor. */
  history: {account: Account; changes: HistoryChange[]}
  /** The cursor had expired, so mail since `since` (epoch ms on Google's clock) has to be found by date. Inside the transaction. */
  resynced: {account: Account; since: number}
  /** A mail was fetched, checked and is visible. Inside the transaction. It repeats when a mail is fetched again. */
  'mail-stored': MailRef
  /** A stored mail's labels or triage changed. Inside the transaction. */
  'mail-changed': MailRef
  /** A stored mail was hidden, deleted or evicted: whatever was made from it must go. Inside the transaction. */
  'mail-purged': MailRef
  'account-opened': Account
  'account-closed': Account
  /** A policy or whitelist came into force, or its seal broke. */
  seals: undefined
  /** Postmaster was paused or resumed. */
  pause: {paused: boolean}
  event: AgentEvent
  audit: AuditRecord
  alert: {alert: Alert; active: boolean}
}

/** Listeners run at once, so that they can join the emitter's transaction. Slow work wakes a `Loop` instead. */
export class Bus {
  private readonly listeners = new Map<keyof Topics, Set<(payload: never) => void>>()

  on<T extends keyof Topics>(topic: T, listener: (payload: Topics[T]) => void): () => void {
    const listeners = this.listeners.get(topic) ?? new Set()
    this.listeners.set(topic, listeners.add(listener))
    return () => void listeners.delete(listener)
  }

  emit<T extends keyof Topics>(topic: T, payload: Topics[T]): void {
    for (const listener of this.listeners.get(topic) ?? []) listener(payload as never)
  }
}

import type {Health} from '../client/wire/health.js'
import type {AdminCalls, ApiRoutes, Input, Output} from '../client/wire/index.js'
import type {Home} from '../common/home.js'
import type {Vault} from '../vault/vault.js'
import type {Accounts} from './accounts.js'
import type {Alerts} from './alerts.js'
import type {ApiRequest} from './api/request.js'
import type {AuditLog} from './audit/log.js'
import type {Bus} from './bus.js'
import type {EventLog} from './events/log.js'
import type {Gate} from './gate.js'
import type {Log} from './log.js'
import type {Seals} from './seals.js'
import type {Store} from './store/store.js'

/** What accounts are built on. */
export interface Core {
  home: Home
  /** Wall-clock epoch milliseconds. */
  now: () => number
  log: Log
  bus: Bus
  alerts: Alerts
  vault: Vault
  store: Store
  audit: AuditLog
  events: EventLog
  seals: Seals
  gate: Gate
}

export interface Daemon extends Core {
  accounts: Accounts
}

export interface AdminRequest {
  /** Adds details to this call's audit record. Its input is never recorded, since it may hold a secret. */
  note(details: Record<string, unknown>): void
  /** Aborted when the caller goes away or the daemon stops. */
  readonly signal: AbortSignal
}

type Handlers<Specs, Request> = {
  [Name in keyof Specs]?: (
    input: Input<Specs[Name]>,
    request: Request,
  ) => Output<Specs[Name]> | Promise<Output<Specs[Name]>>
}

export type ApiHandlers = Handlers<ApiRoutes, ApiRequest>
export type AdminHandlers = Handlers<AdminCalls, AdminRequest>

/** One area of the daemon. Its factory migrates its tables and subscribes to the bus; `start` begins its work. */
export interface Feature {
  api?: ApiHandlers
  admin?: AdminHandlers
  start?(): void | Promise<void>
  stop?(): void | Promise<void>
  /** Fills in this feature's part of `/health`. */
  report?(health: Health): void
}

/** A service that features share: made on first use, once for each daemon. */
export function perDaemon<T>(create: (daemon: Daemon) => T): (daemon: Daemon) => T {
  const made = new WeakMap<Daemon, T>()
  return (daemon) => {
    if (!made.has(daemon)) made.set(daemon, create(daemon))
    return made.get(daemon) as T
  }
}

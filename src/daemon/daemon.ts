// Starts and stops the daemon: the one process that holds credentials.
import type {Home} from '../common/home.js'
import {refuseDebugging} from '../common/no-debugging.js'
import type {Policy} from '../policy/schema.js'
import {readVaultFile} from '../vault/file.js'
import {Vault} from '../vault/vault.js'
import {Accounts} from './accounts.js'
import {Alerts} from './alerts.js'
import {AuditLog} from './audit/log.js'
import {Bus} from './bus.js'
import type {Core, Daemon} from './context.js'
import {EventLog} from './events/log.js'
import {Gate} from './gate.js'
import {prepareHome} from './installation.js'
import {describeError, type Log} from './log.js'
import {Seals} from './seals.js'
import type {Cleanups} from './serve.js'
import {lockHome} from './store/lock.js'
import {Store} from './store/store.js'

export interface DaemonOptions {
  home: Home
  /** Not needed in service mode. */
  passphrase?: string
  log: Log
  now?: () => number
  /** The sandbox's settings, which no real installation has. */
  sandbox?: {policy?: Policy; unlimitedQuota: boolean; prepare(vault: Vault): void}
}

export interface RunningDaemon {
  daemon: Daemon
  stop(): Promise<void>
}

/** An older vault would bring back an older policy, whitelist and pause. Nothing of it counts until the owner looks. */
function guardAgainstRollback(vault: Vault, store: Store, alerts: Alerts): void {
  const seen = store.setting<number>('', 'vault generation') ?? 0
  if (seen > vault.contents.generation) {
    vault.update((contents) => {
      Object.assign(contents, {
        generation: seen,
        paused: true,
        digests: {policy: '', whitelist: contents.digests.whitelist && ''},
      })
    })
    const hint = 'The owner checks its accounts and channels, then runs `postmaster codegen` and `postmaster resume`.'
    alerts.raise('vault', {message: 'the vault was replaced by an older copy, so Postmaster paused', hint})
  }
  vault.onWrite = () => store.setSetting('', 'vault generation', vault.contents.generation)
  if (seen < vault.contents.generation) vault.onWrite()
}

async function openCore(
  {home, passphrase, log, now = Date.now, sandbox}: DaemonOptions,
  cleanups: Cleanups,
): Promise<Core> {
  const vault = await Vault.open(home, passphrase)
  const store = new Store(home.store, vault.contents)
  cleanups.push(() => store.close())
  const bus = new Bus()
  const alerts = new Alerts(bus, log)
  guardAgainstRollback(vault, store, alerts)
  sandbox?.prepare(vault)
  const audit = new AuditLog(home.auditDir, vault.contents.auditKey, {store, bus, now})
  cleanups.push(
    () => audit.close(),
    () => audit.saveHead(),
  )
  const seals = new Seals({home, vault, bus, alerts}, sandbox?.policy)
  return {
    home,
    now,
    log,
    bus,
    alerts,
    vault,
    store,
    audit,
    seals,
    events: new EventLog(store, bus),
    gate: new Gate({vault, seals, bus}),
  }
}

export async function startDaemon(options: DaemonOptions): Promise<RunningDaemon> {
  const {home, log, sandbox} = options
  refuseDebugging()
  readVaultFile(home.vault)
  prepareHome(home)
  const cleanups: Cleanups = [lockHome(home)]
  let stopped: Promise<void> | undefined
  const cleanUp = async (): Promise<void> => {
    for (const cleanup of cleanups.toReversed()) {
      await Promise.resolve()
        .then(cleanup)
        .catch((error) => log('error', 'stopping failed', describeError(error)))
    }
  }
  try {
    const core = await openCore(options, cleanups)
    const unitsPerMinute = (): number =>
      sandbox?.unlimitedQuota ? Number.POSITIVE_INFINITY : core.seals.policy.gmail.units_per_minute
    const daemon = {...core, accounts: new Accounts(core, unitsPerMinute)}
    cleanups.push(() => daemon.accounts.stop())
    // Google is asked for tokens first, and answers while the servers and features load.
    await daemon.accounts.askForTokens()
    const {serve} = await import('./serve.js')
    await serve(daemon, cleanups)
    return {daemon, stop: () => (stopped ??= cleanUp())}
  } catch (error) {
    await cleanUp()
    throw error
  }
}

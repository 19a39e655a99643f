// Runs the real daemon against a stand-in for Google, in a home of its own.
import {existsSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {type Home, homeAt, SANDBOX_PREFIX} from '../common/home.js'
import {Refusal} from '../common/refusal.js'
import {type DaemonOptions, type RunningDaemon, startDaemon} from '../daemon/daemon.js'
import {scopes} from '../daemon/gmail/google.js'
import {createInstallation, prepareHome} from '../daemon/installation.js'
import type {Log} from '../daemon/log.js'
import {lockHome} from '../daemon/store/lock.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import type {Policy} from '../policy/schema.js'
import {starterPolicy} from '../policy/starter.js'
import {readVaultFile} from '../vault/file.js'
import {OwnerKey, SANDBOX_PASSPHRASE} from '../vault/keys.js'
import type {Vault} from '../vault/vault.js'
import {builtInGoogle, otherGoogle, SANDBOX_CLIENT, type SandboxGoogle} from './serve-google.js'

export interface SandboxOptions {
  home?: string
  mail?: string[]
  googleUrl?: string
  policy?: string
  log: Log
  now?: () => number
}

const MAX_BACKFILL_DAYS = 3650

interface Trial {
  policy?: Policy
  /** Set only when the file asks for a quota. */
  unitsPerMinute?: number
}

async function readTrialPolicy({policy: path, mail, home}: SandboxOptions): Promise<Trial> {
  // Saved mail is of any age, and is triaged and given to the workers only if the backfill reaches it.
  const reach = mail && {backfill_days: MAX_BACKFILL_DAYS}
  if (!path) {
    const mayHaveOwnPolicy = home !== undefined && existsSync(homeAt(home).vault)
    return reach && !mayHaveOwnPolicy ? {policy: {...defaultPolicy, gmail: {...defaultPolicy.gmail, ...reach}}} : {}
  }
  const {compilePolicy, readPolicyFile} = await import('../policy/compile.js')
  const {PolicySource} = await import('../policy/source.js')
  const text = readPolicyFile(path)
  const policy = compilePolicy(text, path)
  const {gmail} = new PolicySource(text, path).value as Partial<Policy>
  return {policy: {...policy, gmail: {...policy.gmail, ...reach, ...gmail}}, unitsPerMinute: gmail?.units_per_minute}
}

/** Checked before anything is written there. */
function refuseRealHome(home: Home): void {
  if (!existsSync(home.vault) || readVaultFile(home.vault).header.mode === 'sandbox') return
  throw new Refusal('CONFLICT', `${home.dir} holds a real vault`, 'Give the sandbox another --home, or none.')
}

function connect(vault: Vault, {url, email, refreshToken}: SandboxGoogle): void {
  vault.update((contents) => {
    const known = contents.accounts.find((account) => account.email === email)
    const granted = [scopes['read-write'], scopes.pubsub]
    contents.googleUrl = url
    if (known) known.refreshToken = refreshToken
    else contents.accounts = [{email, access: 'read-write', refreshToken, scopes: granted, ...SANDBOX_CLIENT}]
  })
}

async function startIn(
  home: Home,
  options: SandboxOptions,
  trial: Trial,
  cleanups: (() => unknown)[],
): Promise<RunningDaemon> {
  refuseRealHome(home)
  prepareHome(home)
  // A second sandbox must fail before its stand-in touches the first one's mailbox.
  lockHome(home)()
  const stateFile = options.home && join(home.dir, 'sandbox-mailbox.json')
  const google = options.googleUrl
    ? await otherGoogle(options.googleUrl)
    : await builtInGoogle({...options, ...trial, stateFile})
  cleanups.push(google.close)
  if (!existsSync(home.vault)) {
    await createInstallation(
      home,
      {mode: 'sandbox', secret: SANDBOX_PASSPHRASE},
      await OwnerKey.derive(SANDBOX_PASSPHRASE),
    )
    if (!existsSync(home.policySource)) writeFileSync(home.policySource, starterPolicy(google.email), {mode: 0o600})
  }
  const sandbox: DaemonOptions['sandbox'] = {
    policy: trial.policy,
    unlimitedQuota: !options.googleUrl && trial.unitsPerMinute === undefined,
    prepare: (vault) => connect(vault, google),
  }
  return startDaemon({home, passphrase: SANDBOX_PASSPHRASE, log: options.log, now: options.now, sandbox})
}

export async function startSandbox(options: SandboxOptions): Promise<RunningDaemon> {
  const trial = await readTrialPolicy(options)
  const dir = options.home ?? mkdtempSync(join(tmpdir(), SANDBOX_PREFIX))
  const cleanups: (() => unknown)[] = options.home ? [] : [() => rmSync(dir, {recursive: true, force: true})]
  const stop = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
  }
  try {
    const running = await startIn(homeAt(dir), options, trial, cleanups)
    cleanups.push(running.stop)
    return {daemon: running.daemon, stop}
  } catch (error) {
    await stop()
    throw error
  }
}

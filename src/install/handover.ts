// The vault that a new service starts with. Whoever prepares it enrols the owner key, so no socket ever does.
// Its key goes from this process's memory to root, and is never in a file of the owner's.
import {copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {basename, dirname, join} from 'node:path'
import {type Home, homeAt, ownHomeDir} from '../common/home.js'
import {createInstallation} from '../daemon/installation.js'
import {lockHome} from '../daemon/store/lock.js'
import {deleteDeviceSecret} from '../vault/keyring.js'
import {OwnerKey, randomKey} from '../vault/keys.js'
import {type Lock, Vault} from '../vault/vault.js'
import type {Parcel} from './payload.js'
import {filesIn} from './program.js'

export interface Handover {
  parcels: Parcel[]
  /** Ends the handover. Only once the service has taken over is the old copy erased. */
  finish(serviceHasTakenOver: boolean): Promise<void>
}

async function serviceVault(create: (scratch: Home, lock: Lock) => Promise<unknown>): Promise<Parcel[]> {
  const dir = mkdtempSync(join(tmpdir(), 'pm-'))
  try {
    const [scratch, secret] = [homeAt(dir), randomKey()]
    await create(scratch, {mode: 'service', secret})
    const files = [scratch.vault, scratch.compiledPolicy].filter((path) => existsSync(path))
    return [
      {area: 'home', to: basename(scratch.serviceKey), content: `${secret}\n`},
      ...files.map((path): Parcel => ({area: 'home', to: basename(path), content: readFileSync(path, 'utf8')})),
    ]
  } finally {
    rmSync(dir, {recursive: true, force: true})
  }
}

export async function newHome(passphrase: string, googleUrl?: string): Promise<Handover> {
  const owner = await OwnerKey.derive(passphrase)
  const parcels = await serviceVault((scratch, lock) => createInstallation(scratch, lock, owner, googleUrl))
  return {parcels, finish: async () => {}}
}

/** With their journals and pending versions. Whatever else the owner keeps in that folder is not touched. */
function dataIn(home: Home): string[] {
  const names = [home.store, home.auditDir, home.compiledPolicy, home.whitelist].map((path) => basename(path))
  return readdirSync(home.dir).filter((entry) => names.includes(entry.replace(/(-wal|-journal|-shm|\.next)$/, '')))
}

/** With a service, the owner's policy file is in their own home. */
function keepPolicySource(home: Home): void {
  const {policySource} = homeAt(ownHomeDir())
  if (existsSync(policySource) || !existsSync(home.policySource)) return
  mkdirSync(dirname(policySource), {recursive: true, mode: 0o711})
  copyFileSync(home.policySource, policySource)
}

async function retire(home: Home, deviceSecretId: string | undefined): Promise<void> {
  for (const entry of [basename(home.vault), ...dataIn(home)]) rmSync(join(home.dir, entry), {recursive: true})
  if (deviceSecretId) await deleteDeviceSecret(deviceSecretId)
}

/** A foreground home, relocked for the service. Its lock is held meanwhile, so that no daemon writes to it. */
export async function movedHome(home: Home, passphrase: string): Promise<Handover> {
  const unlock = lockHome(home)
  try {
    const vault = await Vault.open(home, passphrase)
    const data = dataIn(home).flatMap((to) => filesIn({from: join(home.dir, to), to}))
    const relocked = await serviceVault((scratch, lock) => Vault.create(scratch, lock, vault.contents))
    keepPolicySource(home)
    return {
      parcels: [...relocked, ...data.map((copy): Parcel => ({area: 'home', ...copy}))],
      async finish(serviceHasTakenOver) {
        if (serviceHasTakenOver) await retire(home, vault.header.deviceSecretId)
        unlock()
      },
    }
  } catch (error) {
    unlock()
    throw error
  }
}

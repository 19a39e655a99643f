import {chmodSync, closeSync, existsSync, mkdirSync, openSync} from 'node:fs'
import {storageFailure} from '../common/files.js'
import type {Home} from '../common/home.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import {newVaultContents} from '../vault/contents.js'
import type {OwnerKey} from '../vault/keys.js'
import {type Lock, Vault} from '../vault/vault.js'
import {SealedFile} from './sealed-file.js'

/** Others may pass through to the sockets, whose own mode decides who connects. Every file is private. */
export function prepareHome(home: Home): void {
  try {
    for (const dir of [home.dir, home.runDir]) {
      if (existsSync(dir)) continue
      mkdirSync(dir, {recursive: true})
      chmodSync(dir, 0o711)
    }
    // SQLite would create these readable by all, and gives its journals the same mode. Closing a file drops this
    // process's locks on it, so one that exists is left alone.
    for (const file of [home.store, home.lock]) if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600))
  } catch (error) {
    throw storageFailure(home.dir, error)
  }
}

/** Creates a vault with no account and seals the default policy. Whoever creates it enrols the owner key. */
export async function createInstallation(home: Home, lock: Lock, owner: OwnerKey, googleUrl?: string): Promise<Vault> {
  prepareHome(home)
  const vault = await Vault.create(home, lock, newVaultContents(owner, googleUrl))
  const policy = new SealedFile('policy', home.compiledPolicy, vault, (document) => document)
  policy.install({document: defaultPolicy, signature: owner.sign('policy', defaultPolicy)})
  return vault
}

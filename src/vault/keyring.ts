// The device secret: a second factor for the vault's key, so that a copied vault resists passphrase guessing.
import {randomUUID} from 'node:crypto'
import type {AsyncEntry} from '@napi-rs/keyring'
import {within} from '../common/async.js'
import {Refusal} from '../common/refusal.js'
import {randomKey} from './keys.js'

// Long enough to answer the desktop's unlock dialog.
const KEYRING_TIMEOUT_MS = 30_000

async function withEntry<T>(id: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T | undefined> {
  try {
    const {AsyncEntry} = await import('@napi-rs/keyring')
    // Without this option Linux falls back to the kernel keyring, which forgets at reboot.
    const entry = new AsyncEntry('postmaster', id, {linux: {store: 'secret-service'}})
    return await within<T | undefined>(KEYRING_TIMEOUT_MS, use(entry), () => undefined)
  } catch {
    return undefined
  }
}

/** Stores a new secret and reads it back, since a locked keychain can accept a write and keep nothing. */
export async function createDeviceSecret(): Promise<string | undefined> {
  const [id, secret] = [randomUUID(), randomKey()]
  await withEntry(id, (entry) => entry.setPassword(secret))
  return (await withEntry(id, (entry) => entry.getPassword())) === secret ? id : undefined
}

export async function readDeviceSecret(id: string): Promise<string> {
  const secret = await withEntry(id, (entry) => entry.getPassword())
  if (secret) return secret
  throw new Refusal(
    'KEYRING_FAILED',
    "this vault's device secret could not be read from the OS keyring",
    'Unlock the keyring and try again. Over SSH on macOS, run `security unlock-keychain` first.',
  )
}

export async function deleteDeviceSecret(id: string): Promise<void> {
  await withEntry(id, (entry) => entry.deleteCredential())
}

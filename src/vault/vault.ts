// Holds every credential. Only daemon code opens it.
import {hkdfSync} from 'node:crypto'
import {existsSync, readFileSync} from 'node:fs'
import {writeFileDurably} from '../common/files.js'
import type {Home} from '../common/home.js'
import {Refusal} from '../common/refusal.js'
import type {VaultContents} from './contents.js'
import {damagedVault, decryptVault, encryptVault, type Mode, readVaultFile, type VaultHeader} from './file.js'
import {readDeviceSecret} from './keyring.js'
import {randomKey, stretch} from './keys.js'

/** What locks a vault. `secret` is the passphrase, or in service mode the content of the key file. */
export interface Lock {
  mode: Mode
  secret: string
  deviceSecretId?: string
}

async function deriveKey(header: VaultHeader, secret: string): Promise<Buffer> {
  const material = header.mode === 'service' ? Buffer.from(secret) : await stretch(secret, 'vault', header.salt)
  const deviceSecret = header.deviceSecretId ? await readDeviceSecret(header.deviceSecretId) : ''
  return Buffer.from(hkdfSync('sha256', material, deviceSecret, `postmaster vault ${header.salt}`, 32))
}

async function newKey({mode, secret, deviceSecretId}: Lock): Promise<{header: VaultHeader; key: Buffer}> {
  const header = {mode, salt: randomKey(), deviceSecretId}
  return {header, key: await deriveKey(header, secret)}
}

function readServiceKey(home: Home): string {
  try {
    return readFileSync(home.serviceKey, 'utf8').trim()
  } catch {
    throw damagedVault(home.vault, `needs the key ${home.serviceKey}, which this user cannot read`)
  }
}

export function wrongPassphrase(): Refusal {
  return new Refusal('WRONG_PASSPHRASE', 'the passphrase is wrong', 'Try again with the passphrase chosen at setup.')
}

export class Vault {
  /** Called after every write. */
  onWrite: () => void = () => {}

  private constructor(
    private readonly path: string,
    private sealing: {header: VaultHeader; key: Buffer},
    private current: VaultContents,
  ) {}

  static async create(home: Home, lock: Lock, contents: VaultContents): Promise<Vault> {
    const vault = new Vault(home.vault, await newKey(lock), contents)
    if (existsSync(home.vault)) {
      throw new Refusal('CONFLICT', `${home.dir} already holds a vault`, 'Use it as it is, or choose another --home.')
    }
    vault.update(() => {})
    return vault
  }

  static async open(home: Home, passphrase?: string): Promise<Vault> {
    const file = readVaultFile(home.vault)
    const isService = file.header.mode === 'service'
    const key = await deriveKey(file.header, isService ? readServiceKey(home) : (passphrase ?? ''))
    const contents = decryptVault(file, key)
    if (!contents) throw isService ? damagedVault(home.vault, 'does not match its key') : wrongPassphrase()
    return new Vault(home.vault, {header: file.header, key}, contents)
  }

  get header(): Readonly<VaultHeader> {
    return this.sealing.header
  }

  get contents(): Readonly<VaultContents> {
    return this.current
  }

  /** Durable when it returns; if it throws, nothing changed. */
  update(change: (contents: VaultContents) => void): void {
    this.write(this.sealing, change)
  }

  /** Changes the lock and the contents in one write. */
  async relock(lock: Lock, change: (contents: VaultContents) => void = () => {}): Promise<void> {
    this.write(await newKey(lock), change)
  }

  section<T>(name: string): T | undefined {
    return this.current.sections[name] as T | undefined
  }

  setSection<T>(name: string, value: T | undefined): void {
    this.update(({sections}) => {
      sections[name] = value
    })
  }

  private write(sealing: Vault['sealing'], change: (contents: VaultContents) => void): void {
    const next = structuredClone(this.current)
    change(next)
    next.generation++
    writeFileDurably(this.path, encryptVault(sealing.header, sealing.key, next))
    this.sealing = sealing
    this.current = next
    this.onWrite()
  }
}

import {type OwnerKey, randomKey} from './keys.js'

export type Access = 'read-only' | 'read-write'

export interface AccountRecord {
  email: string
  access: Access
  clientId: string
  clientSecret: string
  refreshToken: string
  scopes: string[]
  /** Pinned by id, so that renaming the label in Gmail unblocks nothing. `name` is the policy's name for it. */
  blockedLabel?: {id: string; name: string}
}

export interface VaultContents {
  /** Rises with every write. The store remembers it, which exposes an older copy of the vault. */
  generation: number
  owner: {publicKey: string; salt: string}
  storeKey: string
  auditKey: string
  macKey: string
  /** A loopback stand-in for Google. Endpoints never come from the environment. */
  googleUrl?: string
  digests: {policy?: string; whitelist?: string}
  paused: boolean
  accounts: AccountRecord[]
  /** Secrets and grants of single features, such as a bot token or the send caps, by feature name. */
  sections: Record<string, unknown>
}

export function newVaultContents(owner: OwnerKey, googleUrl?: string): VaultContents {
  return {
    generation: 0,
    owner: {publicKey: owner.publicKey, salt: owner.salt},
    storeKey: randomKey(),
    auditKey: randomKey(),
    macKey: randomKey(),
    googleUrl,
    digests: {},
    paused: false,
    accounts: [],
    sections: {},
  }
}

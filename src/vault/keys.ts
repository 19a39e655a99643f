// Everything derived from the passphrase. The owner key exists only in the owner's own process.
import {createPrivateKey, createPublicKey, type KeyObject, randomBytes, scrypt, sign, verify} from 'node:crypto'
import {canonicalJson} from '../common/canonical.js'

export const SANDBOX_PASSPHRASE = 'sandbox'
/** Longer than the sandbox's passphrase, so that no real vault gets its cheap derivation. */
export const MIN_PASSPHRASE_LENGTH = 10

// RFC 8410: the PKCS #8 wrapping of a 32-byte Ed25519 seed.
const ED25519_PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')

export type SignaturePurpose = 'admin request' | 'policy' | 'whitelist'

export function randomKey(): string {
  return randomBytes(32).toString('hex')
}

export function stretch(passphrase: string, purpose: 'vault' | 'owner', salt: string): Promise<Buffer> {
  // The sandbox's passphrase is public, so slowing guesses would only slow its start.
  const cost = {N: passphrase === SANDBOX_PASSPHRASE ? 2 : 2 ** 17, r: 8, p: 1, maxmem: 256 * 1024 * 1024}
  return new Promise((resolve, reject) => {
    scrypt(passphrase.normalize('NFKC'), `postmaster ${purpose} ${salt}`, 32, cost, (error, key) =>
      error ? reject(error) : resolve(key),
    )
  })
}

function signedBytes(purpose: SignaturePurpose, value: unknown): Buffer {
  return Buffer.from(`postmaster ${purpose}\n${canonicalJson(value)}`)
}

export class OwnerKey {
  private constructor(
    private readonly privateKey: KeyObject,
    readonly salt: string,
  ) {}

  static async derive(passphrase: string, salt: string = randomKey()): Promise<OwnerKey> {
    const key = Buffer.concat([ED25519_PKCS8_PREFIX, await stretch(passphrase, 'owner', salt)])
    return new OwnerKey(createPrivateKey({key, format: 'der', type: 'pkcs8'}), salt)
  }

  get publicKey(): string {
    return createPublicKey(this.privateKey).export({format: 'der', type: 'spki'}).toString('base64')
  }

  sign(purpose: SignaturePurpose, value: unknown): string {
    return sign(null, signedBytes(purpose, value), this.privateKey).toString('base64')
  }
}

export function isSignedBy(publicKey: string, purpose: SignaturePurpose, value: unknown, signature: string): boolean {
  const key = createPublicKey({key: Buffer.from(publicKey, 'base64'), format: 'der', type: 'spki'})
  return verify(null, signedBytes(purpose, value), key, Buffer.from(signature, 'base64'))
}

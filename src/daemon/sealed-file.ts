import {existsSync, renameSync, statSync} from 'node:fs'
import {digestOf} from '../common/canonical.js'
import {readJsonIfValid, writeFileDurably} from '../common/files.js'
import {Refusal} from '../common/refusal.js'
import {isSignedBy} from '../vault/keys.js'
import type {Vault} from '../vault/vault.js'

export interface Signed {
  document: unknown
  signature: string
}

/** A document that counts only while it is the very one whose digest the vault holds, so an older one does not. */
export class SealedFile<T> {
  private stamp?: string
  private loaded?: T

  constructor(
    private readonly kind: 'policy' | 'whitelist',
    private readonly path: string,
    private readonly vault: Vault,
    private readonly parse: (document: unknown) => T | undefined,
  ) {
    // `install` was interrupted after the vault took the new digest.
    if (existsSync(this.nextPath) && this.read(this.nextPath)) renameSync(this.nextPath, path)
    this.reload()
  }

  get document(): T | undefined {
    return this.loaded
  }

  /** Reads the file again if it was touched, and says whether that changed what is in force. */
  reload(): boolean {
    const stat = statSync(this.path, {throwIfNoEntry: false})
    const stamp = `${stat?.ino} ${stat?.size} ${stat?.ctimeMs} ${this.vault.contents.digests[this.kind]}`
    if (stamp === this.stamp) return false
    const before = this.loaded
    this.stamp = stamp
    this.loaded = stat?.isFile() ? this.read(this.path) : undefined
    return before !== this.loaded
  }

  install({document, signature}: Signed): void {
    if (!isSignedBy(this.vault.contents.owner.publicKey, this.kind, document, signature)) {
      throw new Refusal('BAD_PROOF', `the ${this.kind} is not signed by the owner`, 'Sign it with the passphrase.')
    }
    if (!this.parse(document)) {
      throw new Refusal(
        'BAD_POLICY',
        `the daemon cannot read this ${this.kind}`,
        'Use the same version of Postmaster for the command and the daemon.',
      )
    }
    writeFileDurably(this.nextPath, `${JSON.stringify({format: 1, document, signature}, null, 2)}\n`)
    this.vault.update(({digests}) => {
      digests[this.kind] = digestOf({document, signature})
    })
    renameSync(this.nextPath, this.path)
  }

  private get nextPath(): string {
    return `${this.path}.next`
  }

  private read(path: string): T | undefined {
    const {format, ...signed} = (readJsonIfValid(path) ?? {}) as Signed & {format?: number}
    const isInForce = format === 1 && digestOf(signed) === this.vault.contents.digests[this.kind]
    return isInForce ? this.parse(signed.document) : undefined
  }
}

// The vault on disk: a readable header, and AES-256-GCM over the contents with that header as associated data.
import {createCipheriv, createDecipheriv, randomBytes} from 'node:crypto'
import {readFileSync} from 'node:fs'
import {canonicalJson, digestOf} from '../common/canonical.js'
import {errorCode} from '../common/files.js'
import {Refusal} from '../common/refusal.js'
import type {VaultContents} from './contents.js'

const FORMAT = 1

export type Mode = 'service' | 'foreground' | 'sandbox'

export interface VaultHeader {
  mode: Mode
  salt: string
  /** The keyring entry that holds the device secret. */
  deviceSecretId?: string
}

export interface VaultFile {
  format: number
  header: VaultHeader
  nonce: string
  ciphertext: string
  tag: string
}

export function damagedVault(path: string, cause: string): Refusal {
  return new Refusal(
    'VAULT_DAMAGED',
    `the vault ${path} ${cause}`,
    'Restore the home from a backup, or move it aside and run `postmaster setup`. Your mail is safe in Gmail.',
  )
}

export function encryptVault(header: VaultHeader, key: Buffer, contents: VaultContents): string {
  const nonce = randomBytes(12)
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(canonicalJson([FORMAT, header])))
  const ciphertext = Buffer.concat([cipher.update(JSON.stringify(contents)), cipher.final()]).toString('base64')
  const tag = cipher.getAuthTag().toString('base64')
  const file: VaultFile = {format: FORMAT, header, nonce: nonce.toString('base64'), ciphertext, tag}
  // The checksum tells damage from a wrong passphrase, which fail decryption alike.
  return `${JSON.stringify({...file, checksum: digestOf(file)}, null, 2)}\n`
}

export function decryptVault(file: VaultFile, key: Buffer): VaultContents | undefined {
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(file.nonce, 'base64'), {authTagLength: 16})
    decipher.setAAD(Buffer.from(canonicalJson([file.format, file.header]))).setAuthTag(Buffer.from(file.tag, 'base64'))
    return JSON.parse(Buffer.concat([decipher.update(file.ciphertext, 'base64'), decipher.final()]).toString())
  } catch {
    return undefined
  }
}

function unreadable(path: string, error: unknown): Refusal {
  if (errorCode(error) === 'ENOENT') {
    return new Refusal(
      'NOT_SET_UP',
      `there is no vault at ${path}`,
      'Run `postmaster setup`, or try Postmaster first with `postmaster serve --sandbox`.',
    )
  }
  if (errorCode(error) !== 'EACCES') return damagedVault(path, 'is damaged')
  return new Refusal(
    'NOT_RUNNING',
    `the vault ${path} belongs to another user, and its daemon is not running`,
    'Start the Postmaster service, or choose your own installation with --home.',
  )
}

export function readVaultFile(path: string): VaultFile {
  let stored: VaultFile & {checksum: string}
  try {
    stored = {...JSON.parse(readFileSync(path, 'utf8'))}
  } catch (error) {
    throw unreadable(path, error)
  }
  const {checksum, ...file} = stored
  if (file.format > FORMAT) {
    throw new Refusal('VAULT_DAMAGED', `the vault ${path} was written by a newer Postmaster`, 'Upgrade Postmaster.')
  }
  if (checksum !== digestOf(file)) throw damagedVault(path, 'is damaged')
  return file
}

import {sha256} from '../../common/canonical.js'
import type {Mode} from '../../vault/file.js'

/** The admin socket's only unsigned answer: what is needed to derive the owner key and sign one request. */
export interface Challenge {
  salt: string
  nonce: string
  mode: Mode
}

export function signedPart(nonce: string, call: string, body: string): object {
  return {nonce, call, body: sha256(body)}
}

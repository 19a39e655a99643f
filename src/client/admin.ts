import type {Home} from '../common/home.js'
import type {Mode} from '../vault/file.js'
import {OwnerKey} from '../vault/keys.js'
import {exchange} from './socket.js'
import type {AdminCalls, Arguments, Output} from './wire/index.js'
import {type Challenge, signedPart} from './wire/signing.js'

export function fetchChallenge(home: Home): Promise<Challenge> {
  return exchange(home.adminSocket, {method: 'GET', path: '/challenge'})
}

/** The owner's client. It holds the owner key and signs every request; the passphrase never leaves this process. */
export class AdminClient {
  constructor(
    readonly home: Home,
    readonly key: OwnerKey,
    readonly mode: Mode,
  ) {}

  /** Throws WRONG_PASSPHRASE unless the daemon accepts the key. */
  static async connect(home: Home, passphrase: string): Promise<AdminClient> {
    const {salt, mode} = await fetchChallenge(home)
    const client = new AdminClient(home, await OwnerKey.derive(passphrase, salt), mode)
    await client.call('hello', {})
    return client
  }

  async call<Name extends keyof AdminCalls>(
    name: Name,
    input: Arguments<AdminCalls[Name]>,
    signal?: AbortSignal,
  ): Promise<Output<AdminCalls[Name]>> {
    const {nonce} = await fetchChallenge(this.home)
    const body = JSON.stringify(input)
    const headers = {
      'postmaster-nonce': nonce,
      'postmaster-signature': this.key.sign('admin request', signedPart(nonce, name, body)),
    }
    const request = {method: 'POST', path: `/call/${name}`, body, headers, signal}
    return (await exchange<{result: Output<AdminCalls[Name]>}>(this.home.adminSocket, request)).result
  }
}

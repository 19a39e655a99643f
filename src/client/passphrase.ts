import {OwnerKey} from '../vault/keys.js'
import type {AdminClient} from './admin.js'

/** Enrols the key of a new passphrase, with the policy and whitelist in force signed again. `admin` is then spent. */
export async function changePassphrase(admin: AdminClient, passphrase: string): Promise<void> {
  const key = await OwnerKey.derive(passphrase)
  const {policy, whitelist} = await admin.call('passphrase.begin', {})
  await admin.call('passphrase.change', {
    owner: {publicKey: key.publicKey, salt: key.salt},
    passphrase: admin.mode === 'foreground' ? passphrase : undefined,
    signatures: {
      policy: policy ? key.sign('policy', policy) : undefined,
      whitelist: whitelist ? key.sign('whitelist', whitelist) : undefined,
    },
  })
}

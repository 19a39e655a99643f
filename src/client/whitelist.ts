import {Refusal} from '../common/refusal.js'
import type {Whitelist} from '../policy/whitelist.js'
import type {AdminClient} from './admin.js'

/** `replaces` is the revision that `whitelist.get` gave. */
export async function signWhitelist(admin: AdminClient, document: Whitelist, replaces: string): Promise<void> {
  await admin.call('whitelist.install', {document, signature: admin.key.sign('whitelist', document), replaces})
}

/** Changes the whitelist in force with `addEntry` or `removeEntry`. It never reads the file. */
export async function changeWhitelist(
  admin: AdminClient,
  change: (whitelist: Whitelist) => Whitelist,
): Promise<Whitelist> {
  const {whitelist, revision} = await whitelistInForce(admin)
  const changed = change(whitelist)
  await signWhitelist(admin, changed, revision)
  return changed
}

export async function whitelistInForce(admin: AdminClient): Promise<{whitelist: Whitelist; revision: string}> {
  const {intact, signed, revision} = await admin.call('whitelist.get', {})
  if (intact && signed) return {whitelist: signed, revision}
  throw new Refusal(
    'SEAL_BROKEN',
    'the whitelist is not the one that you signed, so every send needs approval',
    'Run `postmaster whitelist sign` to review it.',
  )
}

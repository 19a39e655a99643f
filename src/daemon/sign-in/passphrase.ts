import type {AdminCalls, Input} from '../../client/wire/index.js'
import {Refusal} from '../../common/refusal.js'
import type {VaultContents} from '../../vault/contents.js'
import {isSignedBy, MIN_PASSPHRASE_LENGTH} from '../../vault/keys.js'
import type {Daemon} from '../context.js'

type Change = Input<AdminCalls['passphrase.change']>
type Kind = 'policy' | 'whitelist'

/** A document whose seal is broken is left out, so that a new passphrase never blesses it. */
export function documentsInForce({seals, vault}: Daemon): Partial<Record<Kind, unknown>> {
  if (vault.header.mode === 'sandbox') {
    throw new Refusal(
      'CONFLICT',
      "the sandbox's passphrase is fixed",
      'Run `postmaster setup` for a real installation.',
    )
  }
  seals.recheck()
  return {
    ...(seals.policyIntact && {policy: seals.policy}),
    ...(seals.whitelistIntact && vault.contents.digests.whitelist && {whitelist: seals.whitelist}),
  }
}

async function enrol({vault}: Daemon, {owner, passphrase = ''}: Change): Promise<void> {
  const takeOwner = (contents: VaultContents): void => {
    contents.owner = owner
  }
  const {mode, deviceSecretId} = vault.header
  if (mode === 'service') return vault.update(takeOwner)
  if (passphrase.length < MIN_PASSPHRASE_LENGTH) {
    throw new Refusal('BAD_REQUEST', 'the passphrase is too short', `Use ${MIN_PASSPHRASE_LENGTH} characters or more.`)
  }
  await vault.relock({mode, secret: passphrase, deviceSecretId}, takeOwner)
}

/**
 * One write of the vault changes both its lock and the owner key. The documents stay in force by their digests until
 * their new signatures follow, so a crash at any point leaves one passphrase that works.
 */
export async function changePassphrase(daemon: Daemon, change: Change): Promise<void> {
  const resigned = Object.entries(documentsInForce(daemon)).map(([name, document]) => {
    const kind = name as Kind
    const signature = change.signatures[kind] ?? ''
    if (isSignedBy(change.owner.publicKey, kind, document, signature)) return {kind, document, signature}
    throw new Refusal('CONFLICT', `the ${kind} changed meanwhile`, 'The old passphrase still holds. Try again.')
  })
  await enrol(daemon, change)
  for (const {kind, ...signed} of resigned) daemon.seals.install(kind, signed)
}

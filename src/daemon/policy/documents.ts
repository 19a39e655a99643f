// The owner's view of the sealed documents, which has to work while a seal is broken.
import type {Sealed} from '../../client/wire/areas/policy.js'
import {digestOf} from '../../common/canonical.js'
import {isRefusal, Refusal} from '../../common/refusal.js'
import {type Policy, policySchema} from '../../policy/schema.js'
import {type Whitelist, whitelistSchema} from '../../policy/whitelist.js'
import type {Daemon} from '../context.js'
import type {Signed} from '../sealed-file.js'

type Kind = 'policy' | 'whitelist'

export function sealedPolicy(daemon: Daemon): Sealed<Policy> {
  daemon.seals.recheck()
  const {policyIntact: intact, policy} = daemon.seals
  const signed = intact ? policy : (policySchema.safeParse(trustedCopy(daemon, 'policy')).data ?? null)
  return {intact, signed, revision: revisionOf(daemon, 'policy')}
}

export function sealedWhitelist(daemon: Daemon): Sealed<Whitelist> {
  daemon.seals.recheck()
  const {whitelistIntact: intact, whitelist} = daemon.seals
  const signed = intact ? whitelist : (whitelistSchema.safeParse(trustedCopy(daemon, 'whitelist')).data ?? null)
  return {intact, signed, revision: revisionOf(daemon, 'whitelist')}
}

/** Puts a document in force and returns its revision. */
export function install(daemon: Daemon, kind: Kind, {replaces, ...signed}: Signed & {replaces: string}): string {
  if (replaces !== revisionOf(daemon, kind)) {
    throw new Refusal('CONFLICT', `the ${kind} was changed from elsewhere meanwhile`, 'Try again.')
  }
  daemon.seals.install(kind, signed)
  daemon.store.setSetting('', `signed ${kind}`, signed)
  return revisionOf(daemon, kind)
}

/** The daemon reads the file for the owner, who in service mode cannot. */
export async function foundEntries({home}: Daemon): Promise<unknown[] | null> {
  const {readPolicyFile} = await import('../../policy/compile.js')
  const {PolicySource} = await import('../../policy/source.js')
  try {
    const {document} = new PolicySource(readPolicyFile(home.whitelist), home.whitelist).value
    const {entries} = Object(document)
    return Array.isArray(entries) ? entries : null
  } catch (error) {
    if (isRefusal(error)) return null
    throw error
  }
}

function revisionOf({vault}: Daemon, kind: Kind): string {
  return vault.contents.digests[kind] ?? ''
}

/** The store's copy is never put in force. It only shows the owner what they signed, and only if the vault agrees. */
function trustedCopy(daemon: Daemon, kind: Kind): unknown {
  const copy = daemon.store.setting<Signed>('', `signed ${kind}`)
  return copy && digestOf(copy) === revisionOf(daemon, kind) ? copy.document : undefined
}

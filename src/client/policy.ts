// The owner's policy file, and signing it. The agent may be able to write that file, so nothing in it is signed unseen.
import {existsSync, mkdirSync, realpathSync} from 'node:fs'
import {dirname} from 'node:path'
import {writeFileDurably} from '../common/files.js'
import {homeAt, ownHomeDir} from '../common/home.js'
import {Refusal} from '../common/refusal.js'
import {compilePolicy, readPolicyFile} from '../policy/compile.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import {editPolicyText, type PolicyEdit, sourceOf} from '../policy/edit.js'
import {explainChange, isUnchanged, type PolicyChange} from '../policy/explain.js'
import type {Policy} from '../policy/schema.js'
import type {AdminClient} from './admin.js'

export type {PolicyEdit} from '../policy/edit.js'

export interface PolicyOutcome {
  change: PolicyChange
  /** Whether the file holds other edits, which stay unsigned until the owner runs `postmaster codegen`. */
  hasUnsignedEdits: boolean
}

/** The owner can neither read nor write the service's home, so there the file is in their own. */
export function policySourcePath({mode, home}: AdminClient): string {
  return (mode === 'service' ? homeAt(ownHomeDir()) : home).policySource
}

/** A lost file comes back as the signed policy, since starting from the defaults would undo the owner's limits. */
export function restorePolicySource(admin: AdminClient, signed: Policy | null): boolean {
  const path = policySourcePath(admin)
  if (existsSync(path)) return false
  mkdirSync(dirname(path), {recursive: true, mode: 0o711})
  writeFileDurably(path, sourceOf(signed ?? defaultPolicy))
  return true
}

/** `replaces` is the revision that `policy.get` gave when the owner was shown the change. */
export async function signPolicy(admin: AdminClient, document: Policy, replaces: string): Promise<void> {
  await admin.call('policy.install', {document, signature: admin.key.sign('policy', document), replaces})
}

/**
 * Makes the same edits to the policy in force and to the owner's file. What is signed never passes through the file,
 * so whatever else was written there stays unsigned. `review` sees the change first, and can throw to stop it.
 */
export async function changePolicy(
  admin: AdminClient,
  edits: PolicyEdit[],
  review?: (change: PolicyChange) => Promise<void>,
): Promise<PolicyOutcome> {
  const {intact, signed, revision} = await admin.call('policy.get', {})
  if (!intact || !signed)
    throw new Refusal('SEAL_BROKEN', "the policy's seal is broken", 'Run `postmaster codegen` first.')
  const policy = compilePolicy(editPolicyText(sourceOf(signed), edits), 'the changed policy')
  const change = explainChange(signed, policy)
  await review?.(change)
  restorePolicySource(admin, signed)
  const path = policySourcePath(admin)
  const before = readPolicyFile(path)
  compilePolicy(before, path)
  const after = editPolicyText(before, edits, path)
  const hasUnsignedEdits = !isUnchanged(explainChange(policy, compilePolicy(after, path)))
  await signPolicy(admin, policy, revision)
  if (after !== before) writeFileDurably(realpathSync(path), after)
  return {change, hasUnsignedEdits}
}

export async function blockSender(admin: AdminClient, sender: string): Promise<PolicyOutcome> {
  const path = ['scrub', 'blocked_senders']
  const entry = literalSender(sender)
  return changePolicy(admin, [
    {path, remove: [`!${entry}`]},
    {path, add: [entry]},
  ])
}

export async function addVip(admin: AdminClient, sender: string): Promise<PolicyOutcome> {
  return changePolicy(admin, [{path: ['triage', 'vips'], add: [literalSender(sender)]}])
}

/** A sender chooses their own address, and `*@example.com` is a valid one. */
function literalSender(sender: string): string {
  if (!/[*?!]/.test(sender)) return sender.toLowerCase()
  throw new Refusal(
    'BAD_ADDRESS',
    'this address would be read as a pattern',
    'Add its domain with `postmaster policy edit`.',
  )
}

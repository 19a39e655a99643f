import {existsSync, mkdirSync} from 'node:fs'
import {dirname} from 'node:path'
import type {AdminClient} from '../../client/admin.js'
import {policySourcePath, signPolicy} from '../../client/policy.js'
import {digestOf} from '../../common/canonical.js'
import {writeFileDurably} from '../../common/files.js'
import {isRefusal} from '../../common/refusal.js'
import {compilePolicy} from '../../policy/compile.js'
import {defaultPolicy} from '../../policy/defaults.generated.js'
import {starterPolicy} from '../../policy/starter.js'
import {compileAndSign} from '../policy.js'
import {done, line, say, warn} from './say.js'

/** A file that is already there is never signed unseen: the agent may have written it. */
async function reviewExisting(admin: AdminClient): Promise<void> {
  try {
    await compileAndSign(admin, (text) => line(text.replace(/^/gm, '  ')))
  } catch (error) {
    if (!isRefusal(error, 'CANCELLED', 'BAD_POLICY', 'BAD_FILE')) throw error
    warn(`Your policy file is not in force: ${error.message}\n${error.hint}`)
  }
}

/** Writes and signs the starter policy, unless the owner has one. */
export async function ensurePolicyFile(admin: AdminClient, email: string): Promise<void> {
  const path = policySourcePath(admin)
  const {intact, signed, revision} = await admin.call('policy.get', {})
  if (!intact || existsSync(path) || digestOf(signed) !== digestOf(defaultPolicy)) {
    say(`Your policy file is ${path}.`)
    return reviewExisting(admin)
  }
  const text = starterPolicy(email)
  mkdirSync(dirname(path), {recursive: true, mode: 0o711})
  writeFileDurably(path, text)
  await signPolicy(admin, compilePolicy(text), revision)
  done(`Wrote and signed your policy, ${path}.`)
  say('The agent reads freely, and changes nothing without your approval. `postmaster policy edit` adjusts that.')
}

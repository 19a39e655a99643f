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

/**
 * Puts a policy that the owner already has in force, before any mail can be read, and says whether there is one.
 * It is never signed unseen: the agent may have written the file.
 */
export async function reviewOwnPolicy(admin: AdminClient): Promise<boolean> {
  const path = policySourcePath(admin)
  const {intact, signed} = await admin.call('policy.get', {})
  if (intact && !existsSync(path) && digestOf(signed) === digestOf(defaultPolicy)) return false
  say(`Your policy file is ${path}.`)
  try {
    await compileAndSign(admin, (text) => line(text.replace(/^/gm, '  ')))
  } catch (error) {
    if (!isRefusal(error, 'CANCELLED', 'BAD_POLICY', 'BAD_FILE')) throw error
    warn(`That file is not in force: ${error.message}\n${error.hint}`)
  }
  return true
}

export async function writeStarterPolicy(admin: AdminClient, email: string): Promise<void> {
  if (await reviewOwnPolicy(admin)) return
  const [path, text] = [policySourcePath(admin), starterPolicy(email)]
  mkdirSync(dirname(path), {recursive: true, mode: 0o711})
  writeFileDurably(path, text)
  await signPolicy(admin, compilePolicy(text), (await admin.call('policy.get', {})).revision)
  done(`Wrote and signed your policy, ${path}. By it the agent reads and drafts, and needs your approval for all else.`)
}

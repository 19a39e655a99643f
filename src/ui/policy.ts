// The owner's side of `codegen` and `policy edit`.
import {spawn} from 'node:child_process'
import {once} from 'node:events'
import chalk, {type ChalkInstance} from 'chalk'
import type {AdminClient} from '../client/admin.js'
import {policySourcePath, restorePolicySource, signPolicy} from '../client/policy.js'
import {printableLine} from '../common/printable.js'
import {isRefusal, Refusal} from '../common/refusal.js'
import {compilePolicyFile} from '../policy/compile.js'
import {defaultPolicy} from '../policy/defaults.generated.js'
import {explainChange, isUnchanged, type PolicyChange} from '../policy/explain.js'
import type {Policy} from '../policy/schema.js'
import {confirm} from './ask.js'

type Print = (line: string) => void

/** Gains come last, next to the question, so that no run of harmless changes can scroll one away. */
export function formatChange({gains, losses, other}: PolicyChange): string {
  const section = (heading: string, sign: string, colour: ChalkInstance, lines: string[]): string[] =>
    lines.length === 0 ? [] : [chalk.bold(heading), ...lines.map((line) => colour(`  ${sign} ${printableLine(line)}`))]
  return [
    ...section('Settings that change:', '~', chalk.reset, other),
    ...section('The agent loses:', '-', chalk.green, losses),
    ...section('The agent gains:', '+', chalk.yellow, gains),
  ].join('\n')
}

export async function compileAndSign(admin: AdminClient, print: Print): Promise<void> {
  await reviewAndSign(admin, compilePolicyFile(await sourceFile(admin, print)), print)
}

export async function editAndSign(admin: AdminClient, print: Print): Promise<void> {
  await reviewAndSign(admin, await editUntilValid(await sourceFile(admin, print), print), print)
}

async function sourceFile(admin: AdminClient, print: Print): Promise<string> {
  const path = policySourcePath(admin)
  const {signed} = await admin.call('policy.get', {})
  if (restorePolicySource(admin, signed)) {
    print(
      `${printableLine(path)} was missing. It now holds ${signed ? 'the policy that you last signed' : 'the defaults'}.`,
    )
  }
  return path
}

/** What is signed is the value that was shown, whatever happens to the file meanwhile. */
async function reviewAndSign(admin: AdminClient, policy: Policy, print: Print): Promise<void> {
  const {intact, signed, revision, accounts} = await admin.call('policy.get', {})
  const change = explainChange(signed ?? defaultPolicy, policy)
  for (const email of Object.keys(policy.accounts).filter((named) => !accounts.includes(named))) {
    print(
      chalk.yellow(`The policy names ${email}, which is not a connected account, so those settings do nothing yet.`),
    )
  }
  if (intact && isUnchanged(change)) return print('Nothing has changed: this policy is already in force.')
  if (!intact) print('The compiled policy is missing or was altered, so the agent has no access until you sign.')
  if (!signed) print('What you signed before is not known, so this file is compared with the defaults.')
  print(isUnchanged(change) ? 'There is no difference.' : formatChange(change))
  if (!(await confirm(question(change)))) {
    throw new Refusal(
      'CANCELLED',
      'nothing was signed',
      'Your file is kept. Run `postmaster codegen` when it is right.',
    )
  }
  await signPolicy(admin, policy, revision)
  print('Signed. The policy is in force.')
}

function question({gains}: PolicyChange): string {
  if (gains.length === 0) return 'Sign this policy?'
  return `Sign this policy, with ${gains.length} ${gains.length === 1 ? 'gain' : 'gains'} for the agent?`
}

async function editUntilValid(path: string, print: Print): Promise<Policy> {
  for (;;) {
    await runEditor(path)
    try {
      return compilePolicyFile(path)
    } catch (error) {
      if (!isRefusal(error, 'BAD_POLICY')) throw error
      print(`${chalk.red(printableLine(error.message))}\n  ${printableLine(error.hint)}`)
      if (await confirm('Edit it again?', true)) continue
      throw new Refusal('BAD_POLICY', 'the file has a mistake, so nothing was signed', 'Your edits are kept in it.')
    }
  }
}

/** As in git, the variable is a shell command, so that `code --wait` works. */
async function runEditor(path: string): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi'
  const [code] = await once(spawn('/bin/sh', ['-c', `${editor} "$1"`, 'sh', path], {stdio: 'inherit'}), 'exit')
  if (code === 0) return
  throw new Refusal(
    'BAD_REQUEST',
    `the editor (${editor}) ${code === 127 ? 'was not found' : 'ended with an error'}, so nothing was signed`,
    `Set EDITOR, or edit ${path} yourself and run \`postmaster codegen\`.`,
  )
}

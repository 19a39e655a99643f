import {readFileSync, statSync} from 'node:fs'
import {Refusal} from '../common/refusal.js'
import {checkMeaning} from './checks.js'
import {defaultPolicy} from './defaults.generated.js'
import {knownKeys, mistakesOf} from './mistakes.js'
import {type Policy, policySchema} from './schema.js'
import {maxPolicyBytes, PolicySource} from './source.js'

/** Lays an owner's file over the defaults, or refuses it, naming the place and the likely fix. */
export function compilePolicy(text: string, name = 'policy'): Policy {
  const source = new PolicySource(text, name)
  const {$schema: _forEditors, ...settings} = source.value
  const policy = validate(layOver(defaultPolicy, settings), source)
  const mistakes = checkMeaning(policy)
  if (mistakes.length > 0) throw source.refuse(mistakes)
  // The default senders can take a full list over its limit.
  return validate(withSenders(policy), source)
}

function validate(settings: unknown, source: PolicySource): Policy {
  const parsed = policySchema.safeParse(settings, {reportInput: true, error: knownKeys})
  if (parsed.success) return parsed.data
  throw source.refuse(parsed.error.issues.flatMap(mistakesOf))
}

export function compilePolicyFile(path: string): Policy {
  return compilePolicy(readPolicyFile(path), path)
}

export function readPolicyFile(path: string): string {
  try {
    const file = statSync(path)
    if (file.isFile() && file.size <= maxPolicyBytes) {
      return new TextDecoder('utf-8', {fatal: true, ignoreBOM: true}).decode(readFileSync(path))
    }
  } catch (error) {
    throw unreadable(path, (error as NodeJS.ErrnoException).code)
  }
  throw new Refusal('BAD_POLICY', `${path} is not a file of up to 1 MB`, 'Check that it is the policy file.')
}

function unreadable(path: string, code: string | undefined): Refusal {
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new Refusal('BAD_POLICY', `${path} is not UTF-8 text`, 'Save it again with the UTF-8 encoding.')
  }
  const cause = code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`
  return new Refusal('BAD_POLICY', `${path} ${cause}`, 'Check the path and its permissions.')
}

/** Objects merge key by key. Anything else, a list included, replaces the default. */
function layOver(base: unknown, over: unknown): unknown {
  if (!isObject(base) || !isObject(over)) return over
  const laid = Object.entries(over).map(([key, value]) => [key, layOver(base[key], value)])
  return {...base, ...Object.fromEntries(laid)}
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Blocked senders are the exception: blocking one more must not unblock the defaults. `!entry` removes one. */
function withSenders(policy: Policy): Policy {
  const {scrub, triage} = policy
  const listed = new Set([...defaultPolicy.scrub.blocked_senders, ...scrub.blocked_senders])
  scrub.blocked_senders = senders([...listed].filter((entry) => !entry.startsWith('!') && !listed.has(`!${entry}`)))
  triage.vips = senders(triage.vips)
  for (const rule of triage.rules) if (rule.from) rule.from = senders(rule.from)
  return policy
}

/** People write a domain as `@example.com` too. */
function senders(entries: string[]): string[] {
  return [...new Set(entries.map((entry) => entry.replace(/^@/, '')))]
}

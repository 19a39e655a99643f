// Mistakes that the schema cannot see. Most would otherwise be a rule that silently never matches.
import {closest} from 'fastest-levenshtein'
import {RE2JS} from 're2js'
import {dayFormat} from '../mail/query/dates.js'
import {isClosedPlace, labelKey} from '../mail/query/labels.js'
import {operators} from '../mail/query/operators.js'
import {defaultPolicy} from './defaults.generated.js'
import {suggest} from './mistakes.js'
import type {Policy} from './schema.js'
import type {Mistake, Path} from './source.js'
import {categoriesOf, importancesOf} from './triage.js'

type Fault = Omit<Mistake, 'path'> | undefined

const senderShape = /^(?:[^\s\p{C}@<>,;:"!]*@)?[\p{L}\p{N}*?][\p{L}\p{N}\p{M}*?._-]*(?<!\.)$/u
const systemLabels = ['inbox', 'sent', 'unread', 'starred', 'important']

export function checkMeaning(policy: Policy): Mistake[] {
  const {scrub, search, triage} = policy
  return [
    ...at(['scrub', 'blocked_label'], badBlockedLabel(scrub.blocked_label)),
    ...each(['scrub', 'blocked_senders'], scrub.blocked_senders, badBlockedSender),
    ...(['blocked_sender_patterns', 'code_patterns', 'url_patterns'] as const).flatMap((key) =>
      each(['scrub', key], scrub[key], badPattern),
    ),
    ...each(['search', 'allowed_operators'], search.allowed_operators, (name) =>
      notAmong(name, Object.keys(operators), 'a search operator'),
    ),
    ...at(['search', 'time_zone'], badZone(search.time_zone)),
    ...each(['triage', 'vips'], triage.vips, badSender),
    ...triage.rules.flatMap((rule, index) => checkRule(policy, rule, ['triage', 'rules', index])),
    ...Object.entries(policy.workers.custom).flatMap(([name, worker]) => checkWorker(name, worker)),
  ]
}

function checkRule(policy: Policy, rule: Policy['triage']['rules'][number], path: Path): Mistake[] {
  const named = (key: 'importance' | 'category', known: string[], extras: string): Mistake[] => {
    const fault = rule[key] === undefined ? undefined : notAmong(rule[key], known, `a known ${key}`)
    return at([...path, key], fault && {...fault, fix: `${fault.fix} To make a new one, list it in triage.${extras}.`})
  }
  return [
    ...at(path, badRule(rule)),
    ...each([...path, 'from'], rule.from ?? [], badSender),
    ...named('importance', importancesOf(policy), 'extra_importances'),
    ...named('category', categoriesOf(policy), 'extra_categories'),
  ]
}

function badRule(rule: Policy['triage']['rules'][number]): Fault {
  if (![rule.from, rule.list_id, rule.subject_contains].some((list) => list?.length)) {
    return {cause: 'this rule has no condition', fix: 'Add "from", "list_id" or "subject_contains".'}
  }
  if (rule.importance || rule.category) return undefined
  return {cause: 'this rule does nothing', fix: 'Add "importance" or "category".'}
}

function checkWorker(name: string, {fields}: Policy['workers']['custom'][string]): Mistake[] {
  const path = ['workers', 'custom', name]
  const taken = Object.hasOwn(defaultPolicy.workers, name)
  const empty = Object.keys(fields).length === 0
  return [
    ...at(path, taken ? {inKey: true, cause: 'a built-in worker has this name', fix: 'Choose another.'} : undefined),
    ...at([...path, 'fields'], empty ? {cause: 'this worker has no fields', fix: 'Add at least one.'} : undefined),
    ...Object.entries(fields).flatMap(([field, {pattern}]) =>
      at([...path, 'fields', field, 'pattern'], pattern === undefined ? undefined : badPattern(pattern, 1)),
    ),
  ]
}

function badBlockedLabel(name: string): Fault {
  const key = labelKey(name)
  if (key !== '' && !isClosedPlace(name) && !systemLabels.includes(key) && !/[\^"]/.test(name)) return undefined
  return {cause: 'this cannot be the blocked label', fix: 'Name a label of your own, like "agent-blocked".'}
}

function badBlockedSender(entry: string): Fault {
  if (!entry.startsWith('!')) return badSender(entry)
  return notAmong(
    entry,
    defaultPolicy.scrub.blocked_senders.map((sender) => `!${sender}`),
    'the removal of a default',
  )
}

function badSender(entry: string): Fault {
  if (senderShape.test(entry) && /[.*]/.test(entry.slice(entry.indexOf('@') + 1))) return undefined
  return {
    cause: 'this is not an address, a domain or a glob',
    fix: 'Give one to each pair of quotes, like "ann@example.com", "example.com" or "no-reply@*.example.com".',
  }
}

function badPattern(pattern: string, groups = 0): Fault {
  try {
    if (RE2JS.compile(pattern).groupCount() >= groups) return undefined
    return {cause: 'this pattern has no group', fix: 'Put round brackets around the part that is the value.'}
  } catch (error) {
    return {
      cause: `this is not an RE2 pattern (${(error as Error).message})`,
      fix: 'RE2 has no lookaround or backreferences. To match ( [ * + or ? itself, put \\\\ before it.',
    }
  }
}

function badZone(zone: string): Fault {
  try {
    // Intl takes several milliseconds to start, and the default needs no check.
    if (zone !== 'system') dayFormat(zone)
    return undefined
  } catch {
    const guess = closest(zone, Intl.supportedValuesOf('timeZone'))
    return {cause: 'this is not a time zone', fix: `Use an IANA name such as "${guess}", or "system".`}
  }
}

function notAmong(value: string, known: string[], what: string): Fault {
  return known.includes(value) ? undefined : {cause: `this is not ${what}`, fix: suggest(value, known)}
}

function at(path: Path, fault: Fault): Mistake[] {
  return fault ? [{path, ...fault}] : []
}

function each(path: Path, values: string[], check: (value: string) => Fault): Mistake[] {
  return values.flatMap((value, index) => at([...path, index], check(value)))
}

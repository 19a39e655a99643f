// Turns the schema's complaints into a cause and a likely fix.
import {closest, distance} from 'fastest-levenshtein'
import type * as z from 'zod'
import {defaultPolicy} from './defaults.generated.js'
import {type Mistake, type Path, pathText} from './source.js'
import {findOperation} from './tiers.js'

type Issue = z.core.$ZodIssue

const kinds: Record<string, string> = {
  string: 'text in double quotes',
  number: 'a number, without quotes',
  int: 'a whole number',
  boolean: 'true or false, without quotes',
  array: 'a list in square brackets',
  object: 'an object in braces',
  record: 'an object in braces',
}

export function mistakesOf(issue: Issue): Mistake[] {
  const path = issue.path as Path
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.slice(0, 100).map((key) => unknownKey(path, key, issue.message.split(' ')))
  }
  if (issue.code === 'invalid_key' && issue.issues[0]) return [{path, inKey: true, ...explain(issue.issues[0], path)}]
  return [{path, ...explain(issue, path)}]
}

/** An error map that makes the message about an unknown key list the known ones, which zod would not pass on. */
export function knownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === 'unrecognized_keys' ? Object.keys((issue.inst as z.ZodObject).shape).join(' ') : undefined
}

export function suggest(wrong: string, choices: string[]): string {
  const near = nearest(wrong, choices)
  return near ? `Did you mean "${near}"?` : `Use one of: ${choices.join(', ')}.`
}

function nearest(wrong: string, choices: string[]): string | undefined {
  const typed = wrong.trim().toLowerCase().slice(0, 100)
  const near = closest(typed, choices)
  return distance(typed, near) <= Math.max(near.length > 3 ? 2 : 1, near.length / 3) ? near : undefined
}

function unknownKey(parent: Path, key: string, known: string[]): Mistake {
  const place = {path: [...parent, key], inKey: true}
  const operation = parent.at(-1) === 'tiers' ? findOperation(key) : undefined
  if (operation) return {...place, cause: `an agent may never ${operation.describes}`, fix: 'Remove this key.'}
  const [section] = Object.entries(defaultPolicy).find(([, keys]) => Object.hasOwn(Object(keys), key)) ?? []
  const belongsElsewhere = section && !nearest(key, known)
  return {...place, cause: 'unknown key', fix: belongsElsewhere ? `Move it into "${section}".` : suggest(key, known)}
}

function explain(issue: Issue, path: Path): {cause: string; fix: string} {
  switch (issue.code) {
    case 'invalid_type':
      return {
        cause: issue.input === undefined ? 'this setting is missing' : 'this is the wrong kind of value',
        fix: `Give ${kinds[issue.expected] ?? issue.expected}.`,
      }
    case 'invalid_value':
      return badChoice(String(issue.input), issue.values.map(String), path)
    case 'too_small':
      if (issue.origin === 'string') return {cause: 'this is empty', fix: 'Fill it in, or remove it.'}
      return {cause: 'this is too small', fix: `Give ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`}
    case 'too_big':
      return {
        cause: `this is too ${issue.origin === 'number' ? 'large' : 'long'}`,
        fix: `The most is ${issue.maximum}.`,
      }
    case 'invalid_format':
      return badFormat(issue.format, path)
    default:
      return {cause: issue.message, fix: 'See docs/policy.md.'}
  }
}

function badChoice(given: string, choices: string[], path: Path): {cause: string; fix: string} {
  if (path[0] === 'version') {
    return {
      cause: `this Postmaster reads version ${choices[0]} only`,
      fix: `Write "version": ${choices[0]}, or upgrade.`,
    }
  }
  const operation = path.at(-2) === 'tiers' ? findOperation(String(path.at(-1))) : undefined
  if (operation && given === 'permitted') {
    const whitelist = path.at(-1) === 'send' ? ' To skip approval for some people, run `postmaster whitelist add`.' : ''
    return {
      cause: `no policy can let the agent ${operation.describes} unasked`,
      fix: `Use "proof" or "denied".${whitelist}`,
    }
  }
  return {cause: 'this is not one of the choices', fix: suggest(given, choices)}
}

function badFormat(format: string, path: Path): {cause: string; fix: string} {
  if (format === 'email')
    return {cause: 'this is not a mail address', fix: 'Write one bare address, like ann@example.com.'}
  if (pathText(path) === 'hook.brief_at')
    return {cause: 'this is not a time', fix: 'Use the 24-hour clock, like "07:30".'}
  return {cause: 'this is not a valid name', fix: 'Start with a letter, and use up to 40 of a-z, 0-9, - and _.'}
}

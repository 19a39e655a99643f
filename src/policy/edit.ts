// Changes a policy file's text in place, keeping its comments and layout.
import {
  applyEdits,
  createScanner,
  type FormattingOptions,
  findNodeAtLocation,
  modify,
  type Node,
  parseTree,
} from 'jsonc-parser'
import {canonicalJson} from '../common/canonical.js'
import {isObject} from './compile.js'
import {defaultPolicy} from './defaults.generated.js'
import type {Policy} from './schema.js'
import {PolicySource} from './source.js'
import {schemaUrl} from './starter.js'

/** `add` and `remove` are for lists, and pass over an item that is already there, or is not. */
export type PolicyEdit = {path: string[]} & ({set: unknown} | {add: unknown[]} | {remove: unknown[]})

export function editPolicyText(text: string, edits: PolicyEdit[], name = 'policy'): string {
  const [, bom = '', body = ''] = /^(\uFEFF?)(.*)$/s.exec(text) ?? []
  return bom + edits.reduce((edited, edit) => applyEdit(edited, edit, name), body)
}

/** A file that compiles to this policy, naming only what differs from the defaults. */
export function sourceOf(policy: Policy): string {
  const [listed, defaults] = [policy.scrub.blocked_senders, defaultPolicy.scrub.blocked_senders]
  const blocked_senders = [
    ...listed.filter((sender) => !defaults.includes(sender)),
    ...defaults.filter((sender) => !listed.includes(sender)).map((sender) => `!${sender}`),
  ]
  const settings = difference(
    {...policy, scrub: {...policy.scrub, blocked_senders}},
    {...defaultPolicy, scrub: {...defaultPolicy.scrub, blocked_senders: []}},
  )
  return `${JSON.stringify({$schema: schemaUrl(), version: policy.version, ...Object(settings)}, null, 2)}\n`
}

function difference(value: unknown, base: unknown): unknown {
  if (canonicalJson(value) === canonicalJson(base)) return undefined
  if (!isObject(value) || !isObject(base)) return value
  const changed = Object.entries(value).map(([key, inner]) => [key, difference(inner, base[key])])
  return Object.fromEntries(changed.filter(([, inner]) => inner !== undefined))
}

function applyEdit(text: string, edit: PolicyEdit, name: string): string {
  const settings = new PolicySource(text, name).value
  const path = asSpelledIn(settings, edit.path)
  if ('set' in edit) return setAt(text, path, edit.set)
  const written = valueAt(settings, path)
  const items = Array.isArray(written) ? written : inherited(edit.path)
  const wanted = 'add' in edit ? withItems(items, edit.add) : withoutItems(items, edit.remove)
  if (wanted.length === items.length) return text
  // Each edit parses the text again, so a long run of them is made in one, at the cost of comments inside the list.
  if (!Array.isArray(written) || Math.abs(wanted.length - items.length) > 100) return setAt(text, path, wanted)
  if ('add' in edit)
    return wanted.slice(items.length).reduce<string>((at, item) => setAt(at, [...path, -1], item), text)
  return items.reduceRight((at, item, index) => (wanted.includes(item) ? at : removeAt(at, [...path, index])), text)
}

/** A written list replaces the default one, so it has to start from it. Blocked senders add to theirs. */
function inherited(path: string[]): unknown[] {
  const items = path.at(-1) === 'blocked_senders' ? [] : valueAt(defaultPolicy, path)
  return Array.isArray(items) ? items : []
}

function withItems(items: unknown[], added: unknown[]): unknown[] {
  const known = new Set(items.map(canonicalJson))
  return [...items, ...added.filter((item) => !known.has(canonicalJson(item)) && known.add(canonicalJson(item)))]
}

function withoutItems(items: unknown[], removed: unknown[]): unknown[] {
  const unwanted = new Set(removed.map((item) => canonicalJson(item).toLowerCase()))
  return items.filter((item) => !unwanted.has(canonicalJson(item).toLowerCase()))
}

/** An account's address may be written in any case. */
function asSpelledIn(settings: Record<string, unknown>, path: string[]): string[] {
  if (path[0] !== 'accounts' || path[1] === undefined) return path
  const wanted = path[1].toLowerCase()
  return path.with(
    1,
    Object.keys(Object(settings.accounts)).find((key) => key.trim().toLowerCase() === wanted) ?? wanted,
  )
}

function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), root)
}

/** jsonc-parser's own removal of a list's last item leaves a stray quote behind. */
function removeAt(text: string, path: (string | number)[]): string {
  const {offset, length} = findNodeAtLocation(parseTree(text) as Node, path) as Node
  const scanner = createScanner(text, true)
  scanner.setPosition(offset + length)
  scanner.scan()
  const next = scanner.getTokenOffset()
  return text.slice(0, offset) + text.slice(offset + length, next) + text.slice(text[next] === ',' ? next + 1 : next)
}

function setAt(text: string, path: (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions: FormattingOptions = {insertSpaces: !indent.includes('\t'), tabSize: indent.length}
  return applyEdits(text, modify(text, path, value, {formattingOptions}))
}

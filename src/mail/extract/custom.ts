// The fields of a worker that the owner declared in the policy.
import * as z from 'zod'
import {compilePattern} from '../secrets/patterns.js'
import {tidy} from './text.js'

export type FieldRules = Record<string, {description: string; pattern?: string}>
export type Fields = Record<string, string | null>

export const FIELD_INSTRUCTIONS =
  'Fill in each field from this mail. Copy every value exactly as the mail spells it, and use null for what it does not say.'

/** A pattern's value is its first group, or the whole match if it has none. */
export function matchFields(rules: FieldRules, text: string): Fields {
  const entries = Object.entries(rules).map(([name, {pattern}]) => [
    name,
    pattern ? tidy(compilePattern(`(?m)${pattern}`).first(text)) : null,
  ])
  return Object.fromEntries(entries)
}

/** The answer to ask of a model for the fields that have no pattern, if there are any. */
export function fieldAnswer(rules: FieldRules): z.ZodType<Fields> | undefined {
  const open = Object.entries(rules).filter(([, {pattern}]) => !pattern)
  const shape = open.map(([name, {description}]) => [name, z.string().nullable().describe(description)] as const)
  return open.length > 0 ? z.strictObject(Object.fromEntries(shape)) : undefined
}

import * as z from 'zod'
import {type Policy, policySchema} from '../src/policy/schema.js'

type Schema = z.core.JSONSchema.JSONSchema

/** The JSON Schema of an owner's file, in which whatever has a default may be left out. */
export function editorSchema(defaults: Policy): Schema {
  const partial = withDefaults(z.toJSONSchema(policySchema, {io: 'input', target: 'draft-7'}), defaults)
  return {
    title: 'Postmaster policy',
    allowComments: true,
    allowTrailingCommas: true,
    ...partial,
    properties: {$schema: {type: 'string'}, ...partial.properties},
  }
}

function withDefaults(schema: Schema, defaults: unknown): Schema {
  if (!schema.properties) return {...schema, default: defaults}
  const {required: _required, ...optional} = schema
  const properties = Object.entries(schema.properties).map(([key, inner]) => [
    key,
    withDefaults(inner as Schema, (defaults as Record<string, unknown>)[key]),
  ])
  return {...optional, properties: Object.fromEntries(properties)}
}

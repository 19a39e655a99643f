import * as z from 'zod'

/** A schema as OpenAPI 3.1 and MCP embed it: JSON Schema 2020-12, without the bounds that every integer has. */
export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const {$schema: _dialect, ...embedded} = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: ({jsonSchema}) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
      // An answer may gain fields.
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties
    },
  })
  return embedded
}

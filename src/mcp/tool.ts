import type {Tool as ToolListing} from '@modelcontextprotocol/server'
import * as z from 'zod'
import type {ApiClient} from '../client/api.js'
import {jsonSchemaOf} from '../client/wire/json-schema.js'
import {Refusal} from '../common/refusal.js'

/** Text, or text that reports a failure. */
export type ToolAnswer = string | {failure: string}

interface Session {
  api: ApiClient
  signal: AbortSignal
}

export interface Tool {
  name: string
  listing(): ToolListing
  run(input: Record<string, unknown>, session: Session): Promise<ToolAnswer>
}

/** Mail comes from anyone, so a tool that returns it or sends it is open-world. */
export const effects = {
  reads: {readOnlyHint: true, openWorldHint: true},
  readsOwnState: {readOnlyHint: true, openWorldHint: false},
  adds: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false},
  overwrites: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false},
  reachesOut: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true},
} as const

interface Definition<Shape extends z.ZodRawShape> {
  name: string
  title: string
  description: string
  annotations: ToolListing['annotations']
  input: Shape
  run(input: z.output<z.ZodObject<Shape>>, session: Session): Promise<ToolAnswer>
}

export function tool<Shape extends z.ZodRawShape>({input, run, ...about}: Definition<Shape>): Tool {
  // Strict, since a misspelt `bcc` must not be dropped in silence.
  const schema = z.strictObject(input)
  return {
    name: about.name,
    listing: () => ({...about, inputSchema: jsonSchemaOf(schema, 'input') as ToolListing['inputSchema']}),
    run(given, session) {
      // Many models write null for an argument that they leave out.
      const parsed = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)))
      if (parsed.success) return run(parsed.data as Parameters<typeof run>[0], session)
      const problems = z.prettifyError(new z.ZodError(parsed.error.issues.slice(0, 3))).slice(0, 600)
      throw new Refusal('BAD_REQUEST', problems, `${about.name} takes: ${Object.keys(input).join(', ')}.`)
    },
  }
}

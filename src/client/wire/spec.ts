import type * as z from 'zod'
import type {Operation} from '../../policy/tiers.js'

/** A route of the agent's API, keyed as `METHOD /path/{parameter}`. */
export interface RouteSpec {
  summary: string
  /** Path parameters, query and body as one object. */
  input: z.ZodObject
  output: z.ZodType
  /** Checked against the tier table before the handler runs. */
  operation?: Operation
  /** Takes `account=all`. */
  allAccounts?: boolean
  /** Answers even while paused or with a broken seal. */
  alwaysOpen?: boolean
  maxBodyBytes?: number
}

/** A call on the admin socket. */
export interface CallSpec<Result = unknown, Schema extends z.ZodType = z.ZodType> {
  input: Schema
  /** Changes nothing and is polled, so only its refusals are audited. */
  quiet?: boolean
  result?: Result
}

/** `call<Result>()(schema)`: two steps, because TypeScript infers either all type arguments or none. */
export function call<Result>(): <Schema extends z.ZodType>(
  input: Schema,
  options?: {quiet: boolean},
) => CallSpec<Result, Schema> {
  return (input, options) => ({input, ...options})
}

/** What a handler receives. */
export type Input<Spec> = Spec extends {input: infer Schema extends z.ZodType} ? z.output<Schema> : never
/** What a caller gives. */
export type Arguments<Spec> = Spec extends {input: infer Schema extends z.ZodType} ? z.input<Schema> : never
export type Output<Spec> = Spec extends {output: infer Schema extends z.ZodType}
  ? z.output<Schema>
  : Spec extends CallSpec<infer Result>
    ? Result
    : never

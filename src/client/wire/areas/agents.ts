import * as z from 'zod'
import {call, type RouteSpec} from '../spec.js'

/** `in use` means that another program still listens there. */
export type ExtraSocketState = 'serving' | 'in use' | 'unavailable' | 'off'

const socketPath = z
  .string()
  .startsWith('/')
  .refine((path) => Buffer.byteLength(path) <= 107 && !path.includes('\0'), 'is not a path that a socket can have')

export const api = {
  'GET /openapi.json': {
    summary: 'Describe this API in OpenAPI 3.1.',
    alwaysOpen: true,
    input: z.object({}),
    output: z.looseObject({openapi: z.string()}),
  },
} as const satisfies Record<string, RouteSpec>

export const admin = {
  'extra-socket.set': call<ExtraSocketState>()(z.strictObject({path: socketPath.nullable()})),
}

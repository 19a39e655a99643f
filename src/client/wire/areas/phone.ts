import type {RouteSpec} from '../spec.js'

export const api = {} as const satisfies Record<string, RouteSpec>

export const admin = {}

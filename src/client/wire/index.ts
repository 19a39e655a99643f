// The one set of schemas behind request validation, OpenAPI, the MCP tools and the clients' types.
import * as accounts from './areas/accounts.js'
import * as acting from './areas/acting.js'
import * as agents from './areas/agents.js'
import * as control from './areas/control.js'
import * as dashboard from './areas/dashboard.js'
import * as live from './areas/live.js'
import * as phone from './areas/phone.js'
import * as policy from './areas/policy.js'
import * as reading from './areas/reading.js'
import * as workers from './areas/workers.js'

export type {Arguments, Input, Output} from './spec.js'

export const apiRoutes = {
  ...reading.api,
  ...acting.api,
  ...workers.api,
  ...phone.api,
  ...live.api,
  ...policy.api,
  ...control.api,
  ...agents.api,
  ...accounts.api,
  ...dashboard.api,
}

export const adminCalls = {
  ...reading.admin,
  ...acting.admin,
  ...workers.admin,
  ...phone.admin,
  ...live.admin,
  ...policy.admin,
  ...control.admin,
  ...agents.admin,
  ...accounts.admin,
  ...dashboard.admin,
}

export type ApiRoutes = typeof apiRoutes
export type AdminCalls = typeof adminCalls

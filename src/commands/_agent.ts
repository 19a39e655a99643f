import type {Home} from '../common/home.js'
import {layoutOf} from '../install/layout.js'
import {agentUserOf} from '../install/service.js'

/** Whom the agent runs as, and the service's root-owned copy of Postmaster if there is one. */
export function agentOf(home: Home): {user: string; program?: string[]} {
  const layout = layoutOf(home)
  return {user: agentUserOf(home), program: layout && [layout.launcher]}
}

import {agentsFeature} from './agents/feature.js'
import {actingFeature} from './approvals/feature.js'
import type {Daemon, Feature} from './context.js'
import {controlFeature} from './control.js'
import {dashboardFeature} from './dashboard/feature.js'
import {housekeepingFeature} from './housekeeping.js'
import {liveFeature} from './live/feature.js'
import {readingFeature} from './mailbox/feature.js'
import {phoneFeature} from './phone/feature.js'
import {policyFeature} from './policy/feature.js'
import {accountsFeature} from './sign-in/feature.js'
import {workersFeature} from './workers/feature.js'

const factories = [
  readingFeature,
  policyFeature,
  accountsFeature,
  actingFeature,
  liveFeature,
  workersFeature,
  phoneFeature,
  dashboardFeature,
  agentsFeature,
  housekeepingFeature,
]

export function createFeatures(daemon: Daemon): Feature[] {
  const features = factories.map((create) => create(daemon))
  return [...features, controlFeature(daemon, features)]
}

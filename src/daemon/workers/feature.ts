import type {Daemon, Feature} from '../context.js'

export function workersFeature(_daemon: Daemon): Feature {
  return {}
}

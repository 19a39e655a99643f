import type {Daemon, Feature} from '../context.js'

export function dashboardFeature(_daemon: Daemon): Feature {
  return {}
}

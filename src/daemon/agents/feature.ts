import type {Daemon, Feature} from '../context.js'

export function agentsFeature(_daemon: Daemon): Feature {
  return {}
}

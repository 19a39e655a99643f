import type {Daemon, Feature} from '../context.js'

export function liveFeature(_daemon: Daemon): Feature {
  return {}
}

import type {Daemon, Feature} from '../context.js'

export function actingFeature(_daemon: Daemon): Feature {
  return {}
}

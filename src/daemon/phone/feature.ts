import type {Daemon, Feature} from '../context.js'

export function phoneFeature(_daemon: Daemon): Feature {
  return {}
}

import type {Daemon, Feature} from '../context.js'

export function policyFeature(_daemon: Daemon): Feature {
  return {}
}

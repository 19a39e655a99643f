import type {Daemon, Feature} from '../context.js'

export function accountsFeature(_daemon: Daemon): Feature {
  return {}
}

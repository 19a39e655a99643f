import type {HookSettings} from '../../client/wire/areas/live.js'
import type {Daemon, Feature} from '../context.js'
import {checkedHook} from '../hook/settings.js'
import {modelOf} from '../model/model.js'

export function liveFeature(daemon: Daemon): Feature {
  return {
    admin: {
      'hook.set': (given) => {
        const settings = checkedHook(given)
        daemon.vault.setSection('hook', settings)
        return {url: settings.url, agent_id: settings.agent_id ?? null}
      },
      'hook.status': () => {
        const settings = daemon.vault.section<HookSettings>('hook')
        return settings ? {url: settings.url, agent_id: settings.agent_id ?? null} : null
      },
      'hook.clear': () => {
        daemon.vault.setSection('hook', undefined)
        return null
      },
    },
    stop: () => modelOf(daemon).stop(),
  }
}

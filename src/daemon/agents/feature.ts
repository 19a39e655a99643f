import {existsSync} from 'node:fs'
import type {ExtraSocketState} from '../../client/wire/areas/agents.js'
import {apiRoutes} from '../../client/wire/index.js'
import type {Daemon, Feature} from '../context.js'
import {Loop} from '../loop.js'
import {ExtraSocket} from './extra-socket.js'
import {openApiDocument} from './openapi.js'

const SECTION = 'extra socket'
const RETRY_MS = 5000

export function agentsFeature({home, vault, alerts, log}: Daemon): Feature {
  const extra = new ExtraSocket(home)
  let document: {openapi: string} | undefined

  const serveExtra = async (): Promise<ExtraSocketState> => {
    const path = vault.section<{path: string}>(SECTION)?.path
    const state = await extra.moveTo(path)
    if (state === 'serving' || state === 'off') alerts.clear(SECTION)
    else alerts.raise(SECTION, {message: `gmail-proxy's socket path ${path} is ${state}`, hint: hints[state]})
    return state
  }

  const loop = new Loop(SECTION, log, async () => {
    // Features start before the API socket exists.
    if (!existsSync(home.apiSocket)) return 20
    return ['serving', 'off'].includes(await serveExtra()) ? Number.POSITIVE_INFINITY : RETRY_MS
  })

  return {
    api: {'GET /openapi.json': () => (document ??= openApiDocument(apiRoutes))},
    admin: {
      'extra-socket.set': ({path}, request) => {
        request.note({path})
        vault.setSection(SECTION, path ? {path} : undefined)
        loop.wake()
        return serveExtra()
      },
    },
    start: () => loop.start(),
    stop: async () => {
      await loop.stop()
      await extra.moveTo(undefined)
    },
  }
}

const hints = {
  'in use': 'Stop and disable gmail-proxy. Postmaster then takes the path over.',
  unavailable: 'Run `postmaster import gmail-proxy` again, which can link the path with sudo or give it up.',
}

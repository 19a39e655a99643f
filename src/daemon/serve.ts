import {setMaxListeners} from 'node:events'
import {createAdminServer} from './admin/server.js'
import {createApiServer} from './api/server.js'
import type {Daemon} from './context.js'
import {createFeatures} from './features.js'
import {closeServer, listen} from './http.js'

/** Run in reverse order when the daemon stops, or fails to start. */
export type Cleanups = (() => unknown)[]

/** Starts the features and the accounts, and opens the sockets. */
export async function serve(daemon: Daemon, cleanups: Cleanups): Promise<void> {
  const features = createFeatures(daemon)
  const stopping = new AbortController()
  setMaxListeners(0, stopping.signal)
  const api = createApiServer(daemon, Object.assign({}, ...features.map((feature) => feature.api)), stopping.signal)
  const admin = createAdminServer(
    daemon,
    Object.assign({}, ...features.map((feature) => feature.admin)),
    stopping.signal,
  )
  // All at once: closing the accounts ends the Gmail calls that features and requests are waiting for.
  cleanups.push(() => {
    stopping.abort()
    const stopped = features.map(async (feature) => feature.stop?.())
    return Promise.allSettled([...stopped, daemon.accounts.stop(), closeServer(api), closeServer(admin)])
  })
  for (const feature of features) await feature.start?.()
  daemon.accounts.start()
  await listen(admin, daemon.home.adminSocket)
  await listen(api, daemon.home.apiSocket)
}

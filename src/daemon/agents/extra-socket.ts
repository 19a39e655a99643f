// A second path to the API socket, for the clients of a proxy that Postmaster replaces.
import {once} from 'node:events'
import {lchownSync, lstatSync, mkdirSync, rmSync, statSync} from 'node:fs'
import {connect, createServer, type Server, type Socket} from 'node:net'
import {dirname} from 'node:path'
import type {ExtraSocketState} from '../../client/wire/areas/agents.js'
import {errorCode} from '../../common/files.js'
import type {Home} from '../../common/home.js'

const MAX_CONNECTIONS = 256

/** It relays rather than links, because the system follows no link that another user left in /tmp. */
export class ExtraSocket {
  private server?: Server
  private state = Promise.resolve<ExtraSocketState>('off')
  private readonly callers = new Set<Socket>()

  constructor(private readonly home: Home) {}

  /** Serves at this path from now on, or at none. */
  moveTo(path?: string): Promise<ExtraSocketState> {
    this.state = this.state.then(() => this.open(path))
    return this.state
  }

  private async open(path?: string): Promise<ExtraSocketState> {
    if (path && this.server?.address() === path) return 'serving'
    this.close()
    if (!path) return 'off'
    try {
      const obstacle = await clear(path)
      if (obstacle) return obstacle
      await this.listen(path)
      return 'serving'
    } catch {
      this.close()
      return 'unavailable'
    }
  }

  private close(): void {
    this.server?.close()
    this.server = undefined
    for (const caller of this.callers) caller.destroy()
  }

  /** Admits exactly those whom the API socket admits. */
  private async listen(path: string): Promise<void> {
    mkdirSync(dirname(path), {recursive: true, mode: 0o711})
    this.server = createServer({allowHalfOpen: true}, (caller) => this.relay(caller))
    this.server.maxConnections = MAX_CONNECTIONS
    // Others may be able to write this folder, and chmod would follow a link that they swapped in.
    const usual = process.umask(0o117)
    this.server.listen(path)
    process.umask(usual)
    await once(this.server, 'listening')
    lchownSync(path, -1, statSync(this.home.apiSocket).gid)
  }

  private relay(caller: Socket): void {
    const api = connect(this.home.apiSocket).on('error', () => caller.destroy())
    this.callers.add(caller)
    caller
      .on('error', () => {})
      .on('close', () => {
        this.callers.delete(caller)
        api.destroy()
      })
    caller.pipe(api).pipe(caller)
  }
}

/** Removes a socket that nobody listens on, and nothing else. */
async function clear(path: string): Promise<ExtraSocketState | undefined> {
  const found = lstatSync(path, {throwIfNoEntry: false})
  if (!found) return undefined
  if (!found.isSocket()) return 'unavailable'
  const probe = connect(path)
  const failure = await once(probe, 'connect').then(() => void probe.destroy(), errorCode)
  if (failure !== 'ECONNREFUSED') return failure ? 'unavailable' : 'in use'
  rmSync(path)
  return undefined
}

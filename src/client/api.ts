import type {Home} from '../common/home.js'
import {exchange} from './socket.js'
import type {ApiRoutes, Arguments, Output} from './wire/index.js'

/** A client of the agent's socket. It imports only types from the schemas, which keeps a command's start quick. */
export class ApiClient {
  constructor(readonly home: Home) {}

  call<Name extends keyof ApiRoutes>(
    name: Name,
    input: Arguments<ApiRoutes[Name]>,
    signal?: AbortSignal,
  ): Promise<Output<ApiRoutes[Name]>> {
    const [method = '', template = ''] = name.split(' ')
    const fields = new Map(Object.entries(input as object).filter(([, value]) => value !== undefined))
    const path = template.replace(/\{(\w+)\}/g, (_match, key: string) => {
      const value = encodeURIComponent(String(fields.get(key)))
      fields.delete(key)
      return value
    })
    if (method === 'POST' || method === 'PATCH') {
      return exchange(this.home.apiSocket, {method, path, body: JSON.stringify(Object.fromEntries(fields)), signal})
    }
    return exchange(this.home.apiSocket, {method, path: `${path}?${new URLSearchParams([...fields])}`, signal})
  }
}

// Google's answer to a sign-in: caught on loopback, or pasted from a browser on another machine.
import {once} from 'node:events'
import {createServer, type Server} from 'node:http'
import type {AddressInfo} from 'node:net'
import {createInterface} from 'node:readline'
import {Refusal} from '../../common/refusal.js'
import {line, warn} from './say.js'

/** The fields of a redirect, or why `address` is not the awaited one. */
export function readRedirect(address: string, state: string): URLSearchParams | string {
  const fields = new URLSearchParams(/\?([^#'">]*)/.exec(address.replace(/[\s\\]/g, ''))?.[1])
  if (!fields.get('code') && !fields.get('error')) {
    return "That address holds no code. Finish on Google's page first, then copy the whole address that starts with http://127.0.0.1."
  }
  return fields.get('state') === state
    ? fields
    : 'That address is cut short or from another attempt. Use the link above.'
}

export async function listenOnLoopback(): Promise<{server: Server; port: number}> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  return {server, port: (server.address() as AddressInfo).port}
}

/** Any local program can call the port, so a request without the state changes nothing. */
function catchRedirect(server: Server, state: string, found: (fields: URLSearchParams) => void): void {
  server.on('request', (request, response) => {
    const fields = readRedirect(request.url ?? '', state)
    const headers = {'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store', connection: 'close'}
    if (typeof fields === 'string') return void response.writeHead(400, headers).end(fields)
    response.once('close', () => found(fields))
    response.writeHead(200, headers).end("Postmaster has Google's answer. Close this tab and go back to the terminal.")
  })
}

/** Whichever comes first: the browser's request, or an address pasted at the prompt. */
export function awaitRedirect(server: Server, state: string): Promise<URLSearchParams> {
  const prompt = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: '? Waiting for the browser, or paste the address › ',
    historySize: 0,
  })
  return new Promise<URLSearchParams>((resolve, reject) => {
    catchRedirect(server, state, (fields) => {
      line('received')
      resolve(fields)
    })
    prompt.on('line', (address) => {
      const fields = readRedirect(address, state)
      if (typeof fields !== 'string') return resolve(fields)
      if (address.trim()) warn(fields)
      prompt.prompt()
    })
    prompt.on('close', () => reject(new Refusal('CANCELLED', 'cancelled', 'Run the command again when you are ready.')))
    prompt.prompt()
  }).finally(() => prompt.close())
}

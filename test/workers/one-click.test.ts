import {once} from 'node:events'
import {createServer} from 'node:http'
import {Agent} from 'node:https'
import {connect} from 'node:net'
import {text} from 'node:stream/consumers'
import {expect, onTestFinished, test} from 'vitest'
import {oneClickTarget, postOneClick} from '../../src/daemon/workers/unsubscribe/one-click.js'

const url = new URL('https://lists.example/leave?token=s3cret')

/** A sender's service on loopback, and an agent that leads every request to it. */
async function service(status, headers = {}) {
  const seen = {connections: 0, requests: []}
  const server = createServer(async (request, response) => {
    seen.requests.push({method: request.method, url: request.url, headers: request.headers, body: await text(request)})
    response.writeHead(status, headers).end()
  })
  server.on('connection', () => seen.connections++)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const {port} = server.address()
  return {seen, port, agent: Object.assign(new Agent(), {createConnection: () => connect(port, '127.0.0.1')})}
}

test('only HTTPS to a public name is a target', () => {
  const refused = [
    'http://lists.example/',
    'https://127.0.0.1/',
    'https://[::1]/',
    'https://2130706433/',
    'https://localhost/',
    'https://printer.local/',
    'https://intranet/',
    'https://lists.example:8443/',
    'https://a:b@lists.example/',
    'mailto:a@lists.example',
    '',
  ]
  expect(refused.filter(oneClickTarget)).toEqual([])
  expect(oneClickTarget(url.href)).toEqual(url)
})

test('the request is the POST of RFC 8058 and nothing more', async () => {
  const {seen, agent} = await service(204)
  await postOneClick(url, agent)
  expect(seen.requests).toMatchObject([
    {method: 'POST', url: '/leave?token=s3cret', body: 'List-Unsubscribe=One-Click'},
  ])
  expect(Object.keys(seen.requests[0].headers).sort()).toEqual(['connection', 'content-length', 'content-type', 'host'])
})

test('a redirect is not followed, and the error does not repeat the URL', async () => {
  const {seen, agent} = await service(307, {location: '/elsewhere'})
  await expect(postOneClick(url, agent)).rejects.toThrow(/^the sender's unsubscribe service answered 307$/)
  expect(seen.requests).toHaveLength(1)
})

test.each(['127.0.0.1', 'localhost'])('the guard makes no connection to %s', async (host) => {
  const {seen, port} = await service(200)
  await expect(postOneClick(new URL(`https://${host}:${port}/`))).rejects.toThrow('public address')
  expect(seen.connections).toBe(0)
})

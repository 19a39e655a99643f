import {once} from 'node:events'
import {createServer} from 'node:http'
import {text} from 'node:stream/consumers'
import {onTestFinished} from 'vitest'

/**
 * A JSON server on loopback. `fault(method)` may return 'cut' (before the call has any effect), 'cut-after', or a
 * reply `{status, headers, body}`.
 */
export async function serveJson(handle) {
  const http = createServer(async (request, response) => {
    const body = await text(request).catch(() => '')
    const method = request.url.split('/').at(-1)
    server.calls.push({method, body, at: performance.now()})
    const fault = server.fault?.(method)
    if (fault === 'cut') return response.destroy()
    const reply = fault?.status ? fault : {body: await handle(request, body, response).catch(() => undefined)}
    if (fault === 'cut-after') return response.destroy()
    const status = reply.status ?? reply.body?.error_code ?? 200
    response.writeHead(status, {'content-type': 'application/json', ...reply.headers}).end(JSON.stringify(reply.body))
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    http.close()
    http.closeAllConnections()
  })
  const server = {http, url: `http://127.0.0.1:${http.address().port}`, calls: [], fault: undefined}
  return server
}

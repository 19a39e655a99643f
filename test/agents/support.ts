import {once} from 'node:events'
import {createServer} from 'node:http'
import {json} from 'node:stream/consumers'
import {Client} from '@modelcontextprotocol/sdk/client/index.js'
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js'
import {onTestFinished} from 'vitest'
import {actionDigest} from '../../src/mail/action.js'
import {BIN} from '../support/harness.js'

/** `postmaster mcp` behind a client that shares no code with its server. */
export async function mcpClient(home) {
  const client = new Client({name: 'test', version: '1'})
  await client.connect(new StdioClientTransport({command: process.execPath, args: [BIN, 'mcp', '--home', home.dir]}))
  onTestFinished(() => client.close())
  const call = async (name, input = {}) => {
    const {content, isError} = await client.callTool({name, arguments: input})
    return {text: content[0].text, isError: Boolean(isError)}
  }
  const text = async (name, input) => {
    const answer = await call(name, input)
    if (answer.isError) throw new Error(answer.text)
    return answer.text
  }
  return {client, call, text}
}

export async function approve(admin, id) {
  const {content} = await admin.call('approvals.review', {id})
  return admin.call('approvals.approve', {id, digest: actionDigest(content)})
}

export async function startHook() {
  const calls = []
  const server = createServer(async (request, response) => {
    calls.push({path: request.url, authorization: request.headers.authorization, body: await json(request)})
    response.end('{"ok":true}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return {calls, port: server.address().port}
}

export function outsideFence(text) {
  return text.replace(/^<(untrusted-mail-\w+)>$.*?^<\/\1>$/gms, '')
}

export const draftIdIn = (text) => /^Draft (\S+) in/.exec(text)[1]
export const approvalIdIn = (text) => /^Approval (\S+) in/.exec(text)[1]

// The plain way to do it, for comparison: list, fetch every hit in parallel, apply regexes. It keeps nothing.
import {createServer} from 'node:http'
import {gmail} from '@googleapis/gmail'

const [rootUrl, accessToken, socket] = process.argv.slice(2)
const {users} = gmail({version: 'v1', rootUrl, retry: false, headers: {authorization: `Bearer ${accessToken}`}})
const userId = 'me'

function textOf(part) {
  const parts = part.parts?.map(textOf).filter(Boolean)
  if (parts) return parts[0] ?? ''
  const text = Buffer.from(part.body?.data ?? '', 'base64url').toString()
  return part.mimeType === 'text/html' ? text.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ') : text
}

function view({id, threadId, payload}) {
  const header = (name) => payload.headers.find((found) => found.name === name)?.value
  const body = textOf(payload)
    .replace(/\b\d{4,8}\b/g, '[REDACTED]')
    .replace(/https?:\/\/\S+/g, '[link]')
  return {
    id,
    thread_id: threadId,
    from: header('From'),
    subject: header('Subject'),
    date: header('Date'),
    body_text: body,
  }
}

const read = async (id) => view((await users.messages.get({userId, id, format: 'full'})).data)

async function answer({pathname, searchParams}) {
  const [, route, id] = pathname.split('/')
  if (route === 'message') return read(id)
  if (route === 'thread')
    return {messages: (await users.threads.get({userId, id, format: 'full'})).data.messages.map(view)}
  const {data} = await users.messages.list({
    userId,
    q: searchParams.get('q'),
    maxResults: Number(searchParams.get('max') ?? 20),
  })
  return {messages: await Promise.all((data.messages ?? []).map((hit) => read(hit.id)))}
}

createServer((request, response) => {
  answer(new URL(request.url, 'http://localhost')).then(
    (body) => response.end(JSON.stringify(body)),
    () => response.writeHead(502).end('{}'),
  )
}).listen(socket, () => process.stdout.write('ready\n'))

// The real OpenClaw, installed once outside the checkout, and run with a scratch HOME.
import {execFile, spawn} from 'node:child_process'
import {once} from 'node:events'
import {existsSync, mkdirSync, writeFileSync} from 'node:fs'
import {createServer} from 'node:http'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {json} from 'node:stream/consumers'
import {promisify} from 'node:util'
import {expect, onTestFinished} from 'vitest'
import {eventually, scratchDir} from '../support/harness.js'

const VERSION = '2026.9.6'
const cache = join(tmpdir(), `postmaster-openclaw-${VERSION}`)
const hasNewNode = Number.parseFloat(process.versions.node) >= 24.16
const nodeDir = hasNewNode ? dirname(process.execPath) : join(cache, 'node/bin')
const PATH = [nodeDir, join(cache, 'node_modules/.bin'), process.env.PATH].join(':')
const run = promisify(execFile)

/** OpenClaw needs Node 24.16. An older one gets it from conda-forge, which takes micromamba. */
export async function installOpenclaw() {
  if (!existsSync(join(nodeDir, 'node'))) {
    await run('micromamba', ['create', '-y', '-q', '-p', dirname(nodeDir), '-c', 'conda-forge', 'nodejs>=24.16,<25'])
  }
  if (existsSync(join(cache, 'node_modules/.package-lock.json'))) return
  const flags = ['--prefix', cache, '--ignore-scripts', '--no-audit', '--no-fund']
  await run('npm', ['install', ...flags, `openclaw@${VERSION}`], {env: {...process.env, PATH}})
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

async function freePort() {
  const server = createServer()
  const port = await listening(server)
  await once(server.close(), 'close')
  return port
}

/** Stands in for the agent's model, and keeps what it was asked. */
async function startModel() {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push(await json(request).catch(() => ({})))
    const chunk = {choices: [{index: 0, delta: {role: 'assistant', content: 'NO_REPLY'}, finish_reason: 'stop'}]}
    response.writeHead(200, {'content-type': 'text/event-stream'})
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
  })
  onTestFinished(() => void server.close())
  return {requests, baseUrl: `http://127.0.0.1:${await listening(server)}/v1`}
}

/** Everything that would leave loopback is switched off. */
function offline(home, port, baseUrl) {
  const local = {baseUrl, api: 'openai-completions', apiKey: 'none', models: [{id: 'stub', name: 'stub'}]}
  return {
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port,
      auth: {mode: 'token', token: 'gateway-token'},
      controlUi: {enabled: false},
    },
    update: {checkOnStart: false},
    telemetry: {enabled: false},
    discovery: {mdns: {mode: 'off'}},
    plugins: {enabled: false},
    browser: {enabled: false},
    logging: {file: join(home, 'openclaw.log')},
    models: {mode: 'replace', catalogRefresh: {enabled: false}, providers: {local}},
    agents: {defaults: {model: {primary: 'local/stub'}, heartbeat: {every: '0m'}}},
  }
}

export async function scratchOpenclaw(settings = {}) {
  const [home, port, model] = [scratchDir(), await freePort(), await startModel()]
  const file = join(home, '.openclaw/openclaw.json')
  mkdirSync(dirname(file))
  writeFileSync(
    file,
    `// The owner's own notes.\n${JSON.stringify({...offline(home, port, model.baseUrl), ...settings})}`,
  )
  const switches = ['DISABLE_BONJOUR', 'NO_AUTO_UPDATE', 'SKIP_GMAIL_WATCHER', 'SKIP_CHANNELS', 'NO_RESPAWN']
  // OpenClaw prints nothing when it believes that it is under test, and a developer's own OpenClaw must stay untouched.
  const inherited = Object.keys(process.env).filter((name) => /^(VITEST|OPENCLAW_|NODE_ENV$)/.test(name))
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, ''])),
    ...Object.fromEntries(switches.map((name) => [`OPENCLAW_${name}`, '1'])),
    HOME: home,
    PATH,
    DO_NOT_TRACK: '1',
  }
  return {
    env,
    file,
    model,
    json: async (...args) => JSON.parse((await run('openclaw', [...args, '--json'], {env})).stdout),
    startGateway: () => startGateway(env, port),
  }
}

async function startGateway(env, port) {
  const gateway = spawn('openclaw', ['gateway', 'run'], {env, detached: true, stdio: 'ignore'})
  const ended = once(gateway, 'exit')
  onTestFinished(async () => {
    if (gateway.exitCode === null) process.kill(-gateway.pid, 'SIGKILL')
    await ended
  })
  await eventually(async () => expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200), 240_000)
}

// One stand-in for Google with Postmaster and the baseline in front of it, and the means to time them.
import {execFile, execFileSync, spawn} from 'node:child_process'
import {once} from 'node:events'
import {mkdtempSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {promisify} from 'node:util'
import {Client} from '@modelcontextprotocol/sdk/client/index.js'
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js'
import {packagePath} from '../src/common/package.js'
import {Tokens} from '../src/daemon/gmail/tokens.js'
import {startGoogle} from '../src/sandbox/google/server.js'
import {BIN, http, installAt, spawnServe} from '../test/support/rig.js'

export const LATENCY_MS = 80

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function middle(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]
}

/** The median of `runs`, after one that is not counted. */
export async function median(runs, work) {
  const times = []
  for (let run = 0; run <= runs; run++) times.push(await timed(() => work(run)))
  return middle(times.slice(1))
}

export function ok(response) {
  if (response.status >= 400 || response.isError)
    throw new Error(`the benchmark was refused: ${JSON.stringify(response).slice(0, 400)}`)
  return response
}

export function residentMegabytes(pid) {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024
}

async function startBaseline(google, socket, cleanups) {
  const credentials = {email: '', clientId: 'bench', clientSecret: 'bench', refreshToken: google.signIn()}
  const accessToken = await new Tokens(credentials, google.url).get()
  const child = spawn(process.execPath, [packagePath('bench', 'baseline.js'), google.url, accessToken, socket])
  cleanups.push(() => child.kill())
  await once(child.stdout, 'data')
  return {child, get: (path) => http(socket, 'GET', path)}
}

/** `fill` loads the mailbox. Backfill is off, so that "never seen" means it. */
export async function onStage({fill, policy = {}, unitsPerMinute}, play) {
  const dir = mkdtempSync(join(tmpdir(), 'pm-bench-'))
  const google = await startGoogle({latencyMs: LATENCY_MS, unitsPerMinute})
  const cleanups = [() => rmSync(dir, {recursive: true, force: true}), () => google.close()]
  try {
    const filled = await fill(google.account())
    const gmail = {backfill_days: 0, units_per_minute: unitsPerMinute ?? 100_000_000, ...policy.gmail}
    const home = await installAt(dir, google, {policy: {...policy, gmail}})
    const serve = async () => {
      const served = spawnServe(home)
      cleanups.push(() => served.kill('SIGTERM'))
      await served.ready
      ok(await served.get('/health'))
      return served
    }
    const mcp = async () => {
      const client = new Client({name: 'bench', version: '1'})
      cleanups.push(() => client.close())
      await client.connect(new StdioClientTransport({command: process.execPath, args: [BIN, 'mcp', '--home', dir]}))
      return async (name, args) => ok(await client.callTool({name, arguments: args}))
    }
    const cli = (...args) => promisify(execFile)(process.execPath, [BIN, ...args, '--home', dir], {maxBuffer: 1 << 28})
    await play({
      google,
      filled,
      home,
      serve,
      mcp,
      cli,
      baseline: () => startBaseline(google, join(dir, 'baseline.sock'), cleanups),
    })
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup()
  }
}

export function report(work, figures) {
  const show = (value) =>
    typeof value === 'number' ? `${value < 20 ? value.toFixed(1) : Math.round(value)} ms` : value
  console.log(
    `${work.padEnd(52)} ${Object.entries(figures)
      .map(([name, value]) => `${name} ${show(value)}`)
      .join(', ')}`,
  )
}

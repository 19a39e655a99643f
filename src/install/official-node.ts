// Node's own build, for an owner whose only Node loads libraries that a user can replace, as Homebrew's does.
import {createHash} from 'node:crypto'
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {installFailed} from './layout.js'
import {NODE_HINT} from './runtime.js'
import {run} from './system.js'

const PATIENCE_MS = 600_000

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, {signal: AbortSignal.timeout(PATIENCE_MS)}).catch(() => undefined)
  const bytes = response?.ok && (await response.arrayBuffer().catch(() => undefined))
  if (bytes) return Buffer.from(bytes)
  throw installFailed(`${url} could not be downloaded`, NODE_HINT)
}

/** Puts the release that is running now into `dir`, and gives its binary's path. */
export async function downloadNode(dir: string, releases: string = 'https://nodejs.org/dist'): Promise<string> {
  const name = `node-${process.version}-${process.platform}-${process.arch}`
  const sums = await download(`${releases}/${process.version}/SHASUMS256.txt`)
  const archive = await download(`${releases}/${process.version}/${name}.tar.gz`)
  const entry = `${createHash('sha256').update(archive).digest('hex')}  ${name}.tar.gz`
  if (!sums.toString().split('\n').includes(entry)) {
    throw installFailed('the downloaded Node does not match its published checksum', NODE_HINT)
  }
  writeFileSync(join(dir, 'node.tar.gz'), archive)
  run(['tar', '--no-same-owner', '-xzf', 'node.tar.gz', `${name}/bin/node`], {cwd: dir})
  return join(dir, name, 'bin/node')
}

import {execFileSync} from 'node:child_process'
import {createHash} from 'node:crypto'
import {once} from 'node:events'
import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {createServer} from 'node:http'
import {join} from 'node:path'
import {expect, it, onTestFinished} from 'vitest'
import {downloadNode} from '../../src/install/official-node.js'
import {scratchDir} from '../support/harness.js'

const NAME = `node-${process.version}-${process.platform}-${process.arch}`

/** A stand-in for nodejs.org/dist. `served` gives what arrives in place of the archive. */
async function releases(served = (archive) => archive) {
  const dir = scratchDir()
  mkdirSync(join(dir, NAME, 'bin'), {recursive: true})
  writeFileSync(join(dir, NAME, 'bin/node'), '#!/bin/sh\necho official\n', {mode: 0o755})
  const archive = execFileSync('tar', ['-czf', '-', NAME], {cwd: dir})
  const files = {
    [`/${process.version}/SHASUMS256.txt`]: `${createHash('sha256').update(archive).digest('hex')}  ${NAME}.tar.gz\n`,
    [`/${process.version}/${NAME}.tar.gz`]: served(archive),
  }
  const server = createServer(({url}, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

it("takes the binary out of Node's release", async () => {
  expect(readFileSync(await downloadNode(scratchDir(), await releases()), 'utf8')).toContain('official')
})

it.each([
  ['altered', (archive) => Buffer.concat([archive, Buffer.of(0)]), 'checksum'],
  ['missing', () => undefined, 'could not be downloaded'],
])('keeps nothing of a release that is %s', async (_how, served, cause) => {
  const dir = scratchDir()
  await expect(downloadNode(dir, await releases(served))).rejects.toThrow(cause)
  expect(readdirSync(dir)).toEqual([])
})

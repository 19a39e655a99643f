import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {existsSync, readFileSync, statSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {eventually, http, scratchDir, startPostmaster} from '../support/harness.js'

test('waits while the old proxy listens, and takes over the socket that it leaves', async () => {
  const path = join(scratchDir(), 'proxy.sock')
  const old = spawn(process.execPath, ['-e', 'net.createServer().listen(process.argv[1], () => console.log())', path])
  onTestFinished(() => void old.kill('SIGKILL'))
  await once(old.stdout, 'data')
  const pm = await startPostmaster()
  expect(await pm.admin.call('extra-socket.set', {path})).toBe('in use')
  expect((await pm.get('/health')).body.problems[0].hint).toContain('Stop and disable gmail-proxy')

  old.kill('SIGKILL')
  await once(old, 'exit')
  const again = await pm.restart()
  await eventually(async () => expect((await http(path, 'GET', '/health')).body.status).toBe('ok'))
  expect(statSync(path).mode & 0o777).toBe(0o660)
  expect(await again.admin.call('extra-socket.set', {path: null})).toBe('off')
  expect(existsSync(path)).toBe(false)
})

test('never removes a file that is no socket', async () => {
  const path = join(scratchDir(), 'notes.txt')
  writeFileSync(path, 'mine')
  const pm = await startPostmaster()
  expect(await pm.admin.call('extra-socket.set', {path})).toBe('unavailable')
  expect(readFileSync(path, 'utf8')).toBe('mine')
})

// The parts of installing that need no root. test/system has the rest.
import {existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {afterEach, expect, it, vi} from 'vitest'
import {AdminClient} from '../../src/client/admin.js'
import {homeAt} from '../../src/common/home.js'
import {startDaemon} from '../../src/daemon/daemon.js'
import {movedHome} from '../../src/install/handover.js'
import {layoutAt} from '../../src/install/layout.js'
import {macos} from '../../src/install/macos.js'
import {pack, unpack} from '../../src/install/payload.js'
import {programFiles} from '../../src/install/program.js'
import {http, PASSPHRASE, scratchDir, startPostmaster} from '../support/harness.js'
import {refusalOf} from '../support/refusal.js'

afterEach(() => vi.unstubAllEnvs())

async function piecesOf(parcels) {
  const lines = []
  for await (const line of pack({}, parcels)) lines.push(line)
  return lines.slice(1)
}

it('copies runtime packages only, each where its dependant finds the right version', () => {
  const root = scratchDir()
  const write = (path, manifest = {}) => {
    mkdirSync(dirname(join(root, path)), {recursive: true})
    writeFileSync(join(root, path), JSON.stringify(manifest))
  }
  write('node_modules/app/package.json', {files: ['dist'], dependencies: {a: '1', b: '2'}, devDependencies: {dev: '1'}})
  write('node_modules/app/dist/main.js')
  write('node_modules/app/notes.txt')
  write('node_modules/a/package.json', {dependencies: {b: '1'}, optionalDependencies: {'other-platform': '1'}})
  write('node_modules/a/index.d.ts')
  write('node_modules/b/package.json', {dependencies: {a: '1'}})
  write('node_modules/app/node_modules/b/package.json')
  write('node_modules/dev/package.json')
  symlinkSync(join(root, 'node_modules/app/notes.txt'), join(root, 'node_modules/a/link'))
  const copies = programFiles(join(root, 'node_modules/app')).map(({from, to}) => [to, from.split(`${root}/`)[1]])
  expect(Object.fromEntries(copies)).toEqual({
    'package.json': 'node_modules/app/package.json',
    'dist/main.js': 'node_modules/app/dist/main.js',
    'node_modules/a/package.json': 'node_modules/a/package.json',
    'node_modules/b/package.json': 'node_modules/app/node_modules/b/package.json',
    'node_modules/a/node_modules/b/package.json': 'node_modules/b/package.json',
  })
})

it.each([
  ['a path that leaves its folder', {area: 'program', to: '../outside', content: 'x'}, 0, 'has no place'],
  ['a vault where there is one', {area: 'home', to: 'vault.json', content: 'x'}, 0, 'has no place'],
  ['a stream that was cut short', {area: 'program', to: 'node', content: 'x'}, 1, 'interrupted'],
])("root's half refuses %s", async (_what, parcel, cut, cause) => {
  const dir = scratchDir()
  const pieces = await piecesOf([parcel])
  await expect(unpack(pieces.slice(0, pieces.length - cut), {program: join(dir, 'new')})).rejects.toThrow(cause)
  expect(existsSync(join(dir, 'outside'))).toBe(false)
})

it('moves a foreground home to the service whole, and erases the old one only afterwards', async () => {
  vi.stubEnv('HOME', scratchDir())
  const pm = await startPostmaster()
  const {id} = await pm.gmail.deliver({from: 'ann@example.org', subject: 'Lunch?', text: 'At noon'})
  await pm.get(`/message/${id}`)
  await expect(movedHome(pm.home, PASSPHRASE)).rejects.toMatchObject({code: 'ALREADY_RUNNING'})
  await pm.stop()
  await (await movedHome(pm.home, PASSPHRASE)).finish(false)

  const {parcels, finish} = await movedHome(pm.home, PASSPHRASE)
  const home = homeAt(scratchDir())
  await unpack(await piecesOf(parcels), {home: home.dir})
  await finish(true)
  expect([pm.home.vault, pm.home.store].map(existsSync)).toEqual([false, false])
  expect(statSync(home.serviceKey).mode & 0o777).toBe(0o600)
  expect(readFileSync(join(process.env.HOME, '.postmaster/policy.config.json'))).toEqual(
    readFileSync(pm.home.policySource),
  )

  pm.google.resetCalls()
  const {stop} = await startDaemon({home, log: () => {}})
  try {
    const admin = await AdminClient.connect(home, PASSPHRASE)
    expect(await admin.call('health', {})).toMatchObject({mode: 'service', problems: []})
    expect((await http(home.apiSocket, 'GET', `/message/${id}`)).body.subject).toBe('Lunch?')
    expect(pm.google.callsTo('messages.get')).toEqual([])
    expect(await admin.call('audit.verify', {})).toMatchObject({intact: true})
  } finally {
    await stop()
  }
})

it('has launchd run the root-owned copy as the service user, at boot', () => {
  const plist = macos.unitText(layoutAt(), {serviceUser: '_postmaster'})
  expect(plist).toContain('<key>UserName</key><string>_postmaster</string>')
  expect(plist).toMatch(/<array>\s+<string>\/opt\/postmaster\/node<\/string>/)
  expect(plist).toContain('<key>RunAtLoad</key><true/>')
})

it('refuses a prefix that would need quoting', () => {
  expect(refusalOf(() => layoutAt('/tmp/a b')).message).toContain('special character')
})

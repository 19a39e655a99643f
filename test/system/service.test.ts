// The service with real Linux users. Needs root. It makes its own users and a scratch prefix, and removes them again.
import {type ChildProcess, execFile, execFileSync, spawn, spawnSync} from 'node:child_process'
import {randomBytes} from 'node:crypto'
import {once} from 'node:events'
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {basename, join} from 'node:path'
import {promisify} from 'node:util'
import {afterAll, beforeAll, expect, it} from 'vitest'
import {ApiClient} from '../../src/client/api.js'
import {type Layout, layoutAt} from '../../src/install/layout.js'
import {chooseNode} from '../../src/install/runtime.js'
import {findUser, groupsOf} from '../../src/install/system.js'
import {startGoogle} from '../../src/sandbox/google/server.js'
import {choosePassphrase, clientJson, declineOffers, LONG_PASSPHRASE, press, reachSignIn} from '../setup/support.js'
import {eventually} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {refusalOf} from '../support/refusal.js'

const id = `pmt${randomBytes(3).toString('hex')}`
const [service, agent, third] = ['service', 'agent', 'third'].map((role) => `${id}-${role}`)
const group = `${service}-clients`
let prefix: string
let layout: Layout
let env: Record<string, string>
let google: Awaited<ReturnType<typeof startGoogle>>
let daemon: ChildProcess | undefined

/** Runs a command with only that user's own groups, as a login would. */
function as(user, ...command) {
  const words = ['--reuid', user, '--regid', user, '--init-groups', '--reset-env', '--', ...command]
  return promisify(execFile)('setpriv', words, {cwd: '/'}).then(
    (output) => ({code: 0, ...output}),
    (failure) => failure,
  )
}

const postmasterAs = (user, ...args) => as(user, layout.launcher, ...args, '--home', layout.home.dir)
const owner = (...args) => inTerminal([...args, '--prefix', prefix], {env, cols: 200})

/** Does what systemd would: the unit's own command, user and umask. */
async function startService() {
  const unit = readFileSync(layout.unit, 'utf8')
  const setting = (key) => new RegExp(`^${key}=(.*)$`, 'm').exec(unit)[1]
  const {uid, gid} = findUser(setting('User'))
  const options = {uid, gid, cwd: '/', env: {HOME: layout.home.dir}, stdio: 'ignore'}
  daemon = spawn('/bin/sh', ['-c', `umask ${setting('UMask')}; exec ${setting('ExecStart')}`], options)
  await eventually(() => new ApiClient(layout.home).call('GET /health', {}), 60_000)
}

async function stopService() {
  if (daemon?.kill('SIGTERM')) await once(daemon, 'exit')
}

async function finished(terminal, code = 0) {
  expect([await terminal.exited, terminal.output()]).toEqual([code, expect.any(String)])
  return terminal.output()
}

beforeAll(async () => {
  if (process.getuid() !== 0 || process.platform !== 'linux') throw new Error('these tests need root on Linux')
  prefix = mkdtempSync('/tmp/pm-system-')
  chmodSync(prefix, 0o755)
  layout = layoutAt(prefix)
  env = {HOME: join(prefix, 'owner'), SUDO_USER: '', NO_COLOR: '1'}
  mkdirSync(join(prefix, 'home'))
  for (const user of [agent, third])
    execFileSync('useradd', ['--user-group', '--create-home', '--base-dir', join(prefix, 'home'), user])
  google = await startGoogle({})
  await google.account().deliver({from: 'Ann <ann@example.org>', subject: 'Lunch?', text: 'At noon'})
})

afterAll(async () => {
  await stopService()
  await google?.close()
  for (const user of [agent, third, service]) spawnSync('userdel', [user])
  spawnSync('groupdel', [group])
  if (prefix) rmSync(prefix, {recursive: true, force: true})
})

it('changes nothing in a dry run, and refuses users that would undo the isolation', async () => {
  const plan = await finished(owner('install', '--dry-run', '--service-user', service, '--agent-user', agent))
  expect(plan).toContain(`User=${service}`)
  for (const user of ['root', third]) {
    expect(await finished(owner('install', '--service-user', user, '--agent-user', agent), 1)).toContain(
      "cannot be the service's user",
    )
  }
  const shared = owner('install', '--dry-run', '--service-user', 'nobody', '--agent-user', agent)
  expect(await finished(shared, 1)).toContain('other programs run as it')
  expect(await finished(owner('install', '--agent-user', `${id}-none`), 1)).toContain('no user named')
  expect([findUser(service), readdirSync(prefix)]).toEqual([undefined, ['home']])
})

it('refuses a place that another user controls, also behind a link', async () => {
  symlinkSync(join(prefix, 'home', agent), join(prefix, 'opt'))
  const output = await finished(owner('install', '--service-user', service, '--agent-user', agent), 1)
  rmSync(join(prefix, 'opt'))
  expect(output).toContain(`other than root can change ${join(prefix, 'home', agent)}`)
})

it("refuses a Node that loads a library from the agent's folder", () => {
  const library = process.report.getReport().sharedObjects.find((path) => path.includes('/libm.so'))
  const [dir, node] = [join(prefix, 'home', agent), join(prefix, 'home', 'node')]
  copyFileSync(library, join(dir, basename(library)))
  writeFileSync(node, `#!/bin/sh\nLD_LIBRARY_PATH=${dir} exec ${process.execPath} "$@"\n`, {mode: 0o755})
  expect(refusalOf(() => chooseNode(node)).message).toContain(`loads ${dir}/libm.so`)
})

it("does not hand root a Node from the agent's folder", async () => {
  const node = join(prefix, 'home', agent, 'node')
  writeFileSync(node, `#!/bin/sh\nexec ${process.execPath} "$@"\n`, {mode: 0o755})
  const install = owner('install', '--node', node, '--service-user', service, '--agent-user', agent)
  await install.expect(`${agent} can change ${join(prefix, 'home', agent)}`)
  await finished(install, 1)
})

it('sets up a service, and ends with a read as the agent', async () => {
  // Names the users, as an interrupted earlier run would have.
  mkdirSync(join(prefix, 'etc'))
  writeFileSync(
    layout.record,
    JSON.stringify({format: 1, serviceUser: service, group, owner: 'root', agentUsers: [agent]}),
  )
  writeFileSync(join(prefix, 'client.json'), clientJson())
  const setup = owner('setup', '--google-url', google.url)
  await setup.answer('How should it run?', '')
  await choosePassphrase(setup)
  await eventually(() => expect(setup.output()).toContain('Under a prefix'), 120_000)
  await startService()
  await fetch(await reachSignIn(setup, join(prefix, 'client.json'), 'owner@example.com'))
  await declineOffers(setup)
  expect(await finished(setup)).toMatch(new RegExp(`as the user ${agent}[^]*Lunch\\?`))
}, 240_000)

it('writes a unit that systemd accepts, and copies no development package', () => {
  const {status, stderr} = spawnSync('systemd-analyze', ['verify', layout.unit], {encoding: 'utf8'})
  expect([status, stderr.split('\n').filter((line) => line.includes('postmaster'))]).toEqual([0, []])
  const copied = readdirSync(join(layout.program, 'app/node_modules'))
  expect(copied).toContain('libsql')
  expect(copied.filter((name) => ['vitest', 'esbuild', 'emulate', '@biomejs'].includes(name))).toEqual([])
})

it("lets the agent's user read mail, even from a program that was running before it had the group", async () => {
  expect((await postmasterAs(agent, 'mail', 'search', 'lunch')).stdout).toContain('Lunch?')
  const {uid, gid} = findUser(agent)
  const {stdout} = await promisify(execFile)(layout.launcher, ['status', '--home', layout.home.dir], {
    uid,
    gid,
    cwd: '/',
    env: {},
  })
  expect(stdout).toContain('Mail is flowing')
})

it("keeps the agent's user from the secrets, the program and the process", async () => {
  const {home} = layout
  const auditFile = join(home.auditDir, readdirSync(home.auditDir)[0])
  const attempts = [
    ...[home.vault, home.serviceKey, home.store, auditFile].map((path) => ['head', '-c0', path]),
    ...[layout.node, layout.script, layout.unit, join(layout.program, 'new'), join(home.runDir, 'new')].map((path) => [
      'touch',
      path,
    ]),
    ['sh', '-c', `kill -0 ${daemon.pid}`],
  ]
  for (const command of attempts) {
    expect([command, (await as(agent, ...command)).stderr]).toEqual([
      command,
      expect.stringMatching(/denied|not permitted/),
    ])
  }
})

it('lets only the passphrase approve, with no sudo', async () => {
  const api = new ApiClient(layout.home)
  const draft = await api.call('POST /drafts', {to: ['ann@example.org'], subject: 'Yes', body: 'Gladly.'})
  const {approval_id} = await api.call('POST /drafts/{id}/send', {id: draft.id})
  for (const [passphrase, code, sent] of [
    ['a wrong guess', 4, 0],
    [LONG_PASSPHRASE, 0, 1],
  ]) {
    const approve = inTerminal(['approve', approval_id, '--home', layout.home.dir], {
      program: [layout.launcher],
      ...findUser(agent),
    })
    await approve.answer(/passphrase/i, passphrase)
    await finished(approve, code)
    expect(google.account().sent()).toHaveLength(sent)
  }
})

it('lets a third user connect to no socket', async () => {
  for (const socket of [layout.home.apiSocket, layout.home.eventsSocket, layout.home.adminSocket]) {
    const connect = `net.connect(process.argv[1], () => process.exit()).on('error', (error) => console.log(error.code))`
    expect((await as(third, layout.node, '-e', connect, socket)).stdout.trim()).toBe('EACCES')
  }
})

it('has doctor vouch for the isolation, and notice when it is gone', async () => {
  const doubts = async (user = agent) =>
    JSON.parse((await postmasterAs(user, 'doctor', '--json')).stdout)
      .filter(({check, level}) => check === 'isolation' && level !== 'ok')
      .map(({message}) => message)
  expect(await doubts()).toEqual([])
  chownSync(layout.script, findUser(agent).uid, 0)
  chmodSync(layout.home.serviceKey, 0o644)
  await as(agent, 'mkdir', '-p', join(prefix, 'home', agent, '.config/gogcli'))
  expect(await doubts()).toEqual(
    [`change ${layout.script}`, `read ${layout.home.serviceKey}`, 'through gog'].map((text) =>
      expect.stringContaining(text),
    ),
  )
  expect(await doubts('root'), "the owner is told of the agent's user").toEqual(await doubts())
  chmodSync(layout.home.serviceKey, 0o600)
})

it('hands sudo no secret on its command line, and changes nothing when sudo says no', async () => {
  const dir = join(prefix, 'home', third)
  const other = join(prefix, 'other')
  mkdirSync(other)
  writeFileSync(join(dir, 'sudo'), `#!/bin/sh\necho "$@" > ${dir}/asked\nexit 1\n`, {mode: 0o755})
  const options = {program: [layout.launcher], ...findUser(third), env: {HOME: dir, PATH: dir}}
  const install = inTerminal(['install', '--prefix', other, '--service-user', `${id}-other`], options)
  await install.answer('Which user does your agent run as?', '')
  await choosePassphrase(install)
  expect(await finished(install, 1)).toContain('may use sudo')
  expect(readFileSync(join(dir, 'asked'), 'utf8')).toBe(
    `-k -- ${layout.node} ${layout.program}/app/dist/install/root.entry.js\n`,
  )
  expect(readdirSync(other)).toEqual([])
})

it("upgrades only with the passphrase, keeps the data, and follows no link of the service's user", async () => {
  const refused = owner('install')
  for (let tries = 0; tries < 3; tries++) {
    await refused.answer('Owner passphrase', 'a wrong guess')
    await refused.expect('assphrase is wrong')
  }
  await finished(refused, 4)
  await stopService()

  const {runDir} = layout.home
  renameSync(runDir, `${runDir}.real`)
  symlinkSync(join(prefix, 'other'), runDir)
  await finished(owner('install'), 1)
  expect(statSync(join(prefix, 'other')).uid).toBe(0)
  rmSync(runDir)
  renameSync(`${runDir}.real`, runDir)

  expect(await finished(owner('install', '--agent-user', third))).toContain(`that ${agent} already has running`)
  await startService()
  expect(statSync(layout.script).uid).toBe(0)
  expect(groupsOf(agent)).not.toContain(group)
  expect((await postmasterAs(third, 'mail', 'search', 'lunch')).stdout).toContain('Lunch?')
  expect((await postmasterAs(agent, 'mail', 'search', 'lunch')).stderr).toContain('may not open')
}, 240_000)

it('uninstalls keeping the data, and purges on request', async () => {
  const uninstall = owner('uninstall')
  await uninstall.answer('Owner passphrase', LONG_PASSPHRASE)
  await press(uninstall, 'Remove the service?', 'y')
  await finished(uninstall)
  await stopService()
  expect([layout.program, layout.unit, layout.home.vault].map(existsSync)).toEqual([false, false, true])

  const purge = owner('uninstall', '--purge')
  await press(purge, 'all its data?', 'y')
  expect(await finished(purge)).toContain('cannot revoke')
  expect([existsSync(layout.home.dir), findUser(service), groupsOf(third)]).toEqual([false, undefined, [third]])
})

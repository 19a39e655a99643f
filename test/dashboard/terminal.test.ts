import {execFile, execFileSync} from 'node:child_process'
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {promisify} from 'node:util'
import {expect, test} from 'vitest'
import {homeAt} from '../../src/common/home.js'
import {GIVE_BACK} from '../../src/ui/dashboard/terminal.js'
import {commandLines} from '../../src/ui/dashboard/views/start.js'
import {BIN, eventually, http, install, scratchDir, startPostmaster, testGoogle} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {Screen} from './screen.js'

const SIZE = {cols: 80, rows: 24}

function watch(terminal) {
  const screen = () => {
    const shown = new Screen()
    shown.take(terminal.raw())
    return shown
  }
  return {screen, shows: (text) => eventually(() => expect(screen().text).toMatch(text))}
}

function childOf(pid) {
  return Number(execFileSync('pgrep', ['-P', String(pid)]))
}

test("the first screen's commands ask to send, the owner approves, and it is in Sent once", async () => {
  const home = homeAt(join(scratchDir(), 'home'))
  const terminal = inTerminal(['serve', '--sandbox', '--home', home.dir], {...SIZE, env: {CI: 'true'}})
  const {screen, shows} = watch(terminal)
  await shows(/in sync[\s\S]*The passphrase is "sandbox"/)
  const copied = screen().lines.slice(3, -3).join('\n')
  const {stdout} = await promisify(execFile)('sh', ['-ec', copied])
  expect(stdout).toMatch(/INV-2041.*"messages":\[\].*"status":"pending"[\s\S]*Spring launch/)
  await shows('Press 2 to decide: Send "Lunch?"')
  for (const [key, answer] of [
    ['2', 'Enter opens'],
    ['\r', 'Press a to approve'],
    ['a', 'y send'],
    ['y', 'Sent:'],
  ]) {
    terminal.type(key)
    await shows(answer)
  }
  const {body} = await http(home.apiSocket, 'GET', '/search?q=in:sent+subject:Lunch+to:ann@example.org')
  expect(body.messages).toHaveLength(1)
  terminal.type('q')
  expect(await terminal.exited).toBe(0)
  expect(terminal.raw()).not.toContain('"level"')
  expect(existsSync(home.apiSocket)).toBe(false)
})

test.each([
  ['Ctrl-C', ({terminal}) => terminal.type('\x03')],
  ['SIGTERM', ({daemon}) => process.kill(daemon, 'SIGTERM')],
  ['a killed daemon', ({daemon}) => process.kill(daemon, 'SIGKILL')],
  ['a killed dashboard', ({daemon}) => process.kill(childOf(daemon), 'SIGKILL')],
])('serve restores the terminal after %s', async (cause, end) => {
  const home = await install(await testGoogle())
  const program = ['sh', '-c', '"$@"; echo ended; sleep 0.3; stty -a', 'sh', process.execPath, BIN]
  const terminal = inTerminal(['serve', '--home', home.dir], {...SIZE, program})
  await terminal.answer('passphrase', 'sandbox')
  await watch(terminal).shows('in sync')
  end({terminal, daemon: childOf(terminal.pty.pid)})
  await terminal.exited
  const afterwards = terminal.raw().split(GIVE_BACK).at(-1)
  expect(terminal.raw(), cause).toContain(GIVE_BACK)
  expect(afterwards).not.toContain('\x1b[?2026h')
  expect(afterwards).toMatch(/ icanon .* echo /s)
})

test('`dashboard` needs the passphrase, follows a resize, and leaves the daemon running', async () => {
  const pm = await startPostmaster()
  const refused = inTerminal(['dashboard', '--home', pm.home.dir], SIZE)
  await refused.answer('passphrase', 'not this one')
  expect(await refused.exited).toBe(4)
  const terminal = inTerminal(['dashboard', '--home', pm.home.dir], SIZE)
  const {screen, shows} = watch(terminal)
  await terminal.answer('passphrase', 'sandbox')
  await shows('foreground mode')
  terminal.pty.resize(160, 50)
  await eventually(() => expect(screen().lines).toHaveLength(50))
  terminal.pty.kill('SIGTERM')
  expect(await terminal.exited).toBe(0)
  expect(terminal.raw()).toContain(GIVE_BACK)
  expect((await pm.get('/health')).status).toBe(200)
})

test('a command with a long path still fits, and means the same', () => {
  const path = `/var/folders/${'x'.repeat(60)}/My\\ Mail/run/api.sock`
  const lines = commandLines(['printf %s,', path, "'a b'"], 80)
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(80)
  expect(String(execFileSync('sh', ['-c', lines.join('\n')]))).toBe(`${path.replace('\\', '')},a b,`)
})

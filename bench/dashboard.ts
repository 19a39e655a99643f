// How quickly the dashboard answers keys while a flood of mail arrives, and what it costs when idle.
import {execFileSync} from 'node:child_process'
import {existsSync, readFileSync} from 'node:fs'
import {setTimeout as sleep} from 'node:timers/promises'
import {onScreen} from '../test/dashboard/screen.js'
import {PASSPHRASE} from '../test/support/rig.js'
import {middle, onStage, report, timed} from './stage.js'

const MAILS = 10_000
const IDLE_MS = 30_000
const BETWEEN_KEYS_MS = 170

function cpuMs(pid) {
  if (existsSync('/proc/self/stat')) {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13)
    return (Number(user) + Number(system)) * 10
  }
  const [minutes, seconds] = String(execFileSync('ps', ['-o', 'time=', '-p', String(pid)])).split(':')
  return (minutes * 60 + Number(seconds)) * 1000
}

async function open(command, home, size) {
  const terminal = onScreen([command, '--home', home.dir], size)
  await terminal.until((_screen, output) => output.includes('passphrase'))
  terminal.pty.write(`${PASSPHRASE}\r`)
  await terminal.shows('in sync')
  const {pid} = terminal.pty
  return {...terminal, pid: command === 'serve' ? Number(execFileSync('pgrep', ['-P', String(pid)])) : pid}
}

/** Opens and closes the help, which redraws the whole screen and cannot be mistaken for the list moving. */
async function pressUntil(isOver, {pty, until}) {
  const times = []
  while (times.length % 10 > 0 || !isOver()) {
    const opens = times.length % 2 === 0
    const press = () => {
      pty.write('?')
      return until(({text}) => text.includes('Everywhere') === opens)
    }
    times.push(await timed(press))
    await sleep(BETWEEN_KEYS_MS)
  }
  return times.sort((a, b) => a - b)
}

async function flood(google, terminal) {
  for (let n = 0; n < MAILS; n++) {
    const from = `Sender ${n % 500} <sender${n % 500}@example.org>`
    await google
      .account()
      .deliver({from, subject: `The plan for week ${n}`, text: 'Here is what we agreed on.\n'.repeat(20)})
  }
  return pressUntil(() => google.callsTo('messages.get').length >= MAILS, terminal)
}

async function idlePercent(pid) {
  await sleep(5000)
  const before = cpuMs(pid)
  await sleep(IDLE_MS)
  return `${((100 * (cpuMs(pid) - before)) / IDLE_MS).toFixed(2)}% of a core`
}

export async function dashboard() {
  for (const [command, cols, rows] of [
    ['dashboard', 80, 24],
    ['serve', 160, 50],
  ]) {
    await onStage({fill: () => {}}, async ({google, home, serve}) => {
      if (command === 'dashboard') await serve()
      const terminal = await open(command, home, {cols, rows})
      try {
        const times = await flood(google, terminal)
        const p95 = times[Math.floor(times.length * 0.95)]
        const figures = {median: middle(times), p95, worst: times.at(-1), keys: String(times.length)}
        report(`Key press as 10,000 mails arrive, ${command} ${cols}×${rows}`, figures)
        report(`Idle dashboard, ${command} ${cols}×${rows}`, {cpu: await idlePercent(terminal.pid)})
      } finally {
        await terminal.close()
      }
    })
  }
}

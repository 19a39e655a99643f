// The two faces of `serve`: JSON lines, or the dashboard.
import {basename, relative} from 'node:path'
import type {Home} from '../common/home.js'
import {printableLine} from '../common/printable.js'
import {jsonLinesLog, type Log} from '../daemon/log.js'
import type {SandboxGuide} from '../ui/dashboard/views/start.js'

export interface Face {
  log: Log
  /** Resolves when the owner has asked to stop. */
  open(started: {home: Home; mode: string; passphrase?: string}): Promise<unknown>
  close(): Promise<void>
}

const MAX_HELD_LINES = 200

export function logFace(): Face {
  return {
    log: jsonLinesLog,
    open: ({home, mode}) => {
      jsonLinesLog('info', 'ready', {home: home.dir, socket: home.apiSocket, mode})
      return new Promise(() => {})
    },
    close: async () => {},
  }
}

/** The words that started this program, for a second terminal in the same folder. */
function programWords(): string[] {
  const script = process.argv[1] ?? ''
  if (basename(script) === 'postmaster' && !script.includes('node_modules')) return ['postmaster']
  const nearby = relative(process.cwd(), script)
  return ['node', nearby.startsWith('..') ? script : nearby]
}

function guideFor(home: Home, hasSamples: boolean): SandboxGuide {
  return {socket: home.apiSocket, home: home.dir, program: programWords(), hasSamples}
}

/** Warnings and errors are held while the dashboard has the screen, and printed once it has closed. */
export async function dashboardFace(hasSamples: boolean): Promise<Face> {
  const {DashboardProcess} = await import('../ui/dashboard/beside.js')
  const dashboard = new DashboardProcess()
  let held: string[] | undefined = []
  const log: Log = (level, message, fields) => {
    if (level === 'info') return
    const line = printableLine(`${new Date().toISOString()} ${level}: ${message} ${JSON.stringify(fields ?? {})}`)
    if (!held) process.stderr.write(`${line}\n`)
    else if (held.push(line) > MAX_HELD_LINES) held.shift()
  }
  process.removeAllListeners('warning').on('warning', ({name}) => log('warn', 'Node gave a warning', {name}))
  process.stderr.write('Starting Postmaster…\n')
  return {
    log,
    async open({home, mode, passphrase = ''}) {
      const guide = mode === 'sandbox' ? guideFor(home, hasSamples) : undefined
      const warning = held?.length
        ? `Warnings at the start: ${held.length}. They are printed when you quit.`
        : undefined
      dashboard.start({home: home.dir, passphrase, options: {serving: true, guide, warning}})
      if (!(await dashboard.ended)) process.exitCode = 1
    },
    async close() {
      await dashboard.close()
      for (const line of held ?? []) process.stderr.write(`${line}\n`)
      held = undefined
    },
  }
}

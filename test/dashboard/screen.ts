// What a terminal shows after the dashboard's output. The tests, the benchmark and the picture share it.
import {stripVTControlCharacters} from 'node:util'
import {spawn} from '@lydell/node-pty'
import {BIN} from '../support/rig.js'

export const KEYS = {enter: '\r', esc: '\x1b', up: '\x1b[A', down: '\x1b[B', right: '\x1b[C', left: '\x1b[D', tab: '\t'}

const [BEGIN, END] = ['\x1b[?2026h', '\x1b[?2026l']

export class Screen {
  /** With their colours. */
  rows = []
  private pending = ''

  /** Returns whether a frame was completed. */
  take(output) {
    const frames = (this.pending + output).split(END)
    this.pending = frames.pop()
    for (const frame of frames) {
      // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the terminal's escapes
      const [, ...parts] = frame.slice(frame.lastIndexOf(BEGIN)).split(/\x1b\[(\d+);1H\x1b\[2K/)
      for (let at = 0; at < parts.length; at += 2) this.rows[parts[at] - 1] = parts[at + 1]
    }
    return frames.length > 0
  }

  get lines() {
    return this.rows.map((row) => stripVTControlCharacters(row))
  }

  get text() {
    return this.lines.join('\n')
  }
}

/** The built CLI on a pseudo-terminal, for programs that have no test runner. */
export function onScreen(args, {cols, rows, env = {}}) {
  const pty = spawn(process.execPath, [BIN, ...args], {
    name: 'xterm-256color',
    cols,
    rows,
    env: {...process.env, ...env},
  })
  const screen = new Screen()
  const watchers = new Set()
  let recent = ''
  pty.onData((data) => {
    recent = (recent + data).slice(-2000)
    screen.take(data)
    for (const watcher of watchers) watcher()
  })
  const exited = new Promise((resolve) => pty.onExit(resolve))
  const until = (holds) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`never: ${holds}\n${screen.text || recent}`)), 60_000)
      const watcher = () => {
        if (!holds(screen, recent)) return
        clearTimeout(timer)
        watchers.delete(watcher)
        resolve()
      }
      watchers.add(watcher)
      watcher()
    })
  const close = () => {
    pty.kill('SIGTERM')
    return exited
  }
  return {pty, screen, until, close, shows: (text) => until(() => screen.text.includes(text))}
}

import {stripVTControlCharacters} from 'node:util'
import {spawn} from '@lydell/node-pty'
import {onTestFinished} from 'vitest'
import {BIN, eventually} from './harness.js'

/** The built CLI on a real pseudo-terminal. */
export function inTerminal(args, {cols = 100, rows = 40, env = {}, program = [process.execPath, BIN], uid, gid} = {}) {
  // Ink draws only its last frame where CI is set.
  const {CI: _ci, ...inherited} = process.env
  const pty = spawn(program[0], [...program.slice(1), ...args], {
    uid,
    gid,
    cwd: uid ? '/' : undefined,
    name: 'xterm-256color',
    cols,
    rows,
    env: {...inherited, ...env},
  })
  let raw = ''
  let read = 0
  let ended = false
  pty.onData((data) => {
    raw += data
  })
  const exited = new Promise((resolve) => pty.onExit(({exitCode}) => resolve(exitCode))).finally(() => {
    ended = true
  })
  onTestFinished(async () => {
    if (!ended) pty.kill('SIGKILL')
    await exited
  })
  const output = () => stripVTControlCharacters(raw)

  /** Waits for text after whatever the last `expect` found, and returns the match. */
  const expect = (pattern) =>
    eventually(() => {
      const rest = output().slice(read)
      const match =
        typeof pattern === 'string'
          ? rest.includes(pattern) && Object.assign([pattern], {index: rest.indexOf(pattern)})
          : pattern.exec(rest)
      if (!match) throw new Error(`no ${pattern} in:\n${rest.slice(-3000)}`)
      read += match.index + match[0].length
      return match
    })

  return {
    pty,
    exited,
    output,
    raw: () => raw,
    expect,
    type: (keys) => pty.write(keys),
    async answer(question, reply) {
      await expect(question)
      pty.write(`${reply}\r`)
    },
  }
}

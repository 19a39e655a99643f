import {readFileSync, writeFileSync} from 'node:fs'
import {PASSPHRASE} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'

export function rewrite(path: string, change: (text: string) => string) {
  writeFileSync(path, change(readFileSync(path, 'utf8')))
}

/** An owner's command on a pseudo-terminal, past its question for the passphrase. */
export async function asOwner(home: {dir: string}, command: string, env = {}) {
  const terminal = inTerminal([...command.split(' '), '--home', home.dir], {env, cols: 200})
  await terminal.answer('passphrase', PASSPHRASE)
  const press = async (question: string, key: 'y' | 'n') => {
    await terminal.expect(question)
    terminal.type(key)
  }
  return {...terminal, press}
}

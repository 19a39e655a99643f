// OpenClaw's command line is a stand-in here. test/slow runs the real one.
import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test} from 'vitest'
import {PERL_SETSID} from '../../src/common/as-user.js'
import {PASSPHRASE, scratchDir, startPostmaster} from '../support/harness.js'
import {inTerminal} from '../support/pty.js'
import {startHook} from './support.js'

const scripts = {
  sudo: `echo "sudo $*" >> "$DIR/arguments"; [ "$1" = -k ] && exit; while [ "$1" != -- ]; do shift; done; shift; exec "$@"`,
  openclaw: `echo "openclaw $*" >> "$DIR/arguments"
    if (: < /dev/tty) 2> /dev/null; then echo "has the terminal" >> "$DIR/arguments"; fi
    case "$1 $2 $3" in
      "config get hooks") cat "$DIR/hooks";;
      "config get gateway") cat "$DIR/gateway";;
      "config patch"*) cat >> "$DIR/patches";;
      "config file"*) echo '{"path": "'$DIR/file'"}';;
      "mcp doctor"*) echo '{"ok": true}';;
      "skills list"*) echo '{"skills": [{"name": "postmaster", "modelVisible": true}, {"name": "gog", "eligible": true}]}';;
    esac`,
}

async function connect(hooks, flags = []) {
  const [pm, hook, DIR] = [await startPostmaster(), await startHook(), scratchDir()]
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(DIR, name), `#!/bin/sh\n${script}\n`, {mode: 0o755})
  const answers = {hooks, gateway: {port: hook.port}, file: {hooks}}
  for (const [name, value] of Object.entries(answers)) writeFileSync(join(DIR, name), JSON.stringify(value))
  const args = ['connect', 'openclaw', '--home', pm.home.dir, '--command', join(DIR, 'openclaw'), ...flags]
  const terminal = inTerminal(args, {env: {DIR, HOME: DIR, PATH: `${DIR}:${process.env.PATH}`}})
  await terminal.answer('passphrase', PASSPHRASE)
  return {pm, hook, terminal, recorded: (name) => readFileSync(join(DIR, name), 'utf8')}
}

test("another user's OpenClaw is run through sudo, with neither a token in its arguments nor the terminal", async () => {
  const {hook, terminal, recorded} = await connect({}, ['--user', 'claw'])
  expect(await terminal.exited, terminal.output()).toBe(0)
  const [, token] = /"token":"(\w{64})"/.exec(recorded('patches'))
  expect(hook.calls).toMatchObject([{path: '/hooks/agent', authorization: `Bearer ${token}`}])
  expect(recorded('arguments')).toMatch(/^sudo -H -u claw -- .*\nsudo -k\n$/s)
  expect(recorded('arguments') + terminal.output()).not.toContain(token)
  if (process.platform === 'linux') expect(recorded('arguments')).not.toContain('has the terminal')
  expect(terminal.output()).toContain('the gog skill')
})

test('a token that is kept in a variable is asked for, never replaced', async () => {
  const {hook, terminal, recorded} = await connect({enabled: true, token: ['$', '{HOOK_TOKEN}'].join('')})
  await terminal.answer('The value of hooks.token', 'from-the-variable')
  expect(await terminal.exited, terminal.output()).toBe(0)
  expect(hook.calls[0].authorization).toBe('Bearer from-the-variable')
  expect(recorded('patches')).not.toContain('hooks')
})

test("the owner's dormant hooks are not switched on unasked", async () => {
  const {pm, terminal, recorded} = await connect({enabled: false, presets: ['gmail']})
  await terminal.answer('Switch hooks on?', '')
  expect(await terminal.exited).toBe(0)
  expect(recorded('patches')).not.toContain('hooks')
  expect(await pm.admin.call('hook.status', {})).toBeNull()
})

test("where there is no setsid, as on macOS, the agent's program still loses the terminal", async () => {
  const script = 'if (: < /dev/tty) 2> /dev/null; then exit 1; else exit 7; fi'
  expect(await inTerminal(['sh', '-c', script], {program: PERL_SETSID}).exited).toBe(7)
})

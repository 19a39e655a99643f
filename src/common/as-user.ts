import {spawnSync} from 'node:child_process'
import {existsSync} from 'node:fs'

const SETSID = '/usr/bin/setsid'
/** macOS has no setsid(1). A process group's leader cannot start a session, so a child does. */
export const PERL_SETSID = [
  '/usr/bin/perl',
  '-MPOSIX',
  '-e',
  'if (fork) { wait; exit($? & 127 ? 1 : $? >> 8) } setsid > 0 and exec { $ARGV[0] } @ARGV; exit 127',
]

/** The words before a command that must not have this terminal, into which it could type as the owner. */
export function withoutTerminal(): string[] {
  return existsSync(SETSID) ? [SETSID, '-w'] : PERL_SETSID
}

function forgetPassword(): void {
  spawnSync('sudo', ['-k'], {stdio: 'ignore'})
}

/** sudo remembers a password for this terminal, where an agent that is started next would be root without one. */
export function sudoProgram(): string {
  if (!process.listeners('exit').includes(forgetPassword)) process.on('exit', forgetPassword)
  return 'sudo'
}

/** The words before a command that runs as another user. sudo asks its question before the terminal is taken away. */
export function asUser(user: string): string[] {
  return [sudoProgram(), ...(process.stdin.isTTY ? [] : ['-n']), '-H', '-u', user, '--', ...withoutTerminal()]
}
